/* In WebGL, a texelFetch outside the texture gives zero. Desktop GL leaves it undefined. */
#include "compile/spirv/passes.h"

static uint32_t bool_vector(gim_module *module, int size) {
    return gim_module_vector_type(module, gim_module_bool_type(module), size);
}

/* The operands are the image, the place, a mask of those that follow, the level and any offset. */
static bool needs_guard(const gim_module *module, const gim_instruction *fetch) {
    if (fetch->op != SpvOpImageFetch || fetch->count < 4 ||
        !(fetch->operands[2] & SpvImageOperandsLodMask))
        return false;
    uint32_t image_type = gim_module_get(module, fetch->operands[0])->type;
    SpvDim dimensions = gim_module_get(module, image_type)->operands[1];
    return dimensions == SpvDim2D || dimensions == SpvDim3D;
}

static void guard(gim_module *module, GPtrArray *code, gim_instruction *fetch) {
    uint32_t image = fetch->operands[0], place = fetch->operands[1], level = fetch->operands[3];
    uint32_t type = gim_module_get(module, place)->type;
    uint32_t verdicts_type = bool_vector(module, (int)gim_module_get(module, type)->operands[1]);
    if (fetch->count > 4)
        place = gim_emit(module, code, SpvOpIAdd, type, GIM_WORDS(place, fetch->operands[4]))->id;
    uint32_t size =
        gim_emit(module, code, SpvOpImageQuerySizeLod, type, GIM_WORDS(image, level))->id;
    /* Without its sign, a negative place is a large one. */
    uint32_t verdicts =
        gim_emit(module, code, SpvOpULessThan, verdicts_type, GIM_WORDS(place, size))->id;
    uint32_t inside =
        gim_emit(module, code, SpvOpAll, gim_module_bool_type(module), GIM_WORDS(verdicts))->id;
    uint32_t mask = gim_emit(module, code, SpvOpCompositeConstruct, bool_vector(module, 4),
                             GIM_WORDS(inside, inside, inside, inside))
                        ->id;
    uint32_t public_id = gim_module_release_id(module, fetch);
    uint32_t zero = gim_module_null(module, fetch->type);
    gim_instruction *choice =
        gim_emit(module, code, SpvOpSelect, fetch->type, GIM_WORDS(mask, fetch->id, zero));
    gim_module_set_id(module, choice, public_id);
}

void gim_guard_fetches(gim_module *module) {
    GPtrArray *code = g_ptr_array_new();
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(code, instruction);
        if (needs_guard(module, instruction))
            guard(module, code, instruction);
    }
    if (code->len > module->code->len) {
        g_autoptr(GPtrArray) made = g_ptr_array_new();
        g_ptr_array_insert(
            module->preamble, 0,
            gim_emit(module, made, SpvOpCapability, 0, GIM_WORDS(SpvCapabilityImageQuery)));
    }
    gim_module_set_code(module, code);
}
