#include "formats/nvidia_dialect.h"

#include "glsl/outline.h"

enum { COMPONENTS = 4 };
static const char SWIZZLE_LETTERS[] = "xyzwrgbastpq";

/* "1.f" for "1f", and "1" for "1l"; otherwise NULL. */
static char *mend_number(const char *text) {
    size_t digits = strspn(text, "0123456789");
    if (g_ascii_strcasecmp(text + digits, "l") == 0)
        return g_strndup(text, digits);
    if (g_ascii_strcasecmp(text + digits, "f") != 0)
        return NULL;
    return g_strdup_printf("%.*s.f", (int)digits, text);
}

/* "xy" for "ry"; otherwise NULL. */
static char *mend_swizzle(const char *text) {
    size_t length = strlen(text);
    if (length > COMPONENTS || strspn(text, SWIZZLE_LETTERS) != length)
        return NULL;
    g_autofree char *mended = g_strdup(text);
    ptrdiff_t first_set = (strchr(SWIZZLE_LETTERS, text[0]) - SWIZZLE_LETTERS) / COMPONENTS;
    bool is_mixed = false;
    for (size_t i = 0; i < length; i++) {
        ptrdiff_t index = strchr(SWIZZLE_LETTERS, text[i]) - SWIZZLE_LETTERS;
        is_mixed |= index / COMPONENTS != first_set;
        mended[i] = SWIZZLE_LETTERS[index % COMPONENTS];
    }
    return is_mixed ? g_steal_pointer(&mended) : NULL;
}

/* Whether a struct or a block may have a member of that name. */
static bool may_be_member(const gim_outline *outline, const char *name) {
    GIM_EACH (gim_declaration, d, outline->declarations)
        if (d->kind == GIM_MEMBER && gim_equal(gim_declared_name(outline, d), name))
            return true;
    return false;
}

/* What the token should have been, or NULL if it is right. */
static char *mend(const gim_outline *outline, int at) {
    const gim_token *token = &outline->tokens[at];
    if (token->kind == GIM_TOKEN_NUMBER)
        return mend_number(token->text);
    /* A function's result cannot be const, and is the same without. */
    if (gim_token_is(token, "const") && gim_outline_is_name(outline, at + 2) &&
        gim_outline_is(outline, at + 3, "("))
        return g_strdup("");
    if (!gim_outline_is(outline, at - 1, ".") || gim_outline_is(outline, at + 1, "("))
        return NULL;
    g_autofree char *mended =
        gim_token_is(token, "length") ? g_strdup("length()") : mend_swizzle(token->text);
    return mended && !may_be_member(outline, token->text) ? g_steal_pointer(&mended) : NULL;
}

static void note(gim_project *project, const gim_token *token, const char *mended) {
    gim_error remark;
    gim_error_set(&remark, GIM_CODE_OTHER_HOST, "reading '%s' as '%s', as NVIDIA's driver does",
                  token->text, mended);
    gim_error_locate(&remark, token);
    gim_diagnostics_add_error(project->notes, &remark, GIM_SEVERITY_NOTE);
}

/* Appends the tokens of `text`, each at the place of `original`. */
static void append_mended(gim_store *store, const gim_token *original, const char *text,
                          GArray *tokens) {
    g_autoptr(GArray) parts = GIM_ARRAY(gim_token);
    gim_source_tokenize(store, gim_store_add(store, GIM_SOURCE_HOST, "<host>", text, NULL), parts);
    GIM_EACH (gim_token, part, parts) {
        gim_token token = *original;
        token.text = part->text;
        token.kind = part->kind;
        g_array_append_val(tokens, token);
    }
}

void gim_accept_nvidia_dialect(gim_project *project, gim_unit *unit) {
    enum { MAX_MENDED = 1000 };
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, NULL);
    if (!outline)
        return;
    GArray *tokens = GIM_ARRAY(gim_token);
    int count = 0;
    for (int at = 0; at < outline->count; at++) {
        const gim_token *token = &outline->tokens[at];
        g_autofree char *mended = count < MAX_MENDED ? mend(outline, at) : NULL;
        if (!mended) {
            g_array_append_vals(tokens, token, 1);
            continue;
        }
        count++;
        note(project, token, mended);
        append_mended(project->store, token, mended, tokens);
    }
    g_array_unref(unit->tokens);
    unit->tokens = tokens;
}
