#include "glsl/lexer.h"

/* The first offset from `at` that is not a line continuation. */
static int skip_continuations(const char *text, int at) {
    while (text[at] == '\\' && text[at + 1] == '\n')
        at += 2;
    return at;
}

static int after(const char *text, int at) {
    return skip_continuations(text, at + 1);
}

/* Returns the offset after the comment that opens at `at`, or -1 if it is never closed. */
static int skip_block_comment(const char *text, int at) {
    for (at = after(text, after(text, at)); text[at]; at = after(text, at))
        if (text[at] == '*' && text[after(text, at)] == '/')
            return after(text, after(text, at));
    return -1;
}

static void skip_space(gim_lexer *lexer, gim_token *token) {
    const char *text = lexer->source->text;
    int at = skip_continuations(text, lexer->offset);
    for (;; token->spaced = true) {
        int end;
        if (g_ascii_isspace(text[at]) || text[at] == '\v') {
            token->starts_line |= text[at] == '\n';
            at = after(text, at);
        } else if (text[at] == '/' && text[after(text, at)] == '/') {
            while (text[at] && text[at] != '\n')
                at = after(text, at);
        } else if (text[at] == '/' && text[after(text, at)] == '*' &&
                   (end = skip_block_comment(text, at)) >= 0) {
            at = end;
        } else {
            break;
        }
    }
    lexer->offset = at;
}

static bool is_name_letter(char letter) {
    return g_ascii_isalnum(letter) || letter == '_';
}

static bool continues_number(const GString *spelling, char letter) {
    bool after_exponent = g_ascii_tolower(spelling->str[spelling->len - 1]) == 'e' &&
                          g_ascii_tolower(spelling->str[1]) != 'x';
    return is_name_letter(letter) || letter == '.' ||
           (after_exponent && (letter == '+' || letter == '-'));
}

static bool continues_symbol(const GString *spelling, char letter) {
    char first = spelling->str[0];
    if (spelling->len == 2)
        return letter == '=' && first == spelling->str[1] && strchr("<>", first);
    return spelling->len == 1 && ((letter == '=' && strchr("+-*/%<>=!&|^", first)) ||
                                  (letter == first && strchr("+-<>&|^#", first)));
}

static bool continues(gim_token_kind kind, const GString *spelling, char letter) {
    switch (kind) {
    case GIM_TOKEN_NAME: return is_name_letter(letter);
    case GIM_TOKEN_NUMBER: return continues_number(spelling, letter);
    case GIM_TOKEN_STRING: return spelling->len == 1 || spelling->str[spelling->len - 1] != '"';
    case GIM_TOKEN_SYMBOL: return continues_symbol(spelling, letter);
    default: return (letter & 0xC0) == 0x80;
    }
}

static gim_token_kind classify(const gim_lexer *lexer) {
    const char *text = lexer->source->text;
    int at = lexer->offset;
    if (g_ascii_isdigit(text[at]) || (text[at] == '.' && g_ascii_isdigit(text[after(text, at)])))
        return GIM_TOKEN_NUMBER;
    if (is_name_letter(text[at]))
        return GIM_TOKEN_NAME;
    if (text[at] == '"' && lexer->in_directive &&
        text[at + 1 + strcspn(text + at + 1, "\"\n")] == '"')
        return GIM_TOKEN_STRING;
    return strchr("+-*/%<>=!&|^#~?:;,.()[]{}", text[at]) ? GIM_TOKEN_SYMBOL : GIM_TOKEN_STRAY;
}

gim_token gim_lexer_next(gim_lexer *lexer) {
    const char *text = lexer->source->text;
    gim_token token = {.text = "", .source = lexer->source, .starts_line = !lexer->started};
    token.spaced = token.starts_line;
    lexer->started = true;
    skip_space(lexer, &token);
    int at = token.offset = lexer->offset;
    if (!text[at]) {
        token.starts_line = true;
        return token;
    }
    if (text[at] == '/' && text[after(text, at)] == '*') {
        lexer->offset += (int)strlen(text + at);
        token.kind = GIM_TOKEN_STRAY;
        token.text = "/*";
        return token;
    }
    if (token.starts_line)
        lexer->in_directive = text[at] == '#';

    token.kind = classify(lexer);
    GString *spelling = g_string_truncate(lexer->store->scratch, 0);
    do {
        g_string_append_c(spelling, text[at]);
        lexer->offset = at + 1;
        at = after(text, at);
    } while (text[at] && continues(token.kind, spelling, text[at]));
    token.text = gim_store_intern(lexer->store, spelling->str);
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
