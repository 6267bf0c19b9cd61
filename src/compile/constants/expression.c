#include "compile/constants/expression.h"

typedef gim_expression_info info;

typedef struct {
    const char *symbol;
    gim_operator op;
    int precedence;
} binary_operator;

static const binary_operator BINARY_OPERATORS[] = {
    {"*", GIM_OP_MULTIPLY, 11},    {"/", GIM_OP_DIVIDE, 11},   {"%", GIM_OP_REMAINDER, 11},
    {"+", GIM_OP_ADD, 10},         {"-", GIM_OP_SUBTRACT, 10}, {"<<", GIM_OP_SHIFT_LEFT, 9},
    {">>", GIM_OP_SHIFT_RIGHT, 9}, {"<", GIM_OP_LESS, 8},      {">", GIM_OP_GREATER, 8},
    {"<=", GIM_OP_AT_MOST, 8},     {">=", GIM_OP_AT_LEAST, 8}, {"==", GIM_OP_EQUAL, 7},
    {"!=", GIM_OP_UNEQUAL, 7},     {"&", GIM_OP_BIT_AND, 6},   {"^", GIM_OP_BIT_XOR, 5},
    {"|", GIM_OP_BIT_OR, 4},       {"&&", GIM_OP_AND, 3},      {"^^", GIM_OP_XOR, 2},
    {"||", GIM_OP_OR, 1},
};

static const char *next_text(const gim_folder *f) {
    return f->at < f->rewrite->outline->count ? f->rewrite->outline->tokens[f->at].text : "";
}

static bool is_next(const gim_folder *f, const char *text) {
    return gim_outline_is(f->rewrite->outline, f->at, text);
}

static bool accept(gim_folder *f, const char *text) {
    bool is_there = is_next(f, text);
    f->at += is_there;
    return is_there;
}

static bool is_basic(const info *e) {
    return e->constant && e->constant->kind == GIM_CONSTANT_BASIC;
}

static void write_value(gim_folder *f, const info *e, bool hides) {
    gim_rewrite *r = f->rewrite;
    if (!is_basic(e) || (!hides && r->outline->tokens[e->end - 1].kind == GIM_TOKEN_NUMBER &&
                         e->end == e->first + 1))
        return;
    g_autofree char *text = gim_constant_text(&e->constant->value, hides ? e->first : 0);
    gim_rewrite_blank(r, e->first, e->end);
    r->text[e->first] = gim_store_intern(r->strings, text);
}

void gim_fold_write(gim_folder *f, const info *e) {
    write_value(f, e, f->hides);
}

/* Ends an expression that started at `first`. `constant` is its value, or NULL. The parts of an
 * array or a struct are written one by one. */
static info finish(gim_folder *f, int first, const gim_constant *constant, const info *operands,
                   int count) {
    info result = {.first = first, .end = f->at, .constant = constant};
    for (int i = 0; i < count && !is_basic(&result); i++) {
        gim_fold_write(f, &operands[i]);
        result.varies |= operands[i].varies;
        result.has_effect |= operands[i].has_effect;
    }
    if (constant && constant->kind == GIM_CONSTANT_ARRAY)
        result.length = constant->count;
    return result;
}

/* The same after arithmetic. What GLSL leaves undefined is left to the GPU, so that it is the same
 * as with values that are not constant, and `probe --nan` can name it. */
static info finish_arithmetic(gim_folder *f, int first, gim_outcome outcome, const gim_value *value,
                              const info *operands, int count) {
    if (outcome == GIM_COMPUTED)
        return finish(f, first, gim_constant_basic(&f->pool, value), operands, count);
    if (outcome == GIM_MISTYPED)
        return finish(f, first, NULL, operands, count);
    for (int i = 0; i < count; i++)
        write_value(f, &operands[i], true);
    return (info){.first = first, .end = f->at, .varies = true};
}

static info finish_effect(gim_folder *f, int first) {
    return (info){.first = first, .end = f->at, .varies = true, .has_effect = true};
}

/* Reads the expressions between the next token, a bracket, and its partner. */
static GArray *read_list(gim_folder *f, bool hides) {
    GArray *items = GIM_ARRAY(info);
    int close = f->rewrite->outline->partner[f->at++];
    bool outer_hides = f->hides;
    f->hides = hides;
    while (f->at < close) {
        info item = gim_fold_expression(f);
        g_array_append_val(items, item);
        if (!accept(f, ","))
            break;
    }
    if (f->at != close) {
        info unread = {.first = f->at, .end = close};
        g_array_append_val(items, unread);
    }
    f->hides = outer_hides;
    f->at = close + 1;
    return items;
}

static info finish_list(gim_folder *f, int first, const gim_constant *constant,
                        const GArray *items) {
    return finish(f, first, constant, (const info *)(void *)items->data, (int)items->len);
}

static const gim_constant *as_constants(gim_folder *f, const GArray *items) {
    GIM_EACH (info, item, items)
        if (!item->constant)
            return NULL;
    gim_constant *list = gim_constant_list(&f->pool, (int)items->len);
    for (int i = 0; i < list->count; i++)
        list->parts[i] = g_array_index(items, info, i).constant;
    return list;
}

/* Reads what is in round or square brackets as one expression. */
static info read_bracketed(gim_folder *f, bool hides) {
    int first = f->at;
    g_autoptr(GArray) items = read_list(f, hides);
    if (items->len == 1)
        return g_array_index(items, info, 0);
    info sequence = finish_list(f, first, NULL, items);
    sequence.varies = true;
    return sequence;
}

/* Sizes and indices are never hidden, because some of them must be constant. */
static info read_subscript(gim_folder *f) {
    int open = f->at;
    info subscript = read_bracketed(f, false);
    write_value(f, &subscript, false);
    if (!is_basic(&subscript))
        return subscript;
    f->sizes[open] = (int)CLAMP(subscript.constant->value.data[0], 0, INT32_MAX);
    for (int i = subscript.first; i < subscript.end; i++)
        f->unfolded[i] = f->rewrite->text[i];
    return subscript;
}

int gim_fold_dimensions(gim_folder *f) {
    int count = 0;
    for (; is_next(f, "["); count++)
        read_subscript(f);
    return count;
}

static info read_constructor(gim_folder *f) {
    int type = f->at++;
    int dimensions = gim_fold_dimensions(f);
    if (!is_next(f, "("))
        return finish(f, type, NULL, NULL, 0);
    g_autoptr(GArray) arguments = read_list(f, f->hides);
    int size = dimensions ? f->sizes[type + 1] : 0;
    const gim_constant *list =
        !size || size == (int)arguments->len ? as_constants(f, arguments) : NULL;
    const gim_constant *made = list ? gim_constant_convert(&f->pool, list, type, dimensions) : NULL;
    info result = finish_list(f, type, made, arguments);
    result.length = dimensions ? (int)arguments->len : 0;
    return result;
}

/* Whether the tokens of a parameter name the value's type. */
static bool parameter_takes(const gim_outline *o, int first, int end, gim_value value) {
    bool takes = false;
    for (int at = first; at < end; at++) {
        gim_type type;
        if (gim_outline_is(o, at, "["))
            return false;
        if (gim_type_from_name(o->tokens[at].text, &type))
            takes = type.rows == value.rows && type.columns == value.columns &&
                    type.scalar == value.scalar;
    }
    return takes;
}

/* Whether the user has given a built-in's name to a function of exactly these arguments. */
static bool is_overloaded(const gim_outline *o, int call, const gim_value *arguments, int count) {
    GIM_EACH (gim_declaration, d, o->declarations) {
        if (d->kind != GIM_FUNCTION || d->name > call ||
            !gim_outline_is(o, d->name, o->tokens[call].text) ||
            gim_count_arguments(o, d->name + 1) != count)
            continue;
        int taken = 0;
        for (int first = d->name + 2, end; taken < count; taken++, first = end + 1) {
            end = gim_outline_expression_end(o, first);
            if (!parameter_takes(o, first, end, arguments[taken]))
                break;
        }
        if (taken == count)
            return true;
    }
    return false;
}

static gim_outcome call_builtin(const gim_folder *f, int call, const GArray *arguments,
                                gim_value *result) {
    const gim_outline *o = f->rewrite->outline;
    int count = (int)arguments->len;
    g_autofree gim_value *values = g_new(gim_value, count);
    for (int i = 0; i < count; i++) {
        if (!is_basic(&g_array_index(arguments, info, i)))
            return GIM_MISTYPED;
        values[i] = g_array_index(arguments, info, i).constant->value;
    }
    if (f->rewrite->meanings[call] && is_overloaded(o, call, values, count))
        return GIM_MISTYPED;
    return gim_call_function(o->tokens[call].text, values, count, result);
}

/* The arguments of an assertion, and an evaluated expression, are hidden so that the driver runs
 * the functions in them and does not fold them. A texel offset must stay constant. */
static bool hides_arguments(const gim_folder *f, int call) {
    const gim_rewrite *r = f->rewrite;
    const gim_token *name = &r->outline->tokens[call];
    if (!r->meanings[call] && g_str_has_prefix(name->text, "tex") &&
        (g_str_has_suffix(name->text, "Offset") || g_str_has_prefix(name->text, "textureGather")))
        return false;
    return f->hides || gim_rewrite_is_assertion(r, call) ||
           (r->dialect->evaluates && gim_rewrite_is_print(r, call) && gim_token_is_host(name));
}

static info read_call(gim_folder *f) {
    const char *name = next_text(f);
    int call = f->at++;
    bool hides = hides_arguments(f, call), outer_hides = f->hides;
    g_autoptr(GArray) arguments = read_list(f, hides);
    bool is_foldable = gim_is_constant_function(name, (int)arguments->len);
    gim_value value;
    gim_outcome outcome = is_foldable ? call_builtin(f, call, arguments, &value) : GIM_MISTYPED;
    f->hides = hides;
    info result = finish_arithmetic(f, call, outcome, &value, (const info *)(void *)arguments->data,
                                    (int)arguments->len);
    f->hides = outer_hides;
    bool may_be_users = !result.constant && f->rewrite->meanings[call];
    result.varies |= !is_foldable || may_be_users;
    result.has_effect |= may_be_users;
    return result;
}

static info read_name(gim_folder *f) {
    const gim_outline *o = f->rewrite->outline;
    const gim_declaration *meaning = f->rewrite->meanings[f->at];
    const char *text = next_text(f);
    int first = f->at;
    gim_type type;
    if (meaning && meaning->name == first)
        return finish(f, first, NULL, NULL, 0);
    if (meaning ? meaning->kind == GIM_STRUCT : gim_type_from_name(text, &type))
        return read_constructor(f);
    if (gim_outline_is(o, first + 1, "("))
        return read_call(f);
    f->at++;
    if (!meaning && gim_one_of(text, "true false")) {
        gim_value truth = gim_scalar_value(GIM_BOOL, gim_equal(text, "true"));
        return finish(f, first, gim_constant_basic(&f->pool, &truth), NULL, 0);
    }
    info use = meaning ? *gim_fold_variable(f, meaning)
                       : (info){.varies = !g_str_has_prefix(text, "gl_Max")};
    use.first = first;
    use.end = f->at;
    return use;
}

static info read_primary(gim_folder *f) {
    const gim_outline *o = f->rewrite->outline;
    int first = f->at;
    gim_token_kind kind = first < o->count ? o->tokens[first].kind : GIM_TOKEN_END;
    if (kind == GIM_TOKEN_NAME)
        return read_name(f);
    if (kind == GIM_TOKEN_NUMBER) {
        gim_value value;
        bool is_valid = gim_parse_literal(o->tokens[f->at++].text, &value);
        return finish(f, first, is_valid ? gim_constant_basic(&f->pool, &value) : NULL, NULL, 0);
    }
    info inner = is_next(f, "(") ? read_bracketed(f, f->hides) : (info){0};
    inner.first = first;
    inner.end = f->at;
    return inner;
}

/* glslang replaces the whole of "f().length()" with a number, and so loses the call. */
static info take_length(gim_folder *f, const info *operand) {
    gim_rewrite *r = f->rewrite;
    if (operand->length && !operand->has_effect) {
        gim_value length = gim_scalar_value(GIM_INT, operand->length);
        return finish(f, operand->first, gim_constant_basic(&f->pool, &length), NULL, 0);
    }
    info result = finish(f, operand->first, NULL, operand, 1);
    result.varies = operand->has_effect;
    bool is_of_a_length = gim_outline_is(r->outline, operand->end - 4, ".") &&
                          gim_outline_is(r->outline, operand->end - 2, "(");
    if (operand->has_effect && !is_of_a_length) {
        gim_rewrite before_folding = {.strings = r->strings, .text = f->unfolded};
        const char *copy = gim_rewrite_span(&before_folding, operand->first, operand->end);
        GIM_REWRITE(r, operand->first, "(%s", r->text[operand->first]);
        GIM_REWRITE(r, operand->end, ", %s .", copy);
        r->text[f->at - 1] = "))";
    }
    return result;
}

static info read_member(gim_folder *f, const info *operand) {
    const gim_outline *o = f->rewrite->outline;
    if (f->at == o->count || o->tokens[f->at].kind != GIM_TOKEN_NAME)
        return finish(f, operand->first, NULL, operand, 1);
    const char *name = o->tokens[f->at++].text;
    if (gim_equal(name, "length") && is_next(f, "(") && o->partner[f->at] == f->at + 1) {
        f->at += 2;
        return take_length(f, operand);
    }
    const gim_constant *member =
        operand->constant ? gim_constant_member(&f->pool, operand->constant, name) : NULL;
    return finish(f, operand->first, member, operand, 1);
}

static info read_element(gim_folder *f, const info *operand) {
    info index = read_subscript(f);
    const gim_constant *element =
        operand->constant && index.constant
            ? gim_constant_element(&f->pool, operand->constant, index.constant)
            : NULL;
    info result = finish(f, operand->first, element, operand, 1);
    result.varies |= index.varies;
    result.has_effect |= index.has_effect;
    return result;
}

static info read_postfix(gim_folder *f) {
    info operand = read_primary(f);
    while (operand.end > operand.first) {
        if (is_next(f, "["))
            operand = read_element(f, &operand);
        else if (accept(f, "."))
            operand = read_member(f, &operand);
        else if (accept(f, "++") || accept(f, "--"))
            operand = finish_effect(f, operand.first);
        else
            break;
    }
    return operand;
}

static info read_unary(gim_folder *f) {
    int first = f->at;
    const char *symbol = next_text(f);
    if (!gim_one_of(symbol, "+ - ! ~ ++ --"))
        return read_postfix(f);
    f->at++;
    info operand = read_unary(f);
    if (symbol[1])
        return finish_effect(f, first);
    gim_value value;
    gim_outcome outcome = is_basic(&operand)
                              ? gim_apply_unary(*symbol, &operand.constant->value, &value)
                              : GIM_MISTYPED;
    return finish_arithmetic(f, first, outcome, &value, &operand, 1);
}

static const binary_operator *next_operator(const gim_folder *f) {
    for (int i = 0; i < GIM_COUNT(BINARY_OPERATORS); i++)
        if (is_next(f, BINARY_OPERATORS[i].symbol))
            return &BINARY_OPERATORS[i];
    return NULL;
}

static gim_outcome apply_binary(gim_folder *f, gim_operator op, const info sides[2],
                                gim_value *result) {
    if (is_basic(&sides[0]) && is_basic(&sides[1]))
        return gim_apply_binary(op, sides[0].constant->value, sides[1].constant->value, result);
    if (!sides[0].constant || !sides[1].constant || (op != GIM_OP_EQUAL && op != GIM_OP_UNEQUAL))
        return GIM_MISTYPED;
    const gim_constant *equal =
        gim_constant_compare(&f->pool, sides[0].constant, sides[1].constant);
    if (!equal)
        return GIM_MISTYPED;
    *result = gim_scalar_value(GIM_BOOL, (equal->value.data[0] != 0) == (op == GIM_OP_EQUAL));
    return GIM_COMPUTED;
}

static info read_binary(gim_folder *f, int min_precedence) {
    info left = read_unary(f);
    for (;;) {
        const binary_operator *found = next_operator(f);
        if (!found || found->precedence < min_precedence)
            return left;
        f->at++;
        info sides[] = {left, read_binary(f, found->precedence + 1)};
        gim_value value;
        gim_outcome outcome = apply_binary(f, found->op, sides, &value);
        left = finish_arithmetic(f, left.first, outcome, &value, sides, 2);
    }
}

/* `parts` are the condition and the two sides. */
static const gim_constant *choose(gim_folder *f, const info parts[3]) {
    if (!is_basic(&parts[0]) || !parts[1].constant || !parts[2].constant)
        return NULL;
    const gim_value *condition = &parts[0].constant->value;
    const gim_constant *chosen = parts[condition->data[0] != 0 ? 1 : 2].constant;
    const gim_constant *other = parts[condition->data[0] != 0 ? 2 : 1].constant;
    /* Two values can be compared just if their types agree. */
    if (condition->scalar != GIM_BOOL || condition->rows != 1 ||
        !gim_constant_compare(&f->pool, chosen, other))
        return NULL;
    if (chosen->kind != GIM_CONSTANT_BASIC)
        return chosen;
    gim_value value = chosen->value;
    gim_promote(&value, other->value.scalar);
    return gim_constant_basic(&f->pool, &value);
}

static info read_choice(gim_folder *f, const info *condition) {
    info parts[3] = {*condition, gim_fold_expression(f)};
    while (accept(f, ",")) {
        info sequence[] = {parts[1], gim_fold_expression(f)};
        parts[1] = finish(f, sequence->first, NULL, sequence, 2);
        parts[1].varies = true;
    }
    if (accept(f, ":"))
        parts[2] = gim_fold_expression(f);
    return finish(f, condition->first, choose(f, parts), parts, 3);
}

info gim_fold_expression(gim_folder *f) {
    int first = f->at;
    if (is_next(f, "{")) {
        g_autoptr(GArray) items = read_list(f, f->hides);
        info list = finish_list(f, first, as_constants(f, items), items);
        list.length = (int)items->len;
        return list;
    }
    info left = read_binary(f, 1);
    if (accept(f, "?"))
        return read_choice(f, &left);
    if (!gim_one_of(next_text(f), "= += -= *= /= %= <<= >>= &= ^= |="))
        return left;
    f->at++;
    info right = gim_fold_expression(f);
    gim_fold_write(f, &right);
    return finish_effect(f, first);
}
