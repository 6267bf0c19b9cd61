/* Decodes volume files. A volume must never be larger than the file that it came from. */
#include "media/image.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(gim_image) volume = gim_volume_decode(data, size, "volume", NULL);
    g_assert(!volume || gim_image_row_size(volume) * volume->height * volume->depth < size);
    return 0;
}
