#include "compile/cross.h"

#include <spirv_cross_c.h>
#include <uv.h>

#include "base/embedded.h"
#include "compile/dialect.h"

/* The guard's globals that host/driver/wrapper_tail.glsl uses. */
static const char *const WRAPPER_GLOBALS[] = {"gim_loop_iterations", "gim_loops_stopped",
                                              "gim_longest_loop", NULL};

/* SPIRV-Cross would alter some of the user's names, so the driver sees only ours. */
static void name_variable(spvc_compiler compiler, const gim_module *module,
                          const gim_instruction *variable, const gim_interface *linkage,
                          bool vertex) {
    uint32_t id = variable->id;
    spvc_compiler_unset_decoration(compiler, id, SpvDecorationLocation);
    spvc_compiler_unset_decoration(compiler, id, SpvDecorationBinding);
    if (spvc_compiler_has_decoration(compiler, id, SpvDecorationBuiltIn))
        return;

    const char *name = gim_module_name(module, id);
    SpvStorageClass storage = variable->operands[0];
    SpvStorageClass varying_storage = vertex ? SpvStorageClassOutput : SpvStorageClassInput;
    const char *symbol = NULL;
    int location = -1;
    if (storage == SpvStorageClassUniformConstant)
        symbol = g_hash_table_lookup(linkage->symbols, name);
    else if (storage == varying_storage)
        symbol = g_hash_table_lookup(linkage->varyings, name);
    else if (storage == SpvStorageClassPrivate && g_strv_contains(WRAPPER_GLOBALS, name))
        symbol = name;
    else if (storage == SpvStorageClassInput)
        location = gim_interface_attribute(gim_unprefixed(name));
    else if (storage == SpvStorageClassOutput)
        location = gim_equal(name, GIM_SECOND_OUTPUT) ? 1 : 0;
    if (symbol)
        spvc_compiler_set_name(compiler, id, symbol);
    if (location >= 0)
        spvc_compiler_set_decoration(compiler, id, SpvDecorationLocation, location);
}

/* The stages can share a struct or a block only if it has one name in both. */
static void name_struct(spvc_compiler compiler, const gim_module *module, uint32_t type) {
    const char *own = gim_module_name(module, type);
    g_autofree char *name = g_strdup_printf("s%08x", g_str_hash(own));
    if (*own && !g_str_has_prefix(own, "gl_"))
        spvc_compiler_set_name(compiler, type, name);
}

const char *gim_cross_version(void) {
    return spvc_get_commit_revision_and_timestamp();
}

static bool configure(spvc_compiler compiler, const gim_cross_options *wanted) {
    spvc_compiler_options options;
    spvc_set active;
    if (spvc_compiler_create_compiler_options(compiler, &options) != SPVC_SUCCESS)
        return false;
    if (spvc_compiler_get_active_interface_variables(compiler, &active) != SPVC_SUCCESS)
        return false;
    spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION,
                                   wanted->is_webgl ? 300 : 410);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, wanted->is_webgl);
    spvc_compiler_options_set_bool(
        options, SPVC_COMPILER_OPTION_GLSL_ES_DEFAULT_FLOAT_PRECISION_HIGHP, true);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ENABLE_420PACK_EXTENSION,
                                   false);
    spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_FORCE_TEMPORARY,
                                   wanted->spell_out);
    spvc_compiler_set_enabled_interface_variables(compiler, active);
    if (!wanted->is_webgl)
        spvc_compiler_add_header_line(compiler, gim_embedded_text("host/driver/packing.glsl"));
    if (wanted->wraps_main)
        spvc_compiler_add_header_line(compiler, gim_embedded_text("host/driver/wrapper_head.glsl"));
    return spvc_compiler_install_compiler_options(compiler, options) == SPVC_SUCCESS;
}

typedef struct {
    spvc_compiler compiler;
    const char *text; /* NULL on failure */
} compilation;

static void compile(void *self) {
    compilation *c = self;
    spvc_compiler_compile(c->compiler, &c->text);
}

/* SPIRV-Cross recurses once for each branch of a function, even for branches in a row, so a table
 * of thousands needs a thread with a stack to match. */
static const char *compile_with_room(spvc_compiler compiler, const gim_module *module) {
    enum { BASE_BYTES = 8 << 20, BYTES_FOR_A_BRANCH = 16 << 10 };
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = BASE_BYTES};
    GIM_EACH_POINTER (gim_instruction, instruction, module->code)
        if (instruction->op == SpvOpSelectionMerge || instruction->op == SpvOpLoopMerge)
            options.stack_size += BYTES_FOR_A_BRANCH;
    compilation c = {.compiler = compiler};
    uv_thread_t thread;
    if (uv_thread_create_ex(&thread, &options, compile, &c))
        g_error("there is no memory for a stack of %zu bytes", options.stack_size);
    uv_thread_join(&thread);
    return c.text;
}

/* The context owns the result. NULL on failure. */
static spvc_compiler new_compiler(spvc_context context, const gim_module *module) {
    g_autoptr(GArray) words = gim_module_write(module);
    spvc_parsed_ir parsed;
    if (spvc_context_parse_spirv(context, &g_array_index(words, SpvId, 0), words->len, &parsed) !=
        SPVC_SUCCESS)
        return NULL;
    spvc_compiler compiler;
    spvc_result result = spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                                      SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler);
    return result == SPVC_SUCCESS ? compiler : NULL;
}

/* The context owns the text. NULL on failure. */
static const char *write_text(spvc_context context, const gim_module *module,
                              const gim_interface *linkage, const gim_cross_options *options) {
    spvc_compiler compiler = new_compiler(context, module);
    if (!compiler || !configure(compiler, options))
        return NULL;
    GIM_EACH_POINTER (gim_instruction, global, module->globals) {
        if (global->op == SpvOpVariable)
            name_variable(compiler, module, global, linkage, options->vertex);
        else if (global->op == SpvOpTypeStruct)
            name_struct(compiler, module, global->id);
    }
    return compile_with_room(compiler, module);
}

char *gim_cross_write(const gim_module *module, const gim_interface *linkage,
                      const gim_cross_options *options, gim_error *err) {
    spvc_context context;
    spvc_context_create(&context);
    const char *text = write_text(context, module, linkage, options);
    char *body = NULL;
    if (text) {
        const char *after_version = strchr(text, '\n') + 1;
        const char *tail =
            options->wraps_main ? gim_embedded_text("host/driver/wrapper_tail.glsl") : "";
        body = g_strconcat(after_version, tail, NULL);
    } else {
        gim_error_set(err, GIM_CODE_UNTRANSLATABLE, "the shader cannot be expressed in %s: %s",
                      options->is_webgl ? "WebGL 2" : "GLSL 4.10",
                      spvc_context_get_last_error_string(context));
    }
    spvc_context_destroy(context);
    return body;
}
