/* Options that are applied together: a command line, a camera pragma, or a test's own. */
#pragma once

#include "playback/script.h"

struct gim_settings {
    GArray *events;     /* gim_event, all checked */
    gim_script *script; /* of the last events file among them, or NULL */
    GPtrArray *presets; /* gim_script: each preset among them, in order */
    gim_arena *arena;
    bool is_for_vr; /* they are the camera of a shader that has a mainVR for it to drive */
};

void gim_settings_free(gim_settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_settings, gim_settings_free)

/* NULL gives empty settings. */
gim_settings *gim_settings_copy(const gim_settings *settings);
/* Adds copies of all of `more`. */
void gim_settings_append(gim_settings *settings, const gim_settings *more);
bool gim_events_equal(const gim_event *a, const gim_event *b);
bool gim_settings_equal(const gim_settings *a, const gim_settings *b);

/* Reads "--name value" or "--name=value" from the start of `*words`, which is NULL-terminated and
 * not empty, and moves past it. Free `*name`; `*value` is borrowed from the words. */
bool gim_option_split(char *const **words, char **name, const char **value, gim_error *err);
