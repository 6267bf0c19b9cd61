/* libgimbal: pictures, video and sound as files. */
#ifndef GIMBAL_EXPORT_H
#define GIMBAL_EXPORT_H

#include <stdio.h>

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file's kind is told from its contents. An empty file is of every kind but the first. */
typedef enum {
    GIM_FILE_NEW, /* replaces nothing at all */
    GIM_FILE_PNG,
    GIM_FILE_JPEG,
    GIM_FILE_EXR,
    GIM_FILE_MP4,
    GIM_FILE_WEBM,
    GIM_FILE_MOV,
    GIM_FILE_GIF,
    GIM_FILE_WAV,
    GIM_FILE_SHADER,
    GIM_FILE_SHADERTOY,
    GIM_FILE_JUNIT,
    GIM_FILE_EVENTS,
    GIM_FILE_LCOV,
    GIM_FILE_PAGE, /* a web page that gimbal wrote */
} gim_file_kind;

/* The one rule for every file that gimbal writes. Fails if `path` is something that the shader
 * reads, or a file of another kind, or cannot be written. Changes nothing, and needs no OpenGL. */
GIM_API bool gim_shader_check_output(const gim_shader *shader, const char *path, gim_file_kind kind,
                                     gim_error *err);

typedef enum {
    GIM_TO_STILL,
    GIM_TO_SEQUENCE,
    GIM_TO_STREAM,
    GIM_TO_VIDEO,
    GIM_TO_WAV
} gim_destination_kind;

/* What an output's name asks for. A picture's name that holds %d or %05d is a sequence, and "-" is
 * a stream of raw frames, whose `file_kind` is GIM_FILE_NEW. */
GIM_API bool gim_export_classify(const char *path, gim_destination_kind *kind,
                                 gim_file_kind *file_kind, gim_error *err);

/* Zero is the default for every field but `path`. The export borrows the pointers. */
typedef struct {
    const char *path;
    FILE *stream;     /* for "-" */
    int frames;       /* from the one that is set (1, or one loop unless it is a still) */
    const char *pass; /* NULL for the picture */
    int face;         /* of a cube pass */
    bool alpha;
    bool is_16_bit;        /* PNG */
    int quality;           /* JPEG, 1 to 100 */
    bool has_crf;          /* MP4 and WebM */
    int crf;               /* 0 to 51 */
    int keyframe_interval; /* likewise */
    int supersample;       /* samples along each side of a pixel */
    int motion_blur;       /* moments in each frame */
    bool has_shutter;
    double shutter; /* the part of a frame's time that those span (0.5) */
    bool cost;      /* the heat map of loop iterations */
    bool resume;    /* leave frames that the same job has written */
    int shard,
        shards; /* with `shards` above 0, only every such frame, from number `shard`, from 1 */
    /* Called after each part of a frame is drawn. It may look at that frame, as inspect.h does. */
    void (*progress)(void *self, double done, int total);
    void *self;
} gim_export_desc;

typedef struct gim_export gim_export;

/* Fails if any of the files may not be written, or if there is another job's frame to resume. Needs
 * no OpenGL. The shader's settings must then stay as they are until the export has run. */
GIM_API gim_export *gim_export_prepare(gim_shader *shader, const gim_export_desc *desc,
                                       gim_error *err);
/* Drawing, read-back and encoding overlap, in bounded memory. No file is left half written. */
GIM_API bool gim_export_run(gim_export *job, gim_error *err);
GIM_API void gim_export_destroy(gim_export **job);

/* Writes the last frame drawn, at full size, as a PNG. Never replaces a file. */
GIM_API bool gim_shader_save_png(gim_shader *shader, const char *path, gim_error *err);

/* A video of frames that the caller draws one by one. */
typedef struct gim_recorder gim_recorder;

/* At the shader's present size and frame rate. */
GIM_API gim_recorder *gim_recorder_start(const gim_shader *shader, const char *path,
                                         gim_error *err);
/* Adds the last frame drawn, of any shader, and the sound from its time until the next frame at the
 * fixed step. Fails if its size is another. */
GIM_API bool gim_recorder_add(gim_recorder *recorder, gim_shader *shader, gim_error *err);
/* The same with this many seconds of the shader's sound, fitted to the frame; 0 is silence. */
GIM_API bool gim_recorder_add_timed(gim_recorder *recorder, gim_shader *shader, double seconds,
                                    gim_error *err);
/* Puts the file in place. Never replaces one. */
GIM_API bool gim_recorder_finish(gim_recorder *recorder, gim_error *err);
/* Removes an unfinished file. */
GIM_API void gim_recorder_destroy(gim_recorder **recorder);

#ifdef __cplusplus
}
#endif

#endif
