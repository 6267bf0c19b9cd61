#include "inspect/test_table.h"

#include "base/value.h"
#include "compile/dialect.h"

/* One assertion, taken apart. */
typedef struct {
    GArray *shape; /* gim_token */
    double words[4 * GIM_ROW_SIZE];
    int count;
} row;

static void clear_row(void *pointer) {
    g_array_unref(((row *)pointer)->shape);
}

/* False for anything unusual, which is left for the compiler to judge. */
static bool read_literal(const char *text, bool negated, uint32_t *bits) {
    gim_scalar type = gim_literal_type(text);
    char *end;
    if (type != GIM_FLOAT) {
        guint64 whole = g_ascii_strtoull(text, &end, 0);
        *bits = negated ? 0 - (uint32_t)whole : (uint32_t)whole;
        return whole <= UINT32_MAX && (!*end || gim_one_of(end, "u U"));
    }
    double exact = g_ascii_strtod(text, &end);
    float real = (float)(negated ? -exact : exact);
    memcpy(bits, &real, sizeof real);
    return (exact == 0 || isnormal(real)) && strpbrk(text, ".eE") &&
           (!*end || gim_one_of(end, "f F"));
}

static void append_renamed(GArray *tokens, gim_token token, const char *text) {
    token.text = g_intern_string(text);
    token.kind = GIM_TOKEN_NAME;
    g_array_append_val(tokens, token);
}

static bool read_row(const gim_outline *o, int at, int end, row *r) {
    static const char *const READERS[] = {"uintBitsToFloat", "int", "uint"};
    for (int literal; (literal = gim_next_free_literal(o, at, end)) < end; at = literal + 1) {
        const gim_token *token = &o->tokens[literal];
        bool negated = gim_token_is(token - 1, "-") && gim_one_of(token[-2].text, "( ,");
        uint32_t bits;
        if (r->count == GIM_COUNT(r->words) || !read_literal(token->text, negated, &bits))
            return false;
        g_autofree char *cell =
            g_strdup_printf("%s(gim_row[%d][%d])", READERS[gim_literal_type(token->text)],
                            r->count / 4, r->count % 4);
        g_array_append_vals(r->shape, o->tokens + at, literal - negated - at);
        append_renamed(r->shape, *token, cell);
        r->words[r->count++] = bits;
    }
    g_array_append_vals(r->shape, o->tokens + at, end - at);
    return true;
}

static int width_of(const row *r) {
    return (r->count + 3) / 4;
}

static bool read_rows(const gim_outline *o, const gim_declaration *test, GArray *rows) {
    int size = 0;
    for (int at = test->body + 1, end; at < test->end; at = end) {
        if (!gim_one_of(o->tokens[at].text, GIM_ASSERTIONS) || !gim_outline_is(o, at + 1, "("))
            return false;
        end = o->partner[at + 1] + 2;
        g_array_append_vals(rows, &(row){GIM_ARRAY(gim_token), .count = 1}, 1);
        row *added = &g_array_index(rows, row, rows->len - 1);
        if (!gim_outline_is(o, end - 1, ";") || !read_row(o, at, end, added) ||
            (size += width_of(added)) > GIM_TABLE_SIZE)
            return false;
    }
    return size;
}

/* A new shape's function borrows the test's own tokens, so that errors have their place. */
static int number_shape(const gim_outline *o, const gim_declaration *test, const GArray *shape,
                        gim_shapes *shapes, GArray *tokens) {
    GString *spelling = g_string_new(NULL);
    GIM_EACH (gim_token, token, shape)
        g_string_append_c(g_string_append(spelling, token->text), ' ');
    g_autofree char *key = g_string_free(spelling, false);
    int known = GPOINTER_TO_INT(g_hash_table_lookup(shapes->numbers, key));
    if (known)
        return known;
    g_hash_table_insert(shapes->numbers, g_steal_pointer(&key), GINT_TO_POINTER(++shapes->count));
    g_autofree char *name = g_strdup_printf("gim_shape_%d", shapes->count);
    g_array_append_vals(tokens, o->tokens + test->first, test->name - test->first);
    append_renamed(tokens, o->tokens[test->name], name);
    g_array_append_vals(tokens, o->tokens + test->name + 1, test->body - test->name);
    g_array_append_vals(tokens, shape->data, shape->len);
    g_array_append_val(tokens, o->tokens[test->end]);
    return shapes->count;
}

GArray *gim_test_tabulate(const gim_outline *outline, const gim_test *test, gim_shapes *shapes,
                          GArray *tokens) {
    g_autoptr(GArray) rows = GIM_ARRAY(row);
    g_array_set_clear_func(rows, clear_row);
    if (test->parameters->len || test->is_mentioned || !read_rows(outline, &test->definition, rows))
        return NULL;
    GArray *table = GIM_ARRAY(double);
    GIM_EACH (row, r, rows) {
        int shape = number_shape(outline, &test->definition, r->shape, shapes, tokens);
        r->words[0] = shape << 8 | width_of(r);
        g_array_append_vals(table, r->words, 4 * width_of(r));
    }
    return table;
}
