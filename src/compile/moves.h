/* The code that host/interpreter.glsl runs; the two files must agree. Each move copies one word to
 * the memory, and pushes it on the operands. */
#pragma once

#include "project/project.h"

#define GIM_MOVES "gim_moves"

enum {
    GIM_MOVES_UNIT = GIM_INPUTS, /* of the buffer texture that holds them */
    GIM_MOST_MOVES = 30000,      /* that a test may take */
    GIM_MEMORY_WORDS = 128,      /* word 0 takes what is not to be kept */
    GIM_OPERAND_WORDS = 64,
    GIM_RESULT_WORDS = 32,
};

typedef enum { GIM_FROM_CONSTANT, GIM_FROM_MEMORY, GIM_FROM_RESULTS } gim_move_source;

typedef enum {
    GIM_THEN_NEXT,
    GIM_THEN_JUMP,    /* to the move that the argument numbers, unless the word is 0 */
    GIM_THEN_OPERATE, /* with the shape that the argument numbers */
    GIM_THEN_STOP,
} gim_move_sequel;

typedef struct {
    uint32_t control; /* from the lowest bit: source 2, sequel 2, destination 8, argument 20 */
    uint32_t word;    /* the constant, or its address */
} gim_move;

enum { GIM_SEQUEL_SHIFT = 2, GIM_DESTINATION_SHIFT = 4, GIM_ARGUMENT_SHIFT = 12 };
enum { GIM_LARGEST_ARGUMENT = UINT32_MAX >> GIM_ARGUMENT_SHIFT };
