#include "compile/instrument/slots.h"

#include "compile/dialect.h"
#include "glsl/scopes.h"

struct gim_slot_finder {
    const gim_module *module;
    const gim_outline *outline;
    gim_step_table *table;
    int *scope_ends;     /* by declaration */
    GHashTable *layouts; /* a type's id to its gim_layout, or to NULL */
    GHashTable *slots;   /* a variable's name in the module to its slot, plus 1 */
    GHashTable *globals; /* a global's name to its statement, plus 1 */
};

#define PRINT(finder, ...) gim_arena_take((finder)->table->arena, g_strdup_printf(__VA_ARGS__))

static bool describe_struct(gim_slot_finder *finder, const gim_instruction *type,
                            gim_layout *layout) {
    gim_member *members = gim_arena_take(finder->table->arena, g_new(gim_member, type->count));
    for (int i = 0; i < type->count; i++) {
        const char *name = gim_unprefixed(gim_module_member_name(finder->module, type->id, i));
        members[i] = (gim_member){.name = PRINT(finder, "%s", name),
                                  .layout = gim_layout_of(finder, type->operands[i]),
                                  .offset = layout->size};
        if (!members[i].layout)
            return false;
        layout->size += members[i].layout->size;
    }
    const char *name = gim_module_name(finder->module, type->id);
    bool is_named = g_str_has_prefix(name, GIM_STRUCT_PREFIX);
    layout->type = is_named ? PRINT(finder, "%s", name + strlen(GIM_STRUCT_PREFIX)) : "struct";
    layout->members = members;
    layout->part_count = type->count;
    return true;
}

static bool describe_array(gim_slot_finder *finder, const gim_instruction *type,
                           gim_layout *layout) {
    layout->element = gim_layout_of(finder, type->operands[0]);
    if (!layout->element)
        return false;
    layout->part_count = (int)gim_constant_value(finder->module, type->operands[1]);
    layout->size = layout->part_count * layout->element->size;
    /* The outermost size is written first. */
    const char *inner = layout->element->type;
    int base = (int)strcspn(inner, "[");
    layout->type = PRINT(finder, "%.*s[%d]%s", base, inner, layout->part_count, inner + base);
    return true;
}

static bool describe_leaf(gim_slot_finder *finder, const gim_instruction *type,
                          gim_layout *layout) {
    layout->leaf = (gim_type){.rows = 1, .columns = 1};
    if (type->op == SpvOpTypeMatrix) {
        layout->leaf.columns = (int)type->operands[1];
        type = gim_module_get(finder->module, type->operands[0]);
    }
    if (type->op == SpvOpTypeVector) {
        layout->leaf.rows = (int)type->operands[1];
        type = gim_module_get(finder->module, type->operands[0]);
    }
    gim_type scalar;
    bool has_32_bits = gim_module_type(finder->module, type->id, &scalar);
    if (!has_32_bits && type->op != SpvOpTypeFloat)
        return false;
    layout->leaf.scalar = scalar.scalar;
    layout->size = gim_type_components(layout->leaf);
    g_autofree char *name = gim_type_name(layout->leaf);
    layout->type = PRINT(finder, "%s%s", name, has_32_bits ? "" : ", rounded from doubles");
    return true;
}

static bool describe(gim_slot_finder *finder, const gim_instruction *type, gim_layout *layout) {
    switch (type->op) {
    case SpvOpTypeStruct: return describe_struct(finder, type, layout);
    case SpvOpTypeArray: return describe_array(finder, type, layout);
    default: return describe_leaf(finder, type, layout);
    }
}

const gim_layout *gim_layout_of(gim_slot_finder *finder, uint32_t type) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(finder->layouts, GUINT_TO_POINTER(type), NULL, &known))
        return known;
    gim_layout layout = {0};
    if (describe(finder, gim_module_get(finder->module, type), &layout))
        known = gim_arena_copy(finder->table->arena, &layout, sizeof layout);
    g_hash_table_insert(finder->layouts, GUINT_TO_POINTER(type), known);
    return known;
}

static int add_slot(gim_slot_finder *finder, gim_slot slot) {
    if (!slot.layout)
        return GIM_NO_SLOT;
    slot.name = gim_arena_text(finder->table->arena, slot.name);
    g_array_append_val(finder->table->slots, slot);
    return (int)finder->table->slots->len - 1;
}

int gim_result_slot(gim_slot_finder *finder, uint32_t type) {
    return add_slot(finder, (gim_slot){.kind = GIM_SLOT_RESULT,
                                       .name = "return",
                                       .layout = gim_layout_of(finder, type)});
}

int gim_global_statement(const gim_slot_finder *finder, uint32_t variable) {
    const char *name = gim_module_name(finder->module, variable);
    if (!g_str_has_prefix(name, GIM_USER_PREFIX))
        return -1;
    return GPOINTER_TO_INT(g_hash_table_lookup(finder->globals, gim_unprefixed(name))) - 1;
}

/* It has no layout if it is none of the user's. */
static gim_slot describe_variable(gim_slot_finder *finder, uint32_t variable) {
    const char *name = gim_module_name(finder->module, variable);
    const gim_instruction *type = gim_type_of(finder->module, variable);
    uint32_t held = type->op == SpvOpTypePointer ? type->operands[1] : type->id;
    if (gim_equal(name, "gim_frag_data"))
        return (gim_slot){.kind = GIM_SLOT_GLOBAL,
                          .name = "gl_FragColor",
                          .layout = gim_layout_of(finder, held)->element};
    if (gim_global_statement(finder, variable) >= 0)
        return (gim_slot){.kind = GIM_SLOT_GLOBAL,
                          .name = gim_unprefixed(name),
                          .layout = gim_layout_of(finder, held)};
    if (!g_str_has_prefix(name, GIM_LOCAL_PREFIX))
        return (gim_slot){0};
    int index = (int)g_ascii_strtoll(name + strlen(GIM_LOCAL_PREFIX), NULL, 10);
    const gim_declaration *local =
        &g_array_index(finder->outline->declarations, gim_declaration, index);
    return (gim_slot){.kind = GIM_SLOT_LOCAL,
                      .name = gim_declared_name(finder->outline, local),
                      .layout = gim_layout_of(finder, held),
                      .scope_start = local->end,
                      .scope_end = finder->scope_ends[index]};
}

int gim_slot_of(gim_slot_finder *finder, uint32_t variable) {
    const char *name = gim_module_name(finder->module, variable);
    int slot = GPOINTER_TO_INT(g_hash_table_lookup(finder->slots, name)) - 1;
    if (slot == GIM_NO_SLOT) {
        slot = add_slot(finder, describe_variable(finder, variable));
        g_hash_table_insert(finder->slots, (char *)name, GINT_TO_POINTER(slot + 1));
    }
    return slot;
}

gim_slot_finder *gim_slot_finder_new(const gim_instrument_job *job) {
    gim_slot_finder *finder = g_new(gim_slot_finder, 1);
    *finder = (gim_slot_finder){.module = job->module,
                                .outline = job->outline,
                                .table = job->steps,
                                .scope_ends = gim_find_scope_ends(job->outline),
                                .layouts = g_hash_table_new(NULL, NULL),
                                .slots = g_hash_table_new(g_str_hash, g_str_equal),
                                .globals = g_hash_table_new(g_str_hash, g_str_equal)};
    int count = 0;
    GIM_EACH (gim_marked_statement, marked, job->statements) {
        count++;
        if (marked->statement.kind == GIM_STATEMENT_GLOBAL)
            g_hash_table_insert(finder->globals,
                                (char *)job->outline->tokens[marked->position].text,
                                GINT_TO_POINTER(count));
    }
    GIM_EACH_POINTER (gim_instruction, global, job->module->globals)
        if (global->op == SpvOpVariable && gim_global_statement(finder, global->id) >= 0)
            gim_slot_of(finder, global->id);
    return finder;
}

void gim_slot_finder_free(gim_slot_finder *finder) {
    g_free(finder->scope_ends);
    g_hash_table_unref(finder->layouts);
    g_hash_table_unref(finder->slots);
    g_hash_table_unref(finder->globals);
    g_free(finder);
}
