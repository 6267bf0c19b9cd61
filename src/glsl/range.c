/* From offsets in a source to the lines and columns that people see. */
#include "glsl/lexer.h"
#include "glsl/source.h"

static int line_of(const gim_source *source, int offset) {
    int low = 0, high = (int)source->line_starts->len;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (g_array_index(source->line_starts, int, middle) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

static const char *line_start(const gim_source *source, int offset) {
    return source->text + g_array_index(source->line_starts, int, line_of(source, offset) - 1);
}

static int column_of(const gim_source *source, int offset) {
    const char *start = line_start(source, offset);
    return 1 + (int)g_utf8_strlen(start, source->text + offset - start);
}

static char *line_text(const gim_source *source, int offset) {
    const char *start = line_start(source, offset);
    return g_strndup(start, strcspn(start, "\n"));
}

int gim_token_line(const gim_token *token) {
    return line_of(token->source, token->offset);
}

char *gim_token_line_text(const gim_token *token) {
    return line_text(token->source, token->offset);
}

/* Tokens do not keep their ends, which are seldom wanted, so the source is read again. */
int gim_token_end(const gim_token *token) {
    g_autoptr(gim_store) store = gim_store_new();
    gim_lexer lexer = {.store = store,
                       .source = token->source,
                       .offset = token->offset,
                       .started = true,
                       .in_directive = true};
    gim_token read = gim_lexer_next(&lexer);
    return read.offset == token->offset ? lexer.offset : token->offset;
}

void gim_error_locate_span(gim_error *err, const gim_source *source, int start, int end) {
    if (!err)
        return;
    if (source->wrapped) {
        gim_token place = {.source = source->wrapped,
                           .offset = source->wrapped_offsets[line_of(source, start) - 1]};
        gim_error_locate(err, &place);
        return;
    }
    g_autofree char *text = line_text(source, start);
    gim_error_set_range(err, &(gim_range){.path = source->path,
                                          .line = line_of(source, start),
                                          .column = column_of(source, start),
                                          .end_line = line_of(source, end),
                                          .end_column = column_of(source, end),
                                          .source_line = text});
}

void gim_error_locate(gim_error *err, const gim_token *token) {
    if (err)
        gim_error_locate_span(err, token->source, token->offset, gim_token_end(token));
}

gim_range gim_span_range(const gim_source *source, int start, int end, gim_arena *arena) {
    gim_error place = {0};
    gim_error_locate_span(&place, source, start, end);
    return gim_arena_range(arena, gim_error_diagnostic(&place, GIM_SEVERITY_NOTE).range);
}

gim_range gim_token_range(const gim_token *token, gim_arena *arena) {
    return gim_span_range(token->source, token->offset, gim_token_end(token), arena);
}
