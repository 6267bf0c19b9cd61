#include "compile/interface.h"

#include "compile/dialect.h"

enum { NO_CHANNEL = -1 };

/* Reads one stage into `io`. */
typedef struct {
    gim_interface *io;
    const gim_module *module;
    const gim_assembled_stage *stage;
    bool is_vertex;
    GHashTable *variables;  /* a global variable's name to its gim_instruction */
    GHashTable *stored;     /* a variable's id to the id last stored in it */
    GHashTable *referenced; /* the ids of the global variables that the code uses */
    gim_error *err;
} stage_reader;

/* A uniform variable, or a member or element of one at any depth. */
typedef struct {
    const gim_token *at; /* the variable's name */
    gim_uniform uniform; /* with borrowed strings, and no type or default yet */
    uint32_t type;
    uint32_t initial; /* the id of its default, or 0 */
} uniform_part;

static GHashTable *new_text_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

gim_interface *gim_interface_new(GArray *uniforms) {
    gim_interface *io = g_new0(gim_interface, 1);
    io->uniforms = uniforms;
    io->indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    io->symbols = new_text_table();
    io->varyings = new_text_table();
    io->varying_types = new_text_table();
    return io;
}

void gim_interface_free(gim_interface *io) {
    if (!io)
        return;
    g_hash_table_unref(io->indices);
    g_hash_table_unref(io->symbols);
    g_hash_table_unref(io->varyings);
    g_hash_table_unref(io->varying_types);
    g_free(io);
}

/* The uniform variable's name in the driver's GLSL, which is chosen on first use. */
static char *symbol_of(gim_interface *io, const char *variable) {
    char *symbol = g_hash_table_lookup(io->symbols, variable);
    if (!symbol) {
        symbol = g_strdup_printf("u%u", g_hash_table_size(io->symbols));
        g_hash_table_insert(io->symbols, g_strdup(variable), symbol);
    }
    return symbol;
}

/* Returns the listed uniform with the same symbol. If there is none yet, a copy is added. */
static gim_uniform *find_or_add_uniform(gim_interface *io, gim_uniform uniform) {
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(io->indices, uniform.symbol));
    if (!number) {
        uniform.name = g_strdup(uniform.name);
        uniform.symbol = g_strdup(uniform.symbol);
        g_array_append_val(io->uniforms, uniform);
        number = io->uniforms->len;
        g_hash_table_insert(io->indices, g_strdup(uniform.symbol), GUINT_TO_POINTER(number));
    }
    return &g_array_index(io->uniforms, gim_uniform, number - 1);
}

void gim_interface_add_vec4(gim_interface *io, const char *name) {
    gim_uniform uniform = {.name = (char *)name,
                           .symbol = symbol_of(io, name),
                           .type = {.scalar = GIM_FLOAT, .rows = 4, .columns = 1},
                           .is_host = true,
                           .referenced = true};
    find_or_add_uniform(io, uniform);
}

/* A vertex input gets the attribute of the first of these that its name contains. */
static const struct {
    const char *substring;
    int attribute;
} ATTRIBUTE_HINTS[] = {
    {.substring = "pos", .attribute = GIM_ATTRIBUTE_POSITION},
    {.substring = "norm", .attribute = GIM_ATTRIBUTE_NORMAL},
    {.substring = "uv", .attribute = GIM_ATTRIBUTE_UV},
    {.substring = "texc", .attribute = GIM_ATTRIBUTE_UV},
    {.substring = "col", .attribute = GIM_ATTRIBUTE_COLOR},
};

int gim_interface_attribute(const char *name) {
    g_autofree char *lower_case = g_ascii_strdown(name, -1);
    for (int i = 0; i < GIM_COUNT(ATTRIBUTE_HINTS); i++)
        if (strstr(lower_case, ATTRIBUTE_HINTS[i].substring))
            return ATTRIBUTE_HINTS[i].attribute;
    return -1;
}

static SpvStorageClass storage_class(const gim_instruction *variable) {
    return variable->operands[0];
}

static bool is_referenced(const stage_reader *reader, const gim_instruction *variable) {
    return g_hash_table_contains(reader->referenced, GUINT_TO_POINTER(variable->id));
}

/* Appends the constant's components to `values`. False if one is not a finite constant. */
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
    case SpvDim1D: return GIM_SAMPLER_1D;
    case SpvDim2D: return GIM_SAMPLER_2D;
    case SpvDim3D: return GIM_SAMPLER_3D;
    case SpvDimCube: return GIM_SAMPLER_CUBE;
    default: return GIM_SAMPLER_OTHER;
    }
}

static bool same_name_and_type(const gim_uniform *a, const gim_uniform *b) {
    return gim_equal(a->name, b->name) && a->sampler == b->sampler &&
           memcmp(&a->type, &b->type, sizeof a->type) == 0;
}

/* Lists a part that can be set as a whole, or merges it with the vertex stage's declaration. */
static bool add_uniform(const stage_reader *reader, const uniform_part *part, gim_uniform uniform) {
    gim_uniform *listed = find_or_add_uniform(reader->io, uniform);
    if (!same_name_and_type(listed, &uniform))
        return gim_fail_at(reader->err, part->at, GIM_CODE_INTERFACE,
                           "the vertex stage declares '%s' with another type", uniform.name);
    if (uniform.referenced)
        listed->referenced = true;
    if (!part->initial || listed->initial)
        return true;
    listed->initial = GIM_ARRAY(double);
    if (!read_constant(reader->module, part->initial, uniform.type.scalar, listed->initial))
        return gim_fail_at(reader->err, part->at, GIM_CODE_INTERFACE,
                           "the default of '%s' must be a finite constant", uniform.name);
    return true;
}

static bool read_part(const stage_reader *reader, const uniform_part *part);

/* Reads the member of a struct, or the element of an array, that has this index. */
static bool read_child(const stage_reader *reader, const uniform_part *parent, int index) {
    const gim_module *module = reader->module;
    const gim_instruction *type = gim_module_get(module, parent->type);
    uniform_part child = *parent;
    g_autofree char *name = NULL;
    g_autofree char *symbol = NULL;
    if (type->op == SpvOpTypeStruct) {
        const char *member = gim_unprefixed(gim_module_member_name(module, parent->type, index));
        name = g_strdup_printf("%s.%s", parent->uniform.name, member);
        /* That is what SPIRV-Cross calls a member that has no name. */
        symbol = g_strdup_printf("%s._m%d", parent->uniform.symbol, index);
        child.type = type->operands[index];
    } else {
        name = g_strdup_printf("%s[%d]", parent->uniform.name, index);
        symbol = g_strdup_printf("%s[%d]", parent->uniform.symbol, index);
        child.type = type->operands[0];
    }
    child.uniform.name = name;
    child.uniform.symbol = symbol;
    /* The samplers of an array with a binding take consecutive channels. */
    if (child.uniform.channel != NO_CHANNEL)
        child.uniform.channel += index;
    const gim_instruction *initial =
        parent->initial ? gim_module_get(module, parent->initial) : NULL;
    if (initial && initial->op == SpvOpConstantComposite)
        child.initial = initial->operands[index];
    return read_part(reader, &child);
}

/* Takes structs, and arrays of structs or samplers, apart until each piece is a gim_uniform. */
static bool read_part(const stage_reader *reader, const uniform_part *part) {
    const gim_module *module = reader->module;
    const gim_instruction *type = gim_module_get(module, part->type);
    gim_uniform uniform = part->uniform;
    uniform.sampler = sampler_kind(module, type);
    if (uniform.sampler != GIM_NOT_A_SAMPLER) {
        uniform.type = (gim_type){.scalar = GIM_INT, .rows = 1, .columns = 1};
        return add_uniform(reader, part, uniform);
    }
    if (gim_module_type(module, part->type, &uniform.type))
        return add_uniform(reader, part, uniform);

    int children = 0;
    if (type->op == SpvOpTypeStruct)
        children = type->count;
    else if (type->op == SpvOpTypeArray)
        children = (int)gim_constant_value(module, type->operands[1]);
    else if (uniform.referenced && type->op == SpvOpTypeImage)
        return gim_fail_at(
            reader->err, part->at, GIM_CODE_UNSUPPORTED,
            "this needs image loads and stores, for '%s', which came after OpenGL 4.1",
            part->at->text);
    else if (uniform.referenced)
        return gim_fail_at(reader->err, part->at, GIM_CODE_INTERFACE,
                           "nothing can feed a uniform of the type of '%s'", uniform.name);
    for (int i = 0; i < children; i++)
        if (!read_child(reader, part, i))
            return false;
    return true;
}

/* The id of the value that the token pass assigned as the uniform's default, or 0. */
static uint32_t find_default(const stage_reader *reader, const char *uniform) {
    g_autofree char *name = g_strconcat(GIM_DEFAULT_PREFIX, uniform, NULL);
    const gim_instruction *variable = g_hash_table_lookup(reader->variables, name);
    if (!variable)
        return 0;
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->stored, GUINT_TO_POINTER(variable->id)));
}

static bool read_uniform(const stage_reader *reader, const gim_declaration *declaration) {
    const gim_token *at = gim_stage_token(reader->stage, declaration->name);
    g_autofree char *name = gim_prefixed(at);
    const gim_instruction *variable = g_hash_table_lookup(reader->variables, name);
    if (!variable || storage_class(variable) != SpvStorageClassUniformConstant)
        return true;

    int channel = NO_CHANNEL;
    /* Blocks and images number their bindings apart from samplers. */
    bool may_be_sampler =
        !(declaration->qualifiers & GIM_BLOCK_INSTANCE) &&
        !gim_is_image_type(gim_stage_token(reader->stage, declaration->type)->text);
    bool has_binding = may_be_sampler &&
                       gim_layout_value(reader->stage->outline, declaration, "binding", &channel);
    if (has_binding && (channel < 0 || channel >= GIM_CHANNELS))
        return gim_fail_at(reader->err, at, GIM_CODE_INTERFACE,
                           "the binding of '%s' must be a channel's number, from 0 to %d", at->text,
                           GIM_CHANNELS - 1);
    uniform_part whole = {
        .at = at,
        .uniform = {.name = (char *)at->text,
                    .symbol = symbol_of(reader->io, name),
                    .channel = channel,
                    .is_host = gim_token_is_host(at),
                    .referenced = is_referenced(reader, variable)},
        .type = gim_pointee(reader->module, variable->id),
        .initial = find_default(reader, name),
    };
    return read_part(reader, &whole);
}

/* The GLSL name of the variable's type. All structs are called "struct". */
static char *variable_type_name(const gim_module *module, const gim_instruction *variable) {
    gim_type type;
    if (!gim_module_type(module, gim_pointee(module, variable->id), &type))
        return g_strdup("struct");
    return gim_type_name(type);
}

static void add_varying(const stage_reader *reader, const gim_instruction *output) {
    gim_interface *io = reader->io;
    const char *name = gim_module_name(reader->module, output->id);
    char *symbol = g_strdup_printf("v%u", g_hash_table_size(io->varyings));
    g_hash_table_insert(io->varyings, g_strdup(name), symbol);
    g_hash_table_insert(io->varying_types, g_strdup(name),
                        variable_type_name(reader->module, output));
}

/* Fails unless a mesh or the vertex stage supplies the input that is declared at `at`. */
static bool check_input(const stage_reader *reader, const gim_instruction *input,
                        const gim_token *at) {
    if (reader->is_vertex) {
        if (gim_interface_attribute(at->text) < 0)
            return gim_fail_at(
                reader->err, at, GIM_CODE_INTERFACE,
                "meshes have no attribute '%s'; use iPosition, iNormal, iTexCoord or iColor",
                at->text);
        return true;
    }
    const char *name = gim_module_name(reader->module, input->id);
    const char *written_type = g_hash_table_lookup(reader->io->varying_types, name);
    g_autofree char *type = variable_type_name(reader->module, input);
    if (!written_type || !gim_equal(written_type, type))
        return gim_fail_at(reader->err, at, GIM_CODE_INTERFACE, "no vertex stage writes '%s %s'",
                           type, at->text);
    return true;
}

static bool read_inputs_and_outputs(const stage_reader *reader) {
    const gim_outline *outline = reader->stage->outline;
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        if (!declaration->global)
            continue;
        const gim_token *at = &outline->tokens[declaration->name];
        g_autofree char *name = gim_prefixed(at);
        const gim_instruction *variable = g_hash_table_lookup(reader->variables, name);
        if (!variable)
            continue;
        SpvStorageClass storage = storage_class(variable);
        if (storage == SpvStorageClassOutput && reader->is_vertex)
            add_varying(reader, variable);
        bool is_used_input = storage == SpvStorageClassInput && is_referenced(reader, variable);
        if (is_used_input && !check_input(reader, variable, at))
            return false;
    }
    return true;
}

/* Whether it is a block or struct of inputs, in a pass that has no vertex stage. */
static bool is_unwritten_block(const stage_reader *reader, const gim_instruction *variable) {
    if (reader->io->has_vertex_stage || storage_class(variable) != SpvStorageClassInput)
        return false;
    uint32_t type = gim_pointee(reader->module, variable->id);
    return gim_module_get(reader->module, type)->op == SpvOpTypeStruct;
}

/* Notes the global variables among the instruction's operands. Fails if one cannot be fed. */
static bool note_references(const stage_reader *reader, const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count; i++) {
        if (!instruction->is_id[i])
            continue;
        const gim_instruction *operand = gim_module_get(reader->module, instruction->operands[i]);
        if (!operand || operand->op != SpvOpVariable ||
            storage_class(operand) == SpvStorageClassFunction)
            continue;
        if (storage_class(operand) == SpvStorageClassUniform)
            return gim_fail_at(reader->err, gim_stage_token(reader->stage, instruction->token),
                               GIM_CODE_UNSUPPORTED,
                               "this needs a storage buffer, which came after OpenGL 4.1");
        if (is_unwritten_block(reader, operand))
            return gim_fail_at(reader->err, gim_stage_token(reader->stage, instruction->token),
                               GIM_CODE_INTERFACE, "no vertex stage writes this block of inputs");
        g_hash_table_add(reader->referenced, GUINT_TO_POINTER(operand->id));
    }
    return true;
}

/* Fills in the reader's three tables. */
static bool index_module(const stage_reader *reader) {
    const gim_module *module = reader->module;
    GIM_EACH_POINTER (gim_instruction, global, module->globals) {
        if (global->op == SpvOpVariable) {
            const char *name = gim_module_name(module, global->id);
            g_hash_table_insert(reader->variables, (char *)name, global);
        }
    }
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        if (instruction->op == SpvOpStore) {
            uint32_t pointer = instruction->operands[0];
            uint32_t value = instruction->operands[1];
            g_hash_table_insert(reader->stored, GUINT_TO_POINTER(pointer), GUINT_TO_POINTER(value));
        }
        if (!note_references(reader, instruction))
            return false;
    }
    return true;
}

bool gim_interface_read(gim_interface *io, const gim_module *module,
                        const gim_assembled_stage *stage, bool vertex, gim_error *err) {
    g_autoptr(GHashTable) variables = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) referenced = g_hash_table_new(NULL, NULL);
    stage_reader reader = {.io = io,
                           .module = module,
                           .stage = stage,
                           .is_vertex = vertex,
                           .variables = variables,
                           .stored = stored,
                           .referenced = referenced,
                           .err = err};
    io->has_vertex_stage |= vertex;
    if (!index_module(&reader))
        return false;
    GIM_EACH_POINTER (gim_declaration, declaration, stage->uniforms)
        if (!read_uniform(&reader, declaration))
            return false;
    return read_inputs_and_outputs(&reader);
}

/* The channel that a sampler's name asks for, or NO_CHANNEL. The host's only private sampler is the
 * keyboard's. */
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

/* A sampler reads the channel of its binding, or else the one that its name asks for. The others
 * take the free channels, in the order of their declarations. */
static bool assign_channels(GArray *uniforms, const gim_assembly *assembly, gim_error *err) {
    unsigned taken = assembly->named_channels;
    GIM_EACH (gim_uniform, uniform, uniforms) {
        if (uniform->sampler == GIM_NOT_A_SAMPLER)
            continue;
        if (uniform->channel >= GIM_CHANNELS)
            return refuse_sampler(uniform, assembly, err);
        if (uniform->channel == NO_CHANNEL)
            uniform->channel = named_channel(uniform);
        else
            taken |= 1U << uniform->channel;
    }
    GIM_EACH (gim_uniform, uniform, uniforms) {
        if (uniform->sampler == GIM_NOT_A_SAMPLER || uniform->channel != NO_CHANNEL)
            continue;
        int first_free = g_bit_nth_lsf(~taken, -1);
        bool has_own_input = gim_inputs_find(assembly->pass->inputs, uniform->name, GIM_NO_CHANNEL);
        if (first_free >= GIM_CHANNELS && uniform->referenced && !has_own_input)
            return refuse_sampler(uniform, assembly, err);
        /* When none is free, one that never reads its channel can share the last. */
        uniform->channel = MIN(first_free, GIM_CHANNELS - 1);
        taken |= 1U << uniform->channel;
    }
    return true;
}

/* Whether it is a host uniform that nothing reads because the user declares one of its name. */
static bool is_shadowed(const gim_uniform *uniform, const gim_assembly *assembly) {
    if (!uniform->is_host || uniform->referenced || gim_uniform_is_private(uniform))
        return false;
    return gim_assembly_uniform(assembly, uniform->name) != NULL;
}

bool gim_interface_finish(gim_interface *io, const gim_assembly *assembly, gim_error *err) {
    for (int i = (int)io->uniforms->len - 1; i >= 0; i--)
        if (is_shadowed(&g_array_index(io->uniforms, gim_uniform, i), assembly))
            g_array_remove_index(io->uniforms, i);
    return assign_channels(io->uniforms, assembly, err);
}
