#include "glsl/preprocess.h"

gim_unit *gim_unit_new(void) {
    gim_unit *unit = g_new0(gim_unit, 1);
    unit->roots = g_ptr_array_new();
    unit->tokens = GIM_ARRAY(gim_token);
    unit->directives = GIM_ARRAY(gim_directive);
    unit->extensions = GIM_ARRAY(gim_token);
    unit->required = GIM_ARRAY(gim_token);
    unit->unportable = GIM_ARRAY(gim_unportable);
    unit->macros = g_ptr_array_new();
    unit->macro_uses = GIM_ARRAY(gim_macro_use);
    return unit;
}

void gim_unit_free(gim_unit *unit) {
    if (!unit)
        return;
    g_ptr_array_unref(unit->roots);
    g_array_unref(unit->tokens);
    g_array_unref(unit->directives);
    g_array_unref(unit->extensions);
    g_array_unref(unit->required);
    g_array_unref(unit->unportable);
    g_ptr_array_unref(unit->macros);
    g_array_unref(unit->macro_uses);
    g_free(unit);
}

const gim_source *gim_unit_source(const gim_unit *unit) {
    const gim_source *last = unit->roots->pdata[unit->roots->len - 1];
    return last->wrapped ? last->wrapped : last;
}

bool gim_unit_mentions(const gim_unit *unit, const char *text) {
    GIM_EACH (gim_token, token, unit->tokens)
        if (gim_token_is(token, text))
            return true;
    return false;
}

bool gim_unit_declares(const gim_unit *unit, const char *name) {
    const gim_token *tokens = (const gim_token *)(void *)unit->tokens->data;
    for (guint i = 2; i < unit->tokens->len; i++)
        if (tokens[i - 2].kind == GIM_TOKEN_NAME &&
            !gim_one_of(tokens[i - 2].text, "return else do") &&
            gim_token_is(&tokens[i - 1], name) && gim_token_is(&tokens[i], "("))
            return true;
    return false;
}
