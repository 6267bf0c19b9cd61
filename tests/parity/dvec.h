/* Double-precision vectors, for the references that cglm lacks or gets wrong. */
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} dvec;

static inline dvec dvec_of(const float v[3]) {
    return (dvec){.x = v[0], .y = v[1], .z = v[2]};
}

static inline void dvec_store(dvec v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

/* a + s * b */
static inline dvec dvec_add(dvec a, double s, dvec b) {
    return (dvec){.x = a.x + s * b.x, .y = a.y + s * b.y, .z = a.z + s * b.z};
}

static inline dvec dvec_sub(dvec a, dvec b) {
    return dvec_add(a, -1, b);
}

static inline double dvec_dot(dvec a, dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dvec_cross(dvec a, dvec b) {
    return (dvec){
        .x = a.y * b.z - a.z * b.y,
        .y = a.z * b.x - a.x * b.z,
        .z = a.x * b.y - a.y * b.x,
    };
}

static inline double dvec_length(dvec v) {
    return sqrt(dvec_dot(v, v));
}

static inline dvec dvec_unit(dvec v) {
    return dvec_add((dvec){0}, 1 / dvec_length(v), v);
}
