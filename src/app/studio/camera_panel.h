/* The camera's section of the controls: its numbers, its modes and its path. */
#pragma once

#include "studio/widgets.h"

/* Zero to begin with. */
typedef struct {
    bool shows_matrices;
} gim_camera_panel;

void gim_camera_panel_draw(gim_camera_panel *panel, gim_canvas *canvas, const gim_shader *shader,
                           const gim_viewer *viewer);
