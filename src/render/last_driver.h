/* The driver that this user drew with last, kept in the cache. A shader is translated while the
 * device is still opening, and this says which driver to translate for. A wrong guess only costs
 * time. */
#pragma once

#include "render/gpu.h"

/* Any thread. With nothing in the cache, the guess needs every workaround. */
gim_quirks gim_last_driver_quirks(void);
void gim_last_driver_remember(const gim_gpu *gpu);
