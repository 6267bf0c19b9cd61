/* Some of a file's test functions as one program. */
#pragma once

#include "inspect/test_plan.h"

typedef struct {
    gim_variant variant; /* runs the test whose index the uniform gim_test holds */
    GPtrArray *tables;   /* by test: what the uniform gim_table must start with, or NULL */
    gim_unit unit;
    char *entry;
} gim_test_program;

/* Borrows the plan. `chosen` is by test, and NULL chooses all; the others are left out of the code.
 * With `tabulate`, tests become tables where they can, and the sites of their assertions are lost.
 */
gim_test_program *gim_test_program_new(const gim_test_plan *plan, const bool *chosen,
                                       gim_instrument instrument, bool tabulate);
void gim_test_program_free(gim_test_program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_test_program, gim_test_program_free)
