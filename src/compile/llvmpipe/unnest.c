/* Writes a function with no nested branch. Each block gets a flag, and becomes
 *
 *     if (reached) { reached = false; ...; next_reached = condition; }
 *
 * and a loop goes on while its header's flag is set. One block then no longer dominates the next,
 * so values pass between them in variables. */
#include "compile/llvmpipe/passes.h"

typedef struct {
    gim_module *module;
    const gim_flow *flow;
    GPtrArray *variables; /* their declarations, which come first in a function */
    GPtrArray *code;
    GHashTable *slots; /* a label, or a value that leaves its block, to its variable */
    uint32_t result;   /* the variable for the return value, or 0 */
    uint32_t bool_type, yes, no;
} writer;

#define EMIT(w, op, type, ...) GIM_EMIT((w)->module, (w)->code, op, type, __VA_ARGS__)

/* Declares a local variable, and starts it at zero. */
static uint32_t new_variable(const writer *w, uint32_t type) {
    uint32_t pointer = gim_module_pointer_type(w->module, SpvStorageClassFunction, type);
    uint32_t variable =
        GIM_EMIT(w->module, w->variables, SpvOpVariable, pointer, SpvStorageClassFunction);
    EMIT(w, SpvOpStore, 0, variable, gim_module_null(w->module, type));
    return variable;
}

/* The variable for a value, or the flag for a label; 0 if it has none. */
static uint32_t slot_of(const writer *w, uint32_t id) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(w->slots, GUINT_TO_POINTER(id)));
}

static void add_slot(const writer *w, uint32_t id, uint32_t type) {
    if (slot_of(w, id))
        return;
    uint32_t variable = new_variable(w, type);
    g_hash_table_insert(w->slots, GUINT_TO_POINTER(id), GUINT_TO_POINTER(variable));
}

/* The instruction that makes the value, if another block than `user` holds it; otherwise NULL.
 * Variables move to the function's start, where every block sees them. */
static const gim_instruction *foreign_value(const writer *w, uint32_t id, const gim_block *user) {
    const gim_block *home = gim_flow_home(w->flow, id);
    if (!home || home == user)
        return NULL;
    const gim_instruction *value = gim_module_get(w->module, id);
    return value->type && value->op != SpvOpVariable ? value : NULL;
}

/* A variable cannot hold a pointer or a sampler, so those are made again where they are used. */
static bool is_remade(const writer *w, const gim_instruction *value) {
    SpvOp type = gim_module_get(w->module, value->type)->op;
    return type == SpvOpTypePointer || type == SpvOpTypeImage || type == SpvOpTypeSampledImage;
}

static void add_operand_slots(const writer *w, const gim_instruction *instruction,
                              const gim_block *user) {
    for (int i = 0; i < instruction->count; i++) {
        if (!instruction->is_id[i])
            continue;
        const gim_instruction *value = foreign_value(w, instruction->operands[i], user);
        if (value && is_remade(w, value))
            add_operand_slots(w, value, user);
        else if (value)
            add_slot(w, value->id, value->type);
    }
}

/* An id that has the value in the block being written. */
static uint32_t fetch(const writer *w, uint32_t id, const gim_block *user) {
    const gim_instruction *value = foreign_value(w, id, user);
    if (!value)
        return id;
    if (!is_remade(w, value))
        return EMIT(w, SpvOpLoad, value->type, slot_of(w, id));
    g_autofree uint32_t *operands = g_new(uint32_t, value->count);
    for (int i = 0; i < value->count; i++)
        operands[i] = value->is_id[i] ? fetch(w, value->operands[i], user) : value->operands[i];
    return gim_emit_value(w->module, w->code, value->op, value->type, operands, value->count);
}

/* Stores what each phi of `to` receives from `from`. glslang makes phis only where && and || end,
 * so they all belong to later blocks, and the last store that runs is that of the edge taken. */
static void store_phi_inputs(const writer *w, const gim_block *from, const gim_block *to) {
    GIM_EACH_POINTER (gim_instruction, phi, to->code) {
        if (phi->op != SpvOpPhi)
            continue;
        for (int i = 0; i < phi->count; i += 2) {
            if (phi->operands[i + 1] != from->label)
                continue;
            uint32_t value = fetch(w, phi->operands[i], from);
            EMIT(w, SpvOpStore, 0, slot_of(w, phi->id), value);
        }
    }
}

/* Stands for a branch: sets the flag of the block with this label, if the condition holds. */
static void go_to(const writer *w, const gim_block *from, uint32_t label, uint32_t condition) {
    store_phi_inputs(w, from, gim_flow_home(w->flow, label));
    uint32_t flag = slot_of(w, label);
    if (condition != w->yes) {
        uint32_t already = EMIT(w, SpvOpLoad, w->bool_type, flag);
        condition = EMIT(w, SpvOpLogicalOr, w->bool_type, already, condition);
    }
    EMIT(w, SpvOpStore, 0, flag, condition);
}

static void write_switch(const writer *w, const gim_block *block, const gim_instruction *branch) {
    uint32_t selector = fetch(w, branch->operands[0], block);
    uint32_t type = gim_type_id(w->module, selector);
    uint32_t matched = w->no;
    for (int i = 2; i < branch->count; i += 2) {
        uint32_t value = gim_module_constant(w->module, type, branch->operands[i]);
        uint32_t equal = EMIT(w, SpvOpIEqual, w->bool_type, selector, value);
        go_to(w, block, branch->operands[i + 1], equal);
        matched = EMIT(w, SpvOpLogicalOr, w->bool_type, matched, equal);
    }
    go_to(w, block, branch->operands[1], EMIT(w, SpvOpLogicalNot, w->bool_type, matched));
}

/* Writes the block's terminator as flags. `after` is the label that ends the block's "if". */
static void write_exit(const writer *w, const gim_block *block, uint32_t after) {
    gim_instruction *last = gim_block_last(block);
    if (last->op == SpvOpKill) {
        g_ptr_array_add(w->code, last);
        return;
    }
    if (last->op == SpvOpBranch) {
        go_to(w, block, last->operands[0], w->yes);
    } else if (last->op == SpvOpBranchConditional) {
        uint32_t condition = fetch(w, last->operands[0], block);
        go_to(w, block, last->operands[1], condition);
        go_to(w, block, last->operands[2], EMIT(w, SpvOpLogicalNot, w->bool_type, condition));
    } else if (last->op == SpvOpSwitch) {
        write_switch(w, block, last);
    } else if (last->op == SpvOpReturnValue) {
        uint32_t value = fetch(w, last->operands[0], block);
        EMIT(w, SpvOpStore, 0, w->result, value);
    }
    EMIT(w, SpvOpBranch, 0, after);
}

static void write_instruction(const writer *w, gim_instruction *instruction,
                              const gim_block *block) {
    if (instruction->op == SpvOpVariable) {
        g_ptr_array_add(w->variables, instruction);
        return;
    }
    uint32_t slot = slot_of(w, instruction->id);
    if (instruction->op == SpvOpPhi) {
        gim_instruction *load =
            gim_emit(w->module, w->code, SpvOpLoad, instruction->type, GIM_WORDS(slot));
        gim_module_set_id(w->module, load, instruction->id);
        return;
    }
    for (int i = 0; i < instruction->count; i++)
        if (instruction->is_id[i])
            instruction->operands[i] = fetch(w, instruction->operands[i], block);
    g_ptr_array_add(w->code, instruction);
    if (slot)
        EMIT(w, SpvOpStore, 0, slot, instruction->id);
}

static void write_block(const writer *w, const gim_block *block) {
    uint32_t flag = slot_of(w, block->label);
    uint32_t after = gim_module_new_id(w->module);
    uint32_t reached = EMIT(w, SpvOpLoad, w->bool_type, flag);
    EMIT(w, SpvOpSelectionMerge, 0, after, SpvSelectionControlMaskNone);
    EMIT(w, SpvOpBranchConditional, 0, reached, block->label, after);
    g_ptr_array_add(w->code, block->code->pdata[0]);
    EMIT(w, SpvOpStore, 0, flag, w->no);
    for (int i = 1; i < gim_block_work_end(block); i++)
        write_instruction(w, block->code->pdata[i], block);
    write_exit(w, block, after);
    gim_emit_label(w->module, w->code, after);
}

static void write_range(const writer *w, const gim_block *first, const gim_block *end);

/* Ends the present block, and goes on in a new one. `token` is the place of the original loop. */
static void continue_in(const writer *w, uint32_t label, int token) {
    gim_instruction *branch = gim_emit(w->module, w->code, SpvOpBranch, 0, GIM_WORDS(label));
    branch->token = token;
    gim_emit_label(w->module, w->code, label);
}

static void write_loop(const writer *w, const gim_block *loop) {
    gim_module *module = w->module;
    uint32_t header = gim_module_new_id(module);
    uint32_t test = gim_module_new_id(module);
    uint32_t body = gim_module_new_id(module);
    uint32_t latch = gim_module_new_id(module);
    uint32_t merge = gim_module_new_id(module);
    int token = gim_block_last(loop)->token;
    continue_in(w, header, token);
    EMIT(w, SpvOpLoopMerge, 0, merge, latch, SpvLoopControlMaskNone);
    continue_in(w, test, token);
    uint32_t goes_on = EMIT(w, SpvOpLoad, w->bool_type, slot_of(w, loop->label));
    EMIT(w, SpvOpBranchConditional, 0, goes_on, body, merge);
    gim_emit_label(module, w->code, body);
    write_block(w, loop);
    write_range(w, loop + 1, loop->merge);
    continue_in(w, latch, token);
    EMIT(w, SpvOpBranch, 0, header);
    gim_emit_label(module, w->code, merge);
}

static void write_range(const writer *w, const gim_block *first, const gim_block *end) {
    for (const gim_block *block = first; block < end; block = gim_block_skip(block)) {
        if (gim_block_is_loop(block))
            write_loop(w, block);
        else
            write_block(w, block);
    }
}

static void add_slots(const writer *w, const gim_block *block) {
    add_slot(w, block->label, w->bool_type);
    GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
        add_operand_slots(w, instruction, block);
        if (instruction->op == SpvOpPhi)
            add_slot(w, instruction->id, instruction->type);
    }
}

static void write_return(const writer *w) {
    if (!w->result) {
        gim_emit(w->module, w->code, SpvOpReturn, 0, NULL, 0);
        return;
    }
    uint32_t value = EMIT(w, SpvOpLoad, w->flow->function->type, w->result);
    EMIT(w, SpvOpReturnValue, 0, value);
}

void gim_write_unnested(const gim_flow *flow, GPtrArray *code) {
    gim_module *module = flow->module;
    gim_flow_write_signature(flow, code);
    gim_emit_label(module, code, gim_module_new_id(module));

    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    writer w = {.module = module,
                .flow = flow,
                .variables = code,
                .code = g_ptr_array_new(),
                .slots = slots};
    w.bool_type = gim_module_bool_type(module);
    w.yes = gim_module_bool(module, true);
    w.no = gim_module_bool(module, false);
    if (gim_module_get(module, flow->function->type)->op != SpvOpTypeVoid)
        w.result = new_variable(&w, flow->function->type);
    GIM_EACH_BLOCK (block, flow)
        add_slots(&w, block);

    EMIT(&w, SpvOpStore, 0, slot_of(&w, flow->blocks[0].label), w.yes);
    write_range(&w, flow->blocks, flow->blocks + flow->count);
    write_return(&w);
    g_ptr_array_extend_and_steal(code, w.code);
    g_ptr_array_add(code, module->code->pdata[flow->end]);
}
