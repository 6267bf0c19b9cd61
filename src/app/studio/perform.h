/* Carries out actions. */
#pragma once

#include "studio/action.h"
#include "studio/capture.h"
#include "studio/inspector.h"
#include "studio/keeper.h"
#include "studio/navigator.h"
#include "studio/player.h"
#include "studio/reloader.h"
#include "studio/remote.h"

/* What an action can change. */
typedef struct {
    gim_player *player;
    gim_pacing *pacing;
    gim_viewer *viewer;
    gim_inspector *inspector;
    gim_navigator *navigator;
    gim_capture *capture;
    gim_keeper *keeper;
    gim_messages *messages;
    gim_remote *remote;
    gim_window *window;
    gim_reloader *reloader;
} gim_action_targets;

/* It may change the current context and call the window's callbacks, so it must not be called
 * inside the overlay's frame. */
void gim_action_perform(const gim_action *action, const gim_action_targets *targets);
