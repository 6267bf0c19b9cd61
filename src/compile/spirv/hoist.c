/* Software renderers redo loop-invariant work on every turn, and spirv-opt's own pass leaves
 * extended instructions and uniform loads where they are. */
#include <GLSL.std.450.h>

#include "compile/spirv/flow.h"
#include "compile/spirv/passes.h"

enum {
    LEAST_USEFUL_COST = 16,
    LEAST_USEFUL_PERCENT = 8,
};

/* The one value that a phi can take, or 0 if it has several. */
static uint32_t only_input(const gim_instruction *phi) {
    uint32_t only = 0;
    for (int i = 0; i < phi->count; i += 2) {
        if (phi->operands[i] == phi->id || phi->operands[i] == only)
            continue;
        if (only)
            return 0;
        only = phi->operands[i];
    }
    return only;
}

/* In nested loops, spirv-opt leaves phis for variables that never change. They would hide trip
 * counts and invariants. Returns whether any went, which may expose more. */
static bool drop_idle_phis(gim_module *module) {
    g_autofree uint32_t *replacements = g_new0(uint32_t, module->by_id->len);
    GPtrArray *kept = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t only = instruction->op == SpvOpPhi ? only_input(instruction) : 0;
        if (only && !replacements[only])
            replacements[instruction->id] = only;
        else
            g_ptr_array_add(kept, instruction);
    }
    GIM_EACH_POINTER (gim_instruction, instruction, kept)
        for (int i = 0; i < instruction->count; i++)
            while (instruction->is_id[i] && replacements[instruction->operands[i]])
                instruction->operands[i] = replacements[instruction->operands[i]];
    bool dropped = kept->len < module->code->len;
    gim_module_set_code(module, kept);
    return dropped;
}

gim_module *gim_flatten(const gim_module *module) {
    /* None of these reorders or folds floating-point arithmetic. */
    static const char *const FLAGS[] = {
        "--eliminate-dead-branches",
        "--merge-return",
        "--inline-entry-points-exhaustive",
        "--eliminate-dead-functions",
        "--private-to-local",
        "--scalar-replacement=64",
        "--convert-local-access-chains",
        "--eliminate-dead-code-aggressive",
        "--ssa-rewrite",
        "--eliminate-dead-code-aggressive",
        "--eliminate-dead-branches",
        "--merge-blocks",
        NULL,
    };
    g_autoptr(gim_module) flat = gim_module_optimize(module, FLAGS);
    if (!flat || gim_module_has(flat, SpvOpFunctionCall))
        return NULL;
    while (drop_idle_phis(flat))
        continue;
    return g_steal_pointer(&flat);
}

static bool points_to_constant(const gim_module *module, uint32_t pointer) {
    uint32_t storage = gim_module_get(module, gim_module_get(module, pointer)->type)->operands[0];
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput;
}

static bool is_between(SpvOp op, SpvOp first, SpvOp last) {
    return op >= first && op <= last;
}

static bool only_moves_data(SpvOp op) {
    return is_between(op, SpvOpVectorShuffle, SpvOpTranspose) || op == SpvOpImage;
}

bool gim_is_pure(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    if (op == SpvOpLoad || op == SpvOpAccessChain)
        return points_to_constant(module, instruction->operands[0]);
    if (op == SpvOpExtInst)
        return instruction->operands[1] != GLSLstd450Modf &&
               instruction->operands[1] != GLSLstd450Frexp;
    return only_moves_data(op) || op == SpvOpVectorExtractDynamic ||
           op == SpvOpVectorInsertDynamic || op == SpvOpImageFetch ||
           op == SpvOpImageSampleExplicitLod || op == SpvOpImageQuerySizeLod || op == SpvOpUndef ||
           op == SpvOpBitcast || is_between(op, SpvOpConvertFToU, SpvOpFConvert) ||
           is_between(op, SpvOpSNegate, SpvOpBitCount);
}

int gim_instruction_cost(const gim_module *module, const gim_instruction *instruction) {
    SpvOp op = instruction->op;
    gim_type type;
    if (!instruction->type || !gim_module_type(module, instruction->type, &type) ||
        only_moves_data(op) || op == SpvOpLoad || op == SpvOpPhi || op == SpvOpUndef)
        return 0;
    int components = type.rows * type.columns;
    if (is_between(op, SpvOpImageSampleImplicitLod, SpvOpImageFetch))
        return op == SpvOpImageFetch ? 40 : 150;
    if (is_between(op, SpvOpVectorTimesMatrix, SpvOpDot))
        return components * 5;
    if (op != SpvOpExtInst)
        return components * (is_between(op, SpvOpUDiv, SpvOpFMod) ? 4 : 1);
    uint32_t code = instruction->operands[1];
    if (code >= GLSLstd450Sin && code <= GLSLstd450Log2)
        return components * GIM_TRANSCENDENTAL_COST;
    return code >= GLSLstd450Sqrt && (code <= GLSLstd450MatrixInverse || code >= GLSLstd450Length)
               ? 8 + components * 2
               : components * 2;
}

/* The outermost loop around `block` in which the instruction is invariant, or NULL. */
static gim_block *outermost_invariant_loop(const gim_flow *flow, const gim_block *block,
                                           const gim_instruction *instruction) {
    gim_block *found = NULL;
    for (gim_block *loop = block->loop; loop && loop->entry; loop = loop->outer) {
        for (int i = 0; i < instruction->count; i++)
            if (instruction->is_id[i] &&
                gim_loop_holds(loop, gim_flow_home(flow, instruction->operands[i])))
                return found;
        found = loop;
    }
    return found;
}

/* The driver folds these wherever they stand, so moving them gains nothing. */
static bool is_constant(const gim_module *module, GHashTable *constants,
                        const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count; i++) {
        const gim_instruction *operand =
            instruction->is_id[i] ? gim_module_get(module, instruction->operands[i]) : NULL;
        if (operand && operand->op != SpvOpExtInstImport &&
            !g_hash_table_contains(constants, operand) &&
            !is_between(operand->op, SpvOpConstantTrue, SpvOpConstantNull))
            return false;
    }
    return true;
}

bool gim_hoist_invariants(gim_module *module) {
    g_autoptr(gim_flow) flow = gim_flow_new(module, 0);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    double in_loops = 0, moved = 0;
    for (gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        guint kept = 0;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            bool pure = gim_is_pure(module, instruction);
            gim_block *loop = pure ? outermost_invariant_loop(flow, block, instruction) : NULL;
            if (pure && is_constant(module, constants, instruction)) {
                g_hash_table_add(constants, instruction);
            } else if (block->loop) {
                in_loops += gim_instruction_cost(module, instruction);
                moved += loop ? gim_instruction_cost(module, instruction) : 0;
            }
            if (loop) {
                gim_block_append(loop->entry, instruction);
                g_hash_table_insert(flow->homes, GUINT_TO_POINTER(instruction->id), loop->entry);
            } else {
                block->code->pdata[kept++] = instruction;
            }
        }
        g_ptr_array_set_size(block->code, (int)kept);
    }
    GPtrArray *code = g_ptr_array_new();
    gim_flow_write(flow, 0, code);
    gim_module_set_code(module, code);
    return moved >= LEAST_USEFUL_COST && 100 * moved >= LEAST_USEFUL_PERCENT * in_loops;
}
