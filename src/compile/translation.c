#include "compile/translation.h"

#include "compile/cross.h"
#include "compile/dialect.h"
#include "compile/instrument/job.h"
#include "compile/instrument/prints.h"
#include "compile/interface.h"
#include "compile/llvmpipe/llvmpipe.h"
#include "compile/log.h"
#include "compile/spirv/passes.h"
#include "compile/spirv/size.h"
#include "compile/spirv/ssa.h"
#include "glslang_bridge.h"

static void clear_uniform(void *pointer) {
    gim_uniform *uniform = pointer;
    g_free(uniform->name);
    g_free(uniform->symbol);
    g_clear_pointer(&uniform->initial, g_array_unref);
}

static void clear_site(void *site) {
    g_free(((gim_site *)site)->name);
}

gim_translation *gim_translation_new(void) {
    gim_translation *translation = g_new0(gim_translation, 1);
    translation->uniforms = GIM_ARRAY(gim_uniform);
    translation->operations = GIM_ARRAY(gim_site);
    translation->printed_parts = GIM_ARRAY(gim_site);
    translation->counted = GIM_ARRAY(gim_counted_statement);
    g_array_set_clear_func(translation->uniforms, clear_uniform);
    g_array_set_clear_func(translation->operations, clear_site);
    g_array_set_clear_func(translation->printed_parts, clear_site);
    return translation;
}

void gim_translation_free(gim_translation *translation) {
    if (!translation)
        return;
    g_array_unref(translation->uniforms);
    g_array_unref(translation->operations);
    g_array_unref(translation->printed_parts);
    gim_step_table_free(translation->steps);
    g_array_unref(translation->counted);
    g_free(translation->fragment);
    g_free(translation->vertex);
    g_free(translation);
}

void gim_translate_warm_up(void) {
    gim_bridge_result result =
        gim_bridge_compile("#version 310 es\nvoid main() {}", (gim_bridge_options){0});
    free(result.words);
    free(result.log);
}

/* One translation in progress. */
typedef struct {
    const gim_assembly *assembly;
    gim_translation *translation;
    gim_interface *linkage;
    gim_driver_passes driver;
    gim_pass_observer observer;
    gim_error *err;
} job;

static gim_module *compile(const job *j, const gim_assembled_stage *stage, bool vertex) {
    gim_bridge_result result =
        gim_bridge_compile(stage->text->str, (gim_bridge_options){.vertex = vertex});
    gim_module *module = result.words ? gim_module_parse(result.words, result.count) : NULL;
    if (module)
        module->observer = j->observer;
    else
        gim_log_fail(result.log ? result.log : "the compiler made invalid code", stage->outline,
                     j->err);
    free(result.words);
    free(result.log);
    return module;
}

/* The file that a message about the whole stage names: that of the user's last token. */
static const char *path_of_stage(const gim_assembled_stage *stage) {
    int last = (int)stage->tokens->len - 1;
    while (last > 0 && gim_stage_token(stage, last)->source->kind == GIM_SOURCE_HOST)
        last--;
    return gim_stage_token(stage, last)->source->path;
}

static bool check_size(const gim_module *module, const gim_assembled_stage *stage, gim_error *err) {
    if (gim_largest_type_size(module) > GIM_MAX_VARIABLE_SIZE)
        return gim_fail(err, GIM_CODE_LIMIT, "a variable in '%s' is over the limit of %d scalars",
                        path_of_stage(stage), GIM_MAX_VARIABLE_SIZE);
    if (gim_inlined_size(module) > GIM_MAX_INLINED_SIZE)
        return gim_fail(
            err, GIM_CODE_LIMIT,
            "after inlining, '%s' is over the limit of %d instructions or %d nested calls",
            path_of_stage(stage), GIM_MAX_INLINED_SIZE, GIM_MAX_NESTING);
    return true;
}

/* Makes the module compute, on the target driver, what the browser would. Fills in `loops`. */
static bool run_passes(const job *j, gim_module *module, gim_loop_survey *loops) {
    const gim_driver_passes *driver = &j->driver;
    if (driver->after_compiling)
        driver->after_compiling(module);
    gim_define_modulo_by_zero(module);
    gim_module_observe(module, "modulo");
    gim_zero_variables(module, GIM_ZERO_MARKER);
    gim_module_observe(module, "zero");
    if (driver->after_zeroing && !driver->after_zeroing(module, j->assembly->pass->name, j->err))
        return false;
    gim_clamp_indices(module);
    gim_module_observe(module, "indices");
    gim_guard_fetches(module);
    gim_module_observe(module, "fetches");
    gim_read_parameters(module);
    gim_module_observe(module, "parameters");
    *loops = gim_survey_loops(module);
    if (driver->after_survey)
        driver->after_survey(module, loops);
    return true;
}

static gim_module *read_stage(const job *j, const gim_assembled_stage *stage, bool vertex) {
    g_autoptr(gim_module) module = compile(j, stage, vertex);
    if (!module || !check_size(module, stage, j->err))
        return NULL;
    if (!gim_interface_read(j->linkage, module, stage, vertex, j->err))
        return NULL;
    return g_steal_pointer(&module);
}

static gim_module *build_stage(const job *j, const gim_assembled_stage *stage, bool vertex,
                               gim_loop_survey *loops) {
    g_autoptr(gim_module) module = read_stage(j, stage, vertex);
    if (!module || !gim_split_prints(module, stage->outline, j->translation->printed_parts, j->err))
        return NULL;
    gim_module_observe(module, "prints");
    if (!run_passes(j, module, loops))
        return NULL;
    return g_steal_pointer(&module);
}

/* The call of gim_keep in host/main.glsl has done its job once glslang has kept the functions. */
static void remove_keep_call(gim_module *module) {
    uint32_t keep = gim_module_find(module, "gim_keep");
    GIM_EACH_POINTER (gim_instruction, call, module->code) {
        if (call->op == SpvOpFunctionCall && call->operands[0] == keep) {
            g_ptr_array_remove(module->code, call);
            return;
        }
    }
}

/* Returns whether the guard can stop any of the stage's loops. */
static bool run_instruments(const job *j, const gim_assembled_stage *stage, gim_module *module,
                            const gim_loop_survey *loops) {
    gim_instrument_job work = {.module = module,
                               .options = &j->assembly->instrument_options,
                               .tokens = stage->tokens,
                               .statements = stage->statements,
                               .outline = stage->outline,
                               .text = stage->text->str,
                               .steps = j->translation->steps,
                               .user_prefix = GIM_USER_PREFIX,
                               .loops = loops,
                               .counted = j->translation->counted,
                               .operations = j->translation->operations};
    GIM_EACH_POINTER (gim_instrument, instrument, stage->instruments) {
        instrument->rewrite(&work);
        gim_module_observe(module, instrument->name);
    }
    remove_keep_call(module);
    bool has_guard = g_ptr_array_find(stage->instruments, &GIM_INSTRUMENT_GUARD, NULL);
    return has_guard && loops->may_run_long && g_hash_table_size(loops->unbounded) > 0;
}

static gim_cross_options cross_options(const job *j, bool vertex) {
    const gim_translation *t = j->translation;
    bool is_guarded = vertex ? t->guards_vertex : t->guards_fragment;
    gim_target target = j->assembly->variant.target;
    return (gim_cross_options){.vertex = vertex,
                               .wraps_main = is_guarded || target.wraps_main,
                               .is_webgl = target.is_webgl};
}

/* NULL if the speed passes have nothing to offer, or the back end cannot express their result. */
static char *write_tuned(const job *j, const gim_module *module) {
    const gim_assembly *assembly = j->assembly;
    gim_tuning tuning = assembly->variant.tuning;
    /* Only a full-screen pass that writes its colour can be drawn two rows at a time. */
    if (assembly->variant.instrument || assembly->vertex.text)
        tuning.pairs = false;
    gim_tuned_module tuned = j->driver.tune(module, tuning);
    if (!tuned.module)
        return NULL;
    if (tuned.paired)
        gim_interface_add_vec4(j->linkage, GIM_SECOND_PLACEMENT);
    gim_cross_options options = cross_options(j, false);
    options.spell_out = tuned.paired;
    char *text = gim_cross_write(tuned.module, j->linkage, &options, NULL);
    gim_module_free(tuned.module);
    if (text) {
        j->translation->tuned = true;
        j->translation->paired = tuned.paired;
    }
    return text;
}

static char *write_plain(const job *j, const gim_module *module, bool vertex) {
    gim_cross_options options = cross_options(j, vertex);
    char *text = gim_cross_write(module, j->linkage, &options, j->err);
    if (text)
        return text;
    /* SPIRV-Cross fails on "for (;; p.xy += v)" where p is a parameter. Inlined, it is not one. */
    g_autoptr(gim_module) inlined = gim_inline_calls(module);
    return inlined ? gim_cross_write(inlined, j->linkage, &options, j->err) : NULL;
}

static bool translate_vertex(const job *j) {
    gim_translation *t = j->translation;
    g_auto(gim_loop_survey) loops = {0};
    g_autoptr(gim_module) module = build_stage(j, &j->assembly->vertex, true, &loops);
    if (!module)
        return false;
    t->long_vertex_loop = loops.may_run_long ? loops.longest_token : 0;
    t->guards_vertex = run_instruments(j, &j->assembly->vertex, module, &loops);
    t->vertex = write_plain(j, module, true);
    return t->vertex != NULL;
}

static bool takes_derivatives(const gim_module *module) {
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        switch (instruction->op) {
        case SpvOpImageSampleImplicitLod:
        case SpvOpImageSampleDrefImplicitLod:
        case SpvOpImageSampleProjImplicitLod:
        case SpvOpImageSampleProjDrefImplicitLod:
        case SpvOpImageQueryLod: return true;
        default:
            if (gim_op_between(instruction->op, SpvOpDPdx, SpvOpFwidthCoarse))
                return true;
        }
    }
    return false;
}

static bool translate_fragment(const job *j) {
    gim_translation *t = j->translation;
    g_auto(gim_loop_survey) loops = {0};
    g_autoptr(gim_module) module = build_stage(j, &j->assembly->fragment, false, &loops);
    if (!module)
        return false;
    t->may_run_long = loops.may_run_long;
    t->long_loop = loops.may_run_long ? loops.longest_token : 0;
    t->has_loops = gim_module_has(module, SpvOpLoopMerge);
    t->discards = gim_module_has(module, SpvOpKill);
    t->takes_derivatives = takes_derivatives(module);
    if (gim_variant_follows_variables(&j->assembly->variant))
        t->steps = gim_step_table_new();
    t->guards_fragment = run_instruments(j, &j->assembly->fragment, module, &loops);
    /* The speed passes would take away the guard's globals, which the wrapper of main reads. */
    if (j->driver.tune && !t->guards_fragment)
        t->fragment = write_tuned(j, module);
    if (!t->fragment)
        t->fragment = write_plain(j, module, false);
    return t->fragment != NULL;
}

gim_translation *gim_translate_observed(const gim_assembly *assembly, gim_pass_observer observer,
                                        gim_error *err) {
    g_autoptr(gim_translation) translation = gim_translation_new();
    g_autoptr(gim_interface) linkage = gim_interface_new(translation->uniforms);
    job j = {.assembly = assembly,
             .translation = translation,
             .linkage = linkage,
             .driver = gim_llvmpipe_passes(assembly->variant.target, assembly->variant.tuning),
             .observer = observer,
             .err = err};
    if (assembly->vertex.text && !translate_vertex(&j))
        return NULL;
    if (!translate_fragment(&j))
        return NULL;
    if (!gim_interface_finish(linkage, assembly, err))
        return NULL;
    return g_steal_pointer(&translation);
}

gim_translation *gim_translate_interface(const gim_assembly *assembly, gim_error *err) {
    g_autoptr(gim_translation) translation = gim_translation_new();
    g_autoptr(gim_interface) linkage = gim_interface_new(translation->uniforms);
    job j = {.assembly = assembly, .translation = translation, .linkage = linkage, .err = err};
    g_autoptr(gim_module) vertex =
        assembly->vertex.text ? read_stage(&j, &assembly->vertex, true) : NULL;
    if (assembly->vertex.text && !vertex)
        return NULL;
    g_autoptr(gim_module) fragment = read_stage(&j, &assembly->fragment, false);
    if (!fragment || !gim_interface_finish(linkage, assembly, err))
        return NULL;
    return g_steal_pointer(&translation);
}

gim_translation *gim_translate(const gim_assembly *assembly, gim_error *err) {
    return gim_translate_observed(assembly, NULL, err);
}
