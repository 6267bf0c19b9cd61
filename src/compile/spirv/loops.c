/* Bounding loops, and making them count their turns. The counting is in host/loops.glsl. */
#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

typedef struct {
    gim_module *module;
    GHashTable *starts; /* a function's id to its place in the code */
    double *turns;      /* by function id, plus 1; 0 until known */
    double many;
    GHashTable *unbounded;
} bounder;

static double function_turns(bounder *b, uint32_t id);

static double range_turns(bounder *b, const gim_flow *flow, const gim_block *first,
                          const gim_block *end, const gim_block *inside) {
    double turns = 0;
    for (const gim_block *block = first; block < end; block++) {
        if (gim_block_is_loop(block) && block != inside) {
            double trips = gim_loop_trips(flow, block);
            double inner = range_turns(b, flow, block, block->merge, block);
            double total = (trips + 1) * (inner + 1);
            if (isinf(trips) || (isfinite(total) && total >= b->many))
                g_hash_table_add(b->unbounded, GUINT_TO_POINTER(block->label));
            turns += total;
            block = block->merge - 1;
            continue;
        }
        GIM_EACH_POINTER (gim_instruction, instruction, block->code)
            turns += instruction->op == SpvOpFunctionCall
                         ? function_turns(b, instruction->operands[0])
                         : instruction->op == SpvOpSwitch;
    }
    return turns;
}

static double function_turns(bounder *b, uint32_t id) {
    if (b->turns[id] == 0) {
        int start = GPOINTER_TO_INT(g_hash_table_lookup(b->starts, GUINT_TO_POINTER(id)));
        g_autoptr(gim_flow) flow = gim_flow_new(b->module, start);
        b->turns[id] = 1 + range_turns(b, flow, flow->blocks, flow->blocks + flow->count, NULL);
    }
    return b->turns[id] - 1;
}

double gim_bound_loops(const gim_module *module, double many, GHashTable *unbounded) {
    if (!gim_module_has(module, SpvOpLoopMerge))
        return 0;
    g_autoptr(gim_module) ssa =
        gim_module_optimize(module, (const char *[]){"--ssa-rewrite", NULL});
    if (!ssa)
        return INFINITY;
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < ssa->code->len; i++) {
        const gim_instruction *instruction = ssa->code->pdata[i];
        if (instruction->op == SpvOpFunction)
            g_hash_table_insert(starts, GUINT_TO_POINTER(instruction->id), GUINT_TO_POINTER(i));
    }
    g_autofree double *turns = g_new0(double, ssa->by_id->len);
    return function_turns(&(bounder){ssa, starts, turns, many, unbounded}, ssa->entry);
}

typedef struct {
    gim_module *module;
    uint32_t turn, stopped; /* gim_loop_turn() and gim_loops_stopped */
    uint32_t uint_type, bool_type;
} counter;

static void insert_after_phis(gim_block *block, const GPtrArray *instructions) {
    int at = 1;
    while (((gim_instruction *)block->code->pdata[at])->op == SpvOpPhi)
        at++;
    GIM_EACH_POINTER (gim_instruction, instruction, instructions)
        g_ptr_array_insert(block->code, at++, instruction);
}

/* Each loop has a variable for the length of its present run. */
static void count_turns(const counter *c, gim_flow *flow, gim_block *loop, uint32_t site) {
    gim_module *module = c->module;
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    uint32_t pointer = gim_module_pointer_type(module, SpvStorageClassFunction, c->uint_type);
    gim_instruction *run =
        gim_emit(module, made, SpvOpVariable, pointer, GIM_WORDS(SpvStorageClassFunction));
    g_ptr_array_insert(flow->blocks->code, 1, run);
    gim_block_append(loop->entry, gim_emit(module, made, SpvOpStore, 0,
                                           GIM_WORDS(run->id, gim_module_uint(module, 0))));

    g_ptr_array_set_size(made, 0);
    uint32_t before = gim_emit(module, made, SpvOpLoad, c->uint_type, GIM_WORDS(run->id))->id;
    uint32_t after = gim_emit(module, made, SpvOpFunctionCall, c->uint_type,
                              GIM_WORDS(c->turn, gim_module_uint(module, site), before))
                         ->id;
    gim_emit(module, made, SpvOpStore, 0, GIM_WORDS(run->id, after));
    insert_after_phis(loop->body == loop ? loop + 1 : loop->body, made);
}

/* glslang's loop headers only branch, so this one can also leave the loop. */
static void stop_at_cap(const counter *c, gim_block *loop, const gim_instruction *function) {
    gim_module *module = c->module;
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    gim_instruction *stopped =
        gim_emit(module, made, SpvOpLoad, c->bool_type, GIM_WORDS(c->stopped));
    gim_block_append(loop, stopped);
    uint32_t next = gim_block_last(loop)->operands[0];
    loop->code->pdata[loop->code->len - 1] = gim_emit(
        module, made, SpvOpBranchConditional, 0, GIM_WORDS(stopped->id, loop->merge->label, next));

    if (gim_block_last(loop->merge)->op != SpvOpUnreachable)
        return;
    bool is_void = gim_module_get(module, function->type)->op == SpvOpTypeVoid;
    uint32_t zero = is_void ? 0 : gim_module_null(module, function->type);
    loop->merge->code->pdata[loop->merge->code->len - 1] =
        gim_emit(module, made, is_void ? SpvOpReturn : SpvOpReturnValue, 0, &zero, !is_void);
}

void gim_count_loops(gim_module *module, GHashTable *unbounded, bool all) {
    counter c = {module, gim_module_find(module, "gim_loop_turn"),
                 gim_module_find(module, "gim_loops_stopped"), gim_module_uint_type(module),
                 gim_module_bool_type(module)};
    GPtrArray *code = g_ptr_array_new();
    for (int start = 0; start < (int)module->code->len;) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, start);
        for (gim_block *loop = flow->blocks; loop < flow->blocks + flow->count; loop++) {
            bool suspect = g_hash_table_contains(unbounded, GUINT_TO_POINTER(loop->label));
            if (!gim_block_is_loop(loop) || !loop->entry || !(suspect || all))
                continue;
            count_turns(&c, flow, loop, suspect ? gim_block_last(loop)->token + 1 : 0);
            stop_at_cap(&c, loop, module->code->pdata[start]);
        }
        gim_flow_write(flow, start, code);
        start = flow->end + 1;
    }
    gim_module_set_code(module, code);
}
