#include "compile/log.h"

#include "compile/dialect.h"

static char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* Each pair is a pattern and what replaces it. */
static const char *const CLEANUPS[][2] = {
    {"\\b(gim_initial_)?(" GIM_USER_PREFIX "|" GIM_STRUCT_PREFIX ")|\\bgim_(?=expect)", ""},
    {"gim_as_tolerance", "expect_near"},
    {"gim_frag_coord", "gl_FragCoord"},
    {"^Linking \\w+ stage: |^'' : +", ""},
    {"^'([^']*)' : ", "'\\1': "},
    {"' ?(temp|const|global|uniform|in|out|inout)\\b ?", "'"},
    {"\\b(highp|mediump|temp) ", ""},
    {"(\\d)-component vector of float", "vec\\1"},
    {"(\\d)-component vector of ([iub])\\w+", "\\2vec\\1"},
    {"(\\d)X\\1 matrix of float", "mat\\1"},
    {"(\\d)X(\\d) matrix of float", "mat\\1x\\2"},
    {" \\(or there is no acceptable conversion\\)", ""},
    {"(?<=\\w)\\([\\w;-]*(?= |$)", ""},
    {"SEMICOLON", "';'"},
    {"COMMA", "','"},
    {"LEFT_PAREN", "'('"},
    {"RIGHT_PAREN", "')'"},
    {"LEFT_BRACE", "'{'"},
    {"RIGHT_BRACE", "'}'"},
    {"\\s+", " "},
};

static char *clean(const char *message) {
    char *text = g_utf8_make_valid(message, -1);
    for (int i = 0; i < GIM_COUNT(CLEANUPS); i++) {
        g_autofree char *before = text;
        text = replace(before, CLEANUPS[i][0], CLEANUPS[i][1]);
    }
    return g_strstrip(text);
}

static bool is_host(const gim_outline *o, int at) {
    return gim_token_is_host(&o->tokens[at]);
}

/* The user's token that `message` quotes or names, searching back from `at`; failing that, the
 * nearest one of the user's. glslang often reports the token after the faulty one. */
static int blame(const gim_outline *o, int at, const char *name) {
    bool in_host = is_host(o, at);
    for (int i = at; i >= 0 && (in_host || at - i < 400); i--)
        if (!is_host(o, i) && gim_outline_is(o, i, name))
            return i;
    for (int i = at; i >= 0; i--)
        if (!is_host(o, i))
            return i;
    return at;
}

bool gim_log_fail(const char *log, const gim_outline *outline, gim_error *err) {
    const char *start = strstr(log, "ERROR: ");
    start = start ? start + strlen("ERROR: ") : log;
    int at = outline->count - 1;
    bool located = g_str_has_prefix(start, "0:");
    if (located) {
        char *end;
        gint64 line = g_ascii_strtoll(start + 2, &end, 10);
        at = (int)CLAMP(line - 1, 0, at);
        start = end + strspn(end, ": ");
    }
    /* A link error has no line, and names its function on the next one. */
    const char *next = located ? strchr(start, '\n') : strstr(start, "\nERROR");
    g_autofree char *raw = next ? g_strndup(start, next - start) : g_strdup(start);
    g_autofree char *message = clean(raw);
    g_autofree char *name =
        replace(message, located ? "^'([^']*)'.*|.*" : ".* ", located ? "\\1" : "");

    int index = blame(outline, at, name);
    /* A forgotten semicolon is noticed on the next line, but is missing from this one. */
    if (index > 0 && strstr(message, "expecting") && strstr(message, "';'") &&
        outline->tokens[index].starts_line && !is_host(outline, index - 1))
        index--;
    if (strstr(log, "memory exhausted"))
        return gim_fail_at(err, &outline->tokens[index], GIM_CODE_LIMIT,
                           "statements are over the compiler's nesting limit");
    return gim_fail_at(err, &outline->tokens[index], GIM_CODE_SEMANTIC, "%s", message);
}
