/* The parts of the overlay that are only read. */
#pragma once

#include "studio/inspector.h"
#include "studio/layout.h"
#include "studio/messages.h"
#include "studio/widgets.h"

/* Along the bottom: the error, where NaN came from, and the recent messages. `nan` may be NULL. */
void gim_readout_messages(gim_canvas *canvas, const gim_messages *messages,
                          const gim_inspector *inspector);
void gim_readout_axes(const gim_canvas *canvas, const gim_camera_info *camera);
void gim_readout_pixel(const gim_canvas *canvas, const gim_inspector *inspector, gim_point cursor);
void gim_readout_help(const gim_canvas *canvas, const gim_layout *layout,
                      bool shader_reads_keyboard);
