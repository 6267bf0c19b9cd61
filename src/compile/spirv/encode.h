/* One function as moves for host/interpreter.glsl. */
#pragma once

#include "compile/moves.h"
#include "compile/spirv/flow.h"
#include "compile/spirv/shapes.h"

/* Appends the gim_move of a function that takes and returns nothing. False, with `moves` as it was,
 * for one that is past the interpreter's limits or has a switch, a discard or a double. */
bool gim_encode(const gim_flow *flow, gim_shapes *shapes, GArray *moves);
