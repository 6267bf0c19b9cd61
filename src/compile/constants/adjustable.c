/* The adjustable variant reads its constants from a uniform, so that one program serves every
 * version of a pass that differs only in their values.
 *
 * This comes after folding. So "-0.5" and "2. * PI" are each one number, a const variable's uses
 * have its value, and every value is the one that the exact program has. */
#include "compile/constants/folder.h"

#define COPY_PREFIX "gim_numbers_"

/* Mesa unrolls loops of up to this many iterations. */
enum { MAX_UNROLLED = 32 };

bool gim_fold_is_adjustable_at(const gim_folder *folder, int at) {
    if (!folder->rewrite->dialect->numbers || folder->needs_constant)
        return false;
    gim_source_kind kind = folder->outline->tokens[at].source->kind;
    return kind == GIM_SOURCE_FILE || kind == GIM_SOURCE_JSON;
}

/* Whether the condition that ends at `end` is like "i < 100". */
static bool has_long_limit(const gim_outline *outline, int end) {
    enum { CONDITION_TOKENS = 3 };
    if (!gim_outline_is(outline, end - CONDITION_TOKENS - 1, ";"))
        return false;
    const gim_token *last = &outline->tokens[end - 1];
    gim_value limit;
    if (last->kind != GIM_TOKEN_NUMBER || !gim_parse_literal(last->text, &limit))
        return false;
    return limit.data[0] > MAX_UNROLLED;
}

void gim_fold_note_for(gim_folder *folder, int keyword) {
    int at = folder->outline->partner[keyword + 1];
    while (at > keyword && !gim_outline_is(folder->outline, at, ";"))
        at--;
    folder->loop_limits_end = has_long_limit(folder->outline, at) ? keyword : at;
}

/* A short loop that cannot be unrolled makes the whole frame several times slower. */
static bool is_short_loop_limit(const gim_folder *folder, int at, const gim_value *value) {
    if (at >= folder->loop_limits_end || !gim_value_is_scalar(value))
        return false;
    double number = value->data[0];
    return number == floor(number) && fabs(number) <= MAX_UNROLLED;
}

/* A bool stays constant, because it switches whole branches off. */
static bool is_adjustable(const gim_folder *folder, const gim_operand *operand) {
    const gim_value *value = gim_operand_value(operand);
    if (!value || value->scalar == GIM_BOOL || !gim_fold_is_adjustable_at(folder, operand->first))
        return false;
    if (is_short_loop_limit(folder, operand->first, value))
        return false;
    return folder->rewrite->dialect->numbers->len + gim_value_size(value) <= GIM_MAX_NUMBERS;
}

static uint32_t bits_of(gim_scalar scalar, double number) {
    if (scalar != GIM_FLOAT)
        return (uint32_t)(int64_t)number;
    float real = (float)number;
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

char *gim_fold_adjustable_text(gim_folder *folder, const gim_operand *operand) {
    if (!is_adjustable(folder, operand))
        return NULL;
    const gim_value *value = gim_operand_value(operand);
    GArray *numbers = folder->rewrite->dialect->numbers;
    g_autofree char *type = gim_type_name(gim_value_type(value));
    const char *conversion = value->scalar == GIM_FLOAT ? "uintBitsToFloat" : "";
    GString *text = g_string_new(type);
    for (int i = 0; i < gim_value_size(value); i++) {
        g_string_append_printf(text, "%s%s(" COPY_PREFIX "%u.%c)", i == 0 ? "(" : ",", conversion,
                               numbers->len / 4, "xyzw"[numbers->len % 4]);
        uint32_t bits = bits_of(value->scalar, value->data[i]);
        g_array_append_val(numbers, bits);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

void gim_fold_add_negation(gim_folder *folder, gim_operand *subtrahend) {
    if (!is_adjustable(folder, subtrahend))
        return;
    const gim_value *value = gim_operand_value(subtrahend);
    /* A negated uint would be wrong once it was converted to a float. */
    if (value->scalar == GIM_UINT)
        return;
    gim_value negated;
    if (gim_apply_unary(GIM_OP_NEGATE, value, &negated) != GIM_COMPUTED)
        return;
    folder->rewrite->text[subtrahend->first - 1] = "+";
    subtrahend->constant = gim_constant_basic(&folder->pool, &negated);
}

/* llvmpipe checks the bounds at each read of a uniform, which is slow inside a loop. So the code
 * reads globals, which are set once as the shader starts. */
void gim_rewrite_number_copies(gim_rewrite *rewrite) {
    const GArray *numbers = rewrite->dialect->numbers;
    if (!numbers)
        return;
    int end = gim_outline_find(rewrite->outline, GIM_NUMBERS_UNIFORM)->end;
    g_autoptr(GString) text = g_string_new(rewrite->text[end]);
    for (guint i = 0; 4 * i < numbers->len; i++)
        g_string_append_printf(text, "uvec4 " COPY_PREFIX "%u = " GIM_NUMBERS_UNIFORM "[%u];", i,
                               i);
    gim_rewrite_set(rewrite, end, "%s", text->str);
}
