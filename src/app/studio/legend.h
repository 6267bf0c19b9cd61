/* The panel that says how to read the map of an expression. */
#pragma once

#include "studio/inspector.h"
#include "studio/widgets.h"

/* Zero if there is nothing to say. */
gim_extent gim_legend_extent(const gim_canvas *canvas, const gim_inspector *inspector,
                             const gim_viewer *viewer, const gim_shader *shader);
void gim_legend_draw(gim_canvas *canvas, const gim_inspector *inspector, const gim_viewer *viewer,
                     const gim_shader *shader);
