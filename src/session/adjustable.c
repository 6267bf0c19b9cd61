/* Drawing an edit of a shader's numbers with no compile. */
#include "session/session.h"

gim_shader *gim_shader_clone_adjustable(const gim_shader *shader, gim_context *context,
                                        const gim_playback *playback) {
    gim_shader *clone = gim_shader_clone(shader, context, playback);
    clone->is_adjustable = true;
    clone->optimizes = false;
    clone->policy.gives_way = true;
    g_clear_pointer(&clone->expression, gim_chosen_expression_unref);
    return clone;
}

gim_shader *gim_shader_adjust(const gim_shader *shader, gim_context *context,
                              const gim_playback *playback, gim_error *err) {
    g_autoptr(gim_shader) clone = gim_shader_clone_adjustable(shader, context, playback);
    clone->only_reuses = true;
    return gim_shader_compile(clone, err) ? g_steal_pointer(&clone) : NULL;
}

static const gim_token *token_at(const gim_unit *unit, guint at) {
    return &g_array_index(unit->tokens, gim_token, at);
}

/* The position after the number that starts at `at`, with any signs before it; `at` if none does.
 */
static guint skip_number(const gim_unit *unit, guint at) {
    for (guint next = at; next < unit->tokens->len; next++) {
        const gim_token *token = token_at(unit, next);
        if (token->kind == GIM_TOKEN_NUMBER)
            return next + 1;
        if (!gim_token_is(token, "-") && !gim_token_is(token, "+"))
            break;
    }
    return at;
}

static bool are_spelt_alike(const gim_token *a, const gim_token *b, guint count) {
    for (guint i = 0; i < count; i++)
        if (!gim_token_is(&a[i], b[i].text))
            return false;
    return true;
}

/* Whether the stages match in all but their numbers. Adds the numbers that differ to `changes`. */
static bool compare_stages(const gim_unit *a, const gim_unit *b, int *changes) {
    if (!a || !b)
        return a == b;
    guint at_a = 0;
    guint at_b = 0;
    while (at_a < a->tokens->len && at_b < b->tokens->len) {
        guint length_a = skip_number(a, at_a) - at_a;
        guint length_b = skip_number(b, at_b) - at_b;
        if (length_a == 0 || length_b == 0) {
            length_a = 1;
            length_b = 1;
            if (!are_spelt_alike(token_at(a, at_a), token_at(b, at_b), 1))
                return false;
        } else if (length_a != length_b ||
                   !are_spelt_alike(token_at(a, at_a), token_at(b, at_b), length_a)) {
            (*changes)++;
        }
        at_a += length_a;
        at_b += length_b;
    }
    return at_a == a->tokens->len && at_b == b->tokens->len;
}

bool gim_shader_differs_only_in_numbers(const gim_shader *a, const gim_shader *b) {
    int passes = gim_shader_pass_count(a);
    if (passes != gim_shader_pass_count(b))
        return false;
    int changes = 0;
    for (int i = 0; i < passes; i++) {
        const gim_pass *pass_a = a->project->passes->pdata[i];
        const gim_pass *pass_b = b->project->passes->pdata[i];
        if (!compare_stages(pass_a->fragment, pass_b->fragment, &changes))
            return false;
        if (!compare_stages(pass_a->vertex, pass_b->vertex, &changes))
            return false;
    }
    return changes > 0;
}
