#include "compile/spirv/encode.h"

#include "compile/spirv/layout.h"
#include "compile/spirv/memory.h"

typedef struct {
    guint move;
    const gim_block *target;
} jump;

typedef struct {
    const gim_flow *flow;
    const gim_module *module;
    gim_memory *memory;
    gim_shapes *shapes;
    GArray *moves, *jumps;

    /* Of the operation being encoded: */
    GArray *shape;
    GArray *operands, *results; /* gim_move */
} encoder;

static const gim_move ONE = {GIM_FROM_CONSTANT, 1};

static void add_move(const encoder *e, gim_move from, uint32_t destination, gim_move_sequel sequel,
                     uint32_t argument) {
    from.control |= sequel << GIM_SEQUEL_SHIFT | destination << GIM_DESTINATION_SHIFT |
                    argument << GIM_ARGUMENT_SHIFT;
    g_array_append_val(e->moves, from);
}

static bool copy(const encoder *e, const gim_place *from, const gim_place *to) {
    bool fits = from && from->count == to->count;
    for (int i = 0; fits && i < to->count; i++)
        add_move(e, from->words[i], to->words[i].word, GIM_THEN_NEXT, 0);
    return fits;
}

static const gim_place *operand_place(const encoder *e, const gim_instruction *user, int index) {
    return gim_place_of(e->memory, user->operands[index]);
}

#define DESCRIBE(e, ...) g_array_append_vals((e)->shape, GIM_WORDS(__VA_ARGS__))

static void describe(const encoder *e, const gim_instruction *instruction, bool may_write);

static void describe_operand(const encoder *e, const gim_instruction *user, int index,
                             bool may_write) {
    uint32_t id = user->operands[index];
    const gim_instruction *made = user->is_id[index] ? gim_module_get(e->module, id) : NULL;
    const gim_place *place = made ? gim_place_of(e->memory, id) : NULL;
    /* Members, samplers' indices and texel offsets must be constant. */
    bool needs_constants = user->op == SpvOpAccessChain ||
                           gim_op_between(user->op, SpvOpSampledImage, SpvOpImageQuerySamples);
    if (!made || (place ? needs_constants && gim_is_constant(made) : !gim_flow_home(e->flow, id))) {
        DESCRIBE(e, GIM_NODE_WORD, id);
    } else if (!place) {
        describe(e, made, may_write);
    } else if (gim_module_get(e->module, made->type)->op != SpvOpTypePointer) {
        DESCRIBE(e, GIM_NODE_VALUE, made->type);
        g_array_append_vals(e->operands, place->words, place->count);
    } else {
        bool copied_back = may_write && place->count &&
                           e->memory->needed_until[place->words->word] > e->memory->now;
        DESCRIBE(e, GIM_NODE_VARIABLE, gim_pointee(e->module, id), copied_back);
        g_array_append_vals(e->operands, place->words, place->count);
        g_array_append_vals(e->results, place->words, copied_back ? place->count : 0);
    }
}

static void describe(const encoder *e, const gim_instruction *instruction, bool may_write) {
    DESCRIBE(e, GIM_NODE_INSTRUCTION, instruction->op, instruction->type, instruction->count);
    for (int i = 0; i < instruction->count; i++)
        describe_operand(e, instruction, i, may_write);
}

static bool operate(const encoder *e, const gim_instruction *instruction) {
    e->shape->len = e->operands->len = e->results->len = 0;
    describe(e, instruction, instruction->op != SpvOpLoad);
    if (instruction->type && gim_module_get(e->module, instruction->type)->op != SpvOpTypeVoid) {
        const gim_place *result = gim_place_new(e->memory, instruction->id, instruction->type);
        g_array_append_vals(e->results, result->words, result->count);
    }
    if (e->memory->overflowed || e->operands->len > GIM_OPERAND_WORDS ||
        e->results->len > GIM_RESULT_WORDS)
        return false;

    for (int i = (int)e->operands->len - 1; i > 0; i--)
        add_move(e, g_array_index(e->operands, gim_move, i), 0, GIM_THEN_NEXT, 0);
    add_move(e, e->operands->len ? g_array_index(e->operands, gim_move, 0) : ONE, 0,
             GIM_THEN_OPERATE, gim_shape_number(e->shapes, e->shape));
    GIM_EACH (gim_move, result, e->results)
        add_move(e, (gim_move){GIM_FROM_RESULTS}, result->word, GIM_THEN_NEXT, 0);
    return true;
}

/* Makes an extraction or an access chain a part of its first operand. False if that has no place,
 * or an index is not a constant in range. */
static bool share_part(const encoder *e, const gim_instruction *instruction) {
    const gim_place *whole = operand_place(e, instruction, 0);
    if (!whole)
        return false;
    bool is_chain = instruction->op == SpvOpAccessChain;
    uint32_t type = is_chain ? gim_pointee(e->module, instruction->operands[0])
                             : gim_module_get(e->module, instruction->operands[0])->type;
    int first = 0;
    for (int i = 1; i < instruction->count; i++) {
        uint32_t operand = instruction->operands[i];
        double index = is_chain ? gim_constant_value(e->module, operand) : operand;
        if (!(index >= 0 && index < gim_part_count(e->module, type)))
            return false;
        first += gim_part_offset(e->module, type, (int)index);
        type = gim_part_type(e->module, type, (int)index);
    }
    gim_place_share(e->memory, instruction->id, whole, first, gim_word_count(e->module, type));
    return true;
}

static bool share_all(const encoder *e, const gim_instruction *construct) {
    for (int i = 0; i < construct->count; i++) {
        const gim_place *part = operand_place(e, construct, i);
        if (!part)
            return false;
        gim_place_share(e->memory, construct->id, part, 0, part->count);
    }
    return true;
}

static bool share_shuffled(const encoder *e, const gim_instruction *shuffle) {
    const gim_place *a = operand_place(e, shuffle, 0), *b = operand_place(e, shuffle, 1);
    for (int i = 2; a && b && i < shuffle->count; i++) {
        int index = (int)shuffle->operands[i];
        gim_place_share(e->memory, shuffle->id, index < a->count ? a : b,
                        index < a->count ? index : index - a->count, 1);
    }
    return a && b;
}

/* glslang's only phis join the sides of && and ||, so setting one on the way elsewhere is harmless.
 */
static bool branch(const encoder *e, const gim_block *block, const gim_instruction *terminator) {
    for (int way = 0; gim_successor(terminator, way); way++) {
        const gim_block *target = gim_flow_home(e->flow, gim_successor(terminator, way));
        GIM_EACH_POINTER (gim_instruction, phi, target->code) {
            if (phi->op != SpvOpPhi && phi->op != SpvOpLabel)
                break;
            for (int i = 0; i < phi->count; i += 2)
                if (phi->operands[i + 1] == block->label &&
                    !copy(e, operand_place(e, phi, i), gim_place_of(e->memory, phi->id)))
                    return false;
        }
        bool is_conditional = gim_successor(terminator, way + 1);
        if (!is_conditional && target == block + 1)
            break;
        g_array_append_vals(e->jumps, &(jump){e->moves->len, target}, 1);
        add_move(e, is_conditional ? *operand_place(e, terminator, 0)->words : ONE, 0,
                 GIM_THEN_JUMP, 0);
    }
    return true;
}

static bool is_sampler(const gim_module *module, uint32_t type) {
    SpvOp op = type ? gim_module_get(module, type)->op : SpvOpNop;
    return op == SpvOpTypeImage || op == SpvOpTypeSampledImage;
}

static bool encode(const encoder *e, const gim_block *block, const gim_instruction *instruction) {
    const gim_place *variable = instruction->op == SpvOpLoad || instruction->op == SpvOpStore
                                    ? operand_place(e, instruction, 0)
                                    : NULL;
    if (variable && instruction->op == SpvOpLoad)
        return copy(e, variable, gim_place_new(e->memory, instruction->id, instruction->type));
    if (variable)
        return copy(e, operand_place(e, instruction, 1), variable);
    if (instruction->op == SpvOpAccessChain && share_part(e, instruction))
        return true;
    if (instruction->op == SpvOpAccessChain || is_sampler(e->module, instruction->type)) {
        gim_place_defer(e->memory, instruction);
        return true;
    }
    switch (instruction->op) {
    case SpvOpLabel:
    case SpvOpVariable:
    case SpvOpPhi:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpUnreachable: return true;
    case SpvOpCompositeExtract: return share_part(e, instruction);
    case SpvOpCompositeConstruct: return share_all(e, instruction);
    case SpvOpVectorShuffle: return share_shuffled(e, instruction);
    case SpvOpBranch:
    case SpvOpBranchConditional: return branch(e, block, instruction);
    case SpvOpReturn: add_move(e, ONE, 0, GIM_THEN_STOP, 0); return true;
    case SpvOpSwitch:
    case SpvOpKill: return false;
    default: return operate(e, instruction);
    }
}

bool gim_encode(const gim_flow *flow, gim_shapes *shapes, GArray *moves) {
    g_autoptr(gim_memory) memory = gim_memory_new(flow);
    g_autoptr(GArray) jumps = GIM_ARRAY(jump), shape = GIM_ARRAY(uint32_t),
                      operands = GIM_ARRAY(gim_move), results = GIM_ARRAY(gim_move);
    g_autofree guint *starts = g_new(guint, flow->count);
    encoder e = {flow, flow->module, memory, shapes, moves, jumps, shape, operands, results};
    guint first = moves->len, limit = MIN(first + GIM_MOST_MOVES, GIM_LARGEST_ARGUMENT);
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        starts[block - flow->blocks] = moves->len;
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            memory->now++;
            if (!encode(&e, block, instruction) || memory->overflowed || moves->len >= limit) {
                g_array_set_size(moves, first);
                return false;
            }
        }
    }
    GIM_EACH (jump, j, jumps)
        g_array_index(moves, gim_move, j->move).control |= starts[j->target - flow->blocks]
                                                           << GIM_ARGUMENT_SHIFT;
    return true;
}
