/* Writing pictures a few rows at a time, so that only an EXR need be whole in memory. */
#pragma once

#include <stdio.h>

#include "media/image.h"

typedef enum { GIM_PNG, GIM_JPEG, GIM_EXR, GIM_RAW } gim_image_format;

/* A label is a line of ASCII that starts with this text and ends at its only semicolon. */
#define GIM_LABEL_START "gimbal job "

typedef struct {
    gim_image_format format;
    int width, height;
    bool alpha;
    bool deep;   /* 16 bits a channel in PNG */
    int quality; /* of JPEG, up to 100; 0 for the default */
} gim_image_desc;

/* Whether the writer takes RGBA floats; otherwise it takes RGBA bytes. */
static inline bool gim_image_wants_floats(const gim_image_desc *desc) {
    return desc->deep || desc->format == GIM_EXR;
}

typedef struct gim_image_writer gim_image_writer;

/* Borrows `stream`. `name` is for messages. `label` goes into the file as a comment, unless it is
 * NULL. */
gim_image_writer *gim_image_writer_new(const gim_image_desc *desc, const char *label, FILE *stream,
                                       const char *name);
/* Adds the next band of rows down the picture. Within the band, the bottom row comes first, as GL
 * reads it. The picture's last row ends the file. After a failure the writer can only be freed. */
bool gim_image_writer_add(gim_image_writer *writer, const gim_image *rows, gim_error *err);
void gim_image_writer_free(gim_image_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_image_writer, gim_image_writer_free)

/* A whole opaque PNG from RGBA bytes, bottom row first. */
bool gim_png_write(const char *path, const gim_image *image, bool replace, gim_error *err);
