/* The texels of an input that is a picture, a cubemap or a volume. */
#pragma once

#include "project/input.h"

/* One gim_image, or a cubemap's six, with row 0 at v = 0. A missing file gets its stand-in. */
GPtrArray *gim_still_read(const gim_input *input, gim_error *err);
/* Whether its texture keeps only the first channel of those. */
bool gim_still_is_red_only(const gim_input *input);
