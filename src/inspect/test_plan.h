/* The tests that a *.test.glsl file holds. */
#pragma once

#include "compile/assembly.h"

typedef struct {
    char *name;
    gim_token at;
    char **options; /* playback options: names and values by turns */

    /* A function: */
    GPtrArray *parameters; /* type and name by turns; NULL for a golden image */
    int cases;             /* 0 takes the run's */
    double range[2];
    gim_declaration definition;
    bool is_mentioned; /* elsewhere in the file */

    /* A golden image: */
    const char *shader, *golden;
    char *pass;
    double mean, max; /* tolerances, of 255 */
} gim_test;

typedef struct {
    const gim_unit *unit;
    gim_outline *outline;
    GArray *tests; /* gim_test: the functions in source order, then the golden images */
} gim_test_plan;

/* Borrows from the project. */
gim_test_plan *gim_test_plan_new(const gim_project *project, gim_error *err);
void gim_test_plan_free(gim_test_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_test_plan, gim_test_plan_free)

static inline const gim_test *gim_test_at(const gim_test_plan *plan, guint index) {
    return &g_array_index(plan->tests, gim_test, index);
}

static inline bool gim_is_test_file(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".test.glsl");
}
