/* Shades two pixels in each invocation.
 *
 * A ray march is one long chain of dependent instructions, so a CPU spends most of it waiting.
 * Two independent chains, interleaved, fill those waits. To share one stream of control, branches
 * become selections, and each loop runs until both pixels have left it. Every pixel still goes
 * through the same arithmetic in the same order. */
#include "compile/llvmpipe/pairer.h"
#include "compile/llvmpipe/passes.h"

/* Gives the second pixel a global of its own in place of `name`. */
static void split_global(pairer *p, const char *name, const char *second_name) {
    gim_module *module = p->module;
    const gim_instruction *first = gim_module_get(module, gim_module_find(module, name));
    if (!first)
        return;
    uint32_t storage = first->operands[0];
    uint32_t second = GIM_EMIT(module, module->globals, SpvOpVariable, first->type, storage);
    g_hash_table_insert(module->names, GUINT_TO_POINTER(second), g_strdup(second_name));
    p->values[first->id] = (pair){.of = {first->id, second}};
}

/* Builds a true value that the driver cannot fold, by testing that the placement's scale is above
 * zero, which it always is. */
static pair build_opaque_yes(pairer *p) {
    gim_module *module = p->module;
    uint32_t placement = gim_module_find(module, GIM_PLACEMENT);
    if (!placement)
        return p->yes;
    uint32_t float_type = gim_module_float_type(module);
    uint32_t whole =
        GIM_EMIT(module, p->code, SpvOpLoad, gim_pointee(module, placement), placement);
    uint32_t scale = GIM_EMIT(module, p->code, SpvOpCompositeExtract, float_type, whole, 0);
    uint32_t zero = gim_module_null(module, float_type);
    return both(GIM_EMIT(module, p->code, SpvOpFOrdGreaterThan, p->bool_type, scale, zero));
}

static void write_function(pairer *p) {
    const gim_flow *flow = p->flow;
    gim_flow_write_signature(flow, p->code);
    start_block(p, gim_module_new_id(p->module));
    p->opaque_yes = build_opaque_yes(p);
    edge start = {.from = 0, .taken = p->yes};
    g_array_append_val(edges_into(p, flow->blocks), start);
    gim_pair_write_range(p, flow->blocks, flow->blocks + flow->count, NULL);
    gim_emit(p->module, p->code, SpvOpReturn, 0, NULL, 0);
    gim_emit(p->module, p->code, SpvOpFunctionEnd, 0, NULL, 0);
}

bool gim_pair_pixels(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    if (!gim_pairing_pays(flow))
        return false;

    uint32_t bool_type = gim_module_bool_type(module);
    pair yes = both(gim_module_bool(module, true));
    pair no = both(gim_module_bool(module, false));
    g_autofree pair *values = g_new0(pair, module->by_id->len);
    g_autofree pair *reached = g_new0(pair, flow->count);
    g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int i = 0; i < flow->count; i++)
        g_ptr_array_add(edges, GIM_ARRAY(edge));
    pairer p = {.module = module,
                .flow = flow,
                .code = g_ptr_array_new(),
                .values = values,
                .edges = (GArray **)edges->pdata,
                .reached = reached,
                .active = yes,
                .bool_type = bool_type,
                .yes = yes,
                .no = no};
    split_global(&p, GIM_PLACEMENT, GIM_SECOND_PLACEMENT);
    split_global(&p, GIM_OUTPUT, GIM_SECOND_OUTPUT);
    write_function(&p);
    gim_module_set_code(module, p.code);
    gim_module_upgrade(module);
    return true;
}
