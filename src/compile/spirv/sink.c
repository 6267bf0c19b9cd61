/* A software renderer runs "if (hit) { shade; break; }" on many turns, or on every one. This makes
 * it "if (hit) break;", and shades once, after the loop. */
#include "compile/spirv/cost.h"
#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

/* Each scalar that must now outlive the loop costs a little on every turn. */
enum { LEAST_USEFUL_COST = 24, COST_OF_CARRYING = 3 };

/* Blocks of a loop that are entered only at `first`, and left only from `last`, out of the loop. */
typedef struct {
    gim_block *loop, *first, *last;
    GPtrArray *inputs; /* the instructions in the rest of the loop whose values they use */
} exit_path;

static bool is_on(const exit_path *path, const gim_block *block) {
    return block && block >= path->first && block <= path->last;
}

/* Steps over whole constructs. NULL unless that ends in a break, with no other way out before. */
static gim_block *find_break(const gim_flow *flow, gim_block *first) {
    gim_block *last = first;
    while (last->merge || (gim_block_last(last)->op == SpvOpBranch && last[1].entry == last &&
                           last + 1 < first->entry->merge))
        last = last->merge ? last->merge : last + 1;
    const gim_instruction *branch = gim_block_last(last);
    if (branch->op != SpvOpBranch || branch->operands[0] != first->entry->loop->merge->label)
        return NULL;
    for (const gim_block *block = first; block < last; block++)
        for (int i = 0; gim_successor(gim_block_last(block), i); i++) {
            const gim_block *next = gim_flow_home(flow, gim_successor(gim_block_last(block), i));
            if (next < first || next > last)
                return NULL;
        }
    return last;
}

/* Notes the path's inputs, and returns what it costs to carry this one, or infinity. */
static double add_input(const gim_flow *flow, exit_path *path, uint32_t id) {
    gim_instruction *value = gim_module_get(flow->module, id);
    const gim_block *home = gim_flow_home(flow, id);
    gim_type type;
    if (!value->type || !gim_loop_holds(path->loop, home) || is_on(path, home) ||
        g_ptr_array_find(path->inputs, value, NULL))
        return 0;
    g_ptr_array_add(path->inputs, value);
    return gim_module_type(flow->module, value->type, &type)
               ? (double)COST_OF_CARRYING * gim_type_components(type)
               : INFINITY;
}

/* A derivative would see its neighbours' values from other turns. */
static bool uses_neighbours(SpvOp op) {
    return op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleProjImplicitLod ||
           op == SpvOpImageQueryLod || gim_op_between(op, SpvOpDPdx, SpvOpFwidthCoarse);
}

static bool pays(const gim_flow *flow, exit_path *path) {
    double gain = 0;
    for (const gim_block *block = path->first; block <= path->last; block++)
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            if (uses_neighbours(instruction->op))
                return false;
            gain += gim_instruction_cost(flow->module, instruction);
            for (int i = 0; i < instruction->count; i++)
                gain -= instruction->is_id[i] ? add_input(flow, path, instruction->operands[i]) : 0;
        }
    return gain >= LEAST_USEFUL_COST;
}

static bool find_path(const gim_flow *flow, exit_path *path) {
    for (gim_block *first = flow->blocks; first < flow->blocks + flow->count; first++) {
        const gim_block *fork = first->entry;
        if (!fork || !fork->loop || !fork->merge || gim_block_is_loop(fork) ||
            first >= fork->merge || gim_block_is_loop(first) || fork->loop->merge->entry ||
            gim_block_last(fork)->op != SpvOpBranchConditional)
            continue;
        g_ptr_array_set_size(path->inputs, 0);
        *path = (exit_path){fork->loop, first, find_break(flow, first), path->inputs};
        /* A short loop has little to gain, and the driver might unroll it once it is smaller. */
        if (path->last && pays(flow, path) &&
            gim_loop_trips(flow, path->loop) > GIM_MOST_UNROLLED_TRIPS)
            return true;
    }
    return false;
}

static void replace_id(gim_instruction *instruction, uint32_t old, uint32_t new) {
    for (int i = 0; i < instruction->count; i++)
        if (instruction->is_id[i] && instruction->operands[i] == old)
            instruction->operands[i] = new;
}

/* For instructions whose operands are all ids. */
static gim_instruction *emit(gim_module *module, GPtrArray *code, SpvOp op, uint32_t type,
                             const uint32_t *operands, int count) {
    gim_instruction *instruction = gim_emit(module, code, op, type, operands, count);
    memset(instruction->is_id, true, count);
    return instruction;
}

/* The loop gets a new merge block, `landing`, which runs the path for those that came by `stub`. */
typedef struct {
    gim_module *module;
    GPtrArray *code;
    GArray *sources; /* uint32_t: the landing's other predecessors */
    uint32_t stub, landing;
} mover;

/* A phi of the landing. From the other sources it takes what `others` did, or else zero. */
static uint32_t land(const mover *m, uint32_t type, uint32_t from_stub,
                     const gim_instruction *others) {
    g_autoptr(GArray) words =
        g_array_append_vals(GIM_ARRAY(uint32_t), GIM_WORDS(from_stub, m->stub));
    GIM_EACH (uint32_t, source, m->sources) {
        uint32_t value = gim_module_null(m->module, type);
        for (int i = 0; others && i < others->count; i += 2)
            value = others->operands[i + 1] == *source ? others->operands[i] : value;
        g_array_append_vals(words, (uint32_t[]){value, *source}, 2);
    }
    return emit(m->module, m->code, SpvOpPhi, type, (uint32_t *)(void *)words->data,
                (int)words->len)
        ->id;
}

/* Leaves the old merge block's phi with two ways in: the landing, and the path. */
static void split_phi(const mover *m, const gim_flow *flow, const exit_path *path,
                      gim_instruction *phi) {
    uint32_t value = 0;
    for (int i = 0; i < phi->count; i += 2)
        value = phi->operands[i + 1] == path->last->label ? phi->operands[i] : value;
    bool is_late = is_on(path, gim_flow_home(flow, value));
    uint32_t landed =
        land(m, phi->type, is_late ? gim_module_null(m->module, phi->type) : value, phi);
    memcpy(phi->operands,
           (uint32_t[]){landed, m->landing, is_late ? value : landed, path->last->label},
           4 * sizeof(uint32_t));
    phi->count = 4;
}

static void write_landing(const mover *m, const gim_flow *flow, const exit_path *path) {
    gim_module *module = m->module;
    const gim_block *merge = path->loop->merge;
    gim_emit_label(module, m->code, m->landing);
    GIM_EACH_POINTER (gim_instruction, phi, merge->code)
        if (phi->op == SpvOpPhi)
            split_phi(m, flow, path, phi);
    GIM_EACH_POINTER (gim_instruction, input, path->inputs) {
        uint32_t landed = land(m, input->type, input->id, NULL);
        for (const gim_block *block = path->first; block <= path->last; block++)
            GIM_EACH_POINTER (gim_instruction, user, block->code)
                replace_id(user, input->id, landed);
    }
    uint32_t bool_type = gim_module_bool_type(module);
    uint32_t taken =
        land(m, bool_type, gim_module_global(module, SpvOpConstantTrue, bool_type, NULL, 0), NULL);
    gim_emit(module, m->code, SpvOpSelectionMerge, 0,
             GIM_WORDS(merge->label, SpvSelectionControlMaskNone));
    emit(module, m->code, SpvOpBranchConditional, 0,
         GIM_WORDS(taken, path->first->label, merge->label));
}

static void sink(const gim_flow *flow, const exit_path *path) {
    gim_module *module = flow->module;
    gim_block *merge = path->loop->merge;
    g_autoptr(GArray) sources = GIM_ARRAY(uint32_t);
    mover m = {module, g_ptr_array_new(), sources, gim_module_new_id(module),
               gim_module_new_id(module)};
    replace_id(gim_block_last(path->first->entry), path->first->label, m.stub);
    replace_id(path->loop->code->pdata[path->loop->code->len - 2], merge->label, m.landing);
    for (gim_block *block = path->loop; block < merge; block++)
        for (int i = 0; block != path->last && gim_successor(gim_block_last(block), i); i++)
            if (gim_successor(gim_block_last(block), i) == merge->label) {
                replace_id(gim_block_last(block), merge->label, m.landing);
                g_array_append_val(sources, block->label);
            }

    g_ptr_array_add(m.code, module->code->pdata[0]);
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        if (block == path->first) {
            gim_emit_label(module, m.code, m.stub);
            emit(module, m.code, SpvOpBranch, 0, GIM_WORDS(m.landing));
        }
        if (block == merge) {
            write_landing(&m, flow, path);
            for (const gim_block *moved = path->first; moved <= path->last; moved++)
                g_ptr_array_extend(m.code, moved->code, NULL, NULL);
        }
        if (!is_on(path, block))
            g_ptr_array_extend(m.code, block->code, NULL, NULL);
    }
    g_ptr_array_add(m.code, module->code->pdata[flow->end]);
    gim_module_set_code(module, m.code);
}

bool gim_sink_exits(gim_module *module) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (bool moved = false;; moved = true) {
        g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
        exit_path path = {.inputs = inputs};
        if (!find_path(flow, &path))
            return moved;
        sink(flow, &path);
    }
}
