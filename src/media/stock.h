/* What is known about Shadertoy's stock media, and generated stand-ins for missing media. */
#pragma once

#include "media/image.h"

/* The name of a terminal's picture. Its stand-in looks like lines of text. */
#define GIM_TERMINAL_PICTURE "terminal-screen.png"
/* The name of a stand-in that differs from the usual one, for a shader that blends two pictures. */
#define GIM_SECOND_STAND_IN "<rings>"

/* Whether Shadertoy stores the texture with this file name as one channel. */
bool gim_stock_is_red_only(const char *file_name);

/* Noise or a dither pattern of the right size if `file_name` is such a stock texture, and otherwise
 * a test card. RGBA bytes. */
gim_image *gim_stand_in_image(const char *file_name);
gim_image *gim_stand_in_volume(const char *file_name);
