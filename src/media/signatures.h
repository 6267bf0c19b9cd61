/* The bytes that picture files start with. None is NUL or special in a regular expression, so each
 * serves both as a string prefix and as a pattern. */
#pragma once

#define GIM_PNG_SIGNATURE "\x89PNG"
#define GIM_JPEG_SIGNATURE "\xFF\xD8"
#define GIM_EXR_SIGNATURE "v/1\x01"
#define GIM_GIF_SIGNATURE "GIF8"
#define GIM_BMP_SIGNATURE "BM"
#define GIM_WEBP_SIGNATURE "RIFF"
#define GIM_TIFF_LITTLE_ENDIAN_SIGNATURE "II"
#define GIM_TIFF_BIG_ENDIAN_SIGNATURE "MM"
