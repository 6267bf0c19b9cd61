/* Colours for an expression's values, in a range that suits them. */
#pragma once

#include "base/value.h"
#include "gimbal/expression.h"
#include "render/expression_values.h"

/* What GIM_INSTRUMENT_VALUE wrote over a region. */
typedef struct {
    int width, height;
    gim_type type;
    gim_texel *texels;
    gim_texel *fourths; /* NULL unless that component was drawn */
} gim_values;

void gim_values_clear(gim_values *values);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_values, gim_values_clear)

static inline size_t gim_values_count(const gim_values *values) {
    return (size_t)values->width * values->height;
}

static inline bool gim_values_has(const gim_values *values, size_t pixel) {
    return values->texels[pixel].words[GIM_TYPE_WORD] != 0;
}

static inline double gim_values_at(const gim_values *values, size_t pixel, int component) {
    uint32_t bits =
        component == 3 ? values->fourths[pixel].words[0] : values->texels[pixel].words[component];
    return gim_scalar_from_bits(values->type.scalar, bits);
}

/* RGBA bytes. Each value stands for a square of `pixel_size` in the frame. */
gim_image *gim_value_map(const gim_values *values, int pixel_size, gim_legend *legend);
