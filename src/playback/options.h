/* Options as the commands and the window hold them: names and values by turns. */
#pragma once

#include "playback/playback.h"

/* Applies a list, which may be NULL, over what earlier lists set. */
static inline bool gim_options_apply(gim_playback *playback, const char *const *pairs,
                                     gim_error *err) {
    g_autoptr(gim_settings) settings = gim_settings_create();
    for (const char *const *pair = pairs; pair && *pair; pair += 2)
        if (!gim_settings_parse(settings, pair[0], pair[1], err))
            return false;
    gim_playback_configure(playback, settings);
    return true;
}
