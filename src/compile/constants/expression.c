/* Reads GLSL's expression grammar by recursive descent, and folds its operators. */
#include "compile/constants/folder.h"

static gim_token_kind next_kind(const gim_folder *folder) {
    const gim_outline *outline = folder->outline;
    return folder->at < outline->count ? outline->tokens[folder->at].kind : GIM_TOKEN_END;
}

/* "" after the last token. */
static const char *next_text(const gim_folder *folder) {
    const gim_outline *outline = folder->outline;
    return folder->at < outline->count ? outline->tokens[folder->at].text : "";
}

/* Reads the next token if it is spelt `text`. */
static bool accept(gim_folder *folder, const char *text) {
    if (!gim_fold_is_next(folder, text))
        return false;
    folder->at++;
    return true;
}

static bool accept_increment_or_decrement(gim_folder *folder) {
    return accept(folder, "++") || accept(folder, "--");
}

/* Describes an assignment, increment or decrement that started at `first`. */
static gim_operand finish_side_effect(const gim_folder *folder, int first) {
    return (gim_operand){.first = first, .end = folder->at, .varies = true, .has_effect = true};
}

GArray *gim_fold_list(gim_folder *folder, bool opaque) {
    GArray *items = GIM_ARRAY(gim_operand);
    int close = folder->outline->partner[folder->at];
    folder->at++;
    bool was_opaque = folder->opaque;
    folder->opaque = opaque;
    while (folder->at < close) {
        gim_operand item = gim_fold_expression(folder);
        g_array_append_val(items, item);
        if (!accept(folder, ","))
            break;
    }
    /* What could not be read becomes an item with no value, so that the list is not folded. */
    if (folder->at != close) {
        gim_operand unread = {.first = folder->at, .end = close};
        g_array_append_val(items, unread);
    }
    folder->opaque = was_opaque;
    folder->at = close + 1;
    return items;
}

/* Reads what is in round or square brackets. A comma operator is never a constant expression. */
static gim_operand read_bracketed(gim_folder *folder, bool opaque) {
    int first = folder->at;
    g_autoptr(GArray) items = gim_fold_list(folder, opaque);
    if (items->len == 1)
        return g_array_index(items, gim_operand, 0);
    gim_operand sequence = gim_fold_finish_list(folder, first, NULL, items);
    sequence.varies = true;
    return sequence;
}

/* Reads and writes an array's size or an index. It is never opaque, because GLSL needs sizes, and
 * the indices of some arrays, to be constant expressions. */
static gim_operand read_subscript(gim_folder *folder) {
    int open = folder->at;
    gim_operand subscript = read_bracketed(folder, false);
    const gim_value *value = gim_operand_value(&subscript);
    if (!value)
        return subscript;
    bool needed_constant = folder->needs_constant;
    folder->needs_constant = true;
    gim_fold_write(folder, &subscript, false);
    folder->needs_constant = needed_constant;
    folder->sizes[open] = (int)CLAMP(value->data[0], 0, INT32_MAX);
    for (int at = subscript.first; at < subscript.end; at++)
        folder->unfolded[at] = folder->rewrite->text[at];
    return subscript;
}

int gim_fold_dimensions(gim_folder *folder) {
    int count = 0;
    while (gim_fold_is_next(folder, "[")) {
        read_subscript(folder);
        count++;
    }
    return count;
}

static bool names_type(const char *name, const gim_declaration *meaning) {
    if (meaning)
        return meaning->kind == GIM_STRUCT;
    gim_type type;
    return gim_type_from_name(name, &type);
}

static gim_operand read_name(gim_folder *folder) {
    int first = folder->at;
    const char *name = next_text(folder);
    const gim_declaration *meaning = folder->rewrite->meanings[first];
    /* A name that is being declared is no part of an expression, and stays unread. */
    if (meaning && meaning->name == first)
        return gim_fold_finish(folder, first, NULL, NULL, 0);
    if (names_type(name, meaning))
        return gim_fold_constructor(folder);
    if (gim_outline_is(folder->outline, first + 1, "("))
        return gim_fold_call(folder);

    folder->at++;
    if (meaning) {
        gim_operand use = *gim_fold_variable(folder, meaning);
        use.first = first;
        use.end = folder->at;
        return use;
    }
    bool is_true = gim_equal(name, "true");
    if (is_true || gim_equal(name, "false"))
        return gim_fold_finish_value(folder, first, gim_scalar_value(GIM_BOOL, is_true));
    bool is_builtin_constant = g_str_has_prefix(name, "gl_Max");
    return (gim_operand){.first = first, .end = folder->at, .varies = !is_builtin_constant};
}

static gim_operand read_number(gim_folder *folder) {
    int first = folder->at;
    gim_value value;
    bool is_valid = gim_parse_literal(next_text(folder), &value);
    folder->at++;
    if (!is_valid)
        return gim_fold_finish(folder, first, NULL, NULL, 0);
    return gim_fold_finish_value(folder, first, value);
}

static gim_operand read_primary(gim_folder *folder) {
    int first = folder->at;
    if (next_kind(folder) == GIM_TOKEN_NAME)
        return read_name(folder);
    if (next_kind(folder) == GIM_TOKEN_NUMBER)
        return read_number(folder);
    if (!gim_fold_is_next(folder, "("))
        return gim_fold_finish(folder, first, NULL, NULL, 0);
    gim_operand inner = read_bracketed(folder, folder->opaque);
    inner.first = first;
    inner.end = folder->at;
    return inner;
}

/* Reads the member, swizzle or method after a '.'. */
static gim_operand read_member(gim_folder *folder, const gim_operand *object) {
    if (next_kind(folder) != GIM_TOKEN_NAME)
        return gim_fold_finish(folder, object->first, NULL, object, 1);
    const char *name = next_text(folder);
    folder->at++;
    bool has_empty_brackets =
        gim_fold_is_next(folder, "(") && folder->outline->partner[folder->at] == folder->at + 1;
    if (has_empty_brackets && gim_equal(name, "length")) {
        folder->at += 2;
        return gim_fold_length(folder, object);
    }
    const gim_constant *member = NULL;
    if (object->constant)
        member = gim_constant_member(&folder->pool, object->constant, name);
    return gim_fold_finish(folder, object->first, member, object, 1);
}

static gim_operand read_element(gim_folder *folder, const gim_operand *array) {
    gim_operand index = read_subscript(folder);
    const gim_constant *element = NULL;
    if (array->constant && index.constant)
        element = gim_constant_element(&folder->pool, array->constant, index.constant);
    gim_operand result = gim_fold_finish(folder, array->first, element, array, 1);
    result.varies |= index.varies;
    result.has_effect |= index.has_effect;
    return result;
}

static gim_operand read_postfix(gim_folder *folder) {
    gim_operand operand = read_primary(folder);
    if (operand.end == operand.first)
        return operand;
    for (;;) {
        if (gim_fold_is_next(folder, "["))
            operand = read_element(folder, &operand);
        else if (accept(folder, "."))
            operand = read_member(folder, &operand);
        else if (accept_increment_or_decrement(folder))
            operand = finish_side_effect(folder, operand.first);
        else
            return operand;
    }
}

static gim_operand read_unary(gim_folder *folder) {
    int first = folder->at;
    if (accept_increment_or_decrement(folder)) {
        read_unary(folder);
        return finish_side_effect(folder, first);
    }
    const gim_unary_operator *unary = gim_find_unary_operator(next_text(folder));
    if (!unary)
        return read_postfix(folder);
    folder->at++;
    gim_operand operand = read_unary(folder);
    const gim_value *value = gim_operand_value(&operand);
    gim_value result;
    gim_outcome outcome = value ? gim_apply_unary(unary->op, value, &result) : GIM_MISTYPED;
    return gim_fold_finish_arithmetic(folder, first, outcome, &result, &operand, 1);
}

/* Gives GIM_MISTYPED, which leaves the operator in the text, unless both values are known. */
static gim_outcome apply_binary(gim_binary_op op, const gim_operand *left, const gim_operand *right,
                                gim_value *result) {
    if (!left->constant || !right->constant)
        return GIM_MISTYPED;
    if (gim_operand_value(left) && gim_operand_value(right))
        return gim_apply_binary(op, left->constant->value, right->constant->value, result);
    /* Arrays and structs can only be compared. */
    if (op != GIM_OP_EQUAL && op != GIM_OP_NOT_EQUAL)
        return GIM_MISTYPED;
    bool are_equal;
    if (!gim_constant_compare(left->constant, right->constant, &are_equal))
        return GIM_MISTYPED;
    *result = gim_scalar_value(GIM_BOOL, op == GIM_OP_EQUAL ? are_equal : !are_equal);
    return GIM_COMPUTED;
}

/* Reads operands for as long as operators of at least this precedence join them. */
static gim_operand read_binary(gim_folder *folder, int min_precedence) {
    gim_operand left = read_unary(folder);
    for (;;) {
        const gim_binary_operator *binary = gim_find_binary_operator(next_text(folder));
        if (!binary || binary->precedence < min_precedence)
            return left;
        folder->at++;
        gim_operand right = read_binary(folder, binary->precedence + 1);
        if (binary->op == GIM_OP_SUBTRACT && !left.constant)
            gim_fold_add_negation(folder, &right);
        gim_value result;
        gim_outcome outcome = apply_binary(binary->op, &left, &right, &result);
        gim_operand operands[] = {left, right};
        left = gim_fold_finish_arithmetic(folder, left.first, outcome, &result, operands, 2);
    }
}

/* The value of a ?: whose three operands are all known and have valid types; otherwise NULL. */
static const gim_constant *select_constant(gim_folder *folder, const gim_value *condition,
                                           const gim_constant *if_true,
                                           const gim_constant *if_false) {
    if (!condition || !if_true || !if_false)
        return NULL;
    if (condition->scalar != GIM_BOOL || !gim_value_is_scalar(condition))
        return NULL;
    /* The two sides need the same agreement of types as those of a comparison. */
    bool are_equal;
    if (!gim_constant_compare(if_true, if_false, &are_equal))
        return NULL;
    bool holds = condition->data[0] != 0;
    const gim_constant *chosen = holds ? if_true : if_false;
    const gim_constant *other = holds ? if_false : if_true;
    if (chosen->kind != GIM_CONSTANT_BASIC)
        return chosen;
    gim_value value = chosen->value;
    gim_promote(&value, other->value.scalar);
    return gim_constant_basic(&folder->pool, &value);
}

/* Reads expressions that are joined by the comma operator. */
static gim_operand read_sequence(gim_folder *folder) {
    gim_operand sequence = gim_fold_expression(folder);
    while (accept(folder, ",")) {
        gim_operand next = gim_fold_expression(folder);
        gim_operand operands[] = {sequence, next};
        sequence = gim_fold_finish(folder, sequence.first, NULL, operands, 2);
        sequence.varies = true;
    }
    return sequence;
}

/* Reads the rest of a ?: after its '?'. */
static gim_operand read_ternary(gim_folder *folder, const gim_operand *condition) {
    gim_operand if_true = read_sequence(folder);
    gim_operand if_false = {0};
    if (accept(folder, ":"))
        if_false = gim_fold_expression(folder);
    const gim_constant *constant =
        select_constant(folder, gim_operand_value(condition), if_true.constant, if_false.constant);
    gim_operand operands[] = {*condition, if_true, if_false};
    return gim_fold_finish(folder, condition->first, constant, operands, 3);
}

static gim_operand read_initialiser_list(gim_folder *folder) {
    int first = folder->at;
    g_autoptr(GArray) items = gim_fold_list(folder, folder->opaque);
    const gim_constant *constant = gim_fold_constant_list(folder, items);
    gim_operand list = gim_fold_finish_list(folder, first, constant, items);
    list.length = (int)items->len;
    return list;
}

gim_operand gim_fold_expression(gim_folder *folder) {
    if (gim_fold_is_next(folder, "{"))
        return read_initialiser_list(folder);
    int first = folder->at;
    gim_operand left = read_binary(folder, GIM_MIN_PRECEDENCE);
    if (accept(folder, "?"))
        return read_ternary(folder, &left);
    if (!gim_is_assignment_operator(next_text(folder)))
        return left;
    /* The left side is never written, so that glslang can say that a constant is assigned to. */
    folder->at++;
    gim_operand right = gim_fold_expression(folder);
    gim_fold_write(folder, &right, folder->opaque);
    return finish_side_effect(folder, first);
}
