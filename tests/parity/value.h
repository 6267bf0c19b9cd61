/* What passes between the C references and the GPU. */
#pragma once

#include <cglm/cglm.h>
#include <glib.h>

enum { VALUE_FLOATS = 16, MAX_ARGUMENTS = 6 };

/* A GLSL value as packed floats, in column order. Floats that its type does not use are zero. */
typedef struct {
    union {
        float raw[VALUE_FLOATS];
        float f;
        vec2 v2;
        vec3 v3;
        vec4 v4;
        mat3 m3;
        mat4 m4;
        struct {
            vec3 origin, direction;
        };
        struct {
            float hit, t;
            vec3 normal;
            vec2 span, barycentric;
        };
    };
    /* Set by a reference when rounding alone could change the answer, as for a ray that grazes an
     * edge. Such an input is drawn again. */
    bool unstable;
} value;

typedef struct {
    value at[MAX_ARGUMENTS];
} arguments;

value value_of(const double numbers[VALUE_FLOATS]);
/* The largest of |got - want| / max(1, |want|). Infinite if either holds a NaN or an infinity. */
double value_error(const value *got, const value *want);
/* Prints the first `floats` floats, leaving out trailing zeros beyond the fourth. */
void value_append(GString *text, const value *v, int floats);
