/* Values are 32-bit and wrap around. Each operation is done in 64 bits, where none overflows. */
#include "glsl/condition.h"

#include "glsl/operators.h"

typedef struct {
    const GArray *tokens; /* gim_token */
    guint next;
    int depth;                /* of brackets and unary operators */
    bool short_circuited;     /* this is the side of a && or || that does not matter */
    const char *problem;      /* the first error, as the end of a sentence; or NULL */
    const gim_token *unknown; /* the last name that was evaluated */
} evaluator;

/* NULL at the end. */
static const gim_token *peek(const evaluator *self) {
    if (self->next == self->tokens->len)
        return NULL;
    return &g_array_index(self->tokens, gim_token, self->next);
}

/* Notes the problem and skips to the end, so that callers need not check. Returns a dummy value. */
static int32_t give_up(evaluator *self, const char *problem) {
    if (!self->problem)
        self->problem = problem;
    self->next = self->tokens->len;
    return 0;
}

static int64_t apply_unary(gim_unary_op op, int64_t value) {
    switch (op) {
    case GIM_OP_NEGATE: return -value;
    case GIM_OP_NOT: return !value;
    case GIM_OP_BIT_NOT: return ~value;
    default: return value;
    }
}

static int64_t apply_binary(evaluator *self, gim_binary_op op, int64_t a, int64_t b) {
    bool divides = op == GIM_OP_DIVIDE || op == GIM_OP_REMAINDER;
    if (divides && b == 0)
        return self->short_circuited ? 0 : give_up(self, "divides by zero");
    switch (op) {
    case GIM_OP_OR: return a || b;
    case GIM_OP_AND: return a && b;
    case GIM_OP_BIT_OR: return a | b;
    case GIM_OP_BIT_XOR: return a ^ b;
    case GIM_OP_BIT_AND: return a & b;
    case GIM_OP_EQUAL: return a == b;
    case GIM_OP_NOT_EQUAL: return a != b;
    case GIM_OP_LESS: return a < b;
    case GIM_OP_GREATER: return a > b;
    case GIM_OP_LESS_EQUAL: return a <= b;
    case GIM_OP_GREATER_EQUAL: return a >= b;
    case GIM_OP_SHIFT_LEFT: return (uint32_t)a << (b & 31);
    case GIM_OP_SHIFT_RIGHT: return a >> (b & 31);
    case GIM_OP_ADD: return a + b;
    case GIM_OP_SUBTRACT: return a - b;
    case GIM_OP_MULTIPLY: return a * b;
    case GIM_OP_DIVIDE: return a / b;
    case GIM_OP_REMAINDER: return a % b;
    default: return 0;
    }
}

static int32_t read_expression(evaluator *self);

static int32_t read_number(evaluator *self, const char *text) {
    char *suffix;
    int32_t number = (int32_t)g_ascii_strtoull(text, &suffix, 0);
    if (*suffix && g_ascii_strcasecmp(suffix, "u") != 0)
        return give_up(self, "takes only whole numbers");
    return number;
}

/* The opening bracket has been read. */
static int32_t read_bracketed(evaluator *self) {
    self->depth++;
    int32_t value = read_expression(self);
    self->depth--;
    const gim_token *close = peek(self);
    if (!close || !gim_token_is(close, ")"))
        return give_up(self, "lacks a ')'");
    self->next++;
    return value;
}

static int32_t read_operand(evaluator *self) {
    const gim_token *token = peek(self);
    if (!token)
        return give_up(self, "ends too early");
    if (self->depth >= GIM_MAX_NESTING)
        return give_up(self, "is over the nesting limit");
    self->next++;
    if (token->kind == GIM_TOKEN_NAME) {
        if (!self->short_circuited)
            self->unknown = token;
        return 0;
    }
    if (token->kind == GIM_TOKEN_NUMBER)
        return read_number(self, token->text);
    if (gim_token_is(token, "("))
        return read_bracketed(self);

    const gim_unary_operator *unary = gim_find_unary_operator(token->text);
    if (!unary)
        return give_up(self, "is malformed");
    self->depth++;
    int32_t value = read_operand(self);
    self->depth--;
    return (int32_t)apply_unary(unary->op, value);
}

/* NULL unless a binary operator is next. The preprocessor has all of GLSL's except "^^". */
static const gim_binary_operator *peek_operator(const evaluator *self) {
    const gim_token *token = peek(self);
    const gim_binary_operator *binary = token ? gim_find_binary_operator(token->text) : NULL;
    return binary && binary->op != GIM_OP_XOR ? binary : NULL;
}

/* Reads operands for as long as operators of at least this precedence join them. */
static int32_t read_binary(evaluator *self, int min_precedence) {
    int32_t left = read_operand(self);
    for (;;) {
        const gim_binary_operator *binary = peek_operator(self);
        if (!binary || binary->precedence < min_precedence)
            return left;
        self->next++;
        bool was_short_circuited = self->short_circuited;
        if ((binary->op == GIM_OP_OR && left) || (binary->op == GIM_OP_AND && !left))
            self->short_circuited = true;
        int32_t right = read_binary(self, binary->precedence + 1);
        self->short_circuited = was_short_circuited;
        left = (int32_t)apply_binary(self, binary->op, left, right);
    }
}

static int32_t read_expression(evaluator *self) {
    return read_binary(self, GIM_MIN_PRECEDENCE);
}

/* Reports the first problem, if there was one. `what` is the message's word for the expression. */
static bool finish(evaluator *self, const gim_token *directive, const char *what, gim_error *err) {
    if (peek(self))
        give_up(self, "is malformed");
    if (self->problem)
        return gim_fail_at(err, directive, GIM_CODE_PREPROCESSOR, "the %s of #%s %s", what,
                           directive->text, self->problem);
    return true;
}

bool gim_condition_evaluate(const GArray *tokens, const gim_token *directive, bool *holds,
                            const gim_token **unknown, gim_error *err) {
    evaluator self = {.tokens = tokens};
    *holds = read_expression(&self) != 0;
    *unknown = self.unknown;
    return finish(&self, directive, "condition", err);
}

bool gim_condition_read_line(const GArray *tokens, const gim_token *directive, int *line, int *file,
                             gim_error *err) {
    evaluator self = {.tokens = tokens};
    *line = read_expression(&self);
    const gim_token *second = peek(&self);
    if (second && second->kind == GIM_TOKEN_STRING)
        self.next++; /* Some tools write the file's name here. It is ignored. */
    else if (second)
        *file = read_expression(&self);
    if (*line < 0)
        give_up(&self, "is negative");
    return finish(&self, directive, "number", err);
}
