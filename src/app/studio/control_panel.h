/* The bar, and the controls that open from it. */
#pragma once

#include "studio/camera_panel.h"
#include "studio/capture.h"
#include "studio/parameter_panel.h"
#include "studio/player.h"

/* The owner fills in what it shows, which is the first four fields. */
typedef struct {
    const gim_player *player;
    const gim_viewer *viewer;
    const gim_capture *capture;
    const gim_messages *messages;

    gim_parameter_panel parameters;
    gim_camera_panel camera;
    double time_slider_end;
} gim_control_panel;

void gim_control_panel_clear(gim_control_panel *panel);
/* Adds the bar and the controls to the request, if they are on show. */
void gim_control_panel_request(const gim_control_panel *panel, const gim_canvas *canvas,
                               gim_overlay_request *request);
void gim_control_panel_draw(gim_control_panel *panel, gim_canvas *canvas);
