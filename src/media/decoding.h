/* What the decoders of pictures share. Private to this folder. */
#pragma once

#include "media/image.h"

/* The state of decoding one file. A decoder fills in `image` with RGBA in the file's own order of
 * rows and columns, and `orientation` if the file states one. */
typedef struct {
    const char *path;
    const uint8_t *bytes; /* followed by a NUL that `size` does not count */
    size_t size;
    gim_image *image; /* the caller frees it, also on failure */
    int orientation;  /* as EXIF numbers them */
    gim_error *err;
} gim_decoding;

/* Makes a zeroed RGBA image, unless the size is past the limits. */
bool gim_decoding_allocate(gim_decoding *decoding, int64_t width, int64_t height, bool is_float);
/* Reports why the file cannot be decoded. Returns false. */
bool gim_decoding_fail(const gim_decoding *decoding, const char *reason);

bool gim_decode_tiff(gim_decoding *decoding);
/* BMP, GIF, Radiance HDR and TGA. TGA has no signature, so this is the decoder to try last. */
bool gim_decode_with_stb(gim_decoding *decoding);
