/* Finding the files behind inputs. */
#pragma once

#include "project/project.h"

/* By extension; GIM_INPUT_NONE for anything that is not media. */
gim_input_kind gim_media_kind(const char *path);

/* Ends the message for a file that has no kind. */
#define GIM_NOT_MEDIA                                                                              \
    "its extension is not that of an image (PNG, JPEG, WebP, TIFF, BMP, TGA, HDR or EXR), "        \
    "volume, audio or video file"

/* Fills in the input's paths if its file, or all six faces, are at `path`. */
bool gim_media_find_at(gim_project *project, gim_input *input, const char *path);

/* Looks for the last part of the input's source in the media folder. */
bool gim_media_find_stock(gim_project *project, gim_input *input);

/* Looks under `folder`, and accepts only files that, with links resolved, are inside it. */
bool gim_media_find_within(gim_project *project, gim_input *input, const char *folder);

/* Shadertoy's name for one face: "sky.jpg", "sky_1.jpg" and so on. */
char *gim_media_face_name(const char *first, int face);

/* The part of a path or URL after its last slash of either kind. */
const char *gim_media_base_name(const char *name);
