/* An events file: input to replay, frame by frame. */
#pragma once

#include "playback/event.h"

typedef struct {
    int frame; /* it happens just before this frame is drawn */
    int line;
    gim_event event;
} gim_script_line;

/* It never changes, so threads may share it. */
typedef struct {
    const char *path;
    GArray *lines; /* gim_script_line, by frame */
    gim_arena *arena;
} gim_script;

gim_script *gim_script_read(const char *path, gim_error *err);
/* `path` is for messages. */
gim_script *gim_script_parse(const char *path, const char *text, gim_error *err);
/* Both accept NULL. */
gim_script *gim_script_ref(gim_script *script);
void gim_script_unref(gim_script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_script, gim_script_unref)

/* For a reader of another kind of file: a script with no lines yet. */
gim_script *gim_script_new(const char *path);
/* Takes the words of a line that has any, without its comment. `number` counts from 1. */
typedef bool gim_line_reader(void *self, char *const *words, int count, int number, gim_error *err);
/* Stops at the first line that fails, and gives `err` its place. */
bool gim_script_read_lines(const gim_script *script, const char *text, gim_line_reader *read_line,
                           void *self, gim_error *err);

/* Gives `err` the place of a line. */
void gim_script_locate(const gim_script *script, int line, gim_error *err);
