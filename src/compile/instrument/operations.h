/* The floating-point operations in the user's code. */
#pragma once

#include "compile/instrument/job.h"

/* Appends a gim_site for each to the job's `operations`, with the token of its operator or of its
 * call's name. Returns a table from each one's instruction to its number. */
GHashTable *gim_list_operations(const gim_instrument_job *job);

/* The name of the function in host/instrument/nan.glsl that says whether GLSL leaves the operation
 * undefined for some operands. NULL if it is always defined. */
const char *gim_undefined_test(const gim_instruction *instruction);

static inline bool gim_is_extended(const gim_instruction *instruction, uint32_t number) {
    return instruction->op == SpvOpExtInst && instruction->operands[1] == number;
}

/* Newer versions of glslang have modf() and frexp() return both their results in a struct. */
bool gim_returns_pair(const gim_instruction *instruction);

/* Whether the type is a scalar, vector or matrix of floats. If so, it fills in `type`. */
bool gim_is_floating(const gim_module *module, uint32_t type_id, gim_type *type);

bool gim_is_users_instruction(const gim_instrument_job *job, const gim_instruction *instruction);
