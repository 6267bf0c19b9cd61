#include "compile/spirv/shapes.h"

#include "compile/spirv/layout.h"

struct gim_shapes {
    gim_module *module;
    GHashTable *numbers; /* by shape, as GBytes */
    GPtrArray *shapes;   /* GBytes */
};

gim_shapes *gim_shapes_new(gim_module *module) {
    gim_shapes *shapes = g_new(gim_shapes, 1);
    *shapes = (gim_shapes){module, g_hash_table_new(g_bytes_hash, g_bytes_equal),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    return shapes;
}

void gim_shapes_free(gim_shapes *shapes) {
    g_hash_table_unref(shapes->numbers);
    g_ptr_array_unref(shapes->shapes);
    g_free(shapes);
}

uint32_t gim_shape_number(gim_shapes *shapes, const GArray *shape) {
    g_autoptr(GBytes) key = g_bytes_new(shape->data, shape->len * sizeof(uint32_t));
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(shapes->numbers, key));
    if (!number) {
        g_ptr_array_add(shapes->shapes, g_bytes_ref(key));
        g_hash_table_insert(shapes->numbers, key, GUINT_TO_POINTER(number = shapes->shapes->len));
    }
    return number;
}

/* gim_operands or gim_results, and how many of its words the shape has used. */
typedef struct {
    uint32_t variable, used;
} bank;

typedef struct {
    gim_module *module;
    GPtrArray *variables, *code;
    uint32_t uint_type, bool_type;
    bank operands, results;
    const uint32_t *node;
    GPtrArray *copied_back; /* variables */
} writer;

static uint32_t emit(const writer *w, SpvOp op, uint32_t type, const uint32_t *operands,
                     int count) {
    return gim_emit(w->module, w->code, op, type, operands, count)->id;
}

#define EMIT(w, op, type, ...) emit(w, op, type, GIM_WORDS(__VA_ARGS__))

static uint32_t next_word(const writer *w, bank *b) {
    uint32_t index = b->used++;
    return EMIT(w, SpvOpAccessChain,
                gim_module_pointer_type(w->module, SpvStorageClassPrivate, w->uint_type),
                b->variable, gim_module_uint(w->module, index / 4),
                gim_module_uint(w->module, index % 4));
}

static uint32_t read_value(writer *w, uint32_t type) {
    int count = gim_part_count(w->module, type);
    if (count) {
        g_autofree uint32_t *parts = g_new(uint32_t, count);
        for (int i = 0; i < count; i++)
            parts[i] = read_value(w, gim_part_type(w->module, type, i));
        return emit(w, SpvOpCompositeConstruct, type, parts, count);
    }
    uint32_t place = next_word(w, &w->operands), word = EMIT(w, SpvOpLoad, w->uint_type, place);
    if (type == w->bool_type)
        return EMIT(w, SpvOpINotEqual, type, word, gim_module_uint(w->module, 0));
    return type == w->uint_type ? word : EMIT(w, SpvOpBitcast, type, word);
}

static void write_value(writer *w, uint32_t type, uint32_t value) {
    int count = gim_part_count(w->module, type);
    for (int i = 0; i < count; i++) {
        uint32_t part = gim_part_type(w->module, type, i);
        write_value(w, part, EMIT(w, SpvOpCompositeExtract, part, value, i));
    }
    if (count)
        return;
    if (type == w->bool_type)
        value = EMIT(w, SpvOpSelect, w->uint_type, value, gim_module_uint(w->module, 1),
                     gim_module_uint(w->module, 0));
    else if (type != w->uint_type)
        value = EMIT(w, SpvOpBitcast, w->uint_type, value);
    uint32_t place = next_word(w, &w->results);
    EMIT(w, SpvOpStore, 0, place, value);
}

static uint32_t write_variable(writer *w) {
    uint32_t type = *w->node++, value = read_value(w, type);
    gim_instruction *variable =
        gim_emit(w->module, w->variables, SpvOpVariable,
                 gim_module_pointer_type(w->module, SpvStorageClassFunction, type),
                 GIM_WORDS(SpvStorageClassFunction));
    EMIT(w, SpvOpStore, 0, variable->id, value);
    if (*w->node++)
        g_ptr_array_add(w->copied_back, variable);
    return variable->id;
}

static uint32_t write_node(writer *w) {
    switch (*w->node++) {
    case GIM_NODE_WORD: return *w->node++;
    case GIM_NODE_VALUE: return read_value(w, *w->node++);
    case GIM_NODE_VARIABLE: return write_variable(w);
    default: break;
    }
    uint32_t op = *w->node++, type = *w->node++;
    int count = (int)*w->node++;
    g_autofree uint32_t *operands = g_new(uint32_t, count);
    for (int i = 0; i < count; i++)
        operands[i] = write_node(w);
    return emit(w, op, type, operands, count);
}

static void write_shape(writer *w, GBytes *shape) {
    g_autoptr(GPtrArray) copied_back = w->copied_back = g_ptr_array_new();
    w->operands.used = w->results.used = 0;
    w->node = g_bytes_get_data(shape, NULL);
    uint32_t type = w->node[2], result = write_node(w);
    GIM_EACH_POINTER (gim_instruction, variable, copied_back) {
        uint32_t held = gim_pointee(w->module, variable->id);
        write_value(w, held, EMIT(w, SpvOpLoad, held, variable->id));
    }
    if (type && gim_word_count(w->module, type))
        write_value(w, type, result);
}

void gim_shapes_write(const gim_shapes *shapes, uint32_t chosen, GPtrArray *code) {
    gim_module *module = shapes->module;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    writer w = {module,
                code,
                blocks,
                gim_module_uint_type(module),
                gim_module_bool_type(module),
                {gim_module_find(module, "gim_operands")},
                {gim_module_find(module, "gim_results")}};
    gim_emit_label(module, code, gim_module_new_id(module));
    for (guint i = 0; i < shapes->shapes->len; i++) {
        uint32_t body = gim_module_new_id(module), after = gim_module_new_id(module);
        uint32_t runs = EMIT(&w, SpvOpIEqual, w.bool_type, chosen, gim_module_uint(module, i + 1));
        EMIT(&w, SpvOpSelectionMerge, 0, after, SpvSelectionControlMaskNone);
        EMIT(&w, SpvOpBranchConditional, 0, runs, body, after);
        gim_emit_label(module, blocks, body);
        write_shape(&w, shapes->shapes->pdata[i]);
        EMIT(&w, SpvOpBranch, 0, after);
        gim_emit_label(module, blocks, after);
    }
    gim_emit(module, blocks, SpvOpReturn, 0, NULL, 0);
    g_ptr_array_extend(code, blocks, NULL, NULL);
}
