#include "compile/assembly.h"

#include "base/embedded.h"
#include "compile/cross.h"
#include "compile/dialect.h"
#include "glslang_bridge.h"

/* One stage being put together. */
typedef struct {
    gim_assembly *assembly;
    const gim_variant *variant;
    const gim_unit *unit;
    const gim_outline *outline; /* of the user's tokens alone */
    GPtrArray *defines;
    gim_dialect dialect;
} builder;

#define DEFINE(defines, ...) g_ptr_array_add(defines, g_strdup_printf(__VA_ARGS__))

static bool append_host(gim_store *store, const gim_source *source, GPtrArray *defines,
                        GArray *tokens, gim_error *err) {
    g_ptr_array_add(defines, NULL);
    gim_preprocess_desc desc = {.defines = (const char *const *)defines->pdata, .roots = {source}};
    g_autoptr(gim_unit) unit = gim_preprocess(store, &desc, err);
    defines->len--;
    if (unit)
        g_array_append_vals(tokens, unit->tokens->data, unit->tokens->len);
    return unit;
}

void gim_append_host_file(gim_store *store, const char *name, GPtrArray *defines, GArray *tokens) {
    const gim_source *source = gim_store_embedded(store, gim_store_printf(store, "host/%s", name));
    bool appended = append_host(store, source, defines, tokens, NULL);
    g_assert(appended);
}

static bool mentions(const builder *b, const char *names) {
    GIM_EACH (gim_token, token, b->unit->tokens)
        if (token->kind == GIM_TOKEN_NAME && gim_one_of(token->text, names))
            return true;
    return false;
}

static const gim_declaration *find_function(const builder *b, const char *name) {
    GIM_EACH (gim_declaration, d, b->outline->declarations)
        if (d->kind == GIM_FUNCTION && d->body && gim_equal(gim_declared_name(b->outline, d), name))
            return d;
    return NULL;
}

/* The first output, unless another is at location 0. */
static char *own_output(const builder *b) {
    const gim_declaration *output = NULL;
    GIM_EACH (gim_declaration, d, b->outline->declarations) {
        int location = -1;
        if (d->global && d->kind == GIM_VARIABLE && (d->qualifiers & GIM_OUT) &&
            (!output || (gim_layout_value(b->outline, d, "location", &location) && !location)))
            output = d;
    }
    if (!output)
        return g_strdup("gim_frag_data[0]");
    return g_strconcat(GIM_USER_PREFIX, gim_declared_name(b->outline, output),
                       gim_declaration_is_array(output) ? "[0]" : "", NULL);
}

static bool no_entry(const builder *b, const char *wanted, gim_error *err) {
    gim_token start = {.source = b->unit->roots->pdata[b->unit->roots->len - 1]};
    return gim_fail_at(err, &start, GIM_CODE_NO_ENTRY, "this shader does not define %s", wanted);
}

/* Tells host/main.glsl what to call. `*entry` is set for one that the site declares in advance. */
static bool choose_entry(builder *b, const gim_declaration **entry, gim_error *err) {
    gim_pass_kind kind = b->assembly->pass->kind;
    if (b->dialect.vertex)
        return find_function(b, "main") || no_entry(b, "main()", err);
    if (b->variant->entry || b->unit->expression >= 0) {
        DEFINE(b->defines, "GIM_CALL_ENTRY");
    } else if (kind == GIM_PASS_SOUND) {
        if (!(*entry = find_function(b, "mainSound")))
            return no_entry(b, "mainSound", err);
        int first_end = gim_outline_expression_end(b->outline, (*entry)->name + 2);
        DEFINE(b->defines, "GIM_CALL_SOUND=%d", 1 + gim_outline_is(b->outline, first_end, ","));
    } else if (kind == GIM_PASS_CUBE) {
        DEFINE(b->defines, "GIM_CALL_CUBEMAP");
        return (*entry = find_function(b, "mainCubemap")) || no_entry(b, "mainCubemap", err);
    } else if (find_function(b, "main")) {
        g_autofree char *output = own_output(b);
        DEFINE(b->defines, "GIM_CALL_MAIN=%s", output);
    } else if ((*entry = find_function(b, "mainImage"))) {
        DEFINE(b->defines, "GIM_CALL_IMAGE");
    } else if (kind != GIM_PASS_IMAGE || !find_function(b, "mainSound")) {
        return no_entry(b, "mainImage or main", err);
    }
    return true;
}

static void set_up_instruments(builder *b) {
    const gim_instrument *own = b->variant->instrument;
    gim_instrument_options *options = &b->assembly->instrument_options;
    if (own) {
        b->dialect.prints = own->runs_prints;
        b->dialect.asserts = own->runs_assertions && mentions(b, GIM_ASSERTIONS);
        options->asserts = b->dialect.asserts;
        DEFINE(b->defines, "GIM_INSTRUMENT_OUTPUT=%s", own->output);
        if (own->repeats_block)
            DEFINE(b->defines, "GIM_REPEAT_BLOCK");
    }
    GString *keep = g_string_new("GIM_KEEP=");
    GIM_EACH_POINTER (gim_instrument, instrument, b->assembly->instruments) {
        instrument->define(options, b->defines);
        if (instrument->keep)
            g_string_append(keep, instrument->keep);
    }
    g_ptr_array_add(b->defines, g_string_free(keep, false));
}

static void choose_helpers(builder *b) {
    if (b->dialect.vertex) {
        DEFINE(b->defines, "GIM_VERTEX");
        return;
    }
    set_up_instruments(b);
    if (mentions(b, "st_assert"))
        DEFINE(b->defines, "GIM_ST_ASSERT");
    if (mentions(b, "iCh0 iCh1 iCh2 iCh3"))
        DEFINE(b->defines, "GIM_CHANNEL_STRUCTS");
}

static void append_text(builder *b, const char *text, GArray *tokens) {
    gim_store *store = b->assembly->store;
    append_host(store, gim_store_add(store, GIM_SOURCE_HOST, "<host>", text, NULL), b->defines,
                tokens, NULL);
}

/* An expression to evaluate becomes the argument of a print. */
static bool append_user(builder *b, GArray *tokens, gim_error *err) {
    const GArray *user = b->unit->tokens;
    int split = b->unit->expression >= 0 ? b->unit->expression : (int)user->len;
    g_array_append_vals(tokens, user->data, split);
    if (b->unit->expression < 0)
        return true;
    if (split == (int)user->len || gim_outline_expression_end(b->outline, split) != (int)user->len)
        return gim_fail(err, GIM_CODE_SYNTAX, "expected one GLSL expression");
    append_text(b, "void gim_entry() { gim_print(", tokens);
    b->dialect.evaluates = true;
    g_array_append_vals(tokens, &g_array_index(user, gim_token, split), user->len - split);
    append_text(b, "); }", tokens);
    return true;
}

/* Whether the entry is named before its definition, which the site's prototype allows. */
static bool needs_prototype(const builder *b, const gim_declaration *entry) {
    for (int i = 0; entry && i < entry->name; i++)
        if (gim_outline_is(b->outline, i, gim_declared_name(b->outline, entry)))
            return true;
    return false;
}

/* Tests and expressions run full-screen, whatever the pass draws. */
static bool has_vertex_stage(const gim_pass *pass, const gim_variant *variant) {
    return pass->vertex && !variant->entry && !variant->unit;
}

static bool build_stage(gim_assembly *assembly, const gim_variant *variant, const gim_unit *unit,
                        gim_assembled_stage *stage, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
    builder b = {assembly,
                 variant,
                 unit,
                 outline,
                 defines,
                 {.desktop = unit->desktop,
                  .vertex = stage == &assembly->vertex,
                  .has_varyings = has_vertex_stage(assembly->pass, variant)}};
    const gim_declaration *entry = NULL;
    if (!outline || !choose_entry(&b, &entry, err))
        return false;
    gim_pass_defines(assembly->pass, defines);
    choose_helpers(&b);

    stage->tokens = GIM_ARRAY(gim_token);
    gim_append_host_uniforms(assembly->store, assembly->pass, defines, stage->tokens);
    gim_append_host_file(assembly->store, "prologue.glsl", defines, stage->tokens);
    if (!b.dialect.vertex)
        GIM_EACH_POINTER (gim_instrument, instrument, assembly->instruments)
            gim_append_host_file(assembly->store, instrument->glsl, defines, stage->tokens);
    if (needs_prototype(&b, entry)) {
        g_array_append_vals(stage->tokens, &outline->tokens[entry->first],
                            entry->value - entry->first);
        append_text(&b, ";", stage->tokens);
    }
    if (!append_user(&b, stage->tokens, err))
        return false;
    if (variant->entry && !b.dialect.vertex)
        append_text(&b, variant->entry, stage->tokens);
    gim_append_host_file(assembly->store, "main.glsl", defines, stage->tokens);

    if (!(stage->outline = gim_outline_scan(stage->tokens, err)))
        return false;
    stage->uniforms = g_ptr_array_new();
    stage->text = gim_dialect_write(stage->outline, &b.dialect, stage->uniforms);
    return true;
}

static unsigned find_named_channels(const gim_unit *unit) {
    unsigned channels = 0;
    GIM_EACH (gim_token, token, unit->tokens) {
        int channel = gim_channel_of_name(token->text);
        channels |= channel >= 0 ? 1U << channel : 0;
    }
    return channels;
}

/* The qualifiers of uniforms hold their bindings, which the text lacks. */
static void add_stage_to_key(GChecksum *sum, const gim_assembled_stage *stage) {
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
    GIM_EACH_POINTER (gim_instrument, instrument, assembly->instruments)
        g_checksum_update(sum, (const guchar *)instrument->name, -1);
    add_stage_to_key(sum, &assembly->fragment);
    if (assembly->vertex.text)
        add_stage_to_key(sum, &assembly->vertex);
    return g_strdup(g_checksum_get_string(sum));
}

static GPtrArray *list_instruments(const gim_variant *variant) {
    GPtrArray *instruments = g_ptr_array_new();
    const gim_instrument *own = variant->instrument;
    if (variant->guard && !(own && own->stops_loops))
        g_ptr_array_add(instruments, (void *)&GIM_INSTRUMENT_GUARD);
    if (own)
        g_ptr_array_add(instruments, (void *)own);
    return instruments;
}

gim_assembly *gim_assemble(const gim_pass *pass, const gim_variant *variant, gim_error *err) {
    g_autoptr(gim_assembly) assembly = g_new0(gim_assembly, 1);
    assembly->pass = pass;
    assembly->store = gim_store_new();
    assembly->variant = *variant;
    assembly->variant.unit = NULL;
    assembly->variant.entry = NULL;
    assembly->instruments = list_instruments(variant);
    memcpy(assembly->instrument_options.watched, variant->watched, sizeof variant->watched);
    const gim_unit *fragment = variant->unit ? variant->unit : pass->fragment;
    if (!build_stage(assembly, variant, fragment, &assembly->fragment, err) ||
        (has_vertex_stage(pass, variant) &&
         !build_stage(assembly, variant, pass->vertex, &assembly->vertex, err)))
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
    gim_outline_free(stage->outline);
    if (stage->text)
        g_string_free(stage->text, true);
}

void gim_assembly_free(gim_assembly *assembly) {
    if (!assembly)
        return;
    clear_stage(&assembly->fragment);
    clear_stage(&assembly->vertex);
    g_ptr_array_unref(assembly->instruments);
    gim_store_free(assembly->store);
    g_free(assembly->key);
    g_free(assembly);
}

const gim_token *gim_assembly_uniform(const gim_assembly *assembly, const char *name) {
    g_autofree char *variable = g_strndup(name, strcspn(name, ".["));
    const gim_assembled_stage *stages[] = {&assembly->fragment, &assembly->vertex};
    for (int i = 0; i < 2 && stages[i]->tokens; i++)
        GIM_EACH_POINTER (gim_declaration, d, stages[i]->uniforms) {
            const gim_token *token = gim_stage_token(stages[i], d->name);
            if (gim_token_is(token, variable) && !gim_token_is_host(token))
                return token;
        }
    return NULL;
}
