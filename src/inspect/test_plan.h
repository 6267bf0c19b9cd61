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

    /* A golden image: */
    const char *shader, *golden;
    char *pass;
    double mean, max; /* tolerances, of 255 */
} gim_test;

/* An array of gim_test, which borrows from the project. */
GArray *gim_tests_find(const gim_project *project, gim_error *err);

/* GLSL whose gim_entry() runs the function whose index the uniform gim_test holds. Only the
 * `chosen` tests are compiled in; NULL chooses all. */
char *gim_tests_entry(const GArray *tests, const bool *chosen);

static inline bool gim_is_test_file(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".test.glsl");
}
