#include "exchange/bundle.h"
#include "render/parameters.h"

/* Replaces part of a source. Where edits overlap, each one's text is still written. */
typedef struct {
    const gim_source *source;
    int start, end;
    const char *text;
    const gim_source *included;
} edit;

typedef struct {
    const gim_flatten_desc *desc;
    const gim_outline *outline;
    gim_store *strings;
    GArray *edits;
    GString *out;
    const char *own_output;
    const char *prefix; /* for the names that we add; no source holds it */
} flattener;

/* Names of other hosts, and what they are on the site. */
static const char *const ALIASES[][2] = {
    {"iGlobalTime", "iTime"},       {"u_time", "iTime"},      {"u_delta", "iTimeDelta"},
    {"u_frame", "iFrame"},          {"u_date", "iDate"},      {"u_resolution", "iResolution.xy"},
    {"u_mouse", "iMouse.xy"},       {"texture2D", "texture"}, {"textureCube", "texture"},
    {"texture2DLod", "textureLod"},
};

static const gim_uniform *find_uniform(const flattener *f, const char *name) {
    GIM_EACH (gim_uniform, uniform, f->desc->translation->uniforms)
        if (gim_equal(uniform->name, name) && !uniform->is_host)
            return uniform;
    return NULL;
}

/* The projection follows the site's own aspect ratio. */
static const char *baked_projection(const flattener *f, const double *matrix) {
    g_autofree char *text = gim_value_text((gim_type){GIM_FLOAT, 4, 4, 0}, matrix);
    g_autofree char *scale = gim_value_text((gim_type){GIM_FLOAT, 1, 1, 0}, matrix + 5);
    return gim_store_printf(f->strings,
                            "\n#define iProjection mat4(%s * iResolution.y / iResolution.x%s\n",
                            scale, strchr(text, ','));
}

static char *value_text(const flattener *f, const gim_uniform *uniform, double *values) {
    if (!gim_playback_uniform(f->desc->playback, uniform->name, values))
        gim_parameter_value(f->desc->playback, uniform, values);
    return gim_value_text(uniform->type, values);
}

static double *new_values(const gim_uniform *uniform) {
    return g_new0(double, MAX(gim_type_components(uniform->type), 16));
}

/* Whether any uniform's name starts so. */
static bool has_part(const flattener *f, const char *start) {
    GIM_EACH (gim_uniform, uniform, f->desc->translation->uniforms)
        if (g_str_has_prefix(uniform->name, start))
            return true;
    return false;
}

/* Appends the value of a struct uniform, or of the part of one that `name` names. The token `type`
 * is its type, or that of its elements. False for what a constant cannot hold. */
static bool append_part(const flattener *f, GString *text, const char *name, int type) {
    const gim_uniform *leaf = find_uniform(f, name);
    if (leaf) {
        g_autofree double *values = new_values(leaf);
        g_autofree char *value = value_text(f, leaf, values);
        g_string_append(text, value);
        return !leaf->sampler;
    }
    const gim_outline *o = f->outline;
    const gim_declaration *structure = gim_outline_find(o, o->tokens[type].text);
    if (!structure || structure->kind != GIM_STRUCT)
        return false;
    bool is_array = has_part(f, gim_store_printf(f->strings, "%s[", name)), is_whole = true;
    g_string_append_printf(text, is_array ? "%s[](" : "%s(", o->tokens[type].text);
    for (int i = 0; is_array && has_part(f, gim_store_printf(f->strings, "%s[%d]", name, i)); i++) {
        g_string_append(text, i ? ", " : "");
        is_whole &= append_part(f, text, gim_store_printf(f->strings, "%s[%d]", name, i), type);
    }
    int open = structure->name + 1, members = 0;
    GIM_EACH (gim_declaration, d, o->declarations) {
        if (is_array || d->kind != GIM_MEMBER || d->name < open || d->name > o->partner[open])
            continue;
        const char *member = gim_store_printf(f->strings, "%s.%s", name, gim_declared_name(o, d));
        g_string_append(text, members++ ? ", " : "");
        is_whole &= append_part(f, text, member, d->type);
    }
    g_string_append_c(text, ')');
    return is_whole;
}

static const char *baked_struct(const flattener *f, const gim_declaration *d) {
    const char *name = gim_declared_name(f->outline, d);
    bool is_array = has_part(f, gim_store_printf(f->strings, "%s[", name));
    g_autoptr(GString) value = g_string_new(NULL);
    if (!append_part(f, value, name, d->type))
        return NULL;
    return gim_store_printf(f->strings, "const %s %s%s = %s;", f->outline->tokens[d->type].text,
                            name, is_array ? "[]" : "", value->str);
}

/* What takes the place of a uniform's declaration; NULL if nothing can. */
static const char *baked_uniform(const flattener *f, const gim_declaration *d) {
    const char *name = gim_declared_name(f->outline, d);
    const gim_uniform *uniform = find_uniform(f, name);
    if (!uniform)
        return baked_struct(f, d);
    if (uniform->sampler) {
        const char *channel = gim_store_printf(f->strings, "iChannel%d", uniform->channel);
        if (gim_equal(name, channel))
            return "";
        return uniform->channel < GIM_SITE_CHANNELS
                   ? gim_store_printf(f->strings, "\n#define %s %s\n", name, channel)
               : uniform->referenced ? NULL
                                     : "";
    }
    bool is_camera = gim_one_of(name, "iEye iModel iView iViewMatrix iProjection");
    if (!is_camera && !gim_is_parameter(uniform))
        return "";
    g_autofree double *values = new_values(uniform);
    g_autofree char *type = gim_type_name(uniform->type), *value = value_text(f, uniform, values);
    if (gim_equal(name, "iProjection"))
        return baked_projection(f, values);
    return gim_store_printf(f->strings, "const %s %s = %s;", type, name, value);
}

static bool edit_declaration(flattener *f, const gim_declaration *d, GHashTable *seen,
                             gim_error *err) {
    const gim_token *first = &f->outline->tokens[d->first], *last = &f->outline->tokens[d->end];
    const char *name = gim_declared_name(f->outline, d), *text = "";
    if (first->from_macro || last->from_macro || first->source != last->source)
        return gim_fail_at(err, first, GIM_CODE_UNPORTABLE,
                           "'%s' is declared by a macro, so it cannot be bundled", name);
    if (d->qualifiers & GIM_OUT) {
        text = gim_store_printf(f->strings, "%s %s;", f->outline->tokens[d->type].text, name);
        bool has_alpha = gim_outline_is(f->outline, d->type, "vec4");
        if (!f->own_output)
            f->own_output = has_alpha ? name : gim_store_printf(f->strings, "vec4(%s, 1)", name);
    } else if (d->qualifiers & GIM_IN) {
        text =
            gim_store_printf(f->strings, "\n#define %s (gl_FragCoord.xy / iResolution.xy)\n", name);
    } else if (g_hash_table_add(seen, (char *)name)) {
        text = baked_uniform(f, d);
    }
    if (!text)
        return gim_fail_at(err, first, GIM_CODE_UNPORTABLE,
                           "the site has nothing to take the place of '%s'", name);
    edit made = {first->source, first->offset, last->offset + 1, text, NULL};
    g_array_append_val(f->edits, made);
    return true;
}

static int compare_edits(const void *a, const void *b) {
    return ((const edit *)a)->start - ((const edit *)b)->start;
}

static bool collect_edits(flattener *f, gim_error *err) {
    GIM_EACH (gim_directive, directive, f->desc->pass->fragment->directives) {
        edit made = {directive->at.source, directive->at.offset, directive->end, "",
                     directive->included};
        g_array_append_val(f->edits, made);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (gim_declaration, d, f->outline->declarations)
        if (d->global && d->kind == GIM_VARIABLE &&
            (d->qualifiers & (GIM_UNIFORM | GIM_IN | GIM_OUT)) &&
            !edit_declaration(f, d, seen, err))
            return false;
    g_array_sort(f->edits, compare_edits);
    return true;
}

static void write_source(flattener *f, const gim_source *source) {
    int at = 0;
    GIM_EACH (edit, each, f->edits) {
        if (each->source != source)
            continue;
        g_string_append_len(f->out, source->text + at, MAX(each->start - at, 0));
        g_string_append(f->out, each->text);
        if (each->included && each->included != f->desc->common)
            write_source(f, each->included);
        at = MAX(at, each->end);
    }
    g_string_append(f->out, source->text + at);
    if (!g_str_has_suffix(f->out->str, "\n"))
        g_string_append_c(f->out, '\n');
}

static void write_preamble(flattener *f) {
    const gim_unit *unit = f->desc->pass->fragment;
    for (char **define = f->desc->defines; define && *define; define++) {
        g_auto(GStrv) parts = g_strsplit(*define, "=", 2);
        g_string_append_printf(f->out, "#define %s %s\n", parts[0], parts[1] ? parts[1] : "1");
    }
    for (int i = 0; i < GIM_COUNT(ALIASES); i++) {
        const gim_declaration *own = gim_outline_find(f->outline, ALIASES[i][0]);
        if (gim_unit_mentions(unit, ALIASES[i][0]) && (!own || (own->qualifiers & GIM_UNIFORM)))
            g_string_append_printf(f->out, "#define %s %s\n", ALIASES[i][0], ALIASES[i][1]);
    }
    if (unit->defines_shader_toy)
        g_string_append(f->out, "#define SHADER_TOY 1\n");
    if (gim_unit_mentions(unit, "gim_print") && !gim_outline_find(f->outline, "gim_print"))
        g_string_append(f->out, "#define gim_print(value) (value)\n");
}

/* Each '@' stands for the prefix of our own names. */
static void append_template(flattener *f, const char *template) {
    g_autoptr(GString) text = g_string_new(template);
    g_string_replace(text, "@", f->prefix, 0);
    g_string_append(f->out, text->str);
}

static void write_pass(flattener *f) {
    const gim_unit *unit = f->desc->pass->fragment;
    bool has_main = gim_outline_find(f->outline, "main");
    write_preamble(f);
    if (has_main)
        append_template(f, "#define main @main\n#define mainImage @image\nvec4 @frag_color;\n");
    if (has_main && gim_unit_mentions(unit, "gl_FragColor"))
        append_template(f, "#define gl_FragColor @frag_color\n");
    GIM_EACH_POINTER (gim_source, root, unit->roots)
        if (root != f->desc->common)
            write_source(f, root);
    if (!has_main)
        return;
    const char *output = f->own_output ? f->own_output : "@frag_color";
    append_template(f, gim_store_printf(f->strings,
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

char *gim_flatten_source(const gim_flatten_desc *desc, bool only_common, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(desc->pass->fragment->tokens, err);
    g_autoptr(gim_store) strings = gim_store_new();
    g_autoptr(GArray) edits = GIM_ARRAY(edit);
    g_autoptr(GString) out = g_string_new(NULL);
    flattener f = {.desc = desc,
                   .outline = outline,
                   .strings = strings,
                   .edits = edits,
                   .out = out,
                   .prefix = choose_prefix(desc->pass->fragment, strings)};
    if (!outline || !collect_edits(&f, err))
        return NULL;
    if (only_common) {
        write_preamble(&f);
        write_source(&f, desc->common);
    } else {
        write_pass(&f);
    }
    return g_strdup(out->str + strspn(out->str, "\n"));
}
