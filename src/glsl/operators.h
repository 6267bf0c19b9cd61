/* How GLSL spells its operators, and how tightly they bind. */
#pragma once

#include "base/base.h"

typedef enum {
    GIM_OP_MULTIPLY,
    GIM_OP_DIVIDE,
    GIM_OP_REMAINDER,
    GIM_OP_ADD,
    GIM_OP_SUBTRACT,
    GIM_OP_SHIFT_LEFT,
    GIM_OP_SHIFT_RIGHT,
    GIM_OP_LESS,
    GIM_OP_GREATER,
    GIM_OP_LESS_EQUAL,
    GIM_OP_GREATER_EQUAL,
    GIM_OP_EQUAL,
    GIM_OP_NOT_EQUAL,
    GIM_OP_BIT_AND,
    GIM_OP_BIT_XOR,
    GIM_OP_BIT_OR,
    GIM_OP_AND,
    GIM_OP_XOR,
    GIM_OP_OR,
} gim_binary_op;

typedef enum { GIM_OP_PLUS, GIM_OP_NEGATE, GIM_OP_NOT, GIM_OP_BIT_NOT } gim_unary_op;

/* Every binary operator has at least this precedence. */
enum { GIM_MIN_PRECEDENCE = 1 };

typedef struct {
    const char *symbol;
    gim_binary_op op;
    int precedence; /* a higher one binds more tightly */
} gim_binary_operator;

typedef struct {
    const char *symbol;
    gim_unary_op op;
} gim_unary_operator;

/* Both return NULL for any other text. Assignments, "++", "--" and the comma are in neither. */
const gim_binary_operator *gim_find_binary_operator(const char *text);
const gim_unary_operator *gim_find_unary_operator(const char *text);

/* Whether it is "=" or a compound assignment, such as "+=". */
bool gim_is_assignment_operator(const char *text);
