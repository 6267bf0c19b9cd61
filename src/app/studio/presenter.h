/* Puts the picture on the screen, with the overlay over it. It changes nothing that it shows. */
#pragma once

#include "studio/control_panel.h"
#include "studio/input.h"
#include "studio/inspector.h"

/* What it shows. The presenter borrows them. */
typedef struct {
    gim_window *window;
    const gim_player *player;
    const gim_viewer *viewer;
    const gim_inspector *inspector;
    const gim_capture *capture;
    const gim_messages *messages;
    const gim_window_input *input;
} gim_presenter_desc;

typedef struct gim_presenter gim_presenter;

/* The overlay passes events on to the window's callbacks, so set those first. */
gim_presenter *gim_presenter_create(const gim_presenter_desc *desc, gim_error *err);
void gim_presenter_destroy(gim_presenter **presenter);

/* Stores what the user asked for through the panels, which is valid until the next call. */
bool gim_presenter_present(gim_presenter *presenter, gim_action *action, gim_error *err);
/* False if a panel's contents changed size, so that it takes another present to fit them. */
bool gim_presenter_is_settled(const gim_presenter *presenter);
