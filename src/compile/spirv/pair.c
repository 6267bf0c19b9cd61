/* Shades two pixels in each invocation.
 *
 * A ray march is one long chain of dependent instructions, so a CPU spends most of it waiting.
 * Two independent chains, interleaved, fill those waits. To share one stream of control, branches
 * become selections, and each loop runs until both pixels have left it. Every pixel still goes
 * through the same arithmetic in the same order. */
#include "compile/spirv/cost.h"
#include "compile/spirv/pairer.h"
#include "compile/spirv/passes.h"

static void write_switch(pairer *p, const gim_block *block, const gim_instruction *branch,
                         pair here) {
    pair selector = value_of(p, branch->operands[0]), matched = p->no;
    uint32_t type = gim_module_get(p->module, branch->operands[0])->type;
    for (int i = 2; i < branch->count; i += 2) {
        pair label =
            both(gim_module_global(p->module, SpvOpConstant, type, &branch->operands[i], 1));
        pair equal = emit(p, SpvOpIEqual, p->bool_type, (pair[]){selector, label}, 2);
        add_edge(p, block, branch->operands[i + 1], logical_and(p, here, equal));
        matched = logical_or(p, matched, equal);
    }
    add_edge(p, block, branch->operands[1], logical_and(p, here, logical_not(p, matched)));
}

void gim_pair_write_block(pairer *p, const gim_block *block, pair here,
                          const gim_block *last_test) {
    p->reached[block - p->flow->blocks] = here;
    p->deferred = p->interleaves ? NULL : g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        if (instruction->op != SpvOpStore && !gim_is_pure(p->module, instruction))
            continue;
        g_autofree pair *operands = g_new(pair, instruction->count + 1);
        for (int i = 0; i < instruction->count; i++)
            operands[i] = instruction->is_id[i] ? value_of(p, instruction->operands[i])
                                                : both(instruction->operands[i]);
        pair result =
            instruction->op == SpvOpUndef
                ? both(gim_module_null(p->module, instruction->type))
                : emit(p, instruction->op, instruction->type, operands, instruction->count);
        p->values[instruction->id] = result;
    }
    if (p->deferred)
        g_ptr_array_extend_and_steal(p->code, g_steal_pointer(&p->deferred));

    const gim_instruction *branch = gim_block_last(block);
    if (branch->op == SpvOpBranch) {
        add_edge(p, block, branch->operands[0], here);
    } else if (branch->op == SpvOpBranchConditional) {
        pair condition = block == last_test ? p->no : value_of(p, branch->operands[0]);
        add_edge(p, block, branch->operands[1], logical_and(p, here, condition));
        add_edge(p, block, branch->operands[2], logical_and(p, here, logical_not(p, condition)));
    } else if (branch->op == SpvOpSwitch) {
        write_switch(p, block, branch, here);
    }
}

/* Whether everything that enters the selection at `header` comes out at its merge block. */
static bool reconverges(const pairer *p, const gim_block *header) {
    for (const gim_block *block = header; block < header->merge; block++)
        for (int i = 0; gim_successor(gim_block_last(block), i); i++) {
            const gim_block *next = gim_flow_home(p->flow, gim_successor(gim_block_last(block), i));
            if (next <= header || next > header->merge)
                return false;
        }
    return true;
}

void gim_pair_write_range(pairer *p, const gim_block *first, const gim_block *end,
                          const gim_block *last_test) {
    g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL); /* by reconverging merge block */
    for (const gim_block *block = first; block < end; block++) {
        GArray *edges = edges_into(p, block);
        if (!edges->len)
            continue;
        const gim_block *header = g_hash_table_lookup(headers, block);
        pair here = header ? p->reached[header - p->flow->blocks] : any_edge(p, block);
        /* A loop has already settled the phis of its merge block. */
        GIM_EACH_POINTER (gim_instruction, phi, block->code)
            if (phi->op == SpvOpPhi && g_array_index(edges, edge, 0).from)
                p->values[phi->id] = resolve_phi(p, block, phi);
        g_array_set_size(edges, 0);

        if (gim_block_is_loop(block)) {
            gim_pair_write_loop(p, block, here);
            block = block->merge - 1;
            continue;
        }
        gim_pair_write_block(p, block, here, last_test);
        if (block->merge && reconverges(p, block))
            g_hash_table_insert(headers, block->merge, (void *)block);
    }
}

/* Gives the second pixel a global of its own in place of `name`. */
static void split_global(pairer *p, const char *name, const char *second_name) {
    const gim_instruction *first = gim_module_get(p->module, gim_module_find(p->module, name));
    if (!first)
        return;
    uint32_t second =
        gim_emit(p->module, p->module->globals, SpvOpVariable, first->type, first->operands, 1)->id;
    g_hash_table_insert(p->module->names, GUINT_TO_POINTER(second), g_strdup(second_name));
    p->values[first->id] = (pair){{first->id, second}};
}

/* The placement's scale is never zero. */
static pair test_placement(pairer *p) {
    gim_module *module = p->module;
    const gim_instruction *placement =
        gim_module_get(module, gim_module_find(module, GIM_PLACEMENT));
    if (!placement)
        return p->yes;
    uint32_t scalar = gim_module_global(module, SpvOpTypeFloat, 0, GIM_WORDS(32));
    uint32_t vector = gim_pointee(module, placement->id);
    pair whole = emit(p, SpvOpLoad, vector, (pair[]){both(placement->id)}, 1);
    pair scale = emit(p, SpvOpCompositeExtract, scalar, (pair[]){whole, both(0)}, 2);
    return emit(p, SpvOpFOrdGreaterThan, p->bool_type,
                (pair[]){scale, both(gim_module_null(module, scalar))}, 2);
}

bool gim_pair_pixels(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    if (!gim_pairing_pays(flow))
        return false;

    uint32_t bool_type = gim_module_bool_type(module);
    pair yes = both(gim_module_global(module, SpvOpConstantTrue, bool_type, NULL, 0));
    pair no = both(gim_module_global(module, SpvOpConstantFalse, bool_type, NULL, 0));
    g_autofree pair *values = g_new0(pair, module->by_id->len);
    g_autofree pair *reached = g_new0(pair, flow->count);
    g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int i = 0; i < flow->count; i++)
        g_ptr_array_add(edges, GIM_ARRAY(edge));
    pairer p = {module,  flow, g_ptr_array_new(), 0,   values, (GArray **)edges->pdata,
                reached, yes,  bool_type,         yes, no};
    split_global(&p, GIM_PLACEMENT, GIM_SECOND_PLACEMENT);
    split_global(&p, GIM_OUTPUT, GIM_SECOND_OUTPUT);

    g_ptr_array_add(p.code, module->code->pdata[0]);
    start_block(&p, gim_module_new_id(module));
    p.secretly_true = test_placement(&p);
    edge start = {0, yes};
    g_array_append_val(p.edges[0], start);
    gim_pair_write_range(&p, flow->blocks, flow->blocks + flow->count, NULL);
    gim_emit(module, p.code, SpvOpReturn, 0, NULL, 0);
    gim_emit(module, p.code, SpvOpFunctionEnd, 0, NULL, 0);
    gim_module_set_code(module, p.code);
    gim_module_upgrade(module);
    return true;
}
