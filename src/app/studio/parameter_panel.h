/* Sliders, colour pickers and checkboxes for the parameters that a shader uses. */
#pragma once

#include "studio/presets.h"
#include "studio/widgets.h"

/* Zero to begin with. */
typedef struct {
    double *edited_values;     /* which the last action points to */
    gim_parameter_row hovered; /* in the frame being drawn */
    char *pointed_name;        /* the row that was last reported */
    size_t pointed_row;
    gim_preset_list presets;
} gim_parameter_panel;

void gim_parameter_panel_clear(gim_parameter_panel *panel);

bool gim_parameter_panel_has_controls(const gim_shader *shader);
void gim_parameter_panel_draw(gim_parameter_panel *panel, gim_canvas *canvas,
                              const gim_shader *shader);
/* The buttons that keep the parameters and the camera, and the shader's presets. */
void gim_parameter_panel_draw_keeping(gim_parameter_panel *panel, gim_canvas *canvas,
                                      const gim_shader *shader);
