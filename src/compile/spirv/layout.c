#include "compile/spirv/layout.h"

int gim_part_count(const gim_module *module, uint32_t type) {
    const gim_instruction *definition = gim_module_get(module, type);
    switch (definition->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return (int)definition->operands[1];
    case SpvOpTypeArray: return (int)gim_module_get(module, definition->operands[1])->operands[0];
    case SpvOpTypeStruct: return definition->count;
    default: return 0;
    }
}

uint32_t gim_part_type(const gim_module *module, uint32_t type, int index) {
    const gim_instruction *definition = gim_module_get(module, type);
    return definition->operands[definition->op == SpvOpTypeStruct ? index : 0];
}

int gim_word_count(const gim_module *module, uint32_t type) {
    int parts = gim_part_count(module, type), words = 0;
    if (!parts)
        return gim_module_type(module, type, &(gim_type){0});
    if (gim_module_get(module, type)->op != SpvOpTypeStruct)
        return parts * gim_word_count(module, gim_part_type(module, type, 0));
    for (int i = 0; i < parts; i++) {
        int member = gim_word_count(module, gim_part_type(module, type, i));
        if (!member)
            return 0;
        words += member;
    }
    return words;
}

int gim_part_offset(const gim_module *module, uint32_t type, int index) {
    int offset = 0;
    for (int i = 0; i < index; i++)
        offset += gim_word_count(module, gim_part_type(module, type, i));
    return offset;
}
