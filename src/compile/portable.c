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

/* Reports what the preprocessor noted, except inside gimbal's own library. */
static void check_directives(const gim_pass *pass, GArray *findings) {
    GIM_EACH (gim_unportable, use, pass->fragment->unportable)
        if (use->at.source->kind != GIM_SOURCE_LIBRARY)
            report(findings, &use->at, use->reason);
}

static bool is_reserved_by_webgl(const char *name) {
    return g_str_has_prefix(name, "webgl_") || g_str_has_prefix(name, "_webgl_") ||
           strstr(name, "__");
}

/* Reports the first use of each reserved name. */
static void check_names(const gim_pass *pass, GArray *findings) {
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (gim_token, token, pass->fragment->tokens) {
        if (!is_reserved_by_webgl(token->text) || g_hash_table_contains(reported, token->text))
            continue;
        g_hash_table_add(reported, (char *)token->text);
        report(findings, token, "the site reserves names with \"__\" or starting \"webgl_\"");
    }
}

/* Compiles the pass as Shadertoy does: as GLSL ES 3.00, without the token pass. */
static void check_strict_compile(const gim_pass *pass, GArray *findings) {
    g_autoptr(gim_store) store = gim_store_new();
    g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) tokens = GIM_ARRAY(gim_token);
    gim_pass_defines(pass, defines);
    gim_append_host_uniforms(store, pass, GIM_DECLARE_SHADERTOY, tokens);
    gim_append_host_file(store, "shadertoy.glsl", defines, tokens);
    g_array_append_vals(tokens, pass->fragment->tokens->data, pass->fragment->tokens->len);
    g_autoptr(gim_outline) outline = gim_outline_scan(tokens, NULL);
    if (!outline)
        return;
    g_autoptr(GString) text = g_string_new("#version 300 es\n#line 1\n");
    GIM_EACH (gim_token, token, tokens) {
        g_string_append(text, token->text);
        g_string_append_c(text, '\n');
    }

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

/* Whether the instruction comes from a ?: on structs or arrays. glslang writes a ?: either as an
 * OpSelect, or as branches that store to a local variable. No other variable lacks a name. */
static bool is_aggregate_ternary(const gim_module *module, const gim_instruction *instruction) {
    if (instruction->op == SpvOpSelect)
        return is_aggregate(module, instruction->type);
    if (instruction->op != SpvOpStore)
        return false;
    uint32_t pointer = instruction->operands[0];
    const gim_instruction *variable = gim_module_get(module, pointer);
    if (variable->op != SpvOpVariable || variable->operands[0] != SpvStorageClassFunction)
        return false;
    bool is_unnamed = gim_equal(gim_module_name(module, pointer), "");
    return is_unnamed && is_aggregate(module, gim_pointee(module, pointer));
}

/* WebGL forbids ?: on structs and arrays, though GLSL ES allows it. Reports the first. */
static void check_ternaries(const gim_pass *pass, GArray *findings) {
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
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (is_aggregate_ternary(module, instruction)) {
            report(findings, gim_stage_token(&assembly->fragment, instruction->token),
                   "the site has no ?: on structs or arrays");
            return;
        }
    }
}

void gim_check_portable(const gim_pass *pass, GArray *findings) {
    check_directives(pass, findings);
    check_names(pass, findings);
    check_strict_compile(pass, findings);
    check_ternaries(pass, findings);
}
