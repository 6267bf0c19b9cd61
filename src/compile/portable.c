#include "compile/portable.h"

#include "compile/assembly.h"
#include "compile/log.h"
#include "compile/spirv/module.h"
#include "glslang_bridge.h"

static void report(GArray *findings, const gim_token *at, const char *reason) {
    gim_error finding;
    gim_error_set(&finding, GIM_CODE_UNPORTABLE, "%s", reason);
    gim_error_locate(&finding, at);
    g_array_append_val(findings, finding);
}

/* What the site allows is GLSL ES 3.00 with no help from the token pass. */
static void compile_strictly(const gim_pass *pass, GArray *findings) {
    g_autoptr(gim_store) store = gim_store_new();
    g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_pass_defines(pass, defines);
    gim_append_host_file(store, "shadertoy.glsl", defines, tokens);
    g_array_append_vals(tokens, pass->fragment->tokens->data, pass->fragment->tokens->len);
    g_autoptr(gim_outline) outline = gim_outline_scan(tokens, NULL);
    if (!outline)
        return;
    g_autoptr(GString) text = g_string_new("#version 300 es\n#line 1\n");
    GIM_EACH (gim_token, token, tokens)
        g_string_append_c(g_string_append(text, token->text), '\n');

    char *log = gim_bridge_validate(text->str);
    if (log) {
        gim_error finding;
        gim_log_fail(log, outline, &finding);
        gim_error_prefix(&finding, "on the site");
        g_array_append_val(findings, finding);
    }
    free(log);
}

static bool is_aggregate(const gim_module *module, uint32_t type) {
    SpvOp op = gim_module_get(module, type)->op;
    return op == SpvOpTypeStruct || op == SpvOpTypeArray;
}

/* glslang writes a ?: as a selection, or else stores its result in a local variable, the only kind
 * that it leaves without a name. */
static bool is_aggregate_choice(const gim_module *module, const gim_instruction *instruction) {
    if (instruction->op == SpvOpSelect)
        return is_aggregate(module, instruction->type);
    if (instruction->op != SpvOpStore)
        return false;
    uint32_t pointer = instruction->operands[0];
    const gim_instruction *variable = gim_module_get(module, pointer);
    return variable->op == SpvOpVariable && variable->operands[0] == SpvStorageClassFunction &&
           !*gim_module_name(module, pointer) && is_aggregate(module, gim_pointee(module, pointer));
}

/* WebGL forbids this, though GLSL ES allows it. */
static void find_aggregate_choice(const gim_pass *pass, GArray *findings) {
    g_autoptr(gim_assembly) assembly = gim_assemble(pass, &(gim_variant){0}, NULL);
    if (!assembly)
        return;
    gim_bridge_result result = gim_bridge_compile(assembly->fragment.text->str,
                                                  (gim_bridge_options){.keep_uncalled = true});
    g_autoptr(gim_module) module =
        result.words ? gim_module_parse(result.words, result.count) : NULL;
    free(result.words);
    free(result.log);
    if (!module)
        return;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code)
        if (is_aggregate_choice(module, instruction)) {
            report(findings, gim_stage_token(&assembly->fragment, instruction->token),
                   "the site has no ?: on structs or arrays");
            return;
        }
}

void gim_check_portable(const gim_pass *pass, GArray *findings) {
    GIM_EACH (gim_unportable, use, pass->fragment->unportable)
        if (use->at.source->kind != GIM_SOURCE_LIBRARY)
            report(findings, &use->at, use->reason);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (gim_token, token, pass->fragment->tokens) {
        bool reserved = g_str_has_prefix(token->text, "webgl_") ||
                        g_str_has_prefix(token->text, "_webgl_") || strstr(token->text, "__");
        if (reserved && g_hash_table_add(seen, (char *)token->text))
            report(findings, token, "the site reserves names with \"__\" or starting \"webgl_\"");
    }
    compile_strictly(pass, findings);
    find_aggregate_choice(pass, findings);
}
