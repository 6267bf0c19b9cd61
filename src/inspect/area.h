/* The part of a drawn frame that a caller asks about. */
#pragma once

#include "session/session.h"

/* The area's pass, with the context current, and its region. Fails if it is not inside the frame.
 */
gim_gpu_pass *gim_area_resolve(gim_shader *shader, const gim_area *area, gim_region *region,
                               gim_error *err);
