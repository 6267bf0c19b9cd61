/* Finds the user's variables in a module, and gives each a slot in the step table. */
#pragma once

#include "compile/instrument/job.h"

typedef struct gim_slot_finder gim_slot_finder;

/* Adds the user's globals to the job's table. */
gim_slot_finder *gim_slot_finder_new(const gim_instrument_job *job);
void gim_slot_finder_free(gim_slot_finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_slot_finder, gim_slot_finder_free)

/* NULL for a type that holds a sampler, or is void. */
const gim_layout *gim_layout_of(gim_slot_finder *finder, uint32_t type);

enum { GIM_NO_SLOT = -1 };

/* For a variable or a parameter. The host's and the compiler's own have GIM_NO_SLOT. */
int gim_slot_of(gim_slot_finder *finder, uint32_t variable);
/* A new slot for a function's result, or GIM_NO_SLOT if it has none. */
int gim_result_slot(gim_slot_finder *finder, uint32_t type);
/* The statement that declares a global of the user's, or -1. */
int gim_global_statement(const gim_slot_finder *finder, uint32_t variable);
