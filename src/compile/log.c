#include "compile/log.h"

#include "compile/dialect.h"

/* How many tokens before the reported one are searched for the name that a message quotes. */
enum { MAX_SEARCH_DISTANCE = 400 };

/* These are applied to a message in order. */
static const struct {
    const char *pattern, *replacement;
} SUBSTITUTIONS[] = {
    /* The names that the token pass wrote become the user's again. */
    {.pattern = "\\b(gim_initial_)?(" GIM_USER_PREFIX "|" GIM_STRUCT_PREFIX ")|\\bgim_(?=expect)",
     .replacement = ""},
    {.pattern = "gim_as_tolerance", .replacement = "expect_near"},
    {.pattern = "gim_frag_coord", .replacement = "gl_FragCoord"},
    {.pattern = "gim_instance_id", .replacement = "gl_InstanceID"},

    /* The message starts with the token that it is about, if there is one. */
    {.pattern = "^Linking \\w+ stage: |^'' : +", .replacement = ""},
    {.pattern = "^'([^']*)' : ", .replacement = "'\\1': "},

    /* Types lose their qualifiers, and are spelt as in GLSL. */
    {.pattern = "' ?(temp|const|global|uniform|in|out|inout)\\b ?", .replacement = "'"},
    {.pattern = "\\b(highp|mediump|temp) ", .replacement = ""},
    {.pattern = "(\\d)-component vector of float", .replacement = "vec\\1"},
    {.pattern = "(\\d)-component vector of ([iub])\\w+", .replacement = "\\2vec\\1"},
    {.pattern = "(\\d)X\\1 matrix of float", .replacement = "mat\\1"},
    {.pattern = "(\\d)X(\\d) matrix of float", .replacement = "mat\\1x\\2"},
    {.pattern = " \\(or there is no acceptable conversion\\)", .replacement = ""},

    /* A function's name loses its mangled parameters, as in "shade(vf3;f1;". */
    {.pattern = "(?<=\\w)\\([\\w;-]*(?= |$)", .replacement = ""},

    /* The grammar's names for punctuation become the characters. */
    {.pattern = "SEMICOLON", .replacement = "';'"},
    {.pattern = "COMMA", .replacement = "','"},
    {.pattern = "LEFT_PAREN", .replacement = "'('"},
    {.pattern = "RIGHT_PAREN", .replacement = "')'"},
    {.pattern = "LEFT_BRACE", .replacement = "'{'"},
    {.pattern = "RIGHT_BRACE", .replacement = "'}'"},

    {.pattern = "\\s+", .replacement = " "},
};

static char *replace(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

/* The message from `start` up to `terminator`, or to the end, in the user's terms. */
static char *read_message(const char *start, const char *terminator) {
    const char *end = strstr(start, terminator);
    char *message = g_utf8_make_valid(start, end ? end - start : -1);
    for (int i = 0; i < GIM_COUNT(SUBSTITUTIONS); i++) {
        g_autofree char *before = message;
        message = replace(before, SUBSTITUTIONS[i].pattern, SUBSTITUTIONS[i].replacement);
    }
    return g_strstrip(message);
}

typedef struct {
    char *message;
    char *subject; /* the name that the message is about, or "" */
    int position;  /* of the token that glslang reported */
} log_entry;

/* A compile error reads "ERROR: 0:LINE: 'subject' : ...", on one line. A link error has no line
 * number, runs over several lines, and ends with the name of a function. */
static log_entry read_first_error(const char *log, int last_position) {
    const char *label = strstr(log, "ERROR: ");
    const char *start = label ? label + strlen("ERROR: ") : log;
    log_entry entry = {.position = last_position};
    if (g_str_has_prefix(start, "0:")) {
        char *rest;
        gint64 line = g_ascii_strtoll(start + strlen("0:"), &rest, 10);
        entry.position = (int)CLAMP(line - 1, 0, last_position);
        entry.message = read_message(rest + strspn(rest, ": "), "\n");
        entry.subject = replace(entry.message, "^'([^']*)'.*|.*", "\\1");
    } else {
        entry.message = read_message(start, "\nERROR");
        entry.subject = replace(entry.message, ".* ", "");
    }
    return entry;
}

/* glslang often reports a token after the faulty one, or one of the host's. This searches back for
 * a token of the user's that is spelt like the subject, and failing that for any of the user's. */
static int find_user_token(const gim_outline *outline, const log_entry *entry) {
    int reported = entry->position;
    /* A fault in an initialiser is reported at the name before the "=". */
    if (gim_equal(entry->subject, "=") && gim_outline_is(outline, reported + 1, "="))
        reported++;
    bool is_in_host = gim_outline_is_host(outline, reported);
    int earliest = is_in_host ? 0 : MAX(0, reported - MAX_SEARCH_DISTANCE + 1);
    for (int at = reported; at >= earliest; at--)
        if (!gim_outline_is_host(outline, at) && gim_outline_is(outline, at, entry->subject))
            return at;
    for (int at = reported; at >= 0; at--)
        if (!gim_outline_is_host(outline, at))
            return at;
    return reported;
}

/* A forgotten semicolon is noticed at the start of the next line, and belongs before that. */
static bool follows_missing_semicolon(const gim_outline *outline, int at, const char *message) {
    if (!strstr(message, "expecting") || !strstr(message, "';'"))
        return false;
    return at > 0 && outline->tokens[at].starts_line && !gim_outline_is_host(outline, at - 1);
}

bool gim_log_fail(const char *log, const gim_outline *outline, gim_error *err) {
    log_entry entry = read_first_error(log, outline->count - 1);
    int at = find_user_token(outline, &entry);
    if (follows_missing_semicolon(outline, at, entry.message))
        at--;

    /* That is how glslang's parser says that its stack is full. */
    if (strstr(log, "memory exhausted"))
        gim_error_set(err, GIM_CODE_LIMIT, "statements are over the compiler's nesting limit");
    else if (g_str_has_prefix(entry.message, "syntax error"))
        gim_error_set(err, GIM_CODE_SYNTAX, "%s", entry.message);
    else
        gim_error_set(err, GIM_CODE_SEMANTIC, "%s", entry.message);
    gim_error_locate(err, &outline->tokens[at]);
    g_free(entry.message);
    g_free(entry.subject);
    return false;
}
