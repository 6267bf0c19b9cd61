/* The tests that a *.test.glsl file holds. */
#pragma once

#include "glsl/outline.h"
#include "project/project.h"

typedef struct {
    const char *name;
    gim_type type;
} gim_test_argument;

typedef struct {
    const char *name;
    gim_token at;
    bool is_golden;
    gim_settings *settings;
    const gim_error
        *problem; /* a bad value among its options, which fails only this test; or NULL */

    /* Of a function: */
    GArray *arguments; /* gim_test_argument */
    int cases;         /* 0 takes the run's */
    double range[2];
    gim_declaration definition;
    bool is_mentioned; /* elsewhere in the file */

    /* Of a golden image: */
    const char *shader, *golden, *pass;
    double mean, max; /* tolerances, of 255 */
    int shift;        /* the pixels by which a part of the picture may be out of place */
} gim_test;

typedef struct {
    const gim_unit *unit;
    gim_outline *outline;
    GArray *tests;          /* gim_test: the functions in source order, then the golden images */
    GPtrArray *event_files; /* the paths of all events files and presets that the tests name */
    gim_store *store;
} gim_test_plan;

/* Borrows from the project. */
gim_test_plan *gim_test_plan_new(const gim_project *project, gim_error *err);
void gim_test_plan_free(gim_test_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_test_plan, gim_test_plan_free)

static inline const gim_test *gim_test_at(const gim_test_plan *plan, guint index) {
    return &g_array_index(plan->tests, gim_test, index);
}
