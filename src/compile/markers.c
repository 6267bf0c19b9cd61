#include "compile/markers.h"

typedef struct {
    const gim_outline *outline;
    gim_markers markers;
    gim_store *store;
    const gim_source *host;
    GArray *tokens;
    int copied;          /* how many of the outline's tokens have been appended */
    int *closing_braces; /* by token: how many to put before it */
} writer;

static gim_token host_token(const writer *w, const char *text) {
    gim_token_kind kind = GIM_TOKEN_SYMBOL;
    if (g_ascii_isalnum(text[0]))
        kind = g_ascii_isdigit(text[0]) ? GIM_TOKEN_NUMBER : GIM_TOKEN_NAME;
    return (gim_token){.text = text, .source = w->host, .kind = kind};
}

/* `texts` is NULL-terminated. */
static void append_texts(writer *w, const char *const *texts) {
    for (; *texts; texts++) {
        gim_token token = host_token(w, *texts);
        g_array_append_val(w->tokens, token);
    }
}

#define APPEND(w, ...) append_texts(w, (const char *const[]){__VA_ARGS__, NULL})

static void copy_up_to(writer *w, int end) {
    while (w->copied < end) {
        g_array_append_val(w->tokens, w->outline->tokens[w->copied]);
        w->copied++;
        for (int i = 0; i < w->closing_braces[w->copied]; i++)
            APPEND(w, "}");
    }
}

static bool is_visited(const writer *w, int index) {
    return w->markers.visit && w->markers.visit->statement == index;
}

/* The calls form one expression. */
static void append_calls(writer *w, int index) {
    if (w->markers.marks_all)
        APPEND(w, GIM_STEP_MARKER, "(", gim_store_printf(w->store, "%d", index), ")");
    if (!is_visited(w, index))
        return;
    if (w->markers.marks_all)
        APPEND(w, ",");
    APPEND(w, "gim_visit", "(", ")", ",", "gim_print", "(");
    g_array_append_vals(w->tokens, w->markers.visit->tokens, w->markers.visit->count);
    APPEND(w, ")");
}

/* A while loop has no place for code between its iterations, so "while (c", which has just been
 * copied, becomes "for (; c;". */
static void turn_into_for(writer *w, const gim_statement_span *span) {
    guint keyword = w->tokens->len - (guint)(span->start - span->first);
    g_array_index(w->tokens, gim_token, keyword).text = "for";
    gim_token semicolon = host_token(w, ";");
    g_array_insert_val(w->tokens, keyword + 2, semicolon);
    APPEND(w, ";");
}

static void mark_iteration(writer *w, const gim_statement_span *span, int index) {
    bool ends_header = span->start == span->last;
    if (ends_header && gim_outline_is(w->outline, span->first, "while"))
        turn_into_for(w, span);
    append_calls(w, index);
    if (!ends_header)
        APPEND(w, ",");
}

static void mark(writer *w, const gim_statement_span *span, int index) {
    if (span->kind == GIM_STATEMENT_ITERATION) {
        mark_iteration(w, span, index);
        return;
    }
    if (span->bare_end) {
        APPEND(w, "{");
        w->closing_braces[span->bare_end]++;
    }
    if (is_visited(w, index) && w->markers.visit->is_after) {
        /* The statement's own ';' ends the calls. */
        copy_up_to(w, span->last);
        APPEND(w, ";");
        append_calls(w, index);
        return;
    }
    append_calls(w, index);
    APPEND(w, ";");
}

GArray *gim_append_marked(const gim_outline *outline, gim_markers markers, gim_store *store,
                          GArray *tokens) {
    g_autoptr(GArray) spans = gim_find_statements(outline);
    g_autofree int *closing_braces = g_new0(int, outline->count + 1);
    writer w = {.outline = outline,
                .markers = markers,
                .store = store,
                .host = gim_store_add(store, GIM_SOURCE_HOST, "<host>", "", NULL),
                .tokens = tokens,
                .closing_braces = closing_braces};
    GArray *statements = GIM_ARRAY(gim_marked_statement);
    GIM_EACH (gim_statement_span, span, spans) {
        int index = (int)statements->len;
        copy_up_to(&w, span->start);
        if (span->kind != GIM_STATEMENT_GLOBAL && (markers.marks_all || is_visited(&w, index)))
            mark(&w, span, index);
        gim_marked_statement marked = {.statement =
                                           gim_describe_statement(outline, span, store->arena),
                                       .source = outline->tokens[span->first].source,
                                       .position = (int)tokens->len};
        g_array_append_val(statements, marked);
    }
    copy_up_to(&w, outline->count);
    return statements;
}
