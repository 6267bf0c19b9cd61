/* A SPIR-V module as editable lists of instructions. */
#pragma once

#include <spirv.h>

#include "base/value.h"
#include "compile/spirv/host_names.h"

typedef struct {
    SpvOp op;
    uint32_t type, id; /* 0 when it has none */
    int token;         /* of the assembly that it came from, or -1 */
    int count;         /* of its operands */
    bool *is_id;       /* by operand; all false in an instruction that a pass made */
    uint32_t operands[];
} gim_instruction;

/* Debug instructions are folded into `token` and `names`, and are not written back. */
typedef struct {
    GPtrArray *preamble;      /* capabilities to decorations */
    GPtrArray *globals;       /* types, constants and variables */
    GPtrArray *code;          /* the functions */
    GPtrArray *by_id;         /* the instruction that defines each id, or NULL */
    GPtrArray *owned;         /* every instruction, whether or not a list still holds it */
    GHashTable *names;        /* id to name; shared with modules derived from this one */
    GHashTable *member_names; /* a struct type's id to a GPtrArray of names; as parsed only */
    GHashTable *shared;       /* types and constants, by their words */
    uint32_t entry;           /* the id of the function main */
    uint32_t version;
    /* If set, gim_module_observe gives it the module's words. Copies inherit it. */
    void (*observer)(const char *pass, const GArray *words);
} gim_module;

/* NULL if the words are malformed. */
gim_module *gim_module_parse(const uint32_t *words, size_t count);
/* An array of uint32_t. */
GArray *gim_module_write(const gim_module *module);
/* A copy after spirv-opt's passes, with the same ids and names; NULL if they fail. */
gim_module *gim_module_optimize(const gim_module *module, const char *const *flags);
/* Shows the module to its observer, if any, as the pass of that name has left it. */
void gim_module_observe(const gim_module *module, const char *pass);
void gim_module_free(gim_module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_module, gim_module_free)

static inline gim_instruction *gim_module_get(const gim_module *module, uint32_t id) {
    return id < module->by_id->len ? module->by_id->pdata[id] : NULL;
}

/* For a list of instructions. */
static inline gim_instruction *gim_instruction_at(const GPtrArray *list, int index) {
    return list->pdata[index];
}

/* The id of a value's type. */
static inline uint32_t gim_type_id(const gim_module *module, uint32_t value) {
    return gim_module_get(module, value)->type;
}

/* The instruction that defines a value's type. */
static inline const gim_instruction *gim_type_of(const gim_module *module, uint32_t value) {
    return gim_module_get(module, gim_type_id(module, value));
}

/* A set of ids. */
static inline GHashTable *gim_ids_new(void) {
    return g_hash_table_new(NULL, NULL);
}

static inline void gim_ids_add(GHashTable *ids, uint32_t id) {
    g_hash_table_add(ids, GUINT_TO_POINTER(id));
}

static inline bool gim_ids_have(GHashTable *ids, uint32_t id) {
    return g_hash_table_contains(ids, GUINT_TO_POINTER(id));
}

/* The type that a pointer points to. */
static inline uint32_t gim_pointee(const gim_module *module, uint32_t pointer) {
    return gim_type_of(module, pointer)->operands[1];
}

/* The variable or parameter that a pointer leads into. */
static inline uint32_t gim_base_variable(const gim_module *module, uint32_t pointer) {
    while (gim_module_get(module, pointer)->op == SpvOpAccessChain)
        pointer = gim_module_get(module, pointer)->operands[0];
    return pointer;
}

/* The specification fixes the opcodes' numbers, and keeps those of one kind together. */
static inline bool gim_op_between(SpvOp op, SpvOp first, SpvOp last) {
    return op >= first && op <= last;
}

static inline bool gim_is_constant(const gim_instruction *instruction) {
    return gim_op_between(instruction->op, SpvOpConstantTrue, SpvOpConstantNull);
}

/* "" for an id with no name. */
const char *gim_module_name(const gim_module *module, uint32_t id);
const char *gim_module_member_name(const gim_module *module, uint32_t type, int member);
/* The id of a global variable or function of that name, or 0. */
uint32_t gim_module_find(const gim_module *module, const char *name);
bool gim_module_has(const gim_module *module, SpvOp op);
/* A new array that gives, by a function's id, the index of its OpFunction in the code. */
int *gim_function_starts(const gim_module *module);
/* Makes the module SPIR-V 1.4, in which OpSelect can choose between values of any type. Call this
 * after adding the last global variable. */
void gim_module_upgrade(gim_module *module);

/* False for anything but a 32-bit scalar, vector or matrix, or an array of one. */
bool gim_module_type(const gim_module *module, uint32_t id, gim_type *type);
/* Of a struct, an array, a matrix or a vector; otherwise 0. */
int gim_element_count(const gim_module *module, const gim_instruction *type);
/* The id of that element's type. The index matters only in a struct. */
uint32_t gim_element_type(const gim_instruction *type, int index);
/* NaN for anything but a scalar constant. */
double gim_constant_value(const gim_module *module, uint32_t id);

/* The two arguments `operands` and `count`, from a list of words. */
#define GIM_WORDS(...)                                                                             \
    (const uint32_t[]){__VA_ARGS__},                                                               \
        (int)(sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

uint32_t gim_module_new_id(gim_module *module);
/* Gives the instruction a new id, and returns its old one. To change the value that its users see,
 * give that old id to the instruction that computes the replacement. */
uint32_t gim_module_release_id(gim_module *module, gim_instruction *instruction);
void gim_module_set_id(gim_module *module, gim_instruction *instruction, uint32_t id);

/* An instruction that the module owns, in no list yet. One with a `type` gets a new id. */
gim_instruction *gim_make(gim_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                          int count);
/* The same, appended to `list`. */
gim_instruction *gim_emit(gim_module *module, GPtrArray *list, SpvOp op, uint32_t type,
                          const uint32_t *operands, int count);
/* The same, but returns its id. */
uint32_t gim_emit_value(gim_module *module, GPtrArray *list, SpvOp op, uint32_t type,
                        const uint32_t *operands, int count);
#define GIM_EMIT(module, list, op, type, ...)                                                      \
    gim_emit_value(module, list, op, type, GIM_WORDS(__VA_ARGS__))
void gim_emit_label(gim_module *module, GPtrArray *list, uint32_t id);
/* The id of a type (with `type` 0) or constant, which is made if the module lacks it. */
uint32_t gim_module_global(gim_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                           int count);
uint32_t gim_module_bool_type(gim_module *module);
uint32_t gim_module_uint_type(gim_module *module);
uint32_t gim_module_float_type(gim_module *module);
/* A vector of one is the scalar itself. */
uint32_t gim_module_vector_type(gim_module *module, uint32_t scalar, int size);
uint32_t gim_module_pointer_type(gim_module *module, SpvStorageClass storage, uint32_t pointee);
/* A scalar of this type with these bits. */
uint32_t gim_module_constant(gim_module *module, uint32_t type, uint32_t bits);
uint32_t gim_module_bool(gim_module *module, bool value);
/* A vector of `type` that holds the constant `scalar`, `size` times; for 1, the scalar itself. */
uint32_t gim_module_splat(gim_module *module, uint32_t type, int size, uint32_t scalar);
uint32_t gim_module_uint(gim_module *module, uint32_t value);
uint32_t gim_module_null(gim_module *module, uint32_t type);

/* Replaces the module's code, and takes `code`. */
void gim_module_set_code(gim_module *module, GPtrArray *code);
