/* In WebGL, a texelFetch outside the texture gives zero. Desktop GL leaves it undefined. */
#include "compile/spirv/passes.h"

/* The operands of OpImageFetch. The mask says which of those after it are there. */
enum { IMAGE, COORDINATE, MASK, LEVEL, OFFSET };

static uint32_t bool_vector(gim_module *module, int size) {
    return gim_module_vector_type(module, gim_module_bool_type(module), size);
}

static bool needs_guard(const gim_module *module, const gim_instruction *fetch) {
    if (fetch->op != SpvOpImageFetch || fetch->count <= LEVEL)
        return false;
    if (!(fetch->operands[MASK] & SpvImageOperandsLodMask))
        return false;
    SpvDim dimensions = gim_type_of(module, fetch->operands[IMAGE])->operands[1];
    return dimensions == SpvDim2D || dimensions == SpvDim3D;
}

/* Appends code that tests whether the fetch is within its texture, and returns the result's id. */
static uint32_t test_inside(gim_module *module, GPtrArray *code, const gim_instruction *fetch) {
    const uint32_t *operands = fetch->operands;
    uint32_t coordinate = operands[COORDINATE];
    const gim_instruction *type = gim_type_of(module, coordinate);
    uint32_t by_axis_type = bool_vector(module, (int)type->operands[1]);
    if (fetch->count > OFFSET)
        coordinate = GIM_EMIT(module, code, SpvOpIAdd, type->id, coordinate, operands[OFFSET]);
    uint32_t size =
        GIM_EMIT(module, code, SpvOpImageQuerySizeLod, type->id, operands[IMAGE], operands[LEVEL]);
    /* Compared without sign, a negative coordinate is a large one. */
    uint32_t by_axis = GIM_EMIT(module, code, SpvOpULessThan, by_axis_type, coordinate, size);
    return GIM_EMIT(module, code, SpvOpAll, gim_module_bool_type(module), by_axis);
}

static void guard(gim_module *module, GPtrArray *code, gim_instruction *fetch) {
    uint32_t inside = test_inside(module, code, fetch);
    uint32_t mask = GIM_EMIT(module, code, SpvOpCompositeConstruct, bool_vector(module, 4), inside,
                             inside, inside, inside);
    uint32_t public_id = gim_module_release_id(module, fetch);
    uint32_t zero = gim_module_null(module, fetch->type);
    gim_instruction *choice =
        gim_emit(module, code, SpvOpSelect, fetch->type, GIM_WORDS(mask, fetch->id, zero));
    gim_module_set_id(module, choice, public_id);
}

void gim_guard_fetches(gim_module *module) {
    GPtrArray *code = g_ptr_array_new();
    bool queries_sizes = false;
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(code, instruction);
        if (needs_guard(module, instruction)) {
            guard(module, code, instruction);
            queries_sizes = true;
        }
    }
    gim_module_set_code(module, code);
    if (queries_sizes) {
        gim_instruction *capability =
            gim_make(module, SpvOpCapability, 0, GIM_WORDS(SpvCapabilityImageQuery));
        g_ptr_array_insert(module->preamble, 0, capability);
    }
}
