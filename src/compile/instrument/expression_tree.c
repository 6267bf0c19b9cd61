/* The code is known to compile, so this checks nothing. Whatever is not an expression is read as a
 * row of short ones. Each function returns the token at the top of what it has read. */
#include "compile/instrument/expression_tree.h"

#include "glsl/operators.h"

/* That of assignments and of ?:, which group from the right. */
enum { LOWEST_PRECEDENCE = GIM_MIN_PRECEDENCE - 1, NOT_AN_OPERATOR = LOWEST_PRECEDENCE - 1 };

typedef struct {
    const gim_outline *outline;
    int *parents;
    int at;
} reader;

static int read_binary(reader *r, int min_precedence);

static const char *next_text(const reader *r) {
    return r->at < r->outline->count ? r->outline->tokens[r->at].text : "";
}

static int take(reader *r) {
    r->at++;
    return r->at - 1;
}

static void read_up_to(reader *r, int end, int parent) {
    while (r->at < end) {
        bool separates = gim_one_of(next_text(r), ", ; { } return else case do");
        int top = separates ? take(r) : read_binary(r, LOWEST_PRECEDENCE);
        r->parents[top] = parent;
    }
}

static int read_brackets(reader *r) {
    int open = take(r);
    int close = r->outline->partner[open];
    read_up_to(r, close, open);
    r->parents[close] = open;
    r->at = close + 1;
    return open;
}

static int read_postfix(reader *r) {
    int top = gim_one_of(next_text(r), "( [") ? read_brackets(r) : take(r);
    for (;;) {
        if (gim_one_of(next_text(r), "( [")) {
            int open = read_brackets(r);
            r->parents[open] = top;
        } else if (gim_equal(next_text(r), ".")) {
            r->parents[r->at] = top;
            r->parents[r->at + 1] = top;
            r->at += 2;
        } else if (gim_one_of(next_text(r), "++ --") &&
                   !gim_outline_is_name(r->outline, r->at + 1)) {
            r->parents[top] = r->at;
            top = take(r);
        } else {
            return top;
        }
    }
}

static int read_unary(reader *r) {
    if (!gim_one_of(next_text(r), "+ - ! ~ ++ --"))
        return read_postfix(r);
    int sign = take(r);
    int operand = read_unary(r);
    r->parents[operand] = sign;
    return sign;
}

static int next_precedence(const reader *r) {
    const char *text = next_text(r);
    if (gim_is_assignment_operator(text) || gim_one_of(text, "? :"))
        return LOWEST_PRECEDENCE;
    const gim_binary_operator *binary = gim_find_binary_operator(text);
    return binary ? binary->precedence : NOT_AN_OPERATOR;
}

/* Whether an operand follows the next token. None follows the ':' of a case label, or the '=' of an
 * initialiser in braces. */
static bool has_right_operand(const reader *r) {
    return !gim_one_of(r->outline->tokens[r->at + 1].text, "; { } return case");
}

static int read_binary(reader *r, int min_precedence) {
    int left = read_unary(r);
    while (next_precedence(r) >= min_precedence && has_right_operand(r)) {
        int precedence = next_precedence(r);
        int between = take(r);
        int right = read_binary(r, precedence == LOWEST_PRECEDENCE ? precedence : precedence + 1);
        r->parents[left] = between;
        r->parents[right] = between;
        left = between;
    }
    return left;
}

int *gim_expression_parents(const gim_outline *outline) {
    reader r = {.outline = outline, .parents = g_new0(int, outline->count + 1)};
    read_up_to(&r, outline->count, 0);
    return r.parents;
}
