#include "compile/interface.h"

#include "compile/dialect.h"

typedef struct {
    gim_interface *interface;
    const gim_module *module;
    const gim_assembled_stage *stage;
    GHashTable *variables;  /* name to the global's instruction */
    GHashTable *stored;     /* a variable's id to the id last stored in it */
    GHashTable *referenced; /* ids that code mentions */
    gim_error *err;
} reader;

static GHashTable *new_text_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

gim_interface *gim_interface_new(GArray *uniforms) {
    gim_interface *interface = g_new0(gim_interface, 1);
    interface->uniforms = uniforms;
    interface->indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    interface->symbols = new_text_table();
    interface->varyings = new_text_table();
    interface->varying_types = new_text_table();
    return interface;
}

void gim_interface_free(gim_interface *interface) {
    if (!interface)
        return;
    g_hash_table_unref(interface->indices);
    g_hash_table_unref(interface->symbols);
    g_hash_table_unref(interface->varyings);
    g_hash_table_unref(interface->varying_types);
    g_free(interface);
}

static const char *symbol_of(gim_interface *interface, const char *variable) {
    if (!g_hash_table_contains(interface->symbols, variable))
        g_hash_table_insert(interface->symbols, g_strdup(variable),
                            g_strdup_printf("u%u", g_hash_table_size(interface->symbols)));
    return g_hash_table_lookup(interface->symbols, variable);
}

/* Returns the uniform of that symbol, which is added as a copy if no stage has declared it yet. */
static gim_uniform *intern_uniform(gim_interface *interface, gim_uniform uniform) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(interface->indices, uniform.symbol));
    if (!number) {
        uniform.name = g_strdup(uniform.name);
        uniform.symbol = g_strdup(uniform.symbol);
        g_array_append_val(interface->uniforms, uniform);
        number = interface->uniforms->len;
        g_hash_table_insert(interface->indices, g_strdup(uniform.symbol), GUINT_TO_POINTER(number));
    }
    return &g_array_index(interface->uniforms, gim_uniform, number - 1);
}

void gim_interface_add_vec4(gim_interface *interface, const char *name) {
    intern_uniform(interface, (gim_uniform){.name = (char *)name,
                                            .symbol = (char *)symbol_of(interface, name),
                                            .type = {.scalar = GIM_FLOAT, .rows = 4, .columns = 1},
                                            .is_host = true,
                                            .referenced = true});
}

int gim_interface_attribute(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "pos")                           ? GIM_ATTRIBUTE_POSITION
           : strstr(lower, "norm")                        ? GIM_ATTRIBUTE_NORMAL
           : strstr(lower, "uv") || strstr(lower, "texc") ? GIM_ATTRIBUTE_UV
                                                          : -1;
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

static gim_sampler_kind sampler_kind(const gim_module *module, const gim_instruction *type) {
    if (type->op != SpvOpTypeSampledImage)
        return GIM_NOT_A_SAMPLER;
    const gim_instruction *image = gim_module_get(module, type->operands[0]);
    SpvOp component = gim_module_get(module, image->operands[0])->op;
    bool is_shadow = image->operands[2];
    bool is_array = image->operands[3];
    bool is_multisampled = image->operands[4];
    if (component != SpvOpTypeFloat || is_shadow || is_array || is_multisampled)
        return GIM_SAMPLER_OTHER;
    switch (image->operands[1]) {
    case SpvDim2D: return GIM_SAMPLER_2D;
    case SpvDim3D: return GIM_SAMPLER_3D;
    case SpvDimCube: return GIM_SAMPLER_CUBE;
    default: return GIM_SAMPLER_OTHER;
    }
}

/* A uniform variable, or a part of one. */
typedef struct {
    const gim_token *at;
    gim_uniform uniform; /* with borrowed strings, and no type or default */
    uint32_t type;
    uint32_t initial; /* a constant, or 0 */
} part;

static bool read_leaf(const reader *r, const part *p, gim_uniform leaf) {
    gim_uniform *known = intern_uniform(r->interface, leaf);
    if (memcmp(&known->type, &leaf.type, sizeof leaf.type) != 0 || known->sampler != leaf.sampler ||
        !gim_equal(known->name, leaf.name))
        return gim_fail_at(r->err, p->at, GIM_CODE_INTERFACE,
                           "the vertex stage declares '%s' with another type", leaf.name);
    known->referenced |= leaf.referenced;
    if (!p->initial || known->initial)
        return true;
    known->initial = GIM_ARRAY(double);
    return read_constant(r->module, p->initial, leaf.type.scalar, known->initial) ||
           gim_fail_at(r->err, p->at, GIM_CODE_INTERFACE,
                       "the default of '%s' must be a finite constant", leaf.name);
}

static bool read_part(const reader *r, const part *p) {
    const gim_instruction *type = gim_module_get(r->module, p->type);
    gim_uniform leaf = p->uniform;
    leaf.sampler = sampler_kind(r->module, type);
    leaf.type = (gim_type){.scalar = GIM_INT, .rows = 1, .columns = 1};
    if (leaf.sampler || gim_module_type(r->module, p->type, &leaf.type))
        return read_leaf(r, p, leaf);
    bool is_struct = type->op == SpvOpTypeStruct;
    if (!is_struct && type->op != SpvOpTypeArray)
        return !leaf.referenced ||
               gim_fail_at(r->err, p->at, GIM_CODE_INTERFACE,
                           "nothing can feed a uniform of the type of '%s'", leaf.name);

    const gim_instruction *initial = p->initial ? gim_module_get(r->module, p->initial) : NULL;
    int count = is_struct ? type->count : (int)gim_constant_value(r->module, type->operands[1]);
    for (int i = 0; i < count; i++) {
        const char *member = gim_unprefixed(gim_module_member_name(r->module, p->type, i));
        g_autofree char *name = is_struct ? g_strdup_printf("%s.%s", leaf.name, member)
                                          : g_strdup_printf("%s[%d]", leaf.name, i);
        g_autofree char *symbol = g_strdup_printf(is_struct ? "%s._m%d" : "%s[%d]", leaf.symbol, i);
        part inner = *p;
        inner.uniform.name = name;
        inner.uniform.symbol = symbol;
        inner.uniform.channel += leaf.channel >= 0 ? i : 0;
        inner.type = type->operands[is_struct ? i : 0];
        if (initial && initial->op == SpvOpConstantComposite)
            inner.initial = initial->operands[i];
        if (!read_part(r, &inner))
            return false;
    }
    return true;
}

static bool read_uniform(const reader *r, const gim_declaration *d) {
    const gim_token *at = gim_stage_token(r->stage, d->name);
    g_autofree char *name = gim_prefixed(at);
    const gim_instruction *variable = g_hash_table_lookup(r->variables, name);
    if (!variable || variable->operands[0] != SpvStorageClassUniformConstant)
        return true;
    int binding = -1;
    if (gim_layout_value(r->stage->outline, d, "binding", &binding) &&
        (binding < 0 || binding >= GIM_CHANNELS))
        return gim_fail_at(r->err, at, GIM_CODE_INTERFACE,
                           "the binding of '%s' must be a channel's number, from 0 to %d", at->text,
                           GIM_CHANNELS - 1);
    g_autofree char *holder_name = g_strconcat(GIM_DEFAULT_PREFIX, name, NULL);
    const gim_instruction *holder = g_hash_table_lookup(r->variables, holder_name);
    void *initial = holder ? g_hash_table_lookup(r->stored, GUINT_TO_POINTER(holder->id)) : NULL;
    part whole = {
        .at = at,
        .uniform = {.name = (char *)at->text,
                    .symbol = (char *)symbol_of(r->interface, name),
                    .channel = binding,
                    .is_host = gim_token_is_host(at),
                    .referenced =
                        g_hash_table_contains(r->referenced, GUINT_TO_POINTER(variable->id))},
        .type = gim_pointee(r->module, variable->id),
        .initial = GPOINTER_TO_UINT(initial),
    };
    return read_part(r, &whole);
}

static bool read_varying(const reader *r, const gim_instruction *variable, const gim_token *at,
                         bool vertex) {
    gim_type type;
    bool simple = gim_module_type(r->module, gim_pointee(r->module, variable->id), &type);
    g_autofree char *type_name = simple ? gim_type_name(type) : g_strdup("struct");
    const char *name = gim_module_name(r->module, variable->id);
    gim_interface *interface = r->interface;
    if (variable->operands[0] == SpvStorageClassOutput) {
        g_hash_table_insert(interface->varyings, g_strdup(name),
                            g_strdup_printf("v%u", g_hash_table_size(interface->varyings)));
        g_hash_table_insert(interface->varying_types, g_strdup(name), g_steal_pointer(&type_name));
        return true;
    }
    if (!g_hash_table_contains(r->referenced, GUINT_TO_POINTER(variable->id)))
        return true;
    if (vertex)
        return gim_interface_attribute(at->text) >= 0 ||
               gim_fail_at(r->err, at, GIM_CODE_INTERFACE,
                           "meshes have no attribute '%s'; use iPosition, iNormal or iTexCoord",
                           at->text);
    return g_strcmp0(g_hash_table_lookup(interface->varying_types, name), type_name) == 0 ||
           gim_fail_at(r->err, at, GIM_CODE_INTERFACE, "no vertex stage writes '%s %s'", type_name,
                       at->text);
}

static bool read_varyings(const reader *r, bool vertex) {
    const gim_outline *outline = r->stage->outline;
    GIM_EACH (gim_declaration, d, outline->declarations) {
        const gim_token *at = &outline->tokens[d->name];
        g_autofree char *name = d->global ? gim_prefixed(at) : NULL;
        const gim_instruction *variable = name ? g_hash_table_lookup(r->variables, name) : NULL;
        if (variable &&
            (variable->operands[0] == SpvStorageClassInput ||
             (vertex && variable->operands[0] == SpvStorageClassOutput)) &&
            !read_varying(r, variable, at, vertex))
            return false;
    }
    return true;
}

bool gim_interface_read(gim_interface *interface, const gim_module *module,
                        const gim_assembled_stage *stage, bool vertex, gim_error *err) {
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) referenced = g_hash_table_new(NULL, NULL);
    GIM_EACH_POINTER (gim_instruction, global, module->globals)
        if (global->op == SpvOpVariable)
            g_hash_table_insert(variables, (char *)gim_module_name(module, global->id), global);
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
                return gim_fail_at(err, gim_stage_token(stage, instruction->token),
                                   GIM_CODE_INTERFACE,
                                   "nothing feeds uniform or buffer blocks; use plain uniforms");
        }
    }

    reader r = {interface, module, stage, variables, stored, referenced, err};
    GIM_EACH_POINTER (gim_declaration, d, stage->uniforms)
        if (!read_uniform(&r, d))
            return false;
    return read_varyings(&r, vertex);
}

/* The channel that a sampler's name asks for, or -1. */
static int named_channel(const gim_uniform *sampler) {
    if (gim_uniform_is_private(sampler))
        return GIM_KEYBOARD_CHANNEL;
    return gim_channel_of_name(sampler->name);
}

static bool refuse_sampler(const gim_uniform *sampler, const gim_assembly *assembly,
                           gim_error *err) {
    return gim_fail_at(err, gim_assembly_uniform(assembly, sampler->name), GIM_CODE_LIMIT,
                       "'%s' is over the limit of %d channels", sampler->name, GIM_CHANNELS);
}

/* Samplers that name no channel take the free ones, in the order of their declarations. */
static bool assign_channels(GArray *uniforms, const gim_assembly *assembly, gim_error *err) {
    unsigned taken = assembly->named_channels;
    GIM_EACH (gim_uniform, uniform, uniforms) {
        if (!uniform->sampler)
            continue;
        if (uniform->channel >= GIM_CHANNELS)
            return refuse_sampler(uniform, assembly, err);
        if (uniform->channel >= 0)
            taken |= 1U << uniform->channel;
        else
            uniform->channel = named_channel(uniform);
    }
    GIM_EACH (gim_uniform, uniform, uniforms) {
        if (!uniform->sampler || uniform->channel >= 0)
            continue;
        int first_free = g_bit_nth_lsf(~taken, -1);
        if (first_free >= GIM_CHANNELS && uniform->referenced)
            return refuse_sampler(uniform, assembly, err);
        uniform->channel = MIN(first_free, GIM_CHANNELS - 1);
        taken |= 1U << uniform->channel;
    }
    return true;
}

bool gim_interface_finish(gim_interface *interface, const gim_assembly *assembly, gim_error *err) {
    for (guint i = interface->uniforms->len; i-- > 0;) {
        const gim_uniform *uniform = &g_array_index(interface->uniforms, gim_uniform, i);
        if (uniform->is_host && !uniform->referenced && !gim_uniform_is_private(uniform) &&
            gim_assembly_uniform(assembly, uniform->name))
            g_array_remove_index(interface->uniforms, i);
    }
    return assign_channels(interface->uniforms, assembly, err);
}
