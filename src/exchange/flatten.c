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
} flattener;

/* Names of other hosts, and what they are on the site. */
static const char *const ALIASES[][2] = {
    {"iGlobalTime", "iTime"},
    {"u_time", "iTime"},
    {"u_delta", "iTimeDelta"},
    {"u_frame", "iFrame"},
    {"u_date", "iDate"},
    {"u_resolution", "iResolution.xy"},
    {"u_mouse", "iMouse.xy"},
    {"u_tex0", "iChannel0"},
    {"u_tex1", "iChannel1"},
    {"u_tex2", "iChannel2"},
    {"u_tex3", "iChannel3"},
    {"texture2D", "texture"},
    {"textureCube", "texture"},
    {"texture2DLod", "textureLod"},
    {"gl_FragColor", "gim_frag_color"},
};

static const gim_uniform *find_uniform(const flattener *f, const char *name) {
    GIM_EACH (gim_uniform, uniform, f->desc->translation->uniforms)
        if (gim_equal(uniform->name, name))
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

static const char *baked_uniform(const flattener *f, const char *name) {
    const gim_uniform *uniform = find_uniform(f, name);
    bool is_camera = gim_one_of(name, "iEye iModel iView iViewMatrix iProjection");
    if (!uniform || !(is_camera || gim_is_parameter(uniform)))
        return "";
    g_autofree double *values = g_new0(double, MAX(gim_type_components(uniform->type), 16));
    if (!gim_playback_uniform(f->desc->playback, name, values))
        gim_parameter_value(f->desc->playback, uniform, values);
    if (gim_equal(name, "iProjection"))
        return baked_projection(f, values);
    g_autofree char *type = gim_type_name(uniform->type),
                    *value = gim_value_text(uniform->type, values);
    return gim_store_printf(f->strings, "const %s %s = %s;", type, name, value);
}

static bool edit_declaration(flattener *f, const gim_declaration *d, GHashTable *seen,
                             gim_error *err) {
    const gim_token *first = &f->outline->tokens[d->first], *last = &f->outline->tokens[d->end];
    const char *name = gim_declared_name(f->outline, d), *text = "";
    if (first->from_macro || last->from_macro || first->source != last->source)
        return gim_fail_at(err, first, GIM_ERR_SHADER,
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
        text = baked_uniform(f, name);
    }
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
    if (gim_unit_mentions(unit, "gim_print"))
        g_string_append(f->out, "#define gim_print(value) (value)\n");
}

static void write_pass(flattener *f) {
    const gim_unit *unit = f->desc->pass->fragment;
    bool has_main = gim_outline_find(f->outline, "main");
    write_preamble(f);
    if (has_main)
        g_string_append(
            f->out,
            "#define main gim_own_main\n#define mainImage gim_own_image\nvec4 gim_frag_color;\n");
    GIM_EACH_POINTER (gim_source, root, unit->roots)
        if (root != f->desc->common)
            write_source(f, root);
    if (has_main)
        g_string_append_printf(
            f->out,
            "#undef mainImage\nvoid mainImage(out vec4 gim_color, in vec2 gim_pixel) {\n"
            "    main();\n    gim_color = %s;\n}\n",
            f->own_output ? f->own_output : "gim_frag_color");
}

char *gim_flatten_source(const gim_flatten_desc *desc, bool only_common, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(desc->pass->fragment->tokens, err);
    g_autoptr(gim_store) strings = gim_store_new();
    g_autoptr(GArray) edits = GIM_ARRAY(edit);
    g_autoptr(GString) out = g_string_new(NULL);
    flattener f = {desc, outline, strings, edits, out, NULL};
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
