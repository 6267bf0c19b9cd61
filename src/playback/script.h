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

/* Gives `err` the place of a line. */
void gim_script_locate(const gim_script *script, int line, gim_error *err);
