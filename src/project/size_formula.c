#include "project/size_formula.h"

#include "base/json.h"
#include "project/parameters.h"

/* This also bounds the depth of a formula. */
enum { MAX_LENGTH = 500 };

typedef enum { NUMBER, WIDTH, HEIGHT, PARAMETER, OPERATOR, FUNCTION } term_kind;

typedef struct {
    const char *name;
    double (*unary)(double);
    double (*binary)(double, double);
} function;

typedef struct term {
    term_kind kind;
    double number;
    gim_formula_parameter parameter;
    char symbol; /* of an operator */
    const function *function;
    const struct term *left, *right;
} term;

struct gim_size_formula {
    const char *text;
    const term *top;
};

static const function FUNCTIONS[] = {
    {.name = "floor", .unary = floor}, {.name = "ceil", .unary = ceil},
    {.name = "round", .unary = round}, {.name = "abs", .unary = fabs},
    {.name = "sqrt", .unary = sqrt},   {.name = "min", .binary = fmin},
    {.name = "max", .binary = fmax},   {.name = "pow", .binary = pow},
};

typedef struct {
    const char *at;
    const GArray *parameters;
    gim_arena *arena;
    gim_error *err;
} parser;

static const term *read_sum(parser *p);

static const term *keep(const parser *p, term made) {
    return gim_arena_copy(p->arena, &made, sizeof made);
}

/* The next character that is not a space. */
static char peek(parser *p) {
    p->at += strspn(p->at, " \t");
    return *p->at;
}

static bool accept_symbol(parser *p, char symbol) {
    if (peek(p) != symbol)
        return false;
    p->at++;
    return true;
}

static bool expect_symbol(parser *p, char symbol) {
    if (!accept_symbol(p, symbol))
        return gim_fail(p->err, GIM_CODE_SYNTAX, "expected '%c'", symbol);
    return true;
}

static char *read_word(parser *p) {
    const char *start = p->at;
    p->at += strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    return g_strndup(start, p->at - start);
}

static const term *read_variable(parser *p) {
    g_autofree char *name = read_word(p);
    if (gim_equal(name, "WIDTH"))
        return keep(p, (term){.kind = WIDTH});
    if (gim_equal(name, "HEIGHT"))
        return keep(p, (term){.kind = HEIGHT});
    GIM_EACH (gim_formula_parameter, parameter, p->parameters)
        if (gim_equal(parameter->name, name))
            return keep(p, (term){.kind = PARAMETER, .parameter = *parameter});
    return gim_fail_null(p->err, GIM_CODE_SEMANTIC, "'$%s' is not an input that holds one number",
                         name);
}

static const term *read_call(parser *p) {
    g_autofree char *name = read_word(p);
    term call = {.kind = FUNCTION};
    for (int i = 0; i < GIM_COUNT(FUNCTIONS); i++)
        if (gim_equal(FUNCTIONS[i].name, name))
            call.function = &FUNCTIONS[i];
    if (!call.function)
        return gim_fail_null(p->err, GIM_CODE_SEMANTIC, "there is no function '%s'", name);
    call.left = expect_symbol(p, '(') ? read_sum(p) : NULL;
    if (!call.left)
        return NULL;
    if (call.function->binary) {
        call.right = expect_symbol(p, ',') ? read_sum(p) : NULL;
        if (!call.right)
            return NULL;
    }
    return expect_symbol(p, ')') ? keep(p, call) : NULL;
}

/* NULL if `right` is. */
static const term *join(const parser *p, const term *left, char symbol, const term *right) {
    if (!right)
        return NULL;
    return keep(p, (term){.kind = OPERATOR, .symbol = symbol, .left = left, .right = right});
}

static const term *read_operand(parser *p) {
    if (accept_symbol(p, '-'))
        return join(p, keep(p, (term){.kind = NUMBER}), '-', read_operand(p));
    if (accept_symbol(p, '$'))
        return read_variable(p);
    if (accept_symbol(p, '(')) {
        const term *inner = read_sum(p);
        return inner && expect_symbol(p, ')') ? inner : NULL;
    }
    if (g_ascii_isalpha(peek(p)))
        return read_call(p);
    char *end;
    double number = g_ascii_strtod(p->at, &end);
    if (end == p->at)
        return gim_fail_null(p->err, GIM_CODE_SYNTAX, "expected a number");
    p->at = end;
    return keep(p, (term){.kind = NUMBER, .number = number});
}

/* Operands that are joined by any of the symbols, from the left. */
static const term *read_chain(parser *p, const char *symbols, const term *(*read)(parser *p)) {
    const term *left = read(p);
    while (left && peek(p) && strchr(symbols, *p->at)) {
        char symbol = *p->at;
        p->at++;
        left = join(p, left, symbol, read(p));
    }
    return left;
}

static const term *read_product(parser *p) {
    return read_chain(p, "*/", read_operand);
}

static const term *read_sum(parser *p) {
    return read_chain(p, "+-", read_product);
}

const gim_size_formula *gim_size_formula_parse(const char *text, const GArray *parameters,
                                               gim_arena *arena, gim_error *err) {
    if (strlen(text) > MAX_LENGTH)
        return gim_fail_null(err, GIM_CODE_LIMIT, "it is over the limit of %d characters",
                             MAX_LENGTH);
    parser p = {.at = text, .parameters = parameters, .arena = arena, .err = err};
    gim_size_formula formula = {.text = gim_arena_text(arena, text), .top = read_sum(&p)};
    if (!formula.top)
        return NULL;
    if (peek(&p))
        return gim_fail_null(err, GIM_CODE_SYNTAX, "expected an operator before '%s'", p.at);
    return gim_arena_copy(arena, &formula, sizeof formula);
}

static double apply(char symbol, double left, double right) {
    switch (symbol) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default: return left / right;
    }
}

static double evaluate(const term *t, const gim_playback *playback) {
    double left = t->left ? evaluate(t->left, playback) : 0;
    double right = t->right ? evaluate(t->right, playback) : 0;
    switch (t->kind) {
    case WIDTH: return playback->width;
    case HEIGHT: return playback->height;
    case OPERATOR: return apply(t->symbol, left, right);
    case FUNCTION: return t->right ? t->function->binary(left, right) : t->function->unary(left);
    case PARAMETER: {
        double value;
        gim_parameter_read(playback, t->parameter.name, t->parameter.type, &t->parameter.initial,
                           &value);
        return value;
    }
    default: return t->number;
    }
}

int gim_size_formula_pixels(const gim_size_formula *formula, const gim_playback *playback) {
    /* fmax also turns NaN into 1. */
    return (int)fmin(fmax(evaluate(formula->top, playback), 1), GIM_MAX_FRAME_SIDE);
}

static bool reads(const term *t, const char *parameter) {
    if (!t)
        return false;
    if (t->kind == PARAMETER)
        return gim_equal(t->parameter.name, parameter);
    return reads(t->left, parameter) || reads(t->right, parameter);
}

bool gim_size_formula_reads(const gim_size_formula *formula, const char *parameter) {
    return formula && reads(formula->top, parameter);
}

const char *gim_size_formula_text(const gim_size_formula *formula) {
    return formula ? formula->text : "";
}

/* NULL for NULL. */
static json_t *term_json(const term *t) {
    if (!t)
        return NULL;
    json_t *left = term_json(t->left);
    json_t *right = term_json(t->right);
    switch (t->kind) {
    case WIDTH: return json_pack("[s]", "width");
    case HEIGHT: return json_pack("[s]", "height");
    case PARAMETER: return gim_json_text(t->parameter.name);
    case OPERATOR: return json_pack("[s#, o, o]", &t->symbol, 1, left, right);
    case FUNCTION: return json_pack("[s, o, o*]", t->function->name, left, right);
    default: return json_real(fmin(t->number, G_MAXDOUBLE));
    }
}

json_t *gim_size_formula_json(const gim_size_formula *formula) {
    return term_json(formula->top);
}
