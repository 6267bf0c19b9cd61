/* The parts of the overlay that are only read. */
#pragma once

#include "studio/inspector.h"
#include "studio/layout.h"
#include "studio/messages.h"
#include "studio/widgets.h"

/* The errors, where NaN came from, and the recent messages. The extent is zero if there are none.
 */
gim_extent gim_readout_messages_extent(const gim_canvas *canvas, const gim_messages *messages,
                                       const gim_inspector *inspector);
void gim_readout_messages(gim_canvas *canvas, const gim_messages *messages,
                          const gim_inspector *inspector);

gim_extent gim_readout_axes_extent(const gim_canvas *canvas);
void gim_readout_axes(const gim_canvas *canvas, const gim_camera_info *camera);

/* It follows the pointer, through the space that the layout leaves free. */
void gim_readout_pixel(const gim_canvas *canvas, const gim_inspector *inspector, gim_point cursor);

gim_extent gim_readout_help_extent(const gim_canvas *canvas);
void gim_readout_help(gim_canvas *canvas, const gim_layout *layout, bool shader_reads_keyboard);
