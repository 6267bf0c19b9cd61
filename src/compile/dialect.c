#include "compile/instrument/prints.h"
#include "compile/rewrite.h"

#define HEADER_END "#line 1\n"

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
    "precision highp sampler2DArray; precision highp samplerCubeShadow;\n" HEADER_END;
static const char DESKTOP_HEADER[] = "#version 460 core\n" HEADER_END;

/* Wraps the third argument of expect_near in a conversion. If the call itself had to convert an
 * integer tolerance, its overloads would be ambiguous. */
static void convert_tolerance(gim_rewrite *rewrite, int open) {
    const gim_outline *outline = rewrite->outline;
    if (gim_count_arguments(outline, open) != 3)
        return;
    int first_comma = gim_outline_expression_end(outline, open + 1);
    int second_comma = gim_outline_expression_end(outline, first_comma + 1);
    rewrite->text[second_comma] = ", gim_as_tolerance(";
    rewrite->text[outline->partner[open]] = "))";
}

/* The host's prints and assertions take the position of the call as their first argument. It is 0
 * when nothing is recorded, because glslang is slow with many different numbers. */
static void pass_call_position(gim_rewrite *rewrite, int call) {
    gim_rewrite_set(rewrite, call + 1, "(%d,", rewrite->dialect->prints ? call : 0);
}

static bool is_recorded(const gim_rewrite *rewrite, int print) {
    const gim_dialect *dialect = rewrite->dialect;
    bool is_silenced = dialect->evaluates && !gim_outline_is_host(rewrite->outline, print);
    return dialect->prints && !is_silenced;
}

static void rewrite_print(gim_rewrite *rewrite, int call) {
    if (is_recorded(rewrite, call) && !rewrite->dialect->splits_prints) {
        rewrite->text[call] = "gim_print";
        pass_call_position(rewrite, call);
    } else {
        /* The arguments remain, in their brackets, and so keep their side effects. */
        rewrite->text[call] = "";
    }
}

/* Puts each argument in a ?:, as compile/instrument/prints.h says. This goes from the outside in,
 * so an argument's copy holds no markers. */
static void mark_printed_arguments(gim_rewrite *rewrite) {
    const gim_outline *outline = rewrite->outline;
    for (int call = 0; call < outline->count; call++) {
        if (!gim_rewrite_is_print(rewrite, call) || !is_recorded(rewrite, call))
            continue;
        int before = call + 1;
        while (before == call + 1 || gim_outline_is(outline, before, ",")) {
            int end = gim_print_argument_end(outline, before + 1);
            const char *copy = gim_rewrite_span(rewrite, before + 1, end);
            gim_rewrite_set(rewrite, before, "%s " GIM_PRINT_MARKER "(%d) ? (",
                            rewrite->text[before], before);
            gim_rewrite_set(rewrite, end, ") : (false, %s) %s", copy, rewrite->text[end]);
            before = end;
        }
    }
}

static void rewrite_assertion(gim_rewrite *rewrite, int call) {
    const char *name = rewrite->outline->tokens[call].text;
    gim_rewrite_set(rewrite, call, "gim_%s", name);
    pass_call_position(rewrite, call);
    if (gim_equal(name, "expect_near"))
        convert_tolerance(rewrite, call + 1);
}

static bool is_kept_depth_report(const gim_rewrite *rewrite, int at) {
    if (!rewrite->dialect->keeps_depth || !gim_outline_is(rewrite->outline, at, GIM_DEPTH_REPORT))
        return false;
    const gim_declaration *meaning = rewrite->meanings[at];
    return meaning && meaning->kind == GIM_FUNCTION && meaning->name != at;
}

static void rewrite_calls(gim_rewrite *rewrite) {
    for (int at = 0; at < rewrite->outline->count; at++) {
        if (gim_rewrite_is_print(rewrite, at))
            rewrite_print(rewrite, at);
        else if (gim_rewrite_is_assertion(rewrite, at))
            rewrite_assertion(rewrite, at);
        else if (is_kept_depth_report(rewrite, at))
            rewrite->text[at] = "gim_keep_depth";
    }
}

/* Browsers clear `out` parameters, and local variables that have no initialiser. */
static bool starts_at_zero(const gim_declaration *declaration) {
    if (declaration->kind == GIM_PARAMETER)
        return declaration->body && (declaration->qualifiers & (GIM_IN | GIM_OUT)) == GIM_OUT;
    return declaration->kind == GIM_VARIABLE && !declaration->global &&
           !gim_declaration_has_initialiser(declaration);
}

/* The SPIR-V does not show where a variable was declared, so a copy of it marks the place. Unlike
 * an initialiser or an assignment, a copy can be written for every type and in a loop's header. */
static void mark_zero(gim_rewrite *rewrite, const gim_declaration *variable) {
    const char *name = rewrite->text[variable->name];
    /* Unlike its position, its index is the same after a sign is typed further up. */
    int index = gim_declaration_index(rewrite->outline, variable);
    const char *dimensions = gim_rewrite_span(rewrite, variable->name + 1, variable->value);
    if (variable->kind == GIM_PARAMETER) {
        /* The function's "{" becomes "{ TYPE marker = name;". */
        const char *type = gim_rewrite_span(rewrite, variable->type, variable->type_end);
        gim_rewrite_set(rewrite, variable->body, "%s %s " GIM_ZERO_MARKER "%d %s = %s;",
                        rewrite->text[variable->body], type, index, dimensions, name);
    } else if (gim_declaration_is_terminated(rewrite->outline, variable)) {
        /* "TYPE name;" becomes "TYPE name, marker = name;". */
        gim_rewrite_set(rewrite, variable->end, ", " GIM_ZERO_MARKER "%d %s = %s %s", index,
                        dimensions, name, rewrite->text[variable->end]);
    }
}

/* The compiler keeps no variable for a constant. So "const T c = 1;" is followed by "T c_ = c;",
 * whose name has the same number. That cannot be written in a loop's header. */
static void copy_constant(gim_rewrite *rewrite, const gim_declaration *constant) {
    const gim_outline *outline = rewrite->outline;
    if (constant->kind != GIM_VARIABLE || constant->global || !(constant->qualifiers & GIM_CONST))
        return;
    if (gim_outline_is_host(outline, constant->name) ||
        gim_outline_is(outline, constant->first - 1, "(") ||
        constant->type_dims > constant->type + 1)
        return;
    int end = gim_outline_list_end(outline, constant->end);
    const char *name = rewrite->text[constant->name];
    gim_rewrite_set(rewrite, end, "%s %s %s_ %s = %s;", rewrite->text[end],
                    gim_rewrite_span(rewrite, constant->type, constant->type_end), name,
                    gim_rewrite_span(rewrite, constant->name + 1, constant->value), name);
}

static bool calls_declared_function(const gim_rewrite *rewrite, int first, int end) {
    for (int at = first; at < end; at++) {
        if (rewrite->meanings[at] && rewrite->meanings[at]->kind == GIM_FUNCTION)
            return true;
        if (gim_rewrite_is_print(rewrite, at) && is_recorded(rewrite, at))
            return true;
    }
    return false;
}

/* Desktop drivers accept two initialisers that no ES extension allows: one in braces, and one for a
 * global that calls a function of the user's. */
static bool has_desktop_initialiser(const gim_rewrite *rewrite, const gim_declaration *variable) {
    if (variable->kind != GIM_VARIABLE || !gim_declaration_has_initialiser(variable))
        return false;
    if (gim_outline_is(rewrite->outline, variable->value + 1, "{"))
        return true;
    return variable->global && calls_declared_function(rewrite, variable->value, variable->end);
}

static GString *write_lines(const gim_rewrite *rewrite) {
    GString *lines = g_string_new(rewrite->needs_desktop ? DESKTOP_HEADER : ES_HEADER);
    for (int at = 0; at < rewrite->outline->count; at++) {
        g_string_append(lines, rewrite->text[at]);
        g_string_append_c(lines, '\n');
    }
    return lines;
}

char **gim_dialect_lines(const char *text) {
    return g_strsplit_set(strstr(text, HEADER_END) + strlen(HEADER_END), "\n", -1);
}

GString *gim_dialect_write(const gim_outline *outline, const gim_dialect *dialect,
                           GPtrArray *uniforms) {
    g_autoptr(gim_store) strings = gim_store_new();
    g_autofree const char **text = g_new0(const char *, outline->count + 1);
    g_autofree const gim_declaration **meanings = gim_resolve_names(outline);
    gim_rewrite rewrite = {.outline = outline,
                           .dialect = dialect,
                           .meanings = meanings,
                           .text = text,
                           .strings = strings,
                           .needs_desktop = dialect->desktop};
    gim_rewrite_names(&rewrite);
    rewrite_calls(&rewrite);
    gim_rewrite_constants(&rewrite);
    if (dialect->splits_prints)
        mark_printed_arguments(&rewrite);
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        if (starts_at_zero(declaration))
            mark_zero(&rewrite, declaration);
        if (dialect->numbers_locals)
            copy_constant(&rewrite, declaration);
        if (has_desktop_initialiser(&rewrite, declaration))
            rewrite.needs_desktop = true;
    }
    gim_rewrite_globals(&rewrite, uniforms);
    gim_rewrite_number_copies(&rewrite);
    return write_lines(&rewrite);
}
