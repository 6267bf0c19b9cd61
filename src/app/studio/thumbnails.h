/* Small pictures of the buffers. */
#pragma once

#include "studio/widgets.h"

/* Zero if no buffer has a picture. */
gim_extent gim_thumbnails_extent(const gim_canvas *canvas, const gim_shader *shader);
/* They shrink to fit their place. Call it inside the overlay's frame, since it labels them. */
bool gim_thumbnails_draw(const gim_canvas *canvas, const gim_window *window,
                         const gim_shader *shader, gim_error *err);
