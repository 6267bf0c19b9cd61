/* The token pass's treatment of uniforms, inputs and outputs. */
#include "compile/rewrite.h"

/* A global variable, as the texts of its parts. They are taken before any is edited, because the
 * variables of one statement share a type. */
typedef struct {
    const gim_declaration *d;
    const char *element_type, *type, *name, *dimensions;
} global;

/* Makes the declarator a statement of its own, so that each can be treated apart. */
static void restate(gim_rewrite *r, const gim_declaration *d, const char *statement) {
    gim_rewrite_blank(r, d->first, d->type_end);
    gim_rewrite_blank(r, d->name, d->end + 1);
    r->text[d->name] = statement;
}

static bool has_default(const global *uniform) {
    return uniform->d->value < uniform->d->end;
}

/* ES has no uniform defaults. A constant takes the value, and a global that is assigned it brings
 * it into the SPIR-V. */
static void split_default(gim_rewrite *r, const global *u, bool declares) {
    const gim_declaration *d = u->d;
    const char *constant = gim_store_printf(r->strings, "gim_initial_%s", u->name);
    bool is_array = gim_declaration_is_array(d);
    const char *size = is_array ? gim_store_printf(r->strings, "[%s.length()]", constant) : "";
    const char *declaration =
        gim_store_printf(r->strings, "uniform %s %s%s;", u->element_type, u->name, size);
    gim_rewrite_blank(r, d->first, d->type_end);
    GIM_REWRITE(r, d->name, "const %s %s", u->type, constant);
    GIM_REWRITE(r, d->end, "; %s %s " GIM_DEFAULT_PREFIX "%s%s = %s;", declares ? declaration : "",
                u->element_type, u->name, size, constant);
}

/* Several files may declare one uniform, and the first default that one of them gives is kept.
 * `earlier` maps a name to its declaration with that default, or else to its latest. */
static void rewrite_uniform(gim_rewrite *r, const global *u, GHashTable *earlier,
                            GPtrArray *uniforms) {
    const global *before = g_hash_table_lookup(earlier, u->name);
    bool repeats = before && gim_equal(before->type, u->type);
    if (repeats && has_default(before)) {
        restate(r, u->d, "");
        return;
    }
    g_hash_table_insert(earlier, (char *)u->name, (void *)u);
    if (!repeats)
        g_ptr_array_add(uniforms, (void *)u->d);
    if (has_default(u))
        split_default(r, u, !repeats);
    else if (repeats)
        restate(r, u->d, "");
    else
        restate(r, u->d,
                gim_store_printf(r->strings, "uniform %s %s %s;", u->type, u->name, u->dimensions));
}

static void rewrite_fragment_interface(gim_rewrite *r, const global *v) {
    const gim_declaration *d = v->d;
    if (d->qualifiers & GIM_OUT) /* The host's main copies it to the real output. */
        gim_rewrite_blank(r, d->first, d->type);
    else if (!r->dialect->has_varyings && gim_outline_is(r->outline, d->type, "vec2"))
        restate(r, d, gim_store_printf(r->strings, "vec2 %s = gim_frag_uv;", v->name));
}

void gim_rewrite_globals(gim_rewrite *r, GPtrArray *uniforms) {
    const gim_outline *o = r->outline;
    g_autoptr(GArray) globals = GIM_ARRAY(global);
    GIM_EACH (gim_declaration, d, o->declarations) {
        if (!d->global || d->kind != GIM_VARIABLE ||
            !(d->qualifiers & (GIM_UNIFORM | GIM_IN | GIM_OUT)))
            continue;
        global found = {.d = d,
                        .element_type = gim_rewrite_span(r, d->type, d->type_dims),
                        .type = gim_rewrite_span(r, d->type, d->type_end),
                        .name = r->text[d->name],
                        .dimensions = gim_rewrite_span(r, d->name + 1, d->value)};
        g_array_append_val(globals, found);
    }

    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (global, each, globals) {
        const gim_declaration *d = each->d;
        /* A statement that also defines a struct is left whole. */
        bool can_restate = d->type_dims == d->type + 1 && gim_declaration_is_terminated(o, d);
        bool is_uniform = d->qualifiers & GIM_UNIFORM;
        if (is_uniform && can_restate)
            rewrite_uniform(r, each, earlier, uniforms);
        else if (is_uniform)
            g_ptr_array_add(uniforms, (void *)d);
        else if (can_restate && !r->dialect->vertex && !gim_token_is_host(&o->tokens[d->name]))
            rewrite_fragment_interface(r, each);
    }
}
