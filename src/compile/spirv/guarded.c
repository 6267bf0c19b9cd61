/* Writes a function with no nested branch. Each block gets a flag, and becomes
 *
 *     if (reached) { reached = false; ...; next_reached = condition; }
 *
 * and a loop goes on while its header's flag is set. One block then no longer dominates the next,
 * so values pass between them in variables. */
#include "compile/spirv/flow.h"

typedef struct {
    gim_module *module;
    const gim_flow *flow;
    GPtrArray *variables; /* their declarations, which come first in a function */
    GPtrArray *code;
    GHashTable *slots; /* a label, or a value that leaves its block, to its variable */
    uint32_t result;   /* the variable for the return value, or 0 */
    uint32_t bool_type, yes, no;
} writer;

static uint32_t emit(const writer *w, SpvOp op, uint32_t type, const uint32_t *operands,
                     int count) {
    return gim_emit(w->module, w->code, op, type, operands, count)->id;
}

#define EMIT(w, op, type, ...) emit(w, op, type, GIM_WORDS(__VA_ARGS__))

static uint32_t new_variable(const writer *w, uint32_t type) {
    uint32_t pointer = gim_module_pointer_type(w->module, SpvStorageClassFunction, type);
    uint32_t variable = gim_emit(w->module, w->variables, SpvOpVariable, pointer,
                                 GIM_WORDS(SpvStorageClassFunction))
                            ->id;
    EMIT(w, SpvOpStore, 0, variable, gim_module_null(w->module, type));
    return variable;
}

static uint32_t slot_of(const writer *w, uint32_t id) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(w->slots, GUINT_TO_POINTER(id)));
}

static void add_slot(const writer *w, uint32_t id, uint32_t type) {
    if (!slot_of(w, id))
        g_hash_table_insert(w->slots, GUINT_TO_POINTER(id),
                            GUINT_TO_POINTER(new_variable(w, type)));
}

/* The instruction that makes the value, if another block than `user` holds it. */
static const gim_instruction *foreign_value(const writer *w, uint32_t id, const gim_block *user) {
    const gim_block *home = gim_flow_home(w->flow, id);
    const gim_instruction *value = gim_module_get(w->module, id);
    return home && home != user && value->type && value->op != SpvOpVariable ? value : NULL;
}

/* A variable cannot hold a pointer or a sampler, so those are made again where they are used. */
static bool is_remade(const writer *w, const gim_instruction *value) {
    SpvOp type = gim_module_get(w->module, value->type)->op;
    return type == SpvOpTypePointer || type == SpvOpTypeImage || type == SpvOpTypeSampledImage;
}

static void add_operand_slots(const writer *w, const gim_instruction *instruction,
                              const gim_block *user) {
    for (int i = 0; i < instruction->count; i++) {
        const gim_instruction *value =
            instruction->is_id[i] ? foreign_value(w, instruction->operands[i], user) : NULL;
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
    return emit(w, value->op, value->type, operands, value->count);
}

/* glslang makes phis only where && and || end, so they all belong to later blocks. */
static void go_to(const writer *w, const gim_block *from, uint32_t label, uint32_t condition) {
    GIM_EACH_POINTER (gim_instruction, phi, gim_flow_home(w->flow, label)->code)
        for (int i = 0; phi->op == SpvOpPhi && i < phi->count; i += 2)
            if (phi->operands[i + 1] == from->label) {
                uint32_t value = fetch(w, phi->operands[i], from);
                EMIT(w, SpvOpStore, 0, slot_of(w, phi->id), value);
            }
    uint32_t flag = slot_of(w, label);
    if (condition != w->yes) {
        uint32_t already = EMIT(w, SpvOpLoad, w->bool_type, flag);
        condition = EMIT(w, SpvOpLogicalOr, w->bool_type, already, condition);
    }
    EMIT(w, SpvOpStore, 0, flag, condition);
}

static void write_switch(const writer *w, const gim_block *block, const gim_instruction *branch) {
    uint32_t selector = fetch(w, branch->operands[0], block), matched = w->no;
    uint32_t type = gim_module_get(w->module, selector)->type;
    for (int i = 2; i < branch->count; i += 2) {
        uint32_t value = gim_module_global(w->module, SpvOpConstant, type, &branch->operands[i], 1);
        uint32_t equal = EMIT(w, SpvOpIEqual, w->bool_type, selector, value);
        go_to(w, block, branch->operands[i + 1], equal);
        matched = EMIT(w, SpvOpLogicalOr, w->bool_type, matched, equal);
    }
    go_to(w, block, branch->operands[1], EMIT(w, SpvOpLogicalNot, w->bool_type, matched));
}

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
    uint32_t flag = slot_of(w, block->label), after = gim_module_new_id(w->module);
    uint32_t reached = EMIT(w, SpvOpLoad, w->bool_type, flag);
    EMIT(w, SpvOpSelectionMerge, 0, after, SpvSelectionControlMaskNone);
    EMIT(w, SpvOpBranchConditional, 0, reached, block->label, after);
    g_ptr_array_add(w->code, block->code->pdata[0]);
    EMIT(w, SpvOpStore, 0, flag, w->no);
    for (guint i = 1; i < block->code->len - (block->merge ? 2 : 1); i++)
        write_instruction(w, block->code->pdata[i], block);
    write_exit(w, block, after);
    gim_emit_label(w->module, w->code, after);
}

static void write_range(const writer *w, const gim_block *first, const gim_block *end);

static void continue_in(const writer *w, uint32_t label, int token) {
    gim_emit(w->module, w->code, SpvOpBranch, 0, GIM_WORDS(label))->token = token;
    gim_emit_label(w->module, w->code, label);
}

static void write_loop(const writer *w, const gim_block *loop) {
    gim_module *module = w->module;
    uint32_t header = gim_module_new_id(module), test = gim_module_new_id(module);
    uint32_t body = gim_module_new_id(module), latch = gim_module_new_id(module);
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
    for (const gim_block *block = first; block < end;) {
        bool is_loop = gim_block_is_loop(block);
        if (is_loop)
            write_loop(w, block);
        else
            write_block(w, block);
        block = is_loop ? block->merge : block + 1;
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

void gim_write_guarded(const gim_flow *flow, int start, GPtrArray *code) {
    gim_module *module = flow->module;
    const gim_instruction *function = module->code->pdata[start];
    for (int i = start; i < flow->first; i++)
        g_ptr_array_add(code, module->code->pdata[i]);
    gim_emit_label(module, code, gim_module_new_id(module));

    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    uint32_t bool_type = gim_module_bool_type(module);
    writer w = {.module = module,
                .flow = flow,
                .variables = code,
                .code = g_ptr_array_new(),
                .slots = slots,
                .bool_type = bool_type,
                .yes = gim_module_global(module, SpvOpConstantTrue, bool_type, NULL, 0),
                .no = gim_module_global(module, SpvOpConstantFalse, bool_type, NULL, 0)};
    if (gim_module_get(module, function->type)->op != SpvOpTypeVoid)
        w.result = new_variable(&w, function->type);
    for (int i = 0; i < flow->count; i++)
        add_slots(&w, &flow->blocks[i]);
    EMIT(&w, SpvOpStore, 0, slot_of(&w, flow->blocks->label), w.yes);
    write_range(&w, flow->blocks, flow->blocks + flow->count);
    if (w.result) {
        uint32_t value = EMIT(&w, SpvOpLoad, function->type, w.result);
        EMIT(&w, SpvOpReturnValue, 0, value);
    } else {
        emit(&w, SpvOpReturn, 0, NULL, 0);
    }
    g_ptr_array_extend_and_steal(code, w.code);
    g_ptr_array_add(code, module->code->pdata[flow->end]);
}
