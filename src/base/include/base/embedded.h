/* The files under shaders/, built into the program by scripts/embed.py. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *name; /* relative to shaders/, such as "gimbal/camera.glsl" */
    const char *text;
} gim_embedded_file;

/* Sorted by name, and ended by a NULL name. */
extern const gim_embedded_file gim_embedded_files[];

/* Changes whenever the code that translates shaders does. */
extern const char gim_translator_id[];

static inline const char *gim_embedded_text(const char *name) {
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++)
        if (gim_equal(file->name, name))
            return file->text;
    return NULL;
}
