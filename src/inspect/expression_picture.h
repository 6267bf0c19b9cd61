/* The values of the expression that a shader shows, over a frame. */
#pragma once

#include "session/session.h"

/* Draws them into the map of the expression's pass as floats, as an export has them. */
bool gim_map_raw_values(gim_shader *shader, const gim_playback *playback, int face, gim_error *err);
