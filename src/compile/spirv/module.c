#include "compile/spirv/module.h"

#include <spirv-tools/libspirv.h>

#include "glslang_bridge.h"

enum { VERSION_1_4 = 0x10400 };

static guint hash_words(const void *key) {
    const gim_instruction *instruction = key;
    guint hash = instruction->op * 31 + instruction->type;
    for (int i = 0; i < instruction->count; i++)
        hash = hash * 33 + instruction->operands[i];
    return hash;
}

static gboolean same_words(const void *first, const void *second) {
    const gim_instruction *a = first;
    const gim_instruction *b = second;
    if (a->op != b->op || a->type != b->type || a->count != b->count)
        return false;
    return memcmp(a->operands, b->operands, sizeof(uint32_t) * a->count) == 0;
}

/* One block of memory holds the instruction, its operands and then `is_id`. */
static gim_instruction *allocate(SpvOp op, uint32_t type, const uint32_t *operands, int count) {
    size_t operand_size = sizeof(uint32_t) + sizeof(bool);
    gim_instruction *instruction = g_malloc0(sizeof *instruction + operand_size * count);
    *instruction = (gim_instruction){.op = op, .type = type, .token = -1, .count = count};
    instruction->is_id = (bool *)(instruction->operands + count);
    if (count)
        memcpy(instruction->operands, operands, sizeof(uint32_t) * count);
    return instruction;
}

static void adopt(gim_module *module, GPtrArray *list, gim_instruction *instruction, uint32_t id) {
    instruction->id = id;
    if (id)
        module->by_id->pdata[id] = instruction;
    g_ptr_array_add(module->owned, instruction);
    g_ptr_array_add(list, instruction);
}

typedef struct {
    gim_module *module;
    int token;
} parser;

static spv_result_t read_header(void *self, spv_endianness_t endian, uint32_t magic,
                                uint32_t version, uint32_t generator, uint32_t bound,
                                uint32_t reserved) {
    gim_module *module = ((parser *)self)->module;
    module->version = version;
    g_ptr_array_set_size(module->by_id, (int)bound);
    return SPV_SUCCESS;
}

static GPtrArray *section_of(gim_module *module, const spv_parsed_instruction_t *parsed) {
    if (parsed->opcode == SpvOpFunction || module->code->len)
        return module->code;
    bool declares = parsed->result_id && parsed->opcode != SpvOpExtInstImport;
    return declares ? module->globals : module->preamble;
}

/* glslang names a struct's members in order. */
static void add_member_name(gim_module *module, uint32_t type, const char *name) {
    GPtrArray *names = g_hash_table_lookup(module->member_names, GUINT_TO_POINTER(type));
    if (!names) {
        names = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(module->member_names, GUINT_TO_POINTER(type), names);
    }
    g_ptr_array_add(names, g_strdup(name));
}

/* Takes what is wanted from a debug instruction. False for any other instruction. */
static bool read_debug_instruction(parser *p, const spv_parsed_instruction_t *parsed) {
    const uint32_t *words = parsed->words;
    switch (parsed->opcode) {
    case SpvOpLine:
        /* The compiled text has token N on line N + 1. */
        p->token = (int)words[2] - 1;
        return true;
    case SpvOpName:
        g_hash_table_insert(p->module->names, GUINT_TO_POINTER(words[1]),
                            g_strdup((const char *)(words + 2)));
        return true;
    case SpvOpMemberName:
        add_member_name(p->module, words[1], (const char *)(words + 3));
        return true;
    case SpvOpNoLine:
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed: return true;
    default: return false;
    }
}

static spv_result_t read_instruction(void *self, const spv_parsed_instruction_t *parsed) {
    parser *p = self;
    gim_module *module = p->module;
    if (read_debug_instruction(p, parsed))
        return SPV_SUCCESS;
    if (parsed->opcode == SpvOpEntryPoint)
        module->entry = parsed->words[2];

    /* The operands follow the opcode, and the type and id if there are any. */
    int skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
    gim_instruction *instruction = allocate(parsed->opcode, parsed->type_id,
                                            parsed->words + skipped, parsed->num_words - skipped);
    instruction->token = p->token;
    for (int i = 0; i < parsed->num_operands; i++)
        if (parsed->operands[i].type == SPV_OPERAND_TYPE_ID)
            instruction->is_id[parsed->operands[i].offset - skipped] = true;
    GPtrArray *section = section_of(module, parsed);
    adopt(module, section, instruction, parsed->result_id);
    bool is_type_or_constant = section == module->globals && instruction->op != SpvOpVariable;
    if (is_type_or_constant && !g_hash_table_contains(module->shared, instruction))
        g_hash_table_add(module->shared, instruction);
    return SPV_SUCCESS;
}

gim_module *gim_module_parse(const uint32_t *words, size_t count) {
    g_autoptr(gim_module) module = g_new0(gim_module, 1);
    module->preamble = g_ptr_array_new();
    module->globals = g_ptr_array_new();
    module->code = g_ptr_array_new();
    module->by_id = g_ptr_array_new();
    module->owned = g_ptr_array_new_with_free_func(g_free);
    module->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    module->member_names =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    module->shared = g_hash_table_new(hash_words, same_words);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    parser p = {.module = module, .token = -1};
    spv_result_t result =
        spvBinaryParse(context, &p, words, count, read_header, read_instruction, NULL);
    spvContextDestroy(context);
    return result == SPV_SUCCESS ? g_steal_pointer(&module) : NULL;
}

static void write_section(const GPtrArray *section, GArray *words) {
    GIM_EACH_POINTER (gim_instruction, instruction, section) {
        uint32_t head[3];
        uint32_t length = 1;
        if (instruction->type)
            head[length++] = instruction->type;
        if (instruction->id)
            head[length++] = instruction->id;
        head[0] = (length + instruction->count) << SpvWordCountShift | instruction->op;
        g_array_append_vals(words, head, length);
        g_array_append_vals(words, instruction->operands, instruction->count);
    }
}

GArray *gim_module_write(const gim_module *module) {
    GArray *words = GIM_ARRAY(uint32_t);
    const uint32_t header[] = {SpvMagicNumber, module->version, 0, module->by_id->len, 0};
    g_array_append_vals(words, header, GIM_COUNT(header));
    write_section(module->preamble, words);
    write_section(module->globals, words);
    write_section(module->code, words);
    return words;
}

gim_module *gim_module_optimize(const gim_module *module, const char *const *flags) {
    g_autoptr(GArray) words = gim_module_write(module);
    gim_bridge_result result =
        gim_bridge_optimize((uint32_t *)(void *)words->data, words->len, flags);
    gim_module *optimized = result.words ? gim_module_parse(result.words, result.count) : NULL;
    if (optimized) {
        optimized->observer = module->observer;
        g_hash_table_unref(optimized->names);
        optimized->names = g_hash_table_ref(module->names);
        /* Ids that the optimiser freed still have names, so they must not be given out again. */
        g_ptr_array_set_size(optimized->by_id, (int)MAX(optimized->by_id->len, module->by_id->len));
    }
    free(result.words);
    free(result.log);
    return optimized;
}

void gim_module_observe(const gim_module *module, const char *pass) {
    if (!module->observer)
        return;
    g_autoptr(GArray) words = gim_module_write(module);
    module->observer(pass, words);
}

void gim_module_free(gim_module *module) {
    if (!module)
        return;
    g_hash_table_unref(module->shared);
    g_hash_table_unref(module->names);
    g_hash_table_unref(module->member_names);
    g_ptr_array_unref(module->preamble);
    g_ptr_array_unref(module->globals);
    g_ptr_array_unref(module->code);
    g_ptr_array_unref(module->by_id);
    g_ptr_array_unref(module->owned);
    g_free(module);
}

const char *gim_module_name(const gim_module *module, uint32_t id) {
    const char *name = g_hash_table_lookup(module->names, GUINT_TO_POINTER(id));
    return name ? name : "";
}

const char *gim_module_member_name(const gim_module *module, uint32_t type, int member) {
    const GPtrArray *names = g_hash_table_lookup(module->member_names, GUINT_TO_POINTER(type));
    return names && member < (int)names->len ? names->pdata[member] : "";
}

uint32_t gim_module_find(const gim_module *module, const char *name) {
    size_t length = strlen(name);
    GIM_EACH_POINTER (gim_instruction, global, module->globals)
        if (global->op == SpvOpVariable && gim_equal(gim_module_name(module, global->id), name))
            return global->id;
    /* A function's name ends in its mangled parameters. */
    GIM_EACH_POINTER (gim_instruction, function, module->code) {
        if (function->op != SpvOpFunction)
            continue;
        const char *own = gim_module_name(module, function->id);
        if (g_str_has_prefix(own, name) && own[length] == '(')
            return function->id;
    }
    return 0;
}

bool gim_module_has(const gim_module *module, SpvOp op) {
    GIM_EACH_POINTER (gim_instruction, instruction, module->code)
        if (instruction->op == op)
            return true;
    return false;
}

int *gim_function_starts(const gim_module *module) {
    int *starts = g_new0(int, module->by_id->len);
    for (int i = 0; i < (int)module->code->len; i++) {
        const gim_instruction *instruction = gim_instruction_at(module->code, i);
        if (instruction->op == SpvOpFunction)
            starts[instruction->id] = i;
    }
    return starts;
}

/* From 1.4, an entry point lists every global variable, and not only its inputs and outputs. */
static gim_instruction *upgrade_entry_point(gim_module *module, const gim_instruction *old) {
    enum { WORDS_BEFORE_VARIABLES = 4 }; /* the stage, the function, and two for "main" */
    g_autoptr(GArray) words = GIM_ARRAY(uint32_t);
    g_array_append_vals(words, old->operands, WORDS_BEFORE_VARIABLES);
    GIM_EACH_POINTER (gim_instruction, global, module->globals)
        if (global->op == SpvOpVariable)
            g_array_append_val(words, global->id);
    return gim_make(module, SpvOpEntryPoint, 0, &g_array_index(words, uint32_t, 0),
                    (int)words->len);
}

void gim_module_upgrade(gim_module *module) {
    module->version = VERSION_1_4;
    for (int i = 0; i < (int)module->preamble->len; i++) {
        const gim_instruction *instruction = gim_instruction_at(module->preamble, i);
        if (instruction->op == SpvOpEntryPoint)
            module->preamble->pdata[i] = upgrade_entry_point(module, instruction);
    }
}

/* For a vector, matrix or array. Its operands are the type of its parts, and their number. */
static bool read_composite_type(const gim_module *module, const gim_instruction *definition,
                                gim_type *type) {
    if (!gim_module_type(module, definition->operands[0], type) || type->length)
        return false;
    uint32_t count = definition->operands[1];
    if (definition->op == SpvOpTypeVector)
        type->rows = (int)count;
    else if (definition->op == SpvOpTypeMatrix)
        type->columns = (int)count;
    else /* an array gives the id of a constant */
        type->length = (int)gim_module_get(module, count)->operands[0];
    return true;
}

bool gim_module_type(const gim_module *module, uint32_t id, gim_type *type) {
    const gim_instruction *definition = gim_module_get(module, id);
    const uint32_t *operands = definition->operands;
    *type = (gim_type){.scalar = GIM_BOOL, .rows = 1, .columns = 1};
    switch (definition->op) {
    case SpvOpTypeBool: return true;
    case SpvOpTypeFloat: type->scalar = GIM_FLOAT; return operands[0] == 32;
    case SpvOpTypeInt: type->scalar = operands[1] ? GIM_INT : GIM_UINT; return operands[0] == 32;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray: return read_composite_type(module, definition, type);
    default: return false;
    }
}

int gim_element_count(const gim_module *module, const gim_instruction *type) {
    switch (type->op) {
    case SpvOpTypeStruct: return type->count;
    case SpvOpTypeArray: return (int)gim_module_get(module, type->operands[1])->operands[0];
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return (int)type->operands[1];
    default: return 0;
    }
}

uint32_t gim_element_type(const gim_instruction *type, int index) {
    return type->operands[type->op == SpvOpTypeStruct ? index : 0];
}

double gim_constant_value(const gim_module *module, uint32_t id) {
    const gim_instruction *constant = gim_module_get(module, id);
    gim_type type;
    if (!constant->type || !gim_module_type(module, constant->type, &type))
        return NAN;
    if (gim_type_components(type) != 1 || type.length)
        return NAN;
    switch (constant->op) {
    case SpvOpConstant: return gim_scalar_from_bits(type.scalar, constant->operands[0]);
    case SpvOpConstantTrue: return 1;
    case SpvOpConstantFalse:
    case SpvOpConstantNull: return 0;
    default: return NAN;
    }
}

uint32_t gim_module_new_id(gim_module *module) {
    g_ptr_array_add(module->by_id, NULL);
    return module->by_id->len - 1;
}

void gim_module_set_id(gim_module *module, gim_instruction *instruction, uint32_t id) {
    instruction->id = id;
    module->by_id->pdata[id] = instruction;
}

uint32_t gim_module_release_id(gim_module *module, gim_instruction *instruction) {
    uint32_t old = instruction->id;
    gim_module_set_id(module, instruction, gim_module_new_id(module));
    return old;
}

gim_instruction *gim_make(gim_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                          int count) {
    gim_instruction *instruction = allocate(op, type, operands, count);
    g_ptr_array_add(module->owned, instruction);
    if (type)
        gim_module_set_id(module, instruction, gim_module_new_id(module));
    return instruction;
}

gim_instruction *gim_emit(gim_module *module, GPtrArray *list, SpvOp op, uint32_t type,
                          const uint32_t *operands, int count) {
    gim_instruction *instruction = gim_make(module, op, type, operands, count);
    g_ptr_array_add(list, instruction);
    return instruction;
}

uint32_t gim_emit_value(gim_module *module, GPtrArray *list, SpvOp op, uint32_t type,
                        const uint32_t *operands, int count) {
    return gim_emit(module, list, op, type, operands, count)->id;
}

void gim_emit_label(gim_module *module, GPtrArray *list, uint32_t id) {
    adopt(module, list, allocate(SpvOpLabel, 0, NULL, 0), id);
}

uint32_t gim_module_global(gim_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                           int count) {
    gim_instruction *wanted = allocate(op, type, operands, count);
    const gim_instruction *existing = g_hash_table_lookup(module->shared, wanted);
    if (existing) {
        g_free(wanted);
        return existing->id;
    }
    g_hash_table_add(module->shared, wanted);
    adopt(module, module->globals, wanted, gim_module_new_id(module));
    return wanted->id;
}

uint32_t gim_module_bool_type(gim_module *module) {
    return gim_module_global(module, SpvOpTypeBool, 0, NULL, 0);
}

uint32_t gim_module_uint_type(gim_module *module) {
    return gim_module_global(module, SpvOpTypeInt, 0, GIM_WORDS(32, 0));
}

uint32_t gim_module_float_type(gim_module *module) {
    return gim_module_global(module, SpvOpTypeFloat, 0, GIM_WORDS(32));
}

uint32_t gim_module_vector_type(gim_module *module, uint32_t scalar, int size) {
    if (size == 1)
        return scalar;
    return gim_module_global(module, SpvOpTypeVector, 0, GIM_WORDS(scalar, size));
}

uint32_t gim_module_pointer_type(gim_module *module, SpvStorageClass storage, uint32_t pointee) {
    return gim_module_global(module, SpvOpTypePointer, 0, GIM_WORDS(storage, pointee));
}

uint32_t gim_module_constant(gim_module *module, uint32_t type, uint32_t bits) {
    return gim_module_global(module, SpvOpConstant, type, GIM_WORDS(bits));
}

uint32_t gim_module_bool(gim_module *module, bool value) {
    SpvOp op = value ? SpvOpConstantTrue : SpvOpConstantFalse;
    return gim_module_global(module, op, gim_module_bool_type(module), NULL, 0);
}

uint32_t gim_module_splat(gim_module *module, uint32_t type, int size, uint32_t scalar) {
    if (size == 1)
        return scalar;
    const uint32_t components[] = {scalar, scalar, scalar, scalar};
    return gim_module_global(module, SpvOpConstantComposite, type, components, size);
}

uint32_t gim_module_uint(gim_module *module, uint32_t value) {
    return gim_module_constant(module, gim_module_uint_type(module), value);
}

uint32_t gim_module_null(gim_module *module, uint32_t type) {
    return gim_module_global(module, SpvOpConstantNull, type, NULL, 0);
}

void gim_module_set_code(gim_module *module, GPtrArray *code) {
    g_ptr_array_unref(module->code);
    module->code = code;
}
