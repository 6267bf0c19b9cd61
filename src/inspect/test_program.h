/* Some of a file's test functions as one program. */
#pragma once

#include "inspect/test_plan.h"

typedef struct {
    gim_variant variant; /* runs the test whose index the uniform gim_test holds */
    int *first_moves;    /* by test: the value for gim_first_move; 0 unless interpreted */
    gim_unit unit;
    char *entry;
} gim_test_program;

/* Code that runs many times is faster compiled, so not a test with arguments or a long loop; nor
 * one that other code calls. */
bool gim_test_suits_interpreter(const gim_test_plan *plan, const gim_test *test);

/* Borrows the plan. `chosen` is by test, and NULL chooses all; the others are left out of the code.
 * With `interpret`, the tests that suit host/interpreter.glsl go to it. */
gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       gim_instrument instrument, bool interpret);
void gim_test_program_free(gim_test_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_test_program, gim_test_program_free)
