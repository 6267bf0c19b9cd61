#include "compile/rewrite.h"

static const char ES_HEADER[] =
    "#version 310 es\n"
    "#extension GL_EXT_shader_implicit_conversions : enable\n"
    "#extension GL_EXT_shader_non_constant_global_initializers : enable\n"
    "#extension GL_EXT_gpu_shader5 : enable\n"
    "precision highp float; precision highp int;\n"
    "precision highp sampler2D; precision highp sampler3D;\n"
    "precision highp samplerCube; precision highp sampler2DShadow;\n"
    "precision highp isampler2D; precision highp usampler2D;\n"
    "precision highp isampler3D; precision highp usampler3D;\n"
    "precision highp isamplerCube; precision highp usamplerCube;\n"
    "precision highp isampler2DArray; precision highp usampler2DArray;\n"
    "precision highp sampler2DArrayShadow;\n"
    "precision highp sampler2DArray; precision highp samplerCubeShadow;\n"
    "#line 1\n";
static const char DESKTOP_HEADER[] = "#version 450 core\n#line 1\n";

int gim_rewrite_blank(gim_rewrite *r, int first, int end) {
    for (int i = first; i < end; i++)
        r->text[i] = "";
    return end;
}

const char *gim_rewrite_span(const gim_rewrite *r, int first, int end) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = first; i < end; i++)
        g_string_append_c(g_string_append(text, r->text[i]), ' ');
    return gim_store_intern(r->strings, text->str);
}

static bool is_undeclared_call(const gim_rewrite *r, int at) {
    return gim_outline_is(r->outline, at + 1, "(") && !r->meanings[at];
}

bool gim_rewrite_is_assertion(const gim_rewrite *r, int at) {
    return r->dialect->asserts && is_undeclared_call(r, at) &&
           gim_one_of(r->outline->tokens[at].text, GIM_ASSERTIONS);
}

bool gim_rewrite_is_print(const gim_rewrite *r, int at) {
    return gim_outline_is(r->outline, at, "gim_print") && is_undeclared_call(r, at);
}

/* Were the tolerance converted by the call, an int would make expect_near's overloads ambiguous. */
static void convert_tolerance(gim_rewrite *r, int open) {
    const gim_outline *o = r->outline;
    if (gim_count_arguments(o, open) != 3)
        return;
    int comma = gim_outline_expression_end(o, gim_outline_expression_end(o, open + 1) + 1);
    r->text[comma] = ", gim_as_tolerance(";
    r->text[o->partner[open]] = "))";
}

/* The host's functions take the token of the call first, as its site. Only records need it, and
 * glslang is slow with many different numbers. */
static void rewrite_calls(gim_rewrite *r) {
    const gim_dialect *dialect = r->dialect;
    for (int at = 0; at < r->outline->count; at++) {
        const gim_token *token = &r->outline->tokens[at];
        bool prints = gim_rewrite_is_print(r, at);
        bool records = dialect->prints && (!dialect->evaluates || gim_token_is_host(token));
        if (prints && !records) {
            r->text[at] = "";
        } else if (prints || gim_rewrite_is_assertion(r, at)) {
            GIM_REWRITE(r, at, "%s%s", prints ? "" : "gim_", token->text);
            GIM_REWRITE(r, at + 1, "(%d,", dialect->prints ? at : 0);
            if (gim_token_is(token, "expect_near"))
                convert_tolerance(r, at + 1);
        }
    }
}

/* glslang forgets where a variable was declared, so a copy of it marks the place. That works for
 * every type, and inside the head of a for loop. */
static void mark_zero(gim_rewrite *r, const gim_declaration *d) {
    const char *dimensions = gim_rewrite_span(r, d->name + 1, d->value), *name = r->text[d->name];
    if (d->kind == GIM_PARAMETER)
        GIM_REWRITE(r, d->body, "%s %s " GIM_ZERO_MARKER "%d %s = %s;", r->text[d->body],
                    gim_rewrite_span(r, d->type, d->type_end), d->name, dimensions, name);
    else if (gim_declaration_is_terminated(r->outline, d))
        GIM_REWRITE(r, d->end, ", " GIM_ZERO_MARKER "%d %s = %s %s", d->name, dimensions, name,
                    r->text[d->end]);
}

static bool starts_at_zero(const gim_declaration *d) {
    if (d->kind == GIM_PARAMETER)
        return d->body && (d->qualifiers & (GIM_IN | GIM_OUT)) == GIM_OUT;
    return d->kind == GIM_VARIABLE && !d->global && d->value == d->end;
}

/* Two things that desktop drivers let pass, and that no ES extension allows: an initialiser in
 * braces, and a global's initialiser that calls the user's function. */
static bool has_desktop_initialiser(const gim_rewrite *r, const gim_declaration *d) {
    if (d->kind != GIM_VARIABLE || d->value == d->end)
        return false;
    for (int at = d->value; d->global && at < d->end; at++)
        if (r->meanings[at] && r->meanings[at]->kind == GIM_FUNCTION)
            return true;
    return gim_outline_is(r->outline, d->value + 1, "{");
}

GString *gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect,
                           GPtrArray *uniforms) {
    g_autoptr(gim_store) strings = gim_store_new();
    g_autofree const char **text = g_new0(const char *, outline->count + 1);
    g_autofree const gim_declaration **meanings = gim_resolve_names(outline);
    gim_rewrite r = {.outline = outline,
                     .dialect = dialect,
                     .meanings = meanings,
                     .strings = strings,
                     .text = text,
                     .needs_desktop = dialect->desktop};
    gim_rewrite_names(&r);
    rewrite_calls(&r);
    gim_rewrite_constants(&r);
    GIM_EACH (gim_declaration, d, outline->declarations) {
        if (starts_at_zero(d))
            mark_zero(&r, d);
        r.needs_desktop |= has_desktop_initialiser(&r, d);
    }
    gim_rewrite_globals(&r, uniforms);

    GString *out = g_string_new(r.needs_desktop ? DESKTOP_HEADER : ES_HEADER);
    for (int i = 0; i < outline->count; i++)
        g_string_append_c(g_string_append(out, text[i]), '\n');
    return out;
}
