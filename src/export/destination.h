/* Where an export goes and in what format, as the output's name says. */
#pragma once

#include "export/overwrite.h"
#include "media/image_write.h"
#include "media/video_write.h"

typedef struct {
    const char *path; /* borrowed */
    gim_destination_kind kind;
    gim_file_kind file_kind;
    gim_image_desc image;
    gim_video_desc video;
    FILE *stream; /* for "-"; the caller supplies it */
    char job[33]; /* the fingerprint that pictures are labelled with */
} gim_destination;

/* Sets the kind and the formats. A picture's name that holds %d or %05d is a sequence. */
bool gim_destination_parse(gim_destination *destination, const char *path, gim_error *err);

void gim_destination_set_shape(gim_destination *destination, int width, int height, double fps);

/* The file for one frame. */
char *gim_destination_path(const gim_destination *destination, int frame);
/* The label for that file's metadata, which tells `--resume` which job and frame wrote it. */
char *gim_destination_label(const gim_destination *destination, int frame);

/* The numbers, as int and in rising order, of the frames of a sequence that have files now. */
GArray *gim_destination_find_frames(const gim_destination *destination, gim_error *err);
