#include "compile/translation.h"

#include "compile/cross.h"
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

static gim_module *compile_stage(const gim_stage_text *stage, bool vertex, gim_error *err) {
    gim_bridge_result result =
        gim_bridge_compile(stage->text->str, (gim_bridge_options){.vertex = vertex});
    g_autoptr(gim_module) module =
        result.words ? gim_module_parse(result.words, result.count) : NULL;
    if (!module)
        gim_log_fail(result.log ? result.log : "the compiler made invalid code", stage->outline,
                     err);
    free(result.words);
    free(result.log);
    if (!module || !gim_check_size(module, stage, err))
        return NULL;
    gim_zero_variables(module);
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

static void instrument(gim_module *module, const gim_assembly *assembly, gim_translation *t) {
    const gim_variant *variant = &assembly->variant;
    g_autoptr(GHashTable) unbounded = g_hash_table_new(NULL, NULL);
    t->may_run_long = gim_bound_loops(module, SAFE_LOOP_TURNS, unbounded) >= SAFE_LOOP_TURNS;
    t->discards = gim_module_has(module, SpvOpKill);
    if (variant->instrument == GIM_COST || (variant->guard && t->may_run_long))
        gim_count_loops(module, unbounded, variant->instrument == GIM_COST);
    if (variant->instrument == GIM_TRACE || variant->watched[0])
        gim_trace_operations(module, &assembly->fragment, variant->watched, t->operations);
    drop_keeper(module);
}

/* NULL if the speed passes have nothing to offer, or the back end cannot express their result. */
static char *write_optimized(const gim_module *module, gim_interface *interface,
                             const gim_assembly *assembly, gim_translation *t) {
    bool may_gain =
        gim_module_has(module, SpvOpLoopMerge) && gim_inlined_size(module) <= LARGEST_OPTIMIZED;
    g_autoptr(gim_module) flat = may_gain ? gim_flatten(module) : NULL;
    if (!flat || gim_is_delicate(flat))
        return NULL;
    /* On a driver that skips branches, sinking gains little and can halve the speed. */
    bool sunk = assembly->variant.tuning == GIM_TUNE_MASKING && gim_sink_exits(flat);
    bool moved = gim_hoist_invariants(flat) || sunk;
    bool paired = assembly->variant.instrument == GIM_COLOR && !assembly->vertex.text &&
                  gim_pair_pixels(flat, assembly->variant.tuning);
    if (paired)
        gim_interface_add_copy(interface, GIM_PLACEMENT, GIM_SECOND_PLACEMENT);
    char *text = moved || paired ? gim_cross_write(flat, interface, false, paired, NULL) : NULL;
    t->paired = paired && text;
    return text;
}

static char *write_plain(const gim_module *module, const gim_interface *interface, bool vertex,
                         gim_error *err) {
    char *text = gim_cross_write(module, interface, vertex, false, err);
    /* SPIRV-Cross fails on "for (;; p.xy += v)" where p is a parameter. Inlined, it is not one. */
    g_autoptr(gim_module) flat = text ? NULL : gim_flatten(module);
    return flat ? gim_cross_write(flat, interface, vertex, false, err) : text;
}

gim_translation *gim_translate(const gim_assembly *assembly, gim_error *err) {
    g_autoptr(gim_translation) t = gim_translation_new();
    g_autoptr(gim_interface) interface = gim_interface_new(t->uniforms);
    if (assembly->vertex.text) {
        g_autoptr(gim_module) vertex = compile_stage(&assembly->vertex, true, err);
        if (!vertex || !gim_interface_read(interface, vertex, &assembly->vertex, true, err) ||
            !(t->vertex = write_plain(vertex, interface, true, err)))
            return NULL;
    }
    g_autoptr(gim_module) module = compile_stage(&assembly->fragment, false, err);
    if (!module || !gim_interface_read(interface, module, &assembly->fragment, false, err))
        return NULL;
    instrument(module, assembly, t);
    if (assembly->variant.tuning)
        t->fragment = write_optimized(module, interface, assembly, t);
    if (!t->fragment)
        t->fragment = write_plain(module, interface, false, err);
    return t->fragment ? g_steal_pointer(&t) : NULL;
}
