/* Moves the window on to the result of a reload. */
#pragma once

#include "studio/inspector.h"
#include "studio/navigator.h"
#include "studio/player.h"
#include "studio/reloader.h"
#include "studio/speaker.h"

/* What a reload can change. */
typedef struct {
    gim_player *player;
    gim_viewer *viewer;
    gim_inspector *inspector;
    gim_navigator *navigator;
    gim_messages *messages;
    const gim_window *window;
    gim_speaker *speaker; /* NULL when muted */
} gim_reload_targets;

/* The reload was good if its shader is the player's afterwards, and otherwise the error is shown.
 * This fails only if the first load lacks a parameter that the settings name. */
bool gim_reload_adopt(const gim_reload *reload, const gim_reload_targets *targets, gim_error *err);
/* The last step of that, for a save whose shader the player has been given in some other way. */
void gim_reload_follow(const gim_reload *reload, const gim_reload_targets *targets,
                       bool is_new_file);
