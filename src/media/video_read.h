/* Frames of a video by time. The video repeats. */
#pragma once

#include "media/image.h"

typedef struct gim_video gim_video;

/* Followed by a camera's number on Linux, its name on Windows, and either on macOS. */
#define GIM_CAMERA_PREFIX "camera:"

/* With `device`, `path` is a camera, which gives its next frame whenever the time asked for
 * changes. With `flip`, frames come bottom row first. */
gim_video *gim_video_open(const char *path, bool device, bool flip, gim_error *err);
void gim_video_free(gim_video *video);

/* The RGBA frame on show at `seconds`, valid until the next call. `*number` tells frames apart, and
 * `*position` is the time within the video. Going back in time decodes again from the start. */
const gim_image *gim_video_frame(gim_video *video, double seconds, int64_t *number,
                                 double *position, gim_error *err);
