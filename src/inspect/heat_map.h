/* Counts of loop iterations as a picture. */
#pragma once

#include "media/image.h"

/* RGBA bytes with a legend. Both the counts and the picture have the bottom row first. */
gim_image *gim_heat_map(const uint32_t *counts, int width, int height);
