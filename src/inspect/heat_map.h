/* Loop turns as a picture. */
#pragma once

#include "inspect/records.h"

/* From each texel's first word: RGBA bytes, bottom row first, with a legend. */
gim_image *gim_heat_map(const gim_texel *texels, int width, int height);
