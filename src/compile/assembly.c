#include "compile/assembly.h"

#include "base/embedded.h"
#include "compile/cross.h"
#include "compile/dialect.h"
#include "glsl/scopes.h"
#include "glslang_bridge.h"

/* One stage being put together. */
typedef struct {
    gim_assembly *assembly;
    const gim_variant *variant;
    const gim_unit *unit;
    const gim_outline *outline; /* of the user's tokens alone */
    GPtrArray *defines;
    gim_dialect dialect;
    const gim_declaration *entry; /* the user's entry, if Shadertoy declares it in advance */
    GArray *tokens;               /* gim_token: the stage so far */
    const GPtrArray *instruments; /* the stage's */
    gim_markers markers;
    GArray *statements; /* gim_marked_statement, if there are markers */
} builder;

#define DEFINE(defines, ...) g_ptr_array_add(defines, g_strdup_printf(__VA_ARGS__))

/* The host's own GLSL always preprocesses. */
static void append_host(gim_store *store, const gim_source *source, GPtrArray *defines,
                        GArray *tokens) {
    g_ptr_array_add(defines, NULL);
    gim_preprocess_desc desc = {.defines = (const char *const *)defines->pdata, .roots = {source}};
    g_autoptr(gim_unit) unit = gim_preprocess(store, &desc, NULL);
    g_ptr_array_remove_index(defines, defines->len - 1);
    g_assert(unit);
    g_array_append_vals(tokens, unit->tokens->data, unit->tokens->len);
}

void gim_append_host_file(gim_store *store, const char *name, GPtrArray *defines, GArray *tokens) {
    const gim_source *source = gim_store_embedded(store, gim_store_printf(store, "host/%s", name));
    append_host(store, source, defines, tokens);
}

/* Whether the user's code holds any of the space-separated `names`. */
static bool mentions(const builder *b, const char *names) {
    GIM_EACH (gim_token, token, b->unit->tokens)
        if (token->kind == GIM_TOKEN_NAME && gim_one_of(token->text, names))
            return true;
    return false;
}

/* The user's definition of a function, or NULL. */
static const gim_declaration *find_function(const builder *b, const char *name) {
    GIM_EACH (gim_declaration, d, b->outline->declarations)
        if (d->kind == GIM_FUNCTION && d->body && gim_equal(gim_declared_name(b->outline, d), name))
            return d;
    return NULL;
}

static bool is_at_location_zero(const builder *b, const gim_declaration *d) {
    int location = -1;
    return gim_layout_value(b->outline, d, "location", &location) && location == 0;
}

/* The expression for the colour that the user's main() writes: its first output, unless another is
 * at location 0, or gl_FragColor if it declares none. */
static char *own_output(const builder *b) {
    const gim_declaration *output = NULL;
    GIM_EACH (gim_declaration, d, b->outline->declarations) {
        bool is_output = d->global && d->kind == GIM_VARIABLE && (d->qualifiers & GIM_OUT);
        if (is_output && (!output || is_at_location_zero(b, d)))
            output = d;
    }
    if (!output)
        return g_strdup("gim_frag_data[0]");
    return g_strconcat(GIM_USER_PREFIX, gim_declared_name(b->outline, output),
                       gim_declaration_is_array(output) ? "[0]" : "", NULL);
}

static bool no_entry(const builder *b, const char *wanted, gim_error *err) {
    gim_token start = {.source = gim_unit_source(b->unit)};
    return gim_fail_at(err, &start, GIM_CODE_NO_ENTRY, "this shader does not define %s", wanted);
}

static bool choose_sound_entry(builder *b, gim_error *err) {
    b->entry = find_function(b, "mainSound");
    if (!b->entry)
        return no_entry(b, "mainSound", err);
    /* The name is followed by "(", and then the first parameter. */
    int first_end = gim_outline_expression_end(b->outline, b->entry->name + 2);
    int parameters = gim_outline_is(b->outline, first_end, ",") ? 2 : 1;
    DEFINE(b->defines, "GIM_CALL_SOUND=%d", parameters);
    return true;
}

static bool choose_cube_entry(builder *b, gim_error *err) {
    b->entry = find_function(b, "mainCubemap");
    if (!b->entry)
        return no_entry(b, "mainCubemap", err);
    DEFINE(b->defines, "GIM_CALL_CUBEMAP");
    return true;
}

static bool choose_vr_entry(builder *b, gim_error *err) {
    if (gim_count_arguments(b->outline, b->entry->name + 1) != 4)
        return gim_fail_at(err, &b->outline->tokens[b->entry->name], GIM_CODE_NO_ENTRY,
                           "mainVR must take (out vec4 color, vec2 pixel, vec3 origin, vec3 "
                           "direction)");
    DEFINE(b->defines, "GIM_CALL_VR");
    return true;
}

static bool choose_image_entry(builder *b, gim_error *err) {
    if (find_function(b, "main")) {
        g_autofree char *output = own_output(b);
        DEFINE(b->defines, "GIM_CALL_MAIN=%s", output);
        return true;
    }
    b->entry = b->variant->calls_vr ? NULL : find_function(b, "mainImage");
    if (b->entry) {
        DEFINE(b->defines, "GIM_CALL_IMAGE");
        return true;
    }
    b->entry = find_function(b, "mainVR");
    if (b->entry)
        return choose_vr_entry(b, err);
    if (b->variant->calls_vr)
        return no_entry(b, "mainVR", err);
    /* A file that only makes sound has a black picture. */
    if (b->assembly->pass->kind == GIM_PASS_IMAGE && find_function(b, "mainSound"))
        return true;
    return no_entry(b, "mainImage or main", err);
}

/* Tells host/main.glsl what to call. */
static bool choose_entry(builder *b, gim_error *err) {
    if (b->dialect.vertex)
        return find_function(b, "main") ? true : no_entry(b, "main()", err);
    if (b->variant->entry || b->unit->expression >= 0) {
        DEFINE(b->defines, "GIM_CALL_ENTRY");
        return true;
    }
    switch (b->assembly->pass->kind) {
    case GIM_PASS_SOUND: return choose_sound_entry(b, err);
    case GIM_PASS_CUBE: return choose_cube_entry(b, err);
    default: return choose_image_entry(b, err);
    }
}

static void set_up_instruments(builder *b) {
    const gim_instrument *own = b->variant->instrument;
    gim_instrument_options *options = &b->assembly->instrument_options;
    if (own && !b->dialect.vertex) {
        b->dialect.prints = own->runs_prints;
        b->dialect.splits_prints = own->splits_prints;
        b->dialect.asserts = own->runs_assertions && mentions(b, GIM_ASSERTIONS);
        options->asserts = b->dialect.asserts;
        options->has_meshes = b->dialect.has_varyings;
        b->dialect.numbers_locals = own->follows_variables;
        options->visits = b->variant->visit != NULL;
        b->markers = (gim_markers){.marks_all = own->marks_statements, .visit = b->variant->visit};
        b->dialect.evaluates = options->visits;
        DEFINE(b->defines, "GIM_INSTRUMENT_OUTPUT=%s", own->output);
        b->dialect.keeps_depth = own->keeps_depth;
        if (own->keeps_depth && mentions(b, "gl_FragDepth"))
            DEFINE(b->defines, "GIM_WRITES_DEPTH");
        if (own->repeats_block)
            DEFINE(b->defines, "GIM_REPEAT_BLOCK");
    }
    GString *keep = g_string_new("GIM_KEEP=");
    GIM_EACH_POINTER (gim_instrument, instrument, b->instruments) {
        if (instrument->define)
            instrument->define(options, b->defines);
        if (instrument->keep)
            g_string_append(keep, instrument->keep);
    }
    g_ptr_array_add(b->defines, g_string_free(keep, false));
}

/* Switches on only the parts of the host's GLSL that this stage needs, since each costs time. */
static void choose_helpers(builder *b) {
    set_up_instruments(b);
    if (b->variant->is_adjustable)
        DEFINE(b->defines, "GIM_MAX_NUMBERS=%d", GIM_MAX_NUMBERS);
    if (b->dialect.vertex) {
        DEFINE(b->defines, "GIM_VERTEX");
        if (b->variant->target.is_webgl)
            DEFINE(b->defines, "GIM_WEBGL");
        return;
    }
    if (mentions(b, "st_assert"))
        DEFINE(b->defines, "GIM_ST_ASSERT");
    if (mentions(b, "iCh0 iCh1 iCh2 iCh3"))
        DEFINE(b->defines, "GIM_CHANNEL_STRUCTS");
}

static void append_text(builder *b, const char *text) {
    gim_store *store = b->assembly->store;
    const gim_source *source = gim_store_add(store, GIM_SOURCE_HOST, "<host>", text, NULL);
    append_host(store, source, b->defines, b->tokens);
}

static void append_file(builder *b, const char *name) {
    gim_append_host_file(b->assembly->store, name, b->defines, b->tokens);
}

/* Appends the user's tokens from `first` up to `end`. */
static void append_user_range(builder *b, int first, int end) {
    if (first < end)
        g_array_append_vals(b->tokens, &b->outline->tokens[first], end - first);
}

/* An expression to evaluate follows the user's code, and becomes the argument of a print. */
static bool append_user(builder *b, gim_error *err) {
    int expression = b->unit->expression;
    int end = (int)b->unit->tokens->len;
    if (b->markers.marks_all || b->markers.visit) {
        b->statements = gim_append_marked(b->outline, b->markers, b->assembly->store, b->tokens);
        return true;
    }
    if (expression < 0) {
        append_user_range(b, 0, end);
        return true;
    }
    if (expression == end || gim_outline_expression_end(b->outline, expression) != end)
        return gim_fail(err, GIM_CODE_SYNTAX, "expected one GLSL expression");
    b->dialect.evaluates = true;
    append_user_range(b, 0, expression);
    append_text(b, "void gim_entry() { gim_print(");
    append_user_range(b, expression, end);
    append_text(b, "); }");
    return true;
}

/* Whether the entry is named before its definition, which Shadertoy's prototype allows. */
static bool needs_prototype(const builder *b) {
    if (!b->entry)
        return false;
    const char *name = gim_declared_name(b->outline, b->entry);
    for (int i = 0; i < b->entry->name; i++)
        if (gim_outline_is(b->outline, i, name))
            return true;
    return false;
}

/* Appends the user's code, with the host's before and after it. */
static bool append_stage(builder *b, gim_error *err) {
    const gim_assembly *assembly = b->assembly;
    bool is_fragment = !b->dialect.vertex;
    gim_append_host_uniforms(assembly->store, assembly->pass,
                             b->dialect.vertex ? GIM_DECLARE_VERTEX : GIM_DECLARE_FRAGMENT,
                             b->tokens);
    append_file(b, "prologue.glsl");
    GIM_EACH_POINTER (gim_instrument, instrument, b->instruments)
        append_file(b, instrument->glsl);
    if (needs_prototype(b)) {
        append_user_range(b, b->entry->first, b->entry->value);
        append_text(b, ";");
    }
    if (!append_user(b, err))
        return false;
    if (is_fragment && b->variant->entry)
        append_text(b, b->variant->entry);
    append_file(b, "main.glsl");
    return true;
}

/* Tests and expressions run full-screen, whatever the pass draws. */
static bool has_vertex_stage(const gim_pass *pass, const gim_variant *variant) {
    return pass->vertex && !variant->entry && !variant->unit;
}

static GPtrArray *list_instruments(const gim_variant *variant, bool is_vertex) {
    GPtrArray *instruments = g_ptr_array_new();
    const gim_instrument *own = is_vertex ? NULL : variant->instrument;
    if (variant->guard && !(own && own->stops_loops))
        g_ptr_array_add(instruments, (void *)&GIM_INSTRUMENT_GUARD);
    if (own)
        g_ptr_array_add(instruments, (void *)own);
    return instruments;
}

static bool build_stage(gim_assembly *assembly, const gim_variant *variant, const gim_unit *unit,
                        gim_assembled_stage *stage, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    if (!outline)
        return false;
    g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
    stage->tokens = GIM_ARRAY(gim_token);
    stage->instruments = list_instruments(variant, stage == &assembly->vertex);
    builder b = {.assembly = assembly,
                 .variant = variant,
                 .unit = unit,
                 .outline = outline,
                 .defines = defines,
                 .dialect = {.desktop = unit->desktop,
                             .vertex = stage == &assembly->vertex,
                             .has_varyings = has_vertex_stage(assembly->pass, variant),
                             .numbers = assembly->numbers},
                 .tokens = stage->tokens,
                 .instruments = stage->instruments};
    if (!choose_entry(&b, err))
        return false;
    gim_pass_defines(assembly->pass, defines);
    if (b.dialect.has_varyings && assembly->pass->backdrop_meshes)
        DEFINE(defines, "GIM_BACKDROP=%d", assembly->pass->backdrop_meshes);
    choose_helpers(&b);
    if (!append_stage(&b, err))
        return false;

    stage->statements = b.statements;
    stage->outline = gim_outline_scan(stage->tokens, err);
    if (!stage->outline)
        return false;
    stage->uniforms = g_ptr_array_new();
    stage->text = gim_dialect_write(stage->outline, &b.dialect, stage->uniforms);
    return true;
}

static unsigned find_named_channels(const gim_unit *unit) {
    unsigned channels = 0;
    GIM_EACH (gim_token, token, unit->tokens) {
        int channel = gim_channel_of_name(token->text);
        if (channel >= 0)
            channels |= 1U << channel;
    }
    return channels;
}

/* A constant is written in place of its first token, and its others leave empty lines. Without
 * those, "-1." gives the key that "1." does. A translation that is shared so may place a loop a few
 * tokens from where it is. */
static void add_text_without_empty_lines(GChecksum *sum, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n") + 1;
        if (length > 1)
            g_checksum_update(sum, (const guchar *)text, (gssize)length);
        text += length;
    }
}

/* The qualifiers of uniforms hold their bindings, which the text lacks. */
static void add_stage_to_key(GChecksum *sum, const gim_assembled_stage *stage, bool is_adjustable) {
    GIM_EACH_POINTER (gim_instrument, instrument, stage->instruments)
        g_checksum_update(sum, (const guchar *)instrument->name, -1);
    if (is_adjustable)
        add_text_without_empty_lines(sum, stage->text->str);
    else
        g_checksum_update(sum, (const guchar *)stage->text->str, -1);
    GIM_EACH_POINTER (gim_declaration, d, stage->uniforms)
        for (int at = d->first; at < d->type; at++)
            g_checksum_update(sum, (const guchar *)gim_stage_token(stage, at)->text, -1);
}

static char *make_key(const gim_assembly *assembly) {
    const gim_variant *variant = &assembly->variant;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *settings =
        g_strdup_printf("%s %s %s %u", gim_translator_id, gim_bridge_version(), gim_cross_version(),
                        assembly->named_channels);
    g_checksum_update(sum, (const guchar *)settings, -1);
    g_checksum_update(sum, (const guchar *)&variant->target, sizeof variant->target);
    g_checksum_update(sum, (const guchar *)&variant->tuning, sizeof variant->tuning);
    g_checksum_update(sum, (const guchar *)variant->watched, sizeof variant->watched);
    /* A sampler that has an input of its own name needs no channel. */
    GIM_EACH_POINTER (gim_input, input, assembly->pass->inputs)
        if (input->channel == GIM_NO_CHANNEL)
            g_checksum_update(sum, (const guchar *)input->sampler, -1);
    add_stage_to_key(sum, &assembly->fragment, variant->is_adjustable);
    if (assembly->vertex.text)
        add_stage_to_key(sum, &assembly->vertex, variant->is_adjustable);
    return g_strdup(g_checksum_get_string(sum));
}

gim_assembly *gim_assemble(const gim_pass *pass, const gim_variant *variant, gim_error *err) {
    g_autoptr(gim_assembly) assembly = g_new0(gim_assembly, 1);
    assembly->pass = pass;
    assembly->store = gim_store_new();
    assembly->variant = *variant;
    assembly->variant.unit = NULL;
    assembly->variant.entry = NULL;
    assembly->variant.visit = NULL;
    if (variant->is_adjustable)
        assembly->numbers = GIM_ARRAY(uint32_t);
    memcpy(assembly->instrument_options.watched, variant->watched, sizeof variant->watched);
    const gim_unit *fragment = variant->unit ? variant->unit : pass->fragment;
    if (!build_stage(assembly, variant, fragment, &assembly->fragment, err))
        return NULL;
    if (has_vertex_stage(pass, variant) &&
        !build_stage(assembly, variant, pass->vertex, &assembly->vertex, err))
        return NULL;
    assembly->named_channels = find_named_channels(pass->fragment);
    if (pass->vertex)
        assembly->named_channels |= find_named_channels(pass->vertex);
    assembly->key = make_key(assembly);
    return g_steal_pointer(&assembly);
}

static void clear_stage(gim_assembled_stage *stage) {
    g_clear_pointer(&stage->tokens, g_array_unref);
    g_clear_pointer(&stage->uniforms, g_ptr_array_unref);
    g_clear_pointer(&stage->instruments, g_ptr_array_unref);
    g_clear_pointer(&stage->statements, g_array_unref);
    gim_outline_free(stage->outline);
    if (stage->text)
        g_string_free(stage->text, true);
}

void gim_assembly_free(gim_assembly *assembly) {
    if (!assembly)
        return;
    clear_stage(&assembly->fragment);
    clear_stage(&assembly->vertex);
    gim_store_free(assembly->store);
    g_clear_pointer(&assembly->numbers, g_array_unref);
    g_free(assembly->key);
    g_free(assembly);
}

/* The member of a uniform block that `name` goes on to select, or else the block's instance. */
static const gim_token *find_block_member(const gim_assembled_stage *stage,
                                          const gim_declaration *instance, const char *name) {
    const char *dot = strchr(name, '.');
    g_autofree char *member = dot ? g_strndup(dot + 1, strcspn(dot + 1, ".[")) : g_strdup("");
    GIM_EACH (gim_declaration, d, stage->outline->declarations)
        if (d->name > instance->type && d->name < instance->type_dims &&
            gim_outline_is(stage->outline, d->name, member))
            return gim_stage_token(stage, d->name);
    return gim_stage_token(stage, instance->name);
}

static const gim_token *find_uniform(const gim_assembled_stage *stage, const char *name) {
    g_autofree char *variable = g_strndup(name, strcspn(name, ".["));
    GIM_EACH_POINTER (gim_declaration, d, stage->uniforms) {
        const gim_token *token = gim_stage_token(stage, d->name);
        if (gim_token_is(token, variable) && !gim_token_is_host(token))
            return d->qualifiers & GIM_BLOCK_INSTANCE ? find_block_member(stage, d, name) : token;
    }
    return NULL;
}

const gim_token *gim_assembly_uniform(const gim_assembly *assembly, const char *name) {
    const gim_token *token = find_uniform(&assembly->fragment, name);
    if (!token && assembly->vertex.tokens)
        token = find_uniform(&assembly->vertex, name);
    return token;
}
