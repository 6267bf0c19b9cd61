/* Values worked out in advance, which depend on neither cglm nor the references. */
#pragma once

#include "value.h"

typedef struct {
    const char *name;
    const char *expression; /* GLSL, with the fixtures of answers.c and harness.glsl in scope */
    double want[VALUE_FLOATS];
    double tolerance; /* the largest value_error allowed; 0 means the default */
} answer;

/* Inputs on which the widely copied forms of these helpers go wrong, named by the mistake. Ends
 * with a NULL name. The plainer answers are in shaders/self-test/answers.test.glsl. */
extern const answer TRAPS[];

/* Checks the traps called `name`, or all for NULL, and returns how many failed. */
int answers_check(const char *library, const char *name, GString *report);

/* perspective(45°, 16/9, 0.1, 3), T(0, 0, -1.5)·Ry(1) and their product, as rows. The product's
 * 1.396552 is often printed as 1.39. */
/* clang-format off */
#define TURNTABLE_PROJECTION \
    {1.357995, 0, 0, 0,  0, 2.414213, 0, 0,  0, 0, -1.068965, -0.206897,  0, 0, -1, 0}
#define TURNTABLE_VIEW \
    {0.540302, 0, 0.841471, 0,  0, 1, 0, 0,  -0.841471, 0, 0.540302, -1.5,  0, 0, 0, 1}
#define TURNTABLE_PRODUCT \
    {0.733728, 0, 1.142713, 0,  0, 2.414213, 0, 0, \
     0.899503, 0, -0.577564, 1.396552,  0.841471, 0, -0.540302, 1.5}
/* clang-format on */
