/* The one rule for every file that a command writes: it never replaces anything that the command
 * reads, nor a file of another kind. A command asks before it does any work. */
#pragma once

#include "project/project.h"

/* The extensions of the GLSL files that commands write. */
#define GIM_GLSL_EXTENSIONS "glsl frag fs fsh"

/* A file's kind is told from its contents. Any kind but GIM_FILE_NEW may replace an empty file. */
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
} gim_file_kind;

/* The files that a command reads, each recognised under any of its names and links. They need not
 * exist. */
typedef struct gim_inputs gim_inputs;

gim_inputs *gim_inputs_new(void);
void gim_inputs_free(gim_inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_inputs, gim_inputs_free)

void gim_inputs_add(gim_inputs *inputs, const char *path);
/* The sources and media that the project read or looked for, also if it failed to load. */
void gim_inputs_add_project(gim_inputs *inputs, const gim_project *project);
/* The events files among playback options, which are names and values by turns, or NULL. */
void gim_inputs_add_events(gim_inputs *inputs, const char *const *options);
bool gim_inputs_contain(const gim_inputs *inputs, const char *path);

/* Fails, naming `path`, if the rule forbids writing a file of that kind there. A device or a pipe
 * is written into and not replaced, so it passes. `inputs` may be NULL. Changes nothing. */
bool gim_overwrite_check(const char *path, gim_file_kind kind, const gim_inputs *inputs,
                         gim_error *err);
/* The same, and also makes and removes a temporary file beside `path`, so that a folder that is
 * missing or cannot be written is found before any work is done. */
bool gim_overwrite_rehearse(const char *path, gim_file_kind kind, const gim_inputs *inputs,
                            gim_error *err);
