/* Comments, which the lexer leaves out. */
#include "language/index.h"

static const char *start_of_line(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static char *copy_line(const char *start) {
    return g_strstrip(g_strndup(start, strcspn(start, "\n")));
}

/* Appends one line of a comment without its markers. Lines that only draw a rule are left out. */
static void append_line(GString *comment, const char *line) {
    g_autofree char *words = g_strdup(line + strspn(line, "/*"));
    char *close = strstr(words, "*/");
    if (close)
        *close = '\0';
    g_strstrip(words);
    if (*words && !words[strspn(words, "-=*/#_~ ")])
        return;
    if (comment->len)
        g_string_append_c(comment, '\n');
    g_string_append(comment, words);
}

/* The start of the comment that has the lines just above `line` to itself, or else `line`. */
static const char *find_comment_above(const char *text, const char *line) {
    const char *start = line;
    bool is_in_block = false;
    for (const char *at = line; at > text;) {
        at = start_of_line(text, at - 1);
        g_autofree char *above = copy_line(at);
        bool is_line_comment = !is_in_block && g_str_has_prefix(above, "//");
        if (!is_line_comment && !is_in_block && !g_str_has_suffix(above, "*/"))
            break;
        if (is_line_comment || g_str_has_prefix(above, "/*")) {
            is_in_block = false;
            start = at;
        } else if (strstr(above, "/*")) {
            break;
        } else {
            is_in_block = true;
        }
    }
    return start;
}

char *gim_comment_for(const gim_source *source, int first, int name) {
    GString *comment = g_string_new(NULL);
    const char *line = start_of_line(source->text, source->text + first);
    bool starts_line = line + strspn(line, " \t") == source->text + first;
    const char *above = starts_line ? find_comment_above(source->text, line) : line;
    for (const char *at = above; at < line; at = strchr(at, '\n') + 1) {
        g_autofree char *words = copy_line(at);
        append_line(comment, words);
    }
    g_autofree char *rest = copy_line(source->text + name);
    const char *after = strstr(rest, "//");
    if (!after)
        after = strstr(rest, "/*");
    if (after && starts_line)
        append_line(comment, after);
    return g_strchomp(g_string_free(comment, false));
}

bool gim_cursor_is_in_comment(const gim_cursor *cursor) {
    const gim_spelling *spelling = cursor->spelling;
    if (gim_spelling_is(spelling, cursor->before, "/*"))
        return true;
    const char *text = spelling->source->text;
    const char *end = text + cursor->offset;
    const char *at = text;
    if (cursor->before >= 0)
        at += gim_token_end(&spelling->tokens[cursor->before]);
    /* Between tokens, a slash can only start a comment. */
    for (; at < end; at++) {
        if (*at != '/')
            continue;
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : strchr(at, '\n');
        if (!close)
            return true;
        at = *close == '*' ? close + 1 : close;
        if (at >= end)
            return true;
    }
    return false;
}
