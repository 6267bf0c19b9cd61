/* Fast compression into zlib streams, a part at a time. */
#pragma once

#include "base/base.h"

typedef struct gim_deflater gim_deflater;

gim_deflater *gim_deflater_new(void);
/* Compresses the next `size` bytes, at least one, and appends what output is ready to `out`.
 * `is_last` ends the stream, and a further call starts another. The same calls give the same
 * output. */
void gim_deflater_add(gim_deflater *deflater, const uint8_t *bytes, size_t size, bool is_last,
                      GByteArray *out);
void gim_deflater_free(gim_deflater *deflater);
