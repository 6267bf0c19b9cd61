/* The panel that says how to read the map of an expression. */
#pragma once

#include "studio/inspector.h"
#include "studio/widgets.h"

/* It stands on the bottom of the canvas's free part, at the left or the right. */
void gim_legend_draw(gim_canvas *canvas, const gim_inspector *inspector, const gim_viewer *viewer,
                     const gim_shader *shader, bool is_on_right);
