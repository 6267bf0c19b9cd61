/* Looking at a picture that gimbal may have written, without decoding it. */
#pragma once

#include "media/image_write.h"

/* `*label` gets the label that the picture was written with, or NULL. `*is_whole` says whether the
 * file reaches the end that its format demands. Fails only if it cannot be read. */
bool gim_image_read_label(const char *path, gim_image_format format, char **label, bool *is_whole,
                          gim_error *err);
