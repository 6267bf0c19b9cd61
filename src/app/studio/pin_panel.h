/* The panel of the pinned pixel: a magnifier, and the trace beside the source. */
#pragma once

#include "studio/inspector.h"
#include "studio/widgets.h"

enum { GIM_MAGNIFIER_SIDE = 11 };

/* Zero but for the first three fields to begin with. It borrows those. */
typedef struct {
    const gim_window *window;
    const gim_viewer *viewer;
    const gim_inspector *inspector;

    uint32_t magnified[GIM_MAGNIFIER_SIDE * GIM_MAGNIFIER_SIDE]; /* top row first */
    char *open_path; /* of the line that is shown in full; may be NULL */
    int open_line;
    float list_height; /* of all its rows, when it was last drawn */
} gim_pin_panel;

void gim_pin_panel_clear(gim_pin_panel *panel);

/* These need the viewer to have a pin. */

/* Call it while the screen has the picture and no overlay. */
bool gim_pin_panel_magnify(gim_pin_panel *panel, const gim_shader *shader, gim_error *err);
/* Asks for a place on the side that the pixel is not on. */
void gim_pin_panel_request(const gim_pin_panel *panel, const gim_canvas *canvas,
                           const gim_shader *shader, gim_overlay_request *request);
void gim_pin_panel_draw(gim_pin_panel *panel, gim_canvas *canvas, const gim_shader *shader);
