#include "inspect/expression.h"

gim_unit *gim_expression_preprocess(gim_store *store, const gim_project *project,
                                    const gim_pass *pass, const char *text, bool adds_library,
                                    gim_error *err) {
    gim_store_share_files(store, project->store);
    gim_preprocess_desc desc = {
        .include_dirs = (const char *const *)project->include_dirs,
        .defines = (const char *const *)pass->defines,
        .expression = gim_store_add(store, GIM_SOURCE_JSON, "<expression>", text, err)};
    if (!desc.expression)
        return NULL;
    if (adds_library)
        desc.roots[0] = gim_store_add(store, GIM_SOURCE_LIBRARY, "<library>",
                                      "#include <gimbal/all.glsl>", NULL);
    for (guint i = 0; i < pass->fragment->roots->len; i++)
        desc.roots[1 + i] = pass->fragment->roots->pdata[i];
    return gim_preprocess(store, &desc, err);
}

bool gim_expression_read(gim_store *store, const gim_project *project, const gim_pass *pass,
                         const char *text, gim_visit *visit, gim_error *err) {
    g_autoptr(gim_unit) unit = gim_expression_preprocess(store, project, pass, text, false, err);
    if (!unit)
        return false;
    g_array_remove_range(unit->tokens, 0, unit->expression);
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    if (!outline)
        return false;
    if (!outline->count || gim_outline_expression_end(outline, 0) != outline->count)
        return gim_fail(err, GIM_CODE_SYNTAX, "expected one GLSL expression");
    GIM_EACH (gim_token, token, unit->tokens)
        if (gim_one_of(token->text, "= += -= *= /= %= <<= >>= &= ^= |= ++ --"))
            return gim_fail_at(err, token, GIM_CODE_SEMANTIC,
                               "the expression may not assign, as '%s' does", token->text);
    visit->count = outline->count;
    visit->tokens =
        gim_arena_copy(store->arena, outline->tokens, sizeof(gim_token) * outline->count);
    return true;
}
