/* A driver's compile time grows with the code, and many tests repeat one assertion with other
 * numbers. So a test that holds nothing but assertions becomes a table: each row names a shape,
 * which is an assertion without its numbers, and gives those. See host/table.glsl. */
#pragma once

#include "inspect/test_plan.h"

/* In uvec4, as in host/table.glsl. */
enum { GIM_TABLE_SIZE = 128, GIM_ROW_SIZE = 16 };

typedef struct {
    GHashTable *numbers; /* the text of each shape that may still be shared, to its number */
    int count;           /* shape N, from 1, is the function gim_shape_N */
} gim_shapes;

/* The test's rows as an array of double, or NULL if it is not such a test. Appends to `tokens` the
 * functions of the shapes that are new. */
GArray *gim_test_tabulate(const gim_outline *outline, const gim_test *test, gim_shapes *shapes,
                          GArray *tokens);
