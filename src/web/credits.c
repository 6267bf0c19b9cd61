/* The comments that must stay with a shader, although its code is translated. */
#include "glsl/lexer.h"
#include "web/writer.h"

static const char LEGAL_WORDS[] = "licen[cs]e|copyright|\\(c\\) *\\d|©|SPDX|creative ?commons|"
                                  "\\bCC[ -]?(BY|0)\\b|\\b(author|credits?)\\b|created by";

char *gim_page_credits(const gim_source *source) {
    g_autoptr(GRegex) legal = g_regex_new(LEGAL_WORDS, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(gim_store) store = gim_store_new();
    gim_lexer lexer = {.store = store, .source = source};
    GString *credits = g_string_new(NULL);
    bool is_opening = true;
    gim_token token;
    do {
        /* Only comments and white space lie between two tokens. */
        int start = lexer.offset;
        token = gim_lexer_next(&lexer);
        g_autofree char *gap = g_utf8_make_valid(source->text + start, token.offset - start);
        g_strstrip(gap);
        if (*gap == '/' && (is_opening || g_regex_match(legal, gap, 0, NULL)))
            g_string_append_printf(credits, "%s%s", credits->len ? "\n\n" : "", gap);
        is_opening = is_opening && lexer.in_directive;
    } while (token.kind != GIM_TOKEN_END);
    return g_string_free(credits, false);
}
