#include "compile/spirv/loop_edit.h"

static void replace_terminator(gim_block *block, gim_instruction *terminator) {
    block->code->pdata[block->code->len - 1] = terminator;
}

static gim_instruction *make_return_of_zero(const gim_flow *flow) {
    gim_module *module = flow->module;
    uint32_t type = flow->function->type;
    if (gim_module_get(module, type)->op == SpvOpTypeVoid)
        return gim_make(module, SpvOpReturn, 0, NULL, 0);
    return gim_make(module, SpvOpReturnValue, 0, GIM_WORDS(gim_module_null(module, type)));
}

void gim_loop_add_exit(gim_flow *flow, gim_block *loop, GPtrArray *code, uint32_t goes_on) {
    gim_module *module = flow->module;
    const gim_instruction *old = gim_block_last(loop);
    uint32_t next = gim_successor(old, 0);
    /* glslang's headers only branch, so a test here is an exit that was added before. */
    if (old->op == SpvOpBranchConditional)
        goes_on = GIM_EMIT(module, code, SpvOpLogicalAnd, gim_module_bool_type(module),
                           old->operands[0], goes_on);
    GIM_EACH_POINTER (gim_instruction, instruction, code)
        gim_block_append(loop, instruction);
    gim_instruction *branch =
        gim_make(module, SpvOpBranchConditional, 0, GIM_WORDS(goes_on, next, loop->merge->label));
    branch->token = old->token;
    replace_terminator(loop, branch);

    /* The code after a loop that had no exit can now be reached. */
    if (gim_block_last(loop->merge)->op == SpvOpUnreachable)
        replace_terminator(loop->merge, make_return_of_zero(flow));
}

typedef struct {
    GHashTable *chosen;
    gim_loop_editor edit;
    const void *self;
} request;

static void edit_function(const void *self, gim_flow *flow, GPtrArray *code) {
    const request *r = self;
    GIM_EACH_BLOCK (block, flow) {
        if (!gim_block_is_loop(block) || !block->entry)
            continue;
        if (!r->chosen || gim_ids_have(r->chosen, block->label))
            r->edit(r->self, flow, block);
    }
    gim_flow_write(flow, code);
}

void gim_edit_loops(gim_module *module, GHashTable *chosen, gim_loop_editor edit,
                    const void *self) {
    request r = {.chosen = chosen, .edit = edit, .self = self};
    gim_rewrite_functions(module, edit_function, &r);
}
