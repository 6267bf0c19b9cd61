#include "compile/rewrite.h"

/* The present text of tokens `first` up to `end`. */
static const char *span(const gim_rewrite *r, int first, int end) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = first; i < end; i++)
        g_string_append_printf(text, "%s ", r->text[i]);
    return gim_store_intern(r->strings, text->str);
}

#define SET(r, at, ...) ((r)->text[at] = gim_store_printf((r)->strings, __VA_ARGS__))

static bool is_host(const gim_rewrite *r, const gim_declaration *d) {
    return r->outline->tokens[d->name].source->kind == GIM_SOURCE_HOST;
}

static bool is_terminated(const gim_outline *o, const gim_declaration *d) {
    return gim_outline_is(o, d->end, ";") || gim_outline_is(o, d->end, ",");
}

/* glslang forgets where a variable was declared, so a copy of it marks the place. That works for
 * every type, and inside the head of a for loop. */
static void mark_zero(gim_rewrite *r, const gim_declaration *d) {
    const char *dimensions = span(r, d->name + 1, d->value), *name = r->text[d->name];
    if (d->kind == GIM_PARAMETER)
        SET(r, d->body, "%s %s " GIM_ZERO_MARKER "%d %s = %s;", r->text[d->body],
            span(r, d->type, d->type_end), d->name, dimensions, name);
    else if (is_terminated(r->outline, d))
        SET(r, d->end, ", " GIM_ZERO_MARKER "%d %s = %s %s", d->name, dimensions, name,
            r->text[d->end]);
}

/* A global declared with a storage qualifier, as the texts of its parts. */
typedef struct {
    const gim_declaration *d;
    const char *base, *type, *name, *dimensions;
} interface;

static interface describe(const gim_rewrite *r, const gim_declaration *d) {
    return (interface){d, span(r, d->type, d->type_dims), span(r, d->type, d->type_end),
                       r->text[d->name], span(r, d->name + 1, d->value)};
}

/* Makes the declarator a statement of its own, so that each can be treated apart. */
static void restate(gim_rewrite *r, const gim_declaration *d, const char *statement) {
    gim_rewrite_blank(r, d->first, d->type_end);
    gim_rewrite_blank(r, d->name, d->end + 1);
    r->text[d->name] = statement;
}

static const char *plain_uniform(const gim_rewrite *r, const interface *u) {
    return gim_store_printf(r->strings, "uniform %s %s %s;", u->type, u->name, u->dimensions);
}

/* ES has no uniform defaults. A constant takes the value, and a global that is assigned it brings
 * it into the SPIR-V. */
static void split_default(gim_rewrite *r, const interface *u) {
    const gim_declaration *d = u->d;
    const char *name = gim_declared_name(r->outline, d);
    const char *constant = gim_store_printf(r->strings, "gim_initial_%s", name);
    bool is_array = d->type_end > d->type_dims || d->value > d->name + 1;
    const char *size = is_array ? gim_store_printf(r->strings, "[%s.length()]", constant) : "";
    gim_rewrite_blank(r, d->first, d->type_end);
    SET(r, d->name, "const %s %s", u->type, constant);
    SET(r, d->end, "; uniform %s %s%s; %s " GIM_DEFAULT_PREFIX "%s%s = %s;", u->base, u->name, size,
        u->base, name, size, constant);
}

/* `owners` maps each global's name to the declaration that decides its type: the user's first, or
 * failing that the host's. A uniform is declared once, where it first appears. */
static void rewrite_uniform(gim_rewrite *r, const interface *u, GHashTable *owners,
                            GHashTable *written, GArray *uniforms) {
    const char *name = gim_declared_name(r->outline, u->d);
    const interface *owner = g_hash_table_lookup(owners, name);
    bool repeats = g_hash_table_contains(written, name) && gim_equal(owner->type, u->type);
    if (repeats || (is_host(r, u->d) && !(owner->d->qualifiers & GIM_UNIFORM))) {
        restate(r, u->d, "");
        return;
    }
    g_hash_table_add(written, (char *)name);
    g_array_append_val(uniforms, u->d->name);
    if (u->d->value < u->d->end)
        split_default(r, u);
    else
        restate(r, u->d, plain_uniform(r, is_host(r, u->d) ? owner : u));
}

static void rewrite_interface(gim_rewrite *r, const interface *v, GHashTable *owners) {
    const gim_declaration *d = v->d;
    const interface *owner = g_hash_table_lookup(owners, gim_declared_name(r->outline, d));
    bool fragment = !r->dialect->vertex;
    if (is_host(r, d)) {
        if (owner != v)
            restate(r, d, "");
    } else if (fragment && (d->qualifiers & GIM_OUT)) {
        /* The host's main copies it to the real output. */
        gim_rewrite_blank(r, d->first, d->type);
    } else if (fragment && !r->dialect->has_varyings &&
               gim_outline_is(r->outline, d->type, "vec2")) {
        restate(r, d, gim_store_printf(r->strings, "vec2 %s = gim_frag_uv;", v->name));
    }
}

static void rewrite_globals(gim_rewrite *r, GArray *uniforms) {
    const gim_outline *o = r->outline;
    g_autoptr(GArray) globals = GIM_ARRAY(interface);
    GIM_EACH (gim_declaration, d, o->declarations) {
        bool is_simple =
            d->kind == GIM_VARIABLE && d->type_dims == d->type + 1 && is_terminated(o, d);
        interface global = is_simple && d->global ? describe(r, d) : (interface){.d = d};
        if (d->global)
            g_array_append_val(globals, global);
    }

    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (interface, global, globals) {
        const char *name = gim_declared_name(o, global->d);
        const interface *owner = g_hash_table_lookup(owners, name);
        if (!owner || (is_host(r, owner->d) && !is_host(r, global->d)))
            g_hash_table_insert(owners, (char *)name, global);
        global->type = global->type ? global->type : "";
    }

    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    GIM_EACH (interface, global, globals) {
        if (global->name && (global->d->qualifiers & GIM_UNIFORM))
            rewrite_uniform(r, global, owners, written, uniforms);
        else if (global->name && (global->d->qualifiers & (GIM_IN | GIM_OUT)))
            rewrite_interface(r, global, owners);
    }
}

/* glslang cannot fold these, though they make constant expressions. */
static bool defeats_folding(const char *name) {
    return gim_one_of(
        name,
        "transpose inverse determinant matrixCompMult outerProduct floatBitsToInt floatBitsToUint "
        "intBitsToFloat uintBitsToFloat packHalf2x16 unpackHalf2x16 packSnorm2x16 unpackSnorm2x16 "
        "packUnorm2x16 unpackUnorm2x16 sinh cosh tanh asinh acosh atanh");
}

/* A constant that glslang would not see as one becomes a variable, and so do those made from it. */
static void demote_constants(gim_rewrite *r) {
    const gim_outline *o = r->outline;
    g_autoptr(GHashTable) varying = g_hash_table_new(g_str_hash, g_str_equal);
    const gim_declaration *all = (gim_declaration *)(void *)o->declarations->data,
                          *end = all + o->declarations->len;
    for (const gim_declaration *first = all, *next; first < end; first = next) {
        bool is_constant = first->kind == GIM_VARIABLE && (first->qualifiers & GIM_CONST);
        bool varies = first->kind == GIM_FUNCTION || (first->qualifiers & GIM_UNIFORM);
        for (next = first; next < end && next->first == first->first; next++)
            for (int i = next->value; is_constant && i < next->end; i++)
                varies |=
                    !gim_outline_is(o, i - 1, ".") &&
                    (defeats_folding(r->text[i]) || g_hash_table_contains(varying, r->text[i]));
        if (is_constant && varies)
            gim_rewrite_blank(r, first->first, first->type);
        for (const gim_declaration *d = first; d < next; d++)
            if (varies)
                g_hash_table_add(varying, (char *)r->text[d->name]);
            else if (is_constant)
                g_hash_table_remove(varying, r->text[d->name]);
    }
}

/* The first number from `at` that GLSL would let be a variable instead, or `end`. Array sizes,
 * texel offsets and gathered components must stay constant. */
static int next_free_literal(const gim_outline *o, int at, int end) {
    for (; at < end && o->tokens[at].kind != GIM_TOKEN_NUMBER; at++) {
        const char *text = o->tokens[at].text;
        if (gim_equal(text, "["))
            at = o->partner[at];
        else if (g_str_has_prefix(text, "tex") &&
                 (g_str_has_suffix(text, "Offset") || g_str_has_prefix(text, "textureGather")))
            at = MAX(at, o->partner[at + 1]);
    }
    return MIN(at, end);
}

/* Makes literals depend on a uniform that is zero, each in its own way so that the driver cannot
 * cancel equal ones. */
static void unfold_literals(gim_rewrite *r, int at, int end) {
    for (; (at = next_free_literal(r->outline, at, end)) < end; at++) {
        const char *text = r->outline->tokens[at].text;
        if (!strpbrk(text, "xX") && strpbrk(text, ".eEfF"))
            SET(r, at, "intBitsToFloat(floatBitsToInt(%s) ^ (gim_zero & %d))", text, at);
        else
            SET(r, at, "(%s ^ %s(gim_zero & %d))", text, strpbrk(text, "uU") ? "uint" : "", at);
    }
}

/* The host's functions take the token of the call first, as its site. Only records need it, and
 * glslang is slow with many different numbers. */
static void rewrite_calls(gim_rewrite *r) {
    const gim_outline *o = r->outline;
    for (int i = 0; i + 1 < o->count; i++) {
        bool prints = gim_equal(r->text[i], "gim_print");
        bool asserts = r->dialect->asserts && gim_one_of(r->text[i], GIM_ASSERTIONS);
        if (!(prints || asserts) || !gim_outline_is(o, i + 1, "(") ||
            gim_outline_is(o, i - 1, "void"))
            continue;
        /* An evaluated expression's own value is the only thing printed. */
        bool silenced = r->dialect->unfold_end && o->tokens[i].source->kind != GIM_SOURCE_HOST;
        if (prints && (!r->dialect->prints || silenced)) {
            r->text[i] = "";
            continue;
        }
        if (asserts)
            unfold_literals(r, i + 2, o->partner[i + 1]);
        SET(r, i, "%s%s", asserts ? "gim_" : "", o->tokens[i].text);
        SET(r, i + 1, "(%d,", r->dialect->prints ? i : 0);
    }
}

static bool runs_once(const gim_outline *o, int do_at) {
    return gim_outline_is(o, do_at + 1, "{") &&
           gim_outline_is(o, o->partner[do_at + 1] + 3, "false") &&
           gim_outline_is(o, o->partner[do_at + 1] + 4, ")");
}

/* In a loop with no test at its top, Mesa 22.3 goes on changing the values of a pixel that has
 * left, while other pixels remain. So each such loop gets a test that always lets it go on. */
static void test_loops_at_top(gim_rewrite *r) {
    const gim_outline *o = r->outline;
    for (int i = 0; i < o->count; i++) {
        if (gim_outline_is(o, i, "do") && !runs_once(o, i))
            r->text[i] = "do if (gim_zero != 0) break; else";
        if (!gim_outline_is(o, i + 1, "(") || !gim_one_of(o->tokens[i].text, "for while"))
            continue;
        int test = i + 2, close = o->partner[i + 1];
        while (gim_outline_is(o, i, "for") && test < close && !gim_outline_is(o, test - 1, ";"))
            test++;
        if (gim_outline_is(o, test, ";"))
            r->text[test] = "gim_zero == 0;";
        else if (gim_outline_is(o, test, "true") && gim_one_of(o->tokens[test + 1].text, "; )"))
            r->text[test] = "gim_zero == 0";
    }
}

void gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect, GString *out,
                       GArray *uniforms) {
    g_autoptr(gim_store) strings = gim_store_new();
    g_autofree const char **text = g_new0(const char *, outline->count + 1);
    gim_rewrite r = {outline, dialect, strings, text};
    gim_rewrite_names(&r);
    unfold_literals(&r, dialect->unfold_first, dialect->unfold_end);
    demote_constants(&r);
    rewrite_calls(&r);
    test_loops_at_top(&r);
    GIM_EACH (gim_declaration, d, outline->declarations) {
        bool unset_local = d->kind == GIM_VARIABLE && !d->global && d->value == d->end;
        bool out_parameter = d->kind == GIM_PARAMETER && d->body && (d->qualifiers & GIM_OUT);
        if (unset_local || out_parameter)
            mark_zero(&r, d);
    }
    rewrite_globals(&r, uniforms);
    for (int i = 0; i < outline->count; i++)
        g_string_append_c(g_string_append(out, text[i]), '\n');
}
