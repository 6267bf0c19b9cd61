#include "compile/translation.h"

#include "base/embedded.h"
#include "compile/cross.h"
#include "compile/dialect.h"
#include "compile/instrument/job.h"
#include "compile/interface.h"
#include "compile/log.h"
#include "compile/spirv/passes.h"
#include "glslang_bridge.h"

/* Mesa 22.3 stops near 65,535 turns, and counts some loops of its own making. */
enum { SAFE_LOOP_TURNS = 30000 };
/* Instructions. Beyond this, the speed passes take longer than they save. */
enum { LARGEST_OPTIMIZED = 60000 };

static void clear_uniform(void *pointer) {
    gim_uniform *uniform = pointer;
    g_free(uniform->name);
    g_free(uniform->symbol);
    g_clear_pointer(&uniform->initial, g_array_unref);
}

static void clear_operation(void *operation) {
    g_free(((gim_operation *)operation)->name);
}

gim_translation *gim_translation_new(void) {
    gim_translation *translation = g_new0(gim_translation, 1);
    translation->uniforms = GIM_ARRAY(gim_uniform);
    translation->operations = GIM_ARRAY(gim_operation);
    g_array_set_clear_func(translation->uniforms, clear_uniform);
    g_array_set_clear_func(translation->operations, clear_operation);
    return translation;
}

void gim_translation_free(gim_translation *translation) {
    if (!translation)
        return;
    g_array_unref(translation->uniforms);
    g_array_unref(translation->operations);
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
    gim_interface *interface;
    gim_pass_observer observer;
    gim_error *err;
} job;

static void passed(const job *j, const char *pass, const gim_module *module) {
    if (!j->observer)
        return;
    g_autoptr(GArray) words = gim_module_write(module);
    j->observer(pass, words);
}

static gim_module *compile(const job *j, const gim_assembled_stage *stage, bool vertex) {
    gim_bridge_result result =
        gim_bridge_compile(stage->text->str, (gim_bridge_options){.vertex = vertex});
    gim_module *module = result.words ? gim_module_parse(result.words, result.count) : NULL;
    if (!module)
        gim_log_fail(result.log ? result.log : "the compiler made invalid code", stage->outline,
                     j->err);
    free(result.words);
    free(result.log);
    return module;
}

/* A stage that computes what the browser's would, on any driver. Fills in `loops`. */
static gim_module *build_stage(const job *j, const gim_assembled_stage *stage, bool vertex,
                               gim_loop_survey *loops) {
    g_autoptr(gim_module) module = compile(j, stage, vertex);
    if (!module || !gim_check_size(module, stage, j->err) ||
        !gim_interface_read(j->interface, module, stage, vertex, j->err))
        return NULL;
    gim_target target = j->assembly->variant.target;
    if (target.hides_zero_divisors)
        gim_hide_zero_divisors(module);
    passed(j, "divisors", module);
    gim_zero_variables(module);
    passed(j, "zero", module);
    if (target.limits_nesting && !gim_limit_nesting(module))
        return gim_fail_null(j->err, GIM_CODE_LIMIT,
                             "the branches of '%s' are over the limit of %d nested through calls",
                             j->assembly->pass->name, GIM_MAX_BRANCH_DEPTH);
    passed(j, "nesting", module);
    gim_clamp_indices(module);
    passed(j, "indices", module);
    gim_guard_fetches(module);
    passed(j, "fetches", module);
    gim_read_parameters(module);
    passed(j, "parameters", module);
    *loops = gim_survey_loops(module, SAFE_LOOP_TURNS);
    if (target.tests_loops_at_top)
        gim_test_loops_at_top(module, loops);
    passed(j, "loop tests", module);
    return g_steal_pointer(&module);
}

/* The call's only job was to keep the host's helpers in the module. */
static void drop_keeper(gim_module *module) {
    uint32_t keeper = gim_module_find(module, "gim_keep");
    for (guint i = 0; keeper && i < module->code->len; i++) {
        const gim_instruction *call = module->code->pdata[i];
        if (call->op == SpvOpFunctionCall && call->operands[0] == keeper)
            g_ptr_array_remove_index(module->code, i--);
    }
}

static void instrument(const job *j, gim_module *module, const gim_loop_survey *loops) {
    gim_instrument_job work = {.module = module,
                               .options = &j->assembly->instrument_options,
                               .tokens = j->assembly->fragment.tokens,
                               .user_prefix = GIM_USER_PREFIX,
                               .loops = loops,
                               .operations = j->translation->operations};
    GIM_EACH_POINTER (gim_instrument, each, j->assembly->instruments) {
        each->rewrite(&work);
        passed(j, each->name, module);
    }
    drop_keeper(module);
}

static char *write_glsl(const job *j, const gim_module *module, bool vertex, bool spell_out,
                        gim_error *err) {
    gim_cross_options options = {.vertex = vertex, .spell_out = spell_out};
    if (j->assembly->variant.target.wraps_main) {
        options.head = gim_embedded_text("host/driver/llvmpipe_head.glsl");
        options.tail = gim_embedded_text("host/driver/llvmpipe_tail.glsl");
    }
    return gim_cross_write(module, j->interface, &options, err);
}

/* NULL if the speed passes have nothing to offer, or the back end cannot express their result. */
static char *write_tuned(const job *j, const gim_module *module) {
    const gim_assembly *assembly = j->assembly;
    gim_tuning tuning = assembly->variant.tuning;
    bool may_gain = gim_inlined_size(module) <= LARGEST_OPTIMIZED;
    g_autoptr(gim_module) flat = may_gain ? gim_inline_to_ssa(module) : NULL;
    if (!flat)
        return NULL;
    passed(j, "flatten", flat);
    bool hoisted = tuning.hoists && gim_hoist_invariants(flat);
    passed(j, "hoist", flat);
    bool paired = tuning.pairs && !assembly->variant.instrument && !assembly->vertex.text &&
                  gim_pair_pixels(flat);
    passed(j, "pair", flat);
    if (!hoisted && !paired)
        return NULL;
    if (paired)
        gim_interface_add_vec4(j->interface, GIM_SECOND_PLACEMENT);
    char *text = write_glsl(j, flat, false, paired, NULL);
    j->translation->tuned = text;
    j->translation->paired = paired && text;
    return text;
}

static char *write_plain(const job *j, const gim_module *module, bool vertex) {
    char *text = write_glsl(j, module, vertex, false, j->err);
    /* SPIRV-Cross fails on "for (;; p.xy += v)" where p is a parameter. Inlined, it is not one. */
    g_autoptr(gim_module) flat = text ? NULL : gim_inline_to_ssa(module);
    return flat ? write_glsl(j, flat, vertex, false, j->err) : text;
}

static bool translate_vertex(const job *j) {
    g_auto(gim_loop_survey) loops = {0};
    g_autoptr(gim_module) module = build_stage(j, &j->assembly->vertex, true, &loops);
    if (!module)
        return false;
    if (loops.max_turns >= SAFE_LOOP_TURNS)
        j->translation->long_vertex_loop = loops.longest_token;
    j->translation->vertex = write_plain(j, module, true);
    return j->translation->vertex;
}

static bool translate_fragment(const job *j) {
    gim_translation *t = j->translation;
    g_auto(gim_loop_survey) loops = {0};
    g_autoptr(gim_module) module = build_stage(j, &j->assembly->fragment, false, &loops);
    if (!module)
        return false;
    t->may_run_long = loops.max_turns >= SAFE_LOOP_TURNS;
    t->long_loop = t->may_run_long ? loops.longest_token : 0;
    t->has_loops = gim_module_has(module, SpvOpLoopMerge);
    t->discards = gim_module_has(module, SpvOpKill);
    instrument(j, module, &loops);
    if (t->has_loops && gim_tuning_is_on(j->assembly->variant.tuning))
        t->fragment = write_tuned(j, module);
    if (!t->fragment)
        t->fragment = write_plain(j, module, false);
    return t->fragment;
}

gim_translation *gim_translate_observed(const gim_assembly *assembly, gim_pass_observer observer,
                                        gim_error *err) {
    g_autoptr(gim_translation) translation = gim_translation_new();
    g_autoptr(gim_interface) interface = gim_interface_new(translation->uniforms);
    job j = {.assembly = assembly,
             .translation = translation,
             .interface = interface,
             .observer = observer,
             .err = err};
    if ((assembly->vertex.text && !translate_vertex(&j)) || !translate_fragment(&j) ||
        !gim_interface_finish(interface, assembly, err))
        return NULL;
    return g_steal_pointer(&translation);
}

gim_translation *gim_translate(const gim_assembly *assembly, gim_error *err) {
    return gim_translate_observed(assembly, NULL, err);
}
