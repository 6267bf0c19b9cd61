#include "glsl/directive.h"

#include "base/value.h"

static const gim_choice DIRECTIVES[] = {
    {.name = "include", .value = GIM_DIRECTIVE_INCLUDE},
    {.name = "version", .value = GIM_DIRECTIVE_VERSION},
    {.name = "iUniform", .value = GIM_DIRECTIVE_UNIFORM},
    {.name = "iKeyboard", .value = GIM_DIRECTIVE_KEYBOARD},
    {.name = "iVertex", .value = GIM_DIRECTIVE_VERTEX},
    {.name = "iFirstPersonControls", .value = GIM_DIRECTIVE_FIRST_PERSON},
    {.name = "StrictCompatibility", .value = GIM_DIRECTIVE_STRICT},
    {0},
};

static const gim_choice PRAGMAS[] = {
    {.name = "sound", .value = GIM_PRAGMA_SOUND},
    {.name = "buffer", .value = GIM_PRAGMA_BUFFER},
    {.name = "cubemap", .value = GIM_PRAGMA_CUBEMAP},
    {.name = "mesh", .value = GIM_PRAGMA_MESH},
    {.name = "camera", .value = GIM_PRAGMA_CAMERA},
    {.name = "loop", .value = GIM_PRAGMA_LOOP},
    {.name = "test", .value = GIM_PRAGMA_TEST},
    {.name = "golden", .value = GIM_PRAGMA_GOLDEN},
    {0},
};

/* The words are quoted as in a shell, and the topic may be in any letter case. */
static void parse_pragma(gim_store *store, gim_directive *directive) {
    directive->kind = GIM_PRAGMA_MALFORMED;
    int count;
    char **words;
    if (!g_shell_parse_argv(directive->argument, &count, &words, NULL)) {
        directive->pragma.problem = "#pragma gimbal is empty or has an unclosed quote";
        return;
    }
    gim_arena_take(store->arena, words);
    for (int i = 0; i < count; i++)
        gim_arena_take(store->arena, words[i]);
    int kind;
    gim_error problem;
    if (!gim_choice_parse(PRAGMAS, words[0], &kind, &problem)) {
        directive->pragma.problem = gim_store_intern(store, problem.message);
        return;
    }
    directive->kind = kind;
    directive->pragma.topic = words[0];
    directive->pragma.words = words + 1;
    directive->pragma.count = count - 1;
}

static bool has_token(const gim_directive_line *line, int at, const char *text) {
    return at < line->count && gim_token_is(&line->tokens[at], text);
}

/* Reads a literal and any sign before it. Returns the index after it, or 0 if there is none. */
static int parse_number(const gim_directive_line *line, int at, double *number) {
    bool is_negative = has_token(line, at, "-");
    if (is_negative || has_token(line, at, "+"))
        at++;
    if (at >= line->count || line->tokens[at].kind != GIM_TOKEN_NUMBER)
        return 0;
    double magnitude = g_ascii_strtod(line->tokens[at].text, NULL);
    if (!gim_scalar_holds(GIM_FLOAT, magnitude))
        return 0;
    *number = is_negative ? -magnitude : magnitude;
    return at + 1;
}

/* Reads "MIN, MAX". */
static void parse_range(const gim_directive_line *line, int at, gim_parameter_hints *hints) {
    double min, max;
    int comma = parse_number(line, at, &min);
    if (comma && has_token(line, comma, ",") && parse_number(line, comma + 1, &max)) {
        hints->min = min;
        hints->max = max;
    }
}

enum { UNIFORM_TYPE = 1, UNIFORM_NAME = 2 };

/* The index after the declaration that an #iUniform line starts with. */
static int declaration_end(const gim_directive_line *line) {
    for (int at = UNIFORM_NAME + 1; at < line->count; at++)
        if (has_token(line, at, "in") || has_token(line, at, "step") || has_token(line, at, ";"))
            return at;
    return line->count;
}

static void parse_uniform(const gim_directive_line *line, gim_directive *directive) {
    gim_parameter_hints *hints = &directive->uniform.hints;
    directive->uniform.name = line->count > UNIFORM_NAME ? line->tokens[UNIFORM_NAME].text : "";
    if (has_token(line, UNIFORM_TYPE, "color3"))
        hints->hint = GIM_HINT_COLOR;
    for (int at = declaration_end(line); at < line->count; at++) {
        if (has_token(line, at, "in") && has_token(line, at + 1, "{"))
            parse_range(line, at + 2, hints);
        if (has_token(line, at, "step"))
            parse_number(line, at + 1, &hints->step);
    }
}

gim_directive gim_directive_parse(gim_store *store, const gim_directive_line *line) {
    const char *name = line->tokens->text;
    bool is_pragma = gim_equal(name, "pragma");
    int skipped = is_pragma ? 2 : 1;
    g_autofree char *argument = gim_tokens_text(line->tokens + skipped, line->count - skipped);
    gim_directive directive = {.kind = gim_choice_find(DIRECTIVES, name, GIM_DIRECTIVE_UNKNOWN),
                               .at = line->hash,
                               .end = line->end,
                               .name = name,
                               .argument = gim_store_intern(store, argument)};
    if (g_str_has_prefix(name, "iChannel"))
        directive.kind = GIM_DIRECTIVE_CHANNEL;
    else if (is_pragma)
        parse_pragma(store, &directive);
    else if (directive.kind == GIM_DIRECTIVE_UNIFORM)
        parse_uniform(line, &directive);
    return directive;
}

void gim_directive_declare_uniform(const gim_directive_line *line, GArray *tokens) {
    gim_token keyword = line->tokens[0];
    keyword.text = "uniform";
    g_array_append_val(tokens, keyword);
    int end = declaration_end(line);
    for (int at = UNIFORM_TYPE; at < end; at++) {
        gim_token token = line->tokens[at];
        if (gim_token_is(&token, "color3"))
            token.text = "vec3";
        g_array_append_val(tokens, token);
    }
    gim_token semicolon = line->tokens[0];
    semicolon.text = ";";
    semicolon.kind = GIM_TOKEN_SYMBOL;
    g_array_append_val(tokens, semicolon);
}

void gim_directive_locate(gim_error *err, const gim_directive *directive) {
    gim_error_locate_span(err, directive->at.source, directive->at.offset, directive->end);
}
