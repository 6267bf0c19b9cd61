#include "glsl/condition.h"

typedef struct {
    const gim_token *next, *end;
    int depth;
    int unevaluated; /* inside the ignored side of && or || */
    const char *problem;
    const gim_token *unknown;
} parser;

typedef enum {
    OR,
    AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUAL,
    UNEQUAL,
    LESS,
    GREATER,
    AT_MOST,
    AT_LEAST,
    LEFT,
    RIGHT,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    REMAINDER,
} operation;
static const char OPERATORS[] = "|| && | ^ & == != < > <= >= << >> + - * / %";
static const int PRECEDENCE[] = {1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 7, 8, 8, 9, 9, 10, 10, 10};

static int32_t fail(parser *p, const char *problem) {
    if (!p->problem)
        p->problem = problem;
    p->next = p->end;
    return 0;
}

static int64_t apply(parser *p, operation op, int64_t a, int64_t b) {
    if (op >= DIVIDE && b == 0)
        return p->unevaluated ? 0 : fail(p, "divides by zero");
    switch (op) {
    case OR: return a || b;
    case AND: return a && b;
    case BIT_OR: return a | b;
    case BIT_XOR: return a ^ b;
    case BIT_AND: return a & b;
    case EQUAL: return a == b;
    case UNEQUAL: return a != b;
    case LESS: return a < b;
    case GREATER: return a > b;
    case AT_MOST: return a <= b;
    case AT_LEAST: return a >= b;
    case LEFT: return (uint32_t)a << (b & 31);
    case RIGHT: return a >> (b & 31);
    case PLUS: return a + b;
    case MINUS: return a - b;
    case TIMES: return a * b;
    case DIVIDE: return a / b;
    case REMAINDER: return a % b;
    default: return 0;
    }
}

static int32_t parse_binary(parser *p, int least_precedence);

static int32_t parse_number(parser *p, const char *text) {
    char *end;
    int32_t number = (int32_t)g_ascii_strtoull(text, &end, 0);
    return !*end || gim_one_of(end, "u U") ? number : fail(p, "takes only whole numbers");
}

static int32_t parse_operand(parser *p) {
    if (p->next == p->end)
        return fail(p, "ends too early");
    if (p->depth >= GIM_MAX_NESTING)
        return fail(p, "is over the nesting limit");
    const gim_token *token = p->next++;
    if (token->kind == GIM_TOKEN_NAME) {
        p->unknown = p->unevaluated ? p->unknown : token;
        return 0;
    }
    if (token->kind == GIM_TOKEN_NUMBER)
        return parse_number(p, token->text);
    if (!gim_one_of(token->text, "( + - ! ~"))
        return fail(p, "is malformed");

    char symbol = token->text[0];
    p->depth++;
    int64_t value = symbol == '(' ? parse_binary(p, 1) : parse_operand(p);
    p->depth--;
    if (symbol == '(' && (p->next == p->end || !gim_token_is(p->next++, ")")))
        return fail(p, "lacks a ')'");
    return (int32_t)(symbol == '-'   ? -value
                     : symbol == '!' ? !value
                     : symbol == '~' ? ~value
                                     : value);
}

static int32_t parse_binary(parser *p, int least_precedence) {
    int32_t left = parse_operand(p);
    while (p->next != p->end) {
        int op = gim_word_index(p->next->text, OPERATORS);
        if (op < 0 || PRECEDENCE[op] < least_precedence)
            break;
        p->next++;
        bool decided = (op == OR && left) || (op == AND && !left);
        p->unevaluated += decided;
        int32_t right = parse_binary(p, PRECEDENCE[op] + 1);
        p->unevaluated -= decided;
        left = (int32_t)apply(p, op, left, right);
    }
    return left;
}

static parser start(const GArray *tokens, const gim_token *directive) {
    const gim_token *first = tokens->len ? (gim_token *)(void *)tokens->data : directive;
    return (parser){.next = first, .end = first + tokens->len};
}

static bool finish(parser *p, const gim_token *directive, const char *what, gim_error *err) {
    if (p->next != p->end)
        fail(p, "is malformed");
    return !p->problem || gim_fail_at(err, directive, GIM_CODE_PREPROCESSOR, "the %s of #%s %s",
                                      what, directive->text, p->problem);
}

bool gim_condition_evaluate(const GArray *tokens, const gim_token *directive, bool *holds,
                            const gim_token **unknown, gim_error *err) {
    parser p = start(tokens, directive);
    *holds = parse_binary(&p, 1) != 0;
    *unknown = p.unknown;
    return finish(&p, directive, "condition", err);
}

bool gim_condition_read_line(const GArray *tokens, const gim_token *directive, int *line, int *file,
                             gim_error *err) {
    parser p = start(tokens, directive);
    *line = parse_binary(&p, 1);
    if (p.next != p.end && p.next->kind == GIM_TOKEN_STRING)
        p.next++; /* Some tools name the file, which changes no value. */
    else if (p.next != p.end)
        *file = parse_binary(&p, 1);
    if (*line < 0)
        fail(&p, "is negative");
    return finish(&p, directive, "number", err);
}
