#include "compile/rewrite.h"

void gim_rewrite_set(gim_rewrite *rewrite, int at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    rewrite->text[at] = gim_store_intern(rewrite->strings, text);
}

void gim_rewrite_blank(gim_rewrite *rewrite, int first, int end) {
    for (int at = first; at < end; at++)
        rewrite->text[at] = "";
}

const char *gim_rewrite_join(const gim_rewrite *rewrite, const char *const *texts, int first,
                             int end) {
    g_autoptr(GString) joined = g_string_new(NULL);
    for (int at = first; at < end; at++) {
        g_string_append(joined, texts[at]);
        g_string_append_c(joined, ' ');
    }
    return gim_store_intern(rewrite->strings, joined->str);
}

const char *gim_rewrite_span(const gim_rewrite *rewrite, int first, int end) {
    return gim_rewrite_join(rewrite, rewrite->text, first, end);
}

static bool is_undeclared_call(const gim_rewrite *rewrite, int at) {
    return gim_outline_is(rewrite->outline, at + 1, "(") && !rewrite->meanings[at];
}

bool gim_rewrite_is_assertion(const gim_rewrite *rewrite, int at) {
    return rewrite->dialect->asserts && is_undeclared_call(rewrite, at) &&
           gim_one_of(rewrite->outline->tokens[at].text, GIM_ASSERTIONS);
}

bool gim_rewrite_is_print(const gim_rewrite *rewrite, int at) {
    return gim_outline_is(rewrite->outline, at, "gim_print") && is_undeclared_call(rewrite, at);
}
