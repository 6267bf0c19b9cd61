/* The kinds of argument that the table names by letter, and how each is drawn. */
#pragma once

#include "value.h"

typedef struct {
    const char *type; /* in GLSL */
    int floats;
    float low, high;                         /* of each float, before `refine` */
    void (*refine)(GRand *random, value *v); /* makes it a rotation, a ray...; may be NULL */
} domain;

const domain *domain_of(char letter);

/* A well-conditioned value with no symmetry, since symmetry hides transposes and wrong signs. */
value domain_draw(const domain *kind, GRand *random);
/* Mostly zero or made of 0, 1 and -1, so that values coincide, cancel and line up. */
value domain_draw_degenerate(const domain *kind, GRand *random);
