#include "compile/constants/constant.h"

static gim_constant *new_constant(gim_constants *pool, gim_constant_kind kind, int count) {
    gim_constant *constant = g_malloc0(sizeof *constant + count * sizeof(gim_constant *));
    constant->kind = kind;
    constant->count = count;
    g_ptr_array_add(pool->all, constant);
    return constant;
}

gim_constant *gim_constant_list(gim_constants *pool, int count) {
    return new_constant(pool, GIM_CONSTANT_LIST, count);
}

const gim_constant *gim_constant_basic(gim_constants *pool, const gim_value *value) {
    gim_constant *constant = new_constant(pool, GIM_CONSTANT_BASIC, 0);
    constant->value = *value;
    return constant;
}

/* The gim_declaration of each member, without those of structs that are defined inside it. */
static GPtrArray *members_of(const gim_constants *pool, const gim_declaration *structure) {
    const gim_outline *outline = pool->rewrite->outline;
    GPtrArray *members = g_ptr_array_new();
    int open = structure->name + 1;
    int at = open + 1;
    while (at < outline->partner[open]) {
        const gim_declaration *meaning = pool->rewrite->meanings[at];
        if (meaning && meaning->kind == GIM_MEMBER)
            g_ptr_array_add(members, (void *)meaning);
        bool is_opener = outline->partner[at] > at;
        at = is_opener ? gim_outline_skip_brackets(outline, at) : at + 1;
    }
    return members;
}

static const gim_constant *to_array(gim_constants *pool, const gim_constant *from, int type,
                                    int dimensions) {
    if (from->kind != GIM_CONSTANT_ARRAY && from->kind != GIM_CONSTANT_LIST)
        return NULL;
    /* GLSL never converts an array, so its elements must have the type already. They do if
     * converting the first one returns it unchanged. */
    if (from->kind == GIM_CONSTANT_ARRAY && from->count > 0) {
        const gim_constant *converted =
            gim_constant_convert(pool, from->parts[0], type, dimensions - 1);
        return converted == from->parts[0] ? from : NULL;
    }
    gim_constant *array = new_constant(pool, GIM_CONSTANT_ARRAY, from->count);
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
    gim_constant *result = new_constant(pool, GIM_CONSTANT_STRUCT, from->count);
    result->structure = structure;
    for (int i = 0; i < from->count; i++) {
        result->parts[i] = gim_constant_assign(pool, from->parts[i], members->pdata[i]);
        if (!result->parts[i])
            return NULL;
    }
    return result;
}

/* Makes an implicit conversion. Returns `from` itself if it has the type already. */
static const gim_constant *promote_basic(gim_constants *pool, const gim_constant *from,
                                         gim_type type) {
    gim_value value = from->value;
    if (value.rows != type.rows || value.columns != type.columns)
        return NULL;
    if (value.scalar == type.scalar)
        return from;
    if (!gim_promote(&value, type.scalar))
        return NULL;
    return gim_constant_basic(pool, &value);
}

static const gim_constant *construct_basic(gim_constants *pool, const gim_constant *list,
                                           gim_type type) {
    gim_value value;
    gim_value arguments[GIM_COUNT(value.data)];
    if (list->count > GIM_COUNT(arguments))
        return NULL;
    for (int i = 0; i < list->count; i++) {
        if (list->parts[i]->kind != GIM_CONSTANT_BASIC)
            return NULL;
        arguments[i] = list->parts[i]->value;
    }
    if (gim_construct(type, arguments, list->count, &value) != GIM_COMPUTED)
        return NULL;
    return gim_constant_basic(pool, &value);
}

static const gim_constant *to_basic(gim_constants *pool, const gim_constant *from, gim_type type) {
    switch (from->kind) {
    case GIM_CONSTANT_BASIC: return promote_basic(pool, from, type);
    case GIM_CONSTANT_LIST: return construct_basic(pool, from, type);
    default: return NULL;
    }
}

const gim_constant *gim_constant_convert(gim_constants *pool, const gim_constant *constant,
                                         int type, int dimensions) {
    if (dimensions > 0)
        return to_array(pool, constant, type, dimensions);
    const gim_outline *outline = pool->rewrite->outline;
    int name = gim_outline_is(outline, type, "struct") ? type + 1 : type;
    const gim_declaration *meaning = pool->rewrite->meanings[name];
    if (meaning)
        return meaning->kind == GIM_STRUCT ? to_struct(pool, constant, meaning) : NULL;
    gim_type basic;
    if (!gim_type_from_name(outline->tokens[name].text, &basic))
        return NULL;
    return to_basic(pool, constant, basic);
}

static int count_dimensions(const gim_outline *outline, int at) {
    int count = 0;
    for (; gim_outline_is(outline, at, "["); at = gim_outline_skip_brackets(outline, at))
        count++;
    return count;
}

const gim_constant *gim_constant_assign(gim_constants *pool, const gim_constant *constant,
                                        const gim_declaration *target) {
    const gim_outline *outline = pool->rewrite->outline;
    int dimensions =
        count_dimensions(outline, target->type_dims) + count_dimensions(outline, target->name + 1);
    return gim_constant_convert(pool, constant, target->type, dimensions);
}

const gim_constant *gim_constant_element(gim_constants *pool, const gim_constant *constant,
                                         const gim_constant *index) {
    if (!gim_value_is_scalar(&index->value) || !gim_scalar_is_integer(index->value.scalar))
        return NULL;
    double position = index->value.data[0];
    if (constant->kind == GIM_CONSTANT_ARRAY)
        return position >= 0 && position < constant->count ? constant->parts[(int)position] : NULL;
    if (constant->kind != GIM_CONSTANT_BASIC)
        return NULL;
    gim_value part;
    if (gim_subscript(&constant->value, position, &part) != GIM_COMPUTED)
        return NULL;
    return gim_constant_basic(pool, &part);
}

const gim_constant *gim_constant_member(gim_constants *pool, const gim_constant *constant,
                                        const char *name) {
    if (constant->kind == GIM_CONSTANT_STRUCT) {
        g_autoptr(GPtrArray) members = members_of(pool, constant->structure);
        for (int i = 0; i < constant->count; i++)
            if (gim_equal(gim_declared_name(pool->rewrite->outline, members->pdata[i]), name))
                return constant->parts[i];
    }
    if (constant->kind != GIM_CONSTANT_BASIC)
        return NULL;
    gim_value swizzled;
    if (gim_swizzle(&constant->value, name, &swizzled) != GIM_COMPUTED)
        return NULL;
    return gim_constant_basic(pool, &swizzled);
}

bool gim_constant_compare(const gim_constant *a, const gim_constant *b, bool *are_equal) {
    if (a->kind != b->kind || a->structure != b->structure || a->count != b->count)
        return false;
    if (a->kind == GIM_CONSTANT_BASIC) {
        gim_value equality;
        if (gim_apply_binary(GIM_OP_EQUAL, a->value, b->value, &equality) != GIM_COMPUTED)
            return false;
        *are_equal = equality.data[0] != 0;
        return true;
    }
    *are_equal = true;
    for (int i = 0; i < a->count; i++) {
        bool parts_are_equal;
        if (!gim_constant_compare(a->parts[i], b->parts[i], &parts_are_equal))
            return false;
        if (!parts_are_equal)
            *are_equal = false;
    }
    return true;
}

static char *matrix_text(const gim_value *matrix, int salt) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "mat%dx%d(", matrix->columns, matrix->rows);
    for (int i = 0; i < matrix->columns; i++) {
        gim_value column;
        gim_subscript(matrix, i, &column);
        g_autofree char *column_text = gim_constant_text(&column, salt);
        if (i > 0)
            g_string_append_c(text, ',');
        g_string_append(text, column_text);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

bool gim_value_is_huge(const gim_value *value) {
    for (int i = 0; i < value->rows * value->columns; i++)
        if (value->scalar == GIM_FLOAT && isfinite(value->data[i]) &&
            fabs(value->data[i]) >= 0x1p127)
            return true;
    return false;
}

/* A huge component is written as twice its half, which is exact. */
static char *huge_text(const gim_value *value) {
    gim_value halved = *value;
    gim_value factors = *value;
    for (int i = 0; i < value->rows; i++) {
        factors.data[i] = fabs(value->data[i]) >= 0x1p127 ? 2 : 1;
        halved.data[i] /= factors.data[i];
    }
    g_autofree char *first = gim_value_text(gim_value_type(value), halved.data);
    g_autofree char *second = gim_value_text(gim_value_type(value), factors.data);
    return g_strdup_printf("%s * %s", first, second);
}

char *gim_constant_text(const gim_value *value, int salt) {
    if (gim_value_is_matrix(value))
        return matrix_text(value, salt);
    g_autofree char *written = gim_value_is_huge(value)
                                   ? huge_text(value)
                                   : gim_value_text(gim_value_type(value), value->data);
    g_autoptr(GString) plain = g_string_new(written);
    /* GLSL has no literal for infinity. */
    g_string_replace(plain, "inf", "1./0.", 0);
    if (salt == 0 || value->scalar == GIM_BOOL)
        return g_strdup_printf("(%s)", plain->str);
    if (value->scalar == GIM_FLOAT)
        return g_strdup_printf("intBitsToFloat(floatBitsToInt(%s) ^ (gim_zero & %d))", plain->str,
                               salt);
    const char *cast = value->scalar == GIM_UINT ? "uint" : "";
    return g_strdup_printf("(%s ^ %s(gim_zero & %d))", plain->str, cast, salt);
}
