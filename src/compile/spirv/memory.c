#include "compile/spirv/memory.h"

#include "compile/spirv/layout.h"

typedef struct {
    const gim_block *first_use;
    int last_use;
    gim_place *place;
} life;

static void free_life(void *pointer) {
    g_free(((life *)pointer)->place);
    g_free(pointer);
}

static life *life_of(gim_memory *memory, uint32_t id) {
    life *found = g_hash_table_lookup(memory->lives, GUINT_TO_POINTER(id));
    if (!found)
        g_hash_table_insert(memory->lives, GUINT_TO_POINTER(id), found = g_new0(life, 1));
    return found;
}

/* What a loop uses from outside it is needed until the loop ends. A variable's first use is its
 * declaration, because every one is assigned there. */
static void note_use(life *used, const gim_block *block, int now, const gim_flow *flow,
                     const int *starts) {
    used->first_use = used->first_use ? used->first_use : block;
    for (const gim_block *loop = block->loop; loop && loop > used->first_use; loop = loop->outer)
        now = starts[loop->merge - flow->blocks];
    used->last_use = MAX(used->last_use, now);
}

gim_memory *gim_memory_new(const gim_flow *flow) {
    gim_memory *memory = g_new(gim_memory, 1);
    *memory = (gim_memory){flow->module, g_hash_table_new_full(NULL, NULL, NULL, free_life)};
    g_autofree int *starts = g_new0(int, flow->count + 1);
    for (int i = 0; i < flow->count; i++)
        starts[i + 1] = starts[i] + (int)flow->blocks[i].code->len;
    int now = 0;
    for (const gim_block *block = flow->blocks; block < flow->blocks + flow->count; block++) {
        GIM_EACH_POINTER (gim_instruction, instruction, block->code) {
            now++;
            if (instruction->type && instruction->op != SpvOpVariable)
                note_use(life_of(memory, instruction->id), block, now, flow, starts);
            for (int i = 0; i < instruction->count; i++)
                if (instruction->is_id[i])
                    note_use(life_of(memory, instruction->operands[i]), block, now, flow, starts);
        }
    }
    return memory;
}

void gim_memory_free(gim_memory *memory) {
    g_hash_table_unref(memory->lives);
    g_free(memory);
}

static void keep(gim_memory *memory, const gim_move *words, int count, int until) {
    for (const gim_move *word = words; word < words + count; word++)
        if (word->control == GIM_FROM_MEMORY)
            memory->needed_until[word->word] = MAX(memory->needed_until[word->word], until);
}

static void append(gim_memory *memory, life *owner, const gim_move *words, int count) {
    int had = owner->place ? owner->place->count : 0;
    owner->place = g_realloc(owner->place, sizeof(gim_place) + (had + count) * sizeof *words);
    owner->place->count = had + count;
    memcpy(owner->place->words + had, words, count * sizeof *words);
    keep(memory, words, count, owner->last_use);
}

void gim_place_share(gim_memory *memory, uint32_t id, const gim_place *other, int first,
                     int count) {
    if (!(memory->overflowed |= first + count > other->count))
        append(memory, life_of(memory, id), other->words + first, count);
}

const gim_place *gim_place_new(gim_memory *memory, uint32_t id, uint32_t type) {
    gim_move words[GIM_MEMORY_WORDS];
    int wanted = gim_word_count(memory->module, type), count = 0;
    for (uint32_t address = 1; address < GIM_MEMORY_WORDS && count < wanted; address++)
        if (memory->needed_until[address] < memory->now)
            words[count++] = (gim_move){GIM_FROM_MEMORY, address};
    memory->overflowed |= !wanted || count < wanted;
    life *owner = life_of(memory, id);
    append(memory, owner, words, count);
    return owner->place;
}

static void append_constant(gim_memory *memory, life *owner, const gim_instruction *constant) {
    if (constant->op == SpvOpConstantComposite) {
        for (int i = 0; i < constant->count; i++)
            append_constant(memory, owner, gim_module_get(memory->module, constant->operands[i]));
        return;
    }
    uint32_t bits = constant->count ? constant->operands[0] : constant->op == SpvOpConstantTrue;
    for (int i = gim_word_count(memory->module, constant->type); i > 0; i--)
        append(memory, owner, &(gim_move){GIM_FROM_CONSTANT, bits}, 1);
}

const gim_place *gim_place_of(gim_memory *memory, uint32_t id) {
    life *owner = life_of(memory, id);
    const gim_instruction *made = gim_module_get(memory->module, id);
    if (owner->place)
        return owner->place;
    if (made->op == SpvOpPhi)
        return gim_place_new(memory, id, made->type);
    if (made->op == SpvOpVariable && made->operands[0] == SpvStorageClassFunction)
        return gim_place_new(memory, id, gim_pointee(memory->module, id));
    if (gim_is_constant(made))
        append_constant(memory, owner, made);
    return owner->place;
}

static void keep_operands(gim_memory *memory, const gim_instruction *instruction, int until) {
    for (int i = 0; i < instruction->count; i++) {
        uint32_t id = instruction->operands[i];
        const gim_place *place = instruction->is_id[i] ? gim_place_of(memory, id) : NULL;
        if (place)
            keep(memory, place->words, place->count, until);
        else if (instruction->is_id[i])
            keep_operands(memory, gim_module_get(memory->module, id), until);
    }
}

void gim_place_defer(gim_memory *memory, const gim_instruction *instruction) {
    keep_operands(memory, instruction, life_of(memory, instruction->id)->last_use);
}
