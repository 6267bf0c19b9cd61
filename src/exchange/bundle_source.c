#include "exchange/bundle_source.h"

#include "compile/instrument/prints.h"
#include "exchange/unused.h"
#include "glsl/statements.h"

/* Replaces part of a source. Where edits overlap, each one's text is still written, unless it
 * is inside unused text. */
typedef struct {
    const gim_source *source;
    int start, end;
    const char *text;
    const gim_source *included;
    bool is_unused;
} edit;

typedef struct {
    const gim_bundle_source_desc *desc;
    const gim_outline *outline;
    gim_store *strings;
    GArray *edits;
    GString *out;
    const char *own_output;
    const char *prefix; /* for the names that we add; no source holds it */
} writer;

/* WebGL 1's functions, and what they are called on Shadertoy. */
static const struct {
    const char *old_name, *name;
} RENAMED_FUNCTIONS[] = {
    {.old_name = "texture2D", .name = "texture"},
    {.old_name = "textureCube", .name = "texture"},
    {.old_name = "texture2DLod", .name = "textureLod"},
};

static const gim_uniform *find_uniform(const writer *w, const char *name) {
    GIM_EACH (gim_uniform, uniform, w->desc->translation->uniforms)
        if (gim_equal(uniform->name, name) && !uniform->is_host)
            return uniform;
    return NULL;
}

/* The projection follows Shadertoy's own aspect ratio. */
static const char *baked_projection(const writer *w, const char *name, const double *matrix) {
    g_autofree char *text =
        gim_value_text((gim_type){.scalar = GIM_FLOAT, .rows = 4, .columns = 4}, matrix);
    g_autofree char *scale =
        gim_value_text((gim_type){.scalar = GIM_FLOAT, .rows = 1, .columns = 1}, matrix + 5);
    return gim_store_printf(w->strings, "\n#define %s mat4(%s * iResolution.y / iResolution.x%s\n",
                            name, scale, strchr(text, ','));
}

static char *value_text(const writer *w, const gim_uniform *uniform, double *values) {
    gim_uniform_compute(
        uniform, &(gim_frame_inputs){.playback = w->desc->playback, .pass = w->desc->pass}, values);
    return gim_value_text(uniform->type, values);
}

/* Whether any uniform's name starts so. */
static bool has_part(const writer *w, const char *start) {
    GIM_EACH (gim_uniform, uniform, w->desc->translation->uniforms)
        if (g_str_has_prefix(uniform->name, start))
            return true;
    return false;
}

/* Appends the value of a struct uniform, or of the part of one that `name` names. The token `type`
 * is its type, or that of its elements. False for what a constant cannot hold. */
static bool append_part(const writer *w, GString *text, const char *name, int type) {
    const gim_uniform *leaf = find_uniform(w, name);
    if (leaf) {
        g_autofree double *values = gim_uniform_new_values(leaf);
        g_autofree char *value = value_text(w, leaf, values);
        g_string_append(text, value);
        return !leaf->sampler;
    }
    const gim_outline *o = w->outline;
    const gim_declaration *structure = gim_outline_find(o, o->tokens[type].text);
    if (!structure || structure->kind != GIM_STRUCT)
        return false;
    bool is_array = has_part(w, gim_store_printf(w->strings, "%s[", name));
    bool is_whole = true;
    g_string_append_printf(text, is_array ? "%s[](" : "%s(", o->tokens[type].text);
    for (int i = 0; is_array && has_part(w, gim_store_printf(w->strings, "%s[%d]", name, i)); i++) {
        g_string_append(text, i ? ", " : "");
        is_whole &= append_part(w, text, gim_store_printf(w->strings, "%s[%d]", name, i), type);
    }
    int open = structure->name + 1, members = 0;
    GIM_EACH (gim_declaration, d, o->declarations) {
        if (is_array || d->kind != GIM_MEMBER || d->name < open || d->name > o->partner[open])
            continue;
        const char *member = gim_store_printf(w->strings, "%s.%s", name, gim_declared_name(o, d));
        g_string_append(text, members++ ? ", " : "");
        is_whole &= append_part(w, text, member, d->type);
    }
    g_string_append_c(text, ')');
    return is_whole;
}

static const char *baked_struct(const writer *w, const gim_declaration *d) {
    const char *name = gim_declared_name(w->outline, d);
    bool is_array = has_part(w, gim_store_printf(w->strings, "%s[", name));
    g_autoptr(GString) value = g_string_new(NULL);
    if (!append_part(w, value, name, d->type))
        return NULL;
    return gim_store_printf(w->strings, "const %s %s%s = %s;", w->outline->tokens[d->type].text,
                            name, is_array ? "[]" : "", value->str);
}

/* A sampler becomes another name for its channel. NULL if Shadertoy has no such channel. */
static const char *baked_sampler(const writer *w, const gim_uniform *sampler) {
    const char *channel = gim_input_for_channel(sampler->channel).sampler;
    if (gim_equal(sampler->name, channel))
        return "";
    if (sampler->channel < GIM_SHADERTOY_CHANNELS)
        return gim_store_printf(w->strings, "\n#define %s %s\n", sampler->name, channel);
    return sampler->referenced ? NULL : "";
}

/* A uniform that has the size or the time of a sampler's input becomes a name for its channel's. */
static const char *baked_description(const writer *w, const gim_host_uniform *row) {
    const gim_uniform *sampler = find_uniform(w, row->sampler);
    int channel = sampler ? sampler->channel : gim_channel_of_name(row->sampler);
    if (channel < 0 || channel >= GIM_SHADERTOY_CHANNELS)
        return NULL;
    if (row->flags & GIM_HOST_CHANNEL_TIME)
        return gim_store_printf(w->strings, "\n#define %s iChannelTime[%d]\n", row->info.name,
                                channel);
    return gim_store_printf(w->strings, "\n#define %s iChannelResolution[%d].xy\n", row->info.name,
                            channel);
}

/* What takes the place of a uniform's declaration; NULL if nothing can. */
static const char *baked_uniform(const writer *w, const gim_declaration *d) {
    const char *name = gim_declared_name(w->outline, d);
    const gim_uniform *uniform = find_uniform(w, name);
    if (!uniform)
        return baked_struct(w, d);
    if (uniform->sampler)
        return baked_sampler(w, uniform);
    const gim_host_uniform *fed = gim_pass_host_uniform(w->desc->pass, name);
    if (fed && fed->sampler && !g_hash_table_contains(w->desc->playback->parameters, name))
        return baked_description(w, fed);
    if (fed && (fed->on_shadertoy || (fed->flags & GIM_HOST_SHADERTOY)))
        return "";
    g_autofree double *values = gim_uniform_new_values(uniform);
    g_autofree char *value = value_text(w, uniform, values);
    if (fed && (fed->flags & GIM_HOST_PROJECTION))
        return baked_projection(w, name, values);
    g_autofree char *type = gim_type_name(uniform->type);
    return gim_store_printf(w->strings, "const %s %s = %s;", type, name, value);
}

/* Replaces the tokens from `first` to `last`, both included. */
static void replace_tokens(writer *w, int first, int last, const char *text) {
    const gim_token *tokens = w->outline->tokens;
    edit made = {.source = tokens[first].source,
                 .start = tokens[first].offset,
                 .end = gim_token_end(&tokens[last]),
                 .text = text};
    g_array_append_val(w->edits, made);
}

static bool edit_declaration(writer *w, const gim_declaration *d, GHashTable *seen,
                             gim_error *err) {
    const gim_token *first = &w->outline->tokens[d->first], *last = &w->outline->tokens[d->end];
    const char *name = gim_declared_name(w->outline, d), *text = "";
    if (first->from_macro || last->from_macro || first->source != last->source)
        return gim_fail_at(err, first, GIM_CODE_UNPORTABLE,
                           "'%s' is declared by a macro, so it cannot be bundled", name);
    if (d->qualifiers & GIM_OUT) {
        text = gim_store_printf(w->strings, "%s %s;", w->outline->tokens[d->type].text, name);
        bool has_alpha = gim_outline_is(w->outline, d->type, "vec4");
        if (!w->own_output)
            w->own_output = has_alpha ? name : gim_store_printf(w->strings, "vec4(%s, 1)", name);
    } else if (d->qualifiers & GIM_IN) {
        text =
            gim_store_printf(w->strings, "\n#define %s (gl_FragCoord.xy / iResolution.xy)\n", name);
    } else if (g_hash_table_add(seen, (char *)name)) {
        text = baked_uniform(w, d);
    }
    if (!text)
        return gim_fail_at(err, first, GIM_CODE_UNPORTABLE,
                           "the site has nothing to take the place of '%s'", name);
    /* A block's members stay, as those of a struct. */
    if (d->qualifiers & GIM_BLOCK_INSTANCE)
        replace_tokens(w, d->name, d->end, gim_store_printf(w->strings, "; %s", text));
    else
        replace_tokens(w, d->first, d->end, text);
    return true;
}

/* A file that is included twice has the same tokens twice, and needs the edit once. */
static void replace_token(writer *w, int at, const char *text) {
    const gim_token *token = &w->outline->tokens[at];
    GIM_EACH (edit, known, w->edits)
        if (known->source == token->source && known->start == token->offset)
            return;
    edit made = {.source = token->source,
                 .start = token->offset,
                 .end = token->offset + (int)strlen(token->text),
                 .text = text};
    g_array_append_val(w->edits, made);
}

/* Without its name, a print of several values is a use of the comma operator, and WebGL has none
 * for arrays. So a statement that is only such a print becomes a block, with a print for each
 * value. */
static void split_print(writer *w, int call) {
    const gim_outline *outline = w->outline;
    int close = outline->partner[call + 1];
    int first_end = gim_print_argument_end(outline, call + 2);
    if (first_end == close || !gim_outline_is(outline, close + 1, ";"))
        return;
    if (outline->tokens[call].from_macro || outline->tokens[close + 1].from_macro)
        return;
    replace_token(w, call, "{ gim_print");
    for (int end = first_end; end < close; end = gim_print_argument_end(outline, end + 1))
        if (!outline->tokens[end].from_macro)
            replace_token(w, end, "); gim_print(");
    replace_token(w, close + 1, "; }");
}

static bool uses_host_print(const writer *w) {
    return gim_unit_mentions(w->desc->pass->fragment, "gim_print") &&
           !gim_outline_find(w->outline, "gim_print");
}

static void split_prints(writer *w) {
    g_autoptr(GArray) statements = gim_find_statements(w->outline);
    GIM_EACH (gim_statement_span, statement, statements)
        if (gim_outline_is(w->outline, statement->first, "gim_print") &&
            gim_outline_is(w->outline, statement->first + 1, "("))
            split_print(w, statement->first);
}

static void edit_block(writer *w, const gim_uniform_block *block) {
    if (block->has_instance) {
        replace_tokens(w, block->first, block->name - 1, "struct");
        return;
    }
    replace_tokens(w, block->first, block->name + 1, "");
    replace_tokens(w, block->close, MIN(block->close + 1, w->outline->count - 1), "");
}

static int compare_edits(const void *a, const void *b) {
    return ((const edit *)a)->start - ((const edit *)b)->start;
}

static bool collect_edits(writer *w, gim_error *err) {
    /* These come first, and the sort keeps that order among edits that start together. */
    GIM_EACH (gim_unused_text, unused, w->desc->unused) {
        edit made = {.source = unused->source,
                     .start = unused->start,
                     .end = unused->end,
                     .text = "",
                     .is_unused = true};
        g_array_append_val(w->edits, made);
    }
    GIM_EACH (gim_directive, directive, w->desc->pass->fragment->directives) {
        edit made = {.source = directive->at.source,
                     .start = directive->at.offset,
                     .end = directive->end,
                     .text = "",
                     .included = directive->included};
        g_array_append_val(w->edits, made);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (gim_declaration, d, w->outline->declarations)
        if (d->global && d->kind == GIM_VARIABLE &&
            (d->qualifiers & (GIM_UNIFORM | GIM_IN | GIM_OUT)) &&
            !edit_declaration(w, d, seen, err))
            return false;
    if (uses_host_print(w))
        split_prints(w);
    GIM_EACH (gim_uniform_block, block, w->outline->blocks)
        edit_block(w, block);
    g_array_sort(w->edits, compare_edits);
    return true;
}

static void write_source(writer *w, const gim_source *source) {
    int at = 0, unused_end = 0;
    GIM_EACH (edit, each, w->edits) {
        if (each->source != source || each->start < unused_end)
            continue;
        if (each->is_unused)
            unused_end = each->end;
        g_string_append_len(w->out, source->text + at, MAX(each->start - at, 0));
        g_string_append(w->out, each->text);
        if (each->included && each->included != w->desc->common)
            write_source(w, each->included);
        at = MAX(at, each->end);
    }
    g_string_append(w->out, source->text + at);
    if (!g_str_has_suffix(w->out->str, "\n"))
        g_string_append_c(w->out, '\n');
}

/* Defines `name` as `meaning`, if the pass uses that name and has nothing of its own by it. */
static void write_alias(writer *w, const char *name, const char *meaning) {
    const gim_declaration *own = gim_outline_find(w->outline, name);
    if (gim_unit_mentions(w->desc->pass->fragment, name) &&
        (!own || (own->qualifiers & GIM_UNIFORM)))
        g_string_append_printf(w->out, "#define %s %s\n", name, meaning);
}

static void write_preamble(writer *w) {
    const gim_unit *unit = w->desc->pass->fragment;
    for (char **define = w->desc->pass->defines; *define; define++) {
        g_auto(GStrv) parts = g_strsplit(*define, "=", 2);
        g_string_append_printf(w->out, "#define %s %s\n", parts[0], parts[1] ? parts[1] : "1");
    }
    for (const gim_host_uniform *uniform = GIM_HOST_UNIFORMS; uniform->info.name; uniform++)
        if (uniform->on_shadertoy)
            write_alias(w, uniform->info.name, uniform->on_shadertoy);
    for (int i = 0; i < GIM_COUNT(RENAMED_FUNCTIONS); i++)
        write_alias(w, RENAMED_FUNCTIONS[i].old_name, RENAMED_FUNCTIONS[i].name);
    if (unit->defines_shader_toy)
        g_string_append(w->out, "#define SHADER_TOY 1\n");
    if (uses_host_print(w))
        g_string_append(w->out, "#define gim_print\n");
}

/* Each '@' stands for the prefix of our own names. */
static void append_template(writer *w, const char *template) {
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "@", w->prefix, 0);
    g_string_append(w->out, text->str);
}

static void write_pass(writer *w) {
    const gim_unit *unit = w->desc->pass->fragment;
    bool has_main = gim_outline_find(w->outline, "main");
    write_preamble(w);
    if (has_main)
        append_template(w, "#define main @main\n#define mainImage @image\nvec4 @frag_color;\n");
    if (has_main && gim_unit_mentions(unit, "gl_FragColor"))
        append_template(w, "#define gl_FragColor @frag_color\n");
    GIM_EACH_POINTER (gim_source, root, unit->roots)
        if (root != w->desc->common)
            write_source(w, root);
    if (!has_main)
        return;
    const char *output = w->own_output ? w->own_output : "@frag_color";
    append_template(w, gim_store_printf(w->strings,
                                        "#undef mainImage\n"
                                        "void mainImage(out vec4 @color, in vec2 @pixel) {\n"
                                        "    main();\n    @color = %s;\n}\n",
                                        output));
}

static bool holds_text(const gim_unit *unit, const char *text) {
    const gim_source *searched = NULL;
    GIM_EACH (gim_token, token, unit->tokens) {
        if (strstr(token->text, text) ||
            (token->source != searched && strstr(token->source->text, text)))
            return true;
        searched = token->source;
    }
    return false;
}

static const char *choose_prefix(const gim_unit *unit, gim_store *strings) {
    const char *prefix = "gim_own_";
    for (int i = 2; holds_text(unit, prefix); i++)
        prefix = gim_store_printf(strings, "gim_own%d_", i);
    return prefix;
}

char *gim_bundle_source(const gim_bundle_source_desc *desc, bool only_common, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(desc->pass->fragment->tokens, err);
    g_autoptr(gim_store) strings = gim_store_new();
    g_autoptr(GArray) edits = GIM_ARRAY(edit);
    g_autoptr(GString) out = g_string_new(NULL);
    writer w = {.desc = desc,
                .outline = outline,
                .strings = strings,
                .edits = edits,
                .out = out,
                .prefix = choose_prefix(desc->pass->fragment, strings)};
    if (!outline || !collect_edits(&w, err))
        return NULL;
    if (only_common) {
        write_preamble(&w);
        write_source(&w, desc->common);
    } else {
        write_pass(&w);
    }
    g_autoptr(GRegex) blank_lines = g_regex_new("\n{3,}", G_REGEX_RAW, 0, NULL);
    const char *text = out->str + strspn(out->str, "\n");
    return g_regex_replace_literal(blank_lines, text, -1, 0, "\n\n", 0, NULL);
}
