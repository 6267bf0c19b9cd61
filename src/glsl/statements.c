#include "glsl/statements.h"

typedef struct {
    const gim_outline *outline;
    GArray *spans;
    int function, loop;
    int depth; /* of statements within statements */
} finder;

static int find_statement(finder *self, int at);

static void add(finder *self, gim_statement_kind kind, int first, int last, int start) {
    gim_statement_span span = {.kind = kind,
                               .first = first,
                               .last = last,
                               .start = start,
                               .function = self->function,
                               .loop = self->loop};
    g_array_append_val(self->spans, span);
}

/* This and the functions below return the position after what they have read. */
static int find_body(finder *self, int at) {
    guint index = self->spans->len;
    int end = find_statement(self, at);
    if (!gim_outline_is(self->outline, at, "{") && self->spans->len > index)
        g_array_index(self->spans, gim_statement_span, index).bare_end = end;
    return end;
}

static int find_block(finder *self, int open) {
    int close = self->outline->partner[open];
    for (int at = open + 1; at < close;) {
        int end = find_statement(self, at);
        at = MAX(end, at + 1);
    }
    return close + 1;
}

/* For an if or a switch. */
static int find_branch(finder *self, int at) {
    const gim_outline *outline = self->outline;
    int close = outline->partner[at + 1];
    add(self, GIM_STATEMENT_PLAIN, at, close, at);
    int end = find_body(self, close + 1);
    if (gim_outline_is(outline, at, "if") && gim_outline_is(outline, end, "else"))
        return find_body(self, end + 1);
    return end;
}

/* For a for or a while. */
static int find_loop(finder *self, int at) {
    const gim_outline *outline = self->outline;
    int close = outline->partner[at + 1];
    int increment = close;
    if (gim_outline_is(outline, at, "for")) {
        int first_semicolon = gim_outline_list_end(outline, at + 2);
        int second_semicolon = gim_outline_list_end(outline, MIN(first_semicolon + 1, close));
        increment = MIN(second_semicolon + 1, close);
    }
    add(self, GIM_STATEMENT_LOOP, at, close, at);
    int outer = self->loop;
    self->loop = (int)self->spans->len - 1;
    add(self, GIM_STATEMENT_ITERATION, increment < close ? increment : at, close, increment);
    int end = find_body(self, close + 1);
    self->loop = outer;
    return end;
}

static int find_do_loop(finder *self, int at) {
    const gim_outline *outline = self->outline;
    add(self, GIM_STATEMENT_LOOP, at, at, at);
    int outer = self->loop;
    self->loop = (int)self->spans->len - 1;
    int end = find_body(self, at + 1);
    if (gim_outline_is(outline, end, "while") && gim_outline_is(outline, end + 1, "(")) {
        int close = outline->partner[end + 1];
        add(self, GIM_STATEMENT_ITERATION, end, close, end + 2);
        end = close + 1 + gim_outline_is(outline, close + 1, ";");
    }
    self->loop = outer;
    return end;
}

static int skip_label(const gim_outline *outline, int at) {
    int end = gim_outline_list_end(outline, at);
    int open_choices = 0;
    for (; at < end; at++) {
        open_choices += gim_outline_is(outline, at, "?");
        open_choices -= gim_outline_is(outline, at, ":");
        if (open_choices < 0)
            return at + 1;
    }
    return end;
}

static int find_plain(finder *self, int at) {
    const gim_outline *outline = self->outline;
    int end = gim_outline_list_end(outline, at);
    bool is_ended = gim_outline_is(outline, end, ";");
    if (end > at && !gim_outline_is(outline, at, "precision"))
        add(self, GIM_STATEMENT_PLAIN, at, is_ended ? end : end - 1, at);
    return end + is_ended;
}

static int find_by_keyword(finder *self, int at) {
    const gim_outline *outline = self->outline;
    if (gim_outline_is(outline, at, "{"))
        return find_block(self, at);
    if (gim_outline_is(outline, at, "do"))
        return find_do_loop(self, at);
    if (gim_outline_is(outline, at, "case") || gim_outline_is(outline, at, "default"))
        return skip_label(outline, at);
    if (!gim_outline_is(outline, at + 1, "(") || !gim_outline_is_control_keyword(outline, at))
        return find_plain(self, at);
    if (gim_outline_is(outline, at, "for") || gim_outline_is(outline, at, "while"))
        return find_loop(self, at);
    return find_branch(self, at);
}

static int find_statement(finder *self, int at) {
    if (self->depth == GIM_MAX_EXPRESSION_DEPTH)
        return find_plain(self, at);
    self->depth++;
    int end = find_by_keyword(self, at);
    self->depth--;
    return end;
}

GArray *gim_find_statements(const gim_outline *outline) {
    finder self = {.outline = outline, .spans = GIM_ARRAY(gim_statement_span), .loop = -1};
    GIM_EACH (gim_declaration, d, outline->declarations) {
        if (!d->global)
            continue;
        if (d->kind == GIM_FUNCTION && d->body) {
            self.function = d->name;
            add(&self, GIM_STATEMENT_ENTRY, d->name, d->value - 1, d->body + 1);
            find_block(&self, d->body);
        } else if (d->kind == GIM_VARIABLE && !(d->qualifiers & (GIM_UNIFORM | GIM_CONST))) {
            self.function = -1;
            add(&self, GIM_STATEMENT_GLOBAL, d->name, d->end - 1, d->name);
        }
    }
    return self.spans;
}

gim_statement gim_describe_statement(const gim_outline *outline, const gim_statement_span *span,
                                     gim_arena *arena) {
    const gim_token *first = &outline->tokens[span->first];
    const gim_token *last = &outline->tokens[span->last];
    /* A macro's arguments may come in any order, and an #include may stand within a statement. */
    if (last->source != first->source || last->offset < first->offset)
        last = first;
    const char *function = span->function < 0 ? "" : outline->tokens[span->function].text;
    return (gim_statement){
        .kind = span->kind,
        .range = gim_span_range(first->source, first->offset, gim_token_end(last), arena),
        .function = gim_arena_text(arena, function),
        .loop = span->loop,
        .is_in_library = first->source->kind == GIM_SOURCE_LIBRARY || first->source->wrapped};
}
