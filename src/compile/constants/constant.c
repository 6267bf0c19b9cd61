#include "compile/constants/constant.h"

gim_constant *gim_constant_list(gim_constants *pool, int count) {
    gim_constant *list = g_malloc0(sizeof *list + count * sizeof(gim_constant *));
    list->kind = GIM_CONSTANT_LIST;
    list->count = count;
    g_ptr_array_add(pool->all, list);
    return list;
}

const gim_constant *gim_constant_basic(gim_constants *pool, const gim_value *value) {
    gim_constant *constant = gim_constant_list(pool, 0);
    constant->kind = GIM_CONSTANT_BASIC;
    constant->value = *value;
    return constant;
}

/* The gim_declaration of each of the struct's own members. */
static GPtrArray *members_of(const gim_constants *pool, const gim_declaration *structure) {
    const gim_outline *o = pool->rewrite->outline;
    GPtrArray *members = g_ptr_array_new();
    int open = structure->name + 1;
    for (int at = open + 1; at < o->partner[open]; at = MAX(at, o->partner[at]) + 1) {
        const gim_declaration *meaning = pool->rewrite->meanings[at];
        if (meaning && meaning->kind == GIM_MEMBER)
            g_ptr_array_add(members, (void *)meaning);
    }
    return members;
}

static const gim_constant *to_array(gim_constants *pool, const gim_constant *from, int type,
                                    int dimensions) {
    if (from->kind != GIM_CONSTANT_ARRAY && from->kind != GIM_CONSTANT_LIST)
        return NULL;
    /* An array's elements share one type, which no conversion can change. */
    if (from->kind == GIM_CONSTANT_ARRAY && from->count) {
        const gim_constant *first = from->parts[0];
        return gim_constant_convert(pool, first, type, dimensions - 1) == first ? from : NULL;
    }
    gim_constant *array = gim_constant_list(pool, from->count);
    array->kind = GIM_CONSTANT_ARRAY;
    for (int i = 0; i < from->count; i++) {
        array->parts[i] = gim_constant_convert(pool, from->parts[i], type, dimensions - 1);
        if (!array->parts[i])
            return NULL;
    }
    return array;
}

static const gim_constant *to_struct(gim_constants *pool, const gim_constant *from,
                                     const gim_declaration *structure) {
    if (from->kind != GIM_CONSTANT_LIST)
        return from->structure == structure ? from : NULL;
    g_autoptr(GPtrArray) members = members_of(pool, structure);
    if ((int)members->len != from->count)
        return NULL;
    gim_constant *made = gim_constant_list(pool, from->count);
    made->kind = GIM_CONSTANT_STRUCT;
    made->structure = structure;
    for (int i = 0; i < from->count; i++) {
        made->parts[i] = gim_constant_assign(pool, from->parts[i], members->pdata[i]);
        if (!made->parts[i])
            return NULL;
    }
    return made;
}

static const gim_constant *to_basic(gim_constants *pool, const gim_constant *from, gim_type type) {
    gim_value value = from->value;
    if (from->kind == GIM_CONSTANT_BASIC) {
        bool fits = value.rows == type.rows && value.columns == type.columns;
        if (!fits || !gim_promote(&value, type.scalar))
            return NULL;
        return from->value.scalar == type.scalar ? from : gim_constant_basic(pool, &value);
    }
    gim_value arguments[GIM_COUNT(value.data)];
    if (from->kind != GIM_CONSTANT_LIST || from->count > GIM_COUNT(arguments))
        return NULL;
    for (int i = 0; i < from->count; i++) {
        if (from->parts[i]->kind != GIM_CONSTANT_BASIC)
            return NULL;
        arguments[i] = from->parts[i]->value;
    }
    bool is_made = gim_construct(type, arguments, from->count, &value) == GIM_COMPUTED;
    return is_made ? gim_constant_basic(pool, &value) : NULL;
}

const gim_constant *gim_constant_convert(gim_constants *pool, const gim_constant *constant,
                                         int type, int dimensions) {
    if (dimensions)
        return to_array(pool, constant, type, dimensions);
    const gim_outline *o = pool->rewrite->outline;
    int name = gim_outline_is(o, type, "struct") ? type + 1 : type;
    const gim_declaration *meaning = pool->rewrite->meanings[name];
    if (meaning)
        return meaning->kind == GIM_STRUCT ? to_struct(pool, constant, meaning) : NULL;
    gim_type basic;
    return gim_type_from_name(o->tokens[name].text, &basic) ? to_basic(pool, constant, basic)
                                                            : NULL;
}

static int count_dimensions(const gim_outline *o, int at) {
    int count = 0;
    for (; gim_outline_is(o, at, "["); at = o->partner[at] + 1)
        count++;
    return count;
}

const gim_constant *gim_constant_assign(gim_constants *pool, const gim_constant *constant,
                                        const gim_declaration *to) {
    const gim_outline *o = pool->rewrite->outline;
    int dimensions = count_dimensions(o, to->type_dims) + count_dimensions(o, to->name + 1);
    return gim_constant_convert(pool, constant, to->type, dimensions);
}

const gim_constant *gim_constant_element(gim_constants *pool, const gim_constant *constant,
                                         const gim_constant *index) {
    const gim_value *number = &index->value;
    if (number->rows != 1 || (number->scalar != GIM_INT && number->scalar != GIM_UINT))
        return NULL;
    double position = number->data[0];
    if (constant->kind == GIM_CONSTANT_ARRAY)
        return position >= 0 && position < constant->count ? constant->parts[(int)position] : NULL;
    gim_value part;
    bool is_found = constant->kind == GIM_CONSTANT_BASIC &&
                    gim_index(&constant->value, position, &part) == GIM_COMPUTED;
    return is_found ? gim_constant_basic(pool, &part) : NULL;
}

const gim_constant *gim_constant_member(gim_constants *pool, const gim_constant *constant,
                                        const char *name) {
    if (constant->kind == GIM_CONSTANT_STRUCT) {
        g_autoptr(GPtrArray) members = members_of(pool, constant->structure);
        for (int i = 0; i < constant->count; i++)
            if (gim_equal(gim_declared_name(pool->rewrite->outline, members->pdata[i]), name))
                return constant->parts[i];
    }
    gim_value part;
    bool is_found = constant->kind == GIM_CONSTANT_BASIC &&
                    gim_swizzle(&constant->value, name, &part) == GIM_COMPUTED;
    return is_found ? gim_constant_basic(pool, &part) : NULL;
}

/* Returns false if the types differ. Clears `*are_equal` if the values do. */
static bool compare(const gim_constant *a, const gim_constant *b, bool *are_equal) {
    if (a->kind != b->kind || a->structure != b->structure || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (!compare(a->parts[i], b->parts[i], are_equal))
            return false;
    if (a->kind != GIM_CONSTANT_BASIC)
        return true;
    gim_value same = {0};
    gim_outcome outcome = gim_apply_binary(GIM_OP_EQUAL, a->value, b->value, &same);
    *are_equal &= same.data[0] != 0;
    return outcome == GIM_COMPUTED;
}

const gim_constant *gim_constant_compare(gim_constants *pool, const gim_constant *a,
                                         const gim_constant *b) {
    bool are_equal = true;
    if (!compare(a, b, &are_equal))
        return NULL;
    gim_value result = gim_scalar_value(GIM_BOOL, are_equal);
    return gim_constant_basic(pool, &result);
}

static char *matrix_text(const gim_value *matrix, int salt) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "mat%dx%d", matrix->columns, matrix->rows);
    for (int i = 0; i < matrix->columns; i++) {
        gim_value column;
        gim_index(matrix, i, &column);
        g_autofree char *part = gim_constant_text(&column, salt);
        g_string_append_printf(text, "%c%s", i ? ',' : '(', part);
    }
    return g_string_free(g_string_append_c(text, ')'), false);
}

char *gim_constant_text(const gim_value *value, int salt) {
    if (value->columns > 1)
        return matrix_text(value, salt);
    g_autofree char *written = gim_value_text(gim_value_type(value), value->data);
    g_autoptr(GString) plain = g_string_new(written);
    g_string_replace(plain, "inf", "1./0.", 0);
    if (!salt || value->scalar == GIM_BOOL)
        return g_strdup_printf("(%s)", plain->str);
    if (value->scalar == GIM_FLOAT)
        return g_strdup_printf("intBitsToFloat(floatBitsToInt(%s) ^ (gim_zero & %d))", plain->str,
                               salt);
    return g_strdup_printf("(%s ^ %s(gim_zero & %d))", plain->str,
                           value->scalar == GIM_UINT ? "uint" : "", salt);
}
