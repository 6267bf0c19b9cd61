#include "glsl/operators.h"

static const gim_binary_operator BINARY_OPERATORS[] = {
    {.symbol = "*", .op = GIM_OP_MULTIPLY, .precedence = 11},
    {.symbol = "/", .op = GIM_OP_DIVIDE, .precedence = 11},
    {.symbol = "%", .op = GIM_OP_REMAINDER, .precedence = 11},
    {.symbol = "+", .op = GIM_OP_ADD, .precedence = 10},
    {.symbol = "-", .op = GIM_OP_SUBTRACT, .precedence = 10},
    {.symbol = "<<", .op = GIM_OP_SHIFT_LEFT, .precedence = 9},
    {.symbol = ">>", .op = GIM_OP_SHIFT_RIGHT, .precedence = 9},
    {.symbol = "<", .op = GIM_OP_LESS, .precedence = 8},
    {.symbol = ">", .op = GIM_OP_GREATER, .precedence = 8},
    {.symbol = "<=", .op = GIM_OP_LESS_EQUAL, .precedence = 8},
    {.symbol = ">=", .op = GIM_OP_GREATER_EQUAL, .precedence = 8},
    {.symbol = "==", .op = GIM_OP_EQUAL, .precedence = 7},
    {.symbol = "!=", .op = GIM_OP_NOT_EQUAL, .precedence = 7},
    {.symbol = "&", .op = GIM_OP_BIT_AND, .precedence = 6},
    {.symbol = "^", .op = GIM_OP_BIT_XOR, .precedence = 5},
    {.symbol = "|", .op = GIM_OP_BIT_OR, .precedence = 4},
    {.symbol = "&&", .op = GIM_OP_AND, .precedence = 3},
    {.symbol = "^^", .op = GIM_OP_XOR, .precedence = 2},
    {.symbol = "||", .op = GIM_OP_OR, .precedence = 1},
};

static const gim_unary_operator UNARY_OPERATORS[] = {
    {.symbol = "+", .op = GIM_OP_PLUS},
    {.symbol = "-", .op = GIM_OP_NEGATE},
    {.symbol = "!", .op = GIM_OP_NOT},
    {.symbol = "~", .op = GIM_OP_BIT_NOT},
};

static const char *const ASSIGNMENT_OPERATORS[] = {
    "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|=",
};

/* Nearly every token is looked up, and the first character settles most comparisons. */
static bool is_spelt(const char *text, const char *symbol) {
    return text[0] == symbol[0] && gim_equal(text, symbol);
}

const gim_binary_operator *gim_find_binary_operator(const char *text) {
    for (int i = 0; i < GIM_COUNT(BINARY_OPERATORS); i++)
        if (is_spelt(text, BINARY_OPERATORS[i].symbol))
            return &BINARY_OPERATORS[i];
    return NULL;
}

const gim_unary_operator *gim_find_unary_operator(const char *text) {
    for (int i = 0; i < GIM_COUNT(UNARY_OPERATORS); i++)
        if (is_spelt(text, UNARY_OPERATORS[i].symbol))
            return &UNARY_OPERATORS[i];
    return NULL;
}

bool gim_is_assignment_operator(const char *text) {
    for (int i = 0; i < GIM_COUNT(ASSIGNMENT_OPERATORS); i++)
        if (is_spelt(text, ASSIGNMENT_OPERATORS[i]))
            return true;
    return false;
}
