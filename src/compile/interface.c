#include "compile/interface.h"

#include "compile/dialect.h"

typedef struct {
    gim_interface *interface;
    const gim_module *module;
    const gim_stage_text *stage;
    GHashTable *variables;  /* name to the global's instruction */
    GHashTable *stored;     /* a variable's id to the id last stored in it */
    GHashTable *referenced; /* ids that code mentions */
    gim_error *err;
} reader;

gim_interface *gim_interface_new(GArray *uniforms) {
    gim_interface *interface = g_new0(gim_interface, 1);
    interface->uniforms = uniforms;
    interface->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    interface->varyings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    interface->varying_types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return interface;
}

void gim_interface_free(gim_interface *interface) {
    if (!interface)
        return;
    g_hash_table_unref(interface->numbers);
    g_hash_table_unref(interface->varyings);
    g_hash_table_unref(interface->varying_types);
    g_free(interface);
}

static gim_uniform *find_uniform(const gim_interface *interface, const char *name) {
    int number = GPOINTER_TO_INT(g_hash_table_lookup(interface->numbers, name));
    return number ? &g_array_index(interface->uniforms, gim_uniform, number - 1) : NULL;
}

static gim_uniform *add_uniform(gim_interface *interface, const char *name, gim_type type) {
    gim_uniform uniform = {.name = g_strdup(name), .type = type};
    g_array_append_val(interface->uniforms, uniform);
    g_hash_table_insert(interface->numbers, uniform.name,
                        GINT_TO_POINTER(interface->uniforms->len));
    return find_uniform(interface, name);
}

void gim_interface_add_copy(gim_interface *interface, const char *original, const char *name) {
    add_uniform(interface, name, find_uniform(interface, original)->type)->referenced = true;
}

int gim_interface_attribute(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "pos")                           ? GIM_ATTRIBUTE_POSITION
           : strstr(lower, "norm")                        ? GIM_ATTRIBUTE_NORMAL
           : strstr(lower, "uv") || strstr(lower, "texc") ? GIM_ATTRIBUTE_UV
                                                          : -1;
}

int gim_sampler_channel(const char *name) {
    size_t length = strlen(name);
    g_autofree char *stem = g_strndup(name, length - 1);
    if (gim_one_of(stem, "iChannel u_tex") && g_ascii_isdigit(name[length - 1]))
        return name[length - 1] - '0';
    return gim_equal(name, "gim_keyboard") ? GIM_KEYBOARD_CHANNEL : 0;
}

static bool read_constant(const gim_module *module, uint32_t id, gim_scalar scalar,
                          GArray *values) {
    const gim_instruction *constant = gim_module_get(module, id);
    if (constant->op == SpvOpConstantComposite) {
        for (int i = 0; i < constant->count; i++)
            if (!read_constant(module, constant->operands[i], scalar, values))
                return false;
        return true;
    }
    double value = gim_constant_value(module, id);
    g_array_append_val(values, value);
    return gim_scalar_holds(scalar, value);
}

static bool read_default(const reader *r, gim_uniform *uniform, const gim_token *at) {
    g_autofree char *name = g_strconcat(GIM_DEFAULT_PREFIX, uniform->name, NULL);
    const gim_instruction *holder = g_hash_table_lookup(r->variables, name);
    if (!holder || uniform->initial)
        return true;
    uint32_t value = GPOINTER_TO_UINT(g_hash_table_lookup(r->stored, GUINT_TO_POINTER(holder->id)));
    uniform->initial = GIM_ARRAY(double);
    return (value && read_constant(r->module, value, uniform->type.scalar, uniform->initial)) ||
           gim_fail_at(r->err, at, GIM_ERR_SHADER, "the default of '%s' must be a finite constant",
                       uniform->name);
}

static bool read_uniform(const reader *r, const gim_token *at) {
    const gim_instruction *variable = g_hash_table_lookup(r->variables, at->text);
    if (!variable)
        return true;
    uint32_t pointee = gim_pointee(r->module, variable->id);
    bool is_sampler = gim_module_get(r->module, pointee)->op == SpvOpTypeSampledImage;
    bool referenced = g_hash_table_contains(r->referenced, GUINT_TO_POINTER(variable->id));
    gim_type type = {GIM_INT, 1, 1, 0};
    /* As on the site, any other kind of uniform stays at zero. */
    if (!is_sampler && !gim_module_type(r->module, pointee, &type))
        return true;

    gim_uniform *uniform = find_uniform(r->interface, at->text);
    if (uniform && memcmp(&uniform->type, &type, sizeof type) != 0)
        return gim_fail_at(r->err, at, GIM_ERR_SHADER,
                           "the vertex stage declares '%s' with another type", at->text);
    uniform = uniform ? uniform : add_uniform(r->interface, at->text, type);
    uniform->is_sampler = is_sampler;
    uniform->referenced |= referenced;
    return read_default(r, uniform, at);
}

static bool read_varying(const reader *r, const gim_instruction *variable, const gim_token *at,
                         bool vertex) {
    gim_type type;
    bool simple = gim_module_type(r->module, gim_pointee(r->module, variable->id), &type);
    g_autofree char *type_name = simple ? gim_type_name(type) : g_strdup("struct");
    gim_interface *interface = r->interface;
    if (variable->operands[0] == SpvStorageClassOutput) {
        g_hash_table_insert(interface->varyings, g_strdup(at->text),
                            g_strdup_printf("v%u", g_hash_table_size(interface->varyings)));
        g_hash_table_insert(interface->varying_types, g_strdup(at->text),
                            g_steal_pointer(&type_name));
        return true;
    }
    if (!g_hash_table_contains(r->referenced, GUINT_TO_POINTER(variable->id)))
        return true;
    if (vertex)
        return gim_interface_attribute(at->text) >= 0 ||
               gim_fail_at(r->err, at, GIM_ERR_SHADER,
                           "meshes have no attribute '%s'; use iPosition, iNormal or iTexCoord",
                           at->text);
    return g_strcmp0(g_hash_table_lookup(interface->varying_types, at->text), type_name) == 0 ||
           gim_fail_at(r->err, at, GIM_ERR_SHADER, "no vertex stage writes '%s %s'", type_name,
                       at->text);
}

static bool read_varyings(const reader *r, bool vertex) {
    const gim_outline *outline = r->stage->outline;
    GIM_EACH (gim_declaration, d, outline->declarations) {
        const gim_token *at = &outline->tokens[d->name];
        const gim_instruction *variable =
            d->global ? g_hash_table_lookup(r->variables, at->text) : NULL;
        if (variable &&
            (variable->operands[0] == SpvStorageClassInput ||
             (vertex && variable->operands[0] == SpvStorageClassOutput)) &&
            !read_varying(r, variable, at, vertex))
            return false;
    }
    return true;
}

bool gim_interface_read(gim_interface *interface, const gim_module *module,
                        const gim_stage_text *stage, bool vertex, gim_error *err) {
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) referenced = g_hash_table_new(NULL, NULL);
    GIM_EACH_POINTER (gim_instruction, global, module->globals)
        if (global->op == SpvOpVariable)
            g_hash_table_insert(
                variables, (char *)gim_unprefixed(gim_module_name(module, global->id)), global);
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpStore)
            g_hash_table_insert(stored, GUINT_TO_POINTER(instruction->operands[0]),
                                GUINT_TO_POINTER(instruction->operands[1]));
        for (int i = 0; i < instruction->count; i++) {
            const gim_instruction *operand =
                instruction->is_id[i] ? gim_module_get(module, instruction->operands[i]) : NULL;
            if (!operand || operand->op != SpvOpVariable ||
                operand->operands[0] == SpvStorageClassFunction)
                continue;
            g_hash_table_add(referenced, GUINT_TO_POINTER(operand->id));
            if (operand->operands[0] == SpvStorageClassUniform)
                return gim_fail_at(err, gim_stage_token(stage, instruction->token), GIM_ERR_SHADER,
                                   "nothing feeds uniform or buffer blocks; use plain uniforms");
        }
    }

    reader r = {interface, module, stage, variables, stored, referenced, err};
    GIM_EACH (int, index, stage->uniforms)
        if (!read_uniform(&r, gim_stage_token(stage, *index)))
            return false;
    return read_varyings(&r, vertex);
}
