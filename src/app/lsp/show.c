#include "lsp/show.h"

#include "lsp/places.h"

enum { MAX_TITLE_CHARACTERS = 40 };

static bool is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

/* The offset after the bracket that closes the one at `open`, or `open` if none does. */
static size_t skip_brackets(const char *text, size_t open) {
    int depth = 0;
    for (size_t at = open; text[at] && text[at] != ';'; at++) {
        depth += text[at] == '(' || text[at] == '[';
        depth -= text[at] == ')' || text[at] == ']';
        if (depth == 0)
            return at + 1;
    }
    return open;
}

/* The start of the operand that ends at `end`, such as "hits[i].normal" or "map(p)". */
static size_t find_operand_start(const char *text, size_t end) {
    int depth = 0;
    size_t start = end;
    for (; start > 0 && text[start - 1] != ';'; start--) {
        char c = text[start - 1];
        bool closes = c == ')' || c == ']';
        /* In "if (a)b.x", the brackets are not the operand's. */
        if (depth == 0 && closes && is_word_character(text[start]))
            break;
        if (depth == 0 && !closes && c != '.' && !is_word_character(c))
            break;
        depth += closes;
        depth -= c == '(' || c == '[';
    }
    return start;
}

/* Widens a cursor to the name there, with what it is a member of, and its arguments or indices. */
static void widen(const char *text, size_t *start, size_t *end) {
    while (is_word_character(text[*end]))
        (*end)++;
    if (*end == 0 || !is_word_character(text[*end - 1]))
        return;
    *start = find_operand_start(text, *end);
    while ((text[*end] == '(' || text[*end] == '[') && skip_brackets(text, *end) > *end)
        *end = skip_brackets(text, *end);
}

static bool names_value(gim_lsp_server *server, const gim_lsp_document *document, gim_position at) {
    gim_description *name =
        gim_index_describe(gim_lsp_shader_for(server, document->path)->index, at);
    bool is_value = name && name->info.kind != GIM_NAME_KEYWORD &&
                    name->info.kind != GIM_NAME_TYPE && name->info.kind != GIM_NAME_STRUCT;
    gim_result_free(name);
    return is_value;
}

/* Returns the text, which `expression` borrows. What a statement assigns to is shown after it. */
static char *read_expression(gim_lsp_server *server, const gim_lsp_document *document,
                             const json_t *range, gim_expression *expression, gim_error *err) {
    const json_t *first = json_object_get(range, "start");
    size_t start;
    size_t end;
    gim_position at;
    if (!gim_lsp_read_offset(server, document, first, &start, err) ||
        !gim_lsp_read_offset(server, document, json_object_get(range, "end"), &end, err) ||
        !gim_lsp_read_position(server, document, first, &at, err))
        return NULL;
    if (start == end && names_value(server, document, at))
        widen(document->text, &start, &end);
    g_autofree char *text = g_strstrip(g_strndup(document->text + start, MAX(end, start) - start));
    if (!*text)
        return gim_fail_null(err, GIM_CODE_ARGUMENT,
                             "put the cursor on a variable or a call, or select an expression");
    *expression = (gim_expression){
        .text = text,
        .path = document->name,
        .line = at.line,
        .column = at.column,
        .is_after = g_regex_match_simple("(\\.\\w+)*\\s*([-+*/%&|^]|<<|>>)?=[^=]",
                                         document->text + end, G_REGEX_ANCHORED | G_REGEX_RAW, 0)};
    return g_steal_pointer(&text);
}

json_t *gim_lsp_show_action(gim_lsp_server *server, const gim_lsp_document *document,
                            json_t *range) {
    gim_expression expression;
    g_autofree char *text = read_expression(server, document, range, &expression, NULL);
    if (!text || strchr(text, ';'))
        return NULL;
    bool is_short = g_utf8_strlen(text, -1) <= MAX_TITLE_CHARACTERS && !strchr(text, '\n');
    g_autofree char *title = g_strdup_printf("Show %s as a picture", is_short ? text : "this");
    return json_pack("{s:o, s:s, s:{s:o, s:s, s:[sO]}}", "title", gim_json_text(title), "kind",
                     GIM_LSP_SHOW_KIND, "command", "title", gim_json_text(title), "command",
                     GIM_LSP_SHOW_COMMAND, "arguments", document->uri, range);
}

/* A shader that does not load is left to the window, which waits for one that does. */
static bool check_expression(gim_lsp_server *server, const char *shader_path,
                             const gim_expression *expression, gim_error *err) {
    gim_shader *clone =
        gim_shader_clone(gim_lsp_shader_for(server, shader_path)->shader, NULL, NULL);
    bool is_good =
        !gim_shader_is_loaded(clone, NULL) || gim_shader_set_expression(clone, expression, err);
    gim_shader_destroy(&clone);
    return is_good;
}

json_t *gim_lsp_show_request(gim_lsp_server *server, const gim_lsp_document *document,
                             const char *shader_path, const json_t *range, gim_error *err) {
    if (!range || json_is_null(range))
        return json_object();
    gim_expression expression;
    g_autofree char *text = read_expression(server, document, range, &expression, err);
    if (!text || !check_expression(server, shader_path, &expression, err))
        return NULL;
    return json_pack("{so so si si sb}", "expression", gim_json_text(text), "file",
                     gim_json_text(expression.path), "line", expression.line, "column",
                     expression.column, "after", expression.is_after);
}
