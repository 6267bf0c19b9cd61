#include "glsl/lexer.h"

/* A backslash at the end of a line joins it to the next, even in the middle of a token. Returns the
 * first offset from `at` that is not such a continuation. */
static int skip_continuations(const char *text, int at) {
    while (text[at] == '\\' && text[at + 1] == '\n')
        at += 2;
    return at;
}

/* The offset of the character that follows the one at `at`. */
static int after(const char *text, int at) {
    return skip_continuations(text, at + 1);
}

/* Whether the two characters of `pair` stand at `at`. */
static bool is_pair_at(const char *text, int at, const char *pair) {
    return text[at] == pair[0] && text[after(text, at)] == pair[1];
}

static int after_pair(const char *text, int at) {
    return after(text, after(text, at));
}

static int skip_line_comment(const char *text, int at) {
    while (text[at] && text[at] != '\n')
        at = after(text, at);
    return at;
}

/* Returns `start` if the comment is never closed. */
static int skip_block_comment(const char *text, int start) {
    for (int at = after_pair(text, start); text[at]; at = after(text, at))
        if (is_pair_at(text, at, "*/"))
            return after_pair(text, at);
    return start;
}

int gim_skip_separator(const char *text, int at) {
    if (g_ascii_isspace(text[at]) || text[at] == '\v')
        return after(text, at);
    if (is_pair_at(text, at, "//"))
        return skip_line_comment(text, at);
    if (is_pair_at(text, at, "/*"))
        return skip_block_comment(text, at);
    return at;
}

/* Moves to the start of the next token, and notes in `token` what came before it. */
static void skip_separators(gim_lexer *lexer, gim_token *token) {
    const char *text = lexer->source->text;
    int at = skip_continuations(text, lexer->offset);
    for (;;) {
        int end = gim_skip_separator(text, at);
        if (end == at)
            break;
        token->spaced = true;
        if (text[at] == '\n')
            token->starts_line = true;
        at = end;
    }
    lexer->offset = at;
}

static bool is_name_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static char last_character(const GString *spelling) {
    return spelling->str[spelling->len - 1];
}

/* As in C, a number takes in every letter and dot that follows it. The compiler judges it later. */
static bool continues_number(const GString *spelling, char next) {
    if (next == '+' || next == '-') {
        bool is_hexadecimal = g_ascii_tolower(spelling->str[1]) == 'x';
        return !is_hexadecimal && g_ascii_tolower(last_character(spelling)) == 'e';
    }
    return is_name_character(next) || next == '.';
}

static bool continues_string(const GString *spelling) {
    bool is_closed = spelling->len > 1 && last_character(spelling) == '"';
    return !is_closed;
}

/* A long symbol is a doubled character, such as "&&", or ends in '=', such as "+=" and "<<=". */
static bool continues_symbol(const GString *spelling, char next) {
    if (spelling->len > 1)
        return next == '=' && (gim_equal(spelling->str, "<<") || gim_equal(spelling->str, ">>"));
    char first = spelling->str[0];
    if (next == '=')
        return strchr("+-*/%<>=!&|^", first);
    return next == first && strchr("+-<>&|^#", first);
}

static bool is_utf8_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Whether `next` belongs to the token that so far reads `spelling`. */
static bool continues(gim_token_kind kind, const GString *spelling, char next) {
    switch (kind) {
    case GIM_TOKEN_NAME: return is_name_character(next);
    case GIM_TOKEN_NUMBER: return continues_number(spelling, next);
    case GIM_TOKEN_STRING: return continues_string(spelling);
    case GIM_TOKEN_SYMBOL: return continues_symbol(spelling, next);
    default: return is_utf8_continuation(next);
    }
}

/* A string must be closed on the line where it opens. */
static bool starts_string(const char *text) {
    if (text[0] != '"')
        return false;
    const char *contents = text + 1;
    return contents[strcspn(contents, "\"\n")] == '"';
}

/* The kind of the token that starts at the lexer's offset. */
static gim_token_kind classify(const gim_lexer *lexer) {
    const char *text = lexer->source->text;
    int at = lexer->offset;
    if (g_ascii_isdigit(text[at]) || (text[at] == '.' && g_ascii_isdigit(text[after(text, at)])))
        return GIM_TOKEN_NUMBER;
    if (is_name_character(text[at]))
        return GIM_TOKEN_NAME;
    if (lexer->in_directive && starts_string(text + at))
        return GIM_TOKEN_STRING;
    return strchr("+-*/%<>=!&|^#~?:;,.()[]{}", text[at]) ? GIM_TOKEN_SYMBOL : GIM_TOKEN_STRAY;
}

/* Reads a token of this kind, and returns its interned text. */
static const char *read_spelling(gim_lexer *lexer, gim_token_kind kind) {
    const char *text = lexer->source->text;
    GString *spelling = g_string_truncate(lexer->store->scratch, 0);
    int at = lexer->offset;
    do {
        g_string_append_c(spelling, text[at]);
        lexer->offset = at + 1;
        at = after(text, at);
    } while (text[at] && continues(kind, spelling, text[at]));
    return gim_store_intern(lexer->store, spelling->str);
}

gim_token gim_lexer_next(gim_lexer *lexer) {
    const char *text = lexer->source->text;
    bool is_first = !lexer->started;
    lexer->started = true;
    gim_token token = {.source = lexer->source, .spaced = is_first, .starts_line = is_first};
    skip_separators(lexer, &token);
    token.offset = lexer->offset;

    if (!text[token.offset]) {
        token.kind = GIM_TOKEN_END;
        token.text = "";
        token.starts_line = true;
    } else if (is_pair_at(text, token.offset, "/*")) {
        /* This comment was not skipped, so it is never closed, and takes the rest of the text. */
        token.kind = GIM_TOKEN_STRAY;
        token.text = "/*";
        lexer->offset += (int)strlen(text + token.offset);
    } else {
        if (token.starts_line)
            lexer->in_directive = text[token.offset] == '#';
        token.kind = classify(lexer);
        token.text = read_spelling(lexer, token.kind);
    }
    return token;
}

void gim_lexer_read_line(gim_lexer *lexer, GArray *tokens) {
    for (;;) {
        gim_lexer ahead = *lexer;
        gim_token token = gim_lexer_next(&ahead);
        if (token.starts_line)
            return;
        *lexer = ahead;
        g_array_append_val(tokens, token);
    }
}
