/* Some of a file's test functions as one program. */
#pragma once

#include "compile/assembly.h"
#include "project/test_plan.h"

typedef struct {
    gim_variant variant; /* runs the test whose index the uniform gim_test holds */
    gim_unit unit;
    char *entry;
} gim_test_program;

/* Borrows the plan. `chosen` is by test, and NULL chooses all; the others are left out of the code.
 */
gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       const gim_instrument *instrument);
void gim_test_program_free(gim_test_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_test_program, gim_test_program_free)
