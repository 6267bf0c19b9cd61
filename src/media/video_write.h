/* Encoding video through ffmpeg. */
#pragma once

#include "media/ffmpeg.h"

typedef enum { GIM_MP4, GIM_WEBM, GIM_MOV, GIM_GIF } gim_video_format;

typedef struct {
    gim_video_format format;
    int width, height;
    double fps;
    bool alpha;
    int crf;               /* -1 for the format's default */
    int keyframe_interval; /* 0 for the encoder's default */
    const char *wav_path;  /* the sound track, or NULL */
} gim_video_desc;

/* Write RGBA frames, bottom row first, to the pipe. `path` is overwritten. */
gim_ffmpeg *gim_video_encoder_start(const gim_video_desc *desc, const char *path, gim_error *err);
/* Writes `path` with the pictures of a finished video, as they are, and the sound of `desc`. */
bool gim_video_add_sound(const gim_video_desc *desc, const char *silent_path, const char *path,
                         gim_error *err);
