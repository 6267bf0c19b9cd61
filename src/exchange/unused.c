#include "exchange/unused.h"

#include "glsl/lexer.h"
#include "glsl/outline.h"

static const char *const ENTRY_POINTS[] = {"main", "mainImage", "mainSound", "mainCubemap",
                                           "mainVR"};

/* A statement at global scope, or a #define. */
typedef struct {
    const gim_source *source;
    int start, end;
    int previous_end;    /* of the token before it, or 0 */
    GPtrArray *mentions; /* the names in it */
    bool is_found;       /* in its source's own tokens */
    bool is_used;
} definition;

typedef struct {
    gim_store *store;
    GPtrArray *sources;
    GPtrArray *definitions;
    GHashTable *by_start; /* the address of its first character to a definition */
    GHashTable *by_name;  /* to a GPtrArray of the definitions of that name */
    GPtrArray *pending;   /* names that are used, and whose definitions are yet to be marked */
    bool pastes_tokens;
} survey;

static void free_definition(void *self) {
    g_ptr_array_unref(((definition *)self)->mentions);
    g_free(self);
}

/* Several names may share one definition. */
static definition *define(survey *s, const char *name, const gim_token *first, int end) {
    char *address = first->source->text + first->offset;
    definition *found = g_hash_table_lookup(s->by_start, address);
    if (!found) {
        found = g_new(definition, 1);
        *found = (definition){.source = first->source,
                              .start = first->offset,
                              .end = end,
                              .mentions = g_ptr_array_new()};
        g_ptr_array_add(s->definitions, found);
        g_hash_table_insert(s->by_start, address, found);
    }
    if (!g_hash_table_contains(s->by_name, name))
        g_hash_table_insert(s->by_name, (char *)name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(s->by_name, name), found);
    return found;
}

static bool is_in_block(const gim_outline *outline, const gim_declaration *d) {
    GIM_EACH (gim_uniform_block, block, outline->blocks)
        if (d->name >= block->first && d->name <= block->close + 1)
            return true;
    return false;
}

/* The position of the statement's last token, or -1 if it must stay whatever uses it. */
static int find_removable_end(const gim_outline *outline, const gim_declaration *d) {
    if (!d->global || d->kind == GIM_MEMBER || is_in_block(outline, d))
        return -1;
    if (d->kind == GIM_FUNCTION && d->body)
        return d->end;
    if (d->kind == GIM_STRUCT) {
        int end = gim_outline_skip_brackets(outline, d->name + 1);
        return gim_outline_is(outline, end, ";") ? end : -1;
    }
    if (d->qualifiers & GIM_OUT)
        return -1;
    bool is_constant = d->qualifiers & (GIM_CONST | GIM_UNIFORM);
    for (int at = d->first; at < outline->count; at++) {
        if (gim_outline_is(outline, at, ";"))
            return at;
        /* A struct defined here may be used elsewhere, and an initialiser may have an effect. */
        if (gim_outline_is(outline, at, "{") || (gim_outline_is(outline, at, "=") && !is_constant))
            return -1;
    }
    return -1;
}

static void add_source(survey *s, const gim_source *source) {
    if (source && !g_ptr_array_find(s->sources, source, NULL))
        g_ptr_array_add(s->sources, (void *)source);
}

static bool add_unit(survey *s, const gim_unit *unit, gim_error *err) {
    g_autoptr(gim_outline) outline = gim_outline_scan(unit->tokens, err);
    if (!outline)
        return false;
    GIM_EACH (gim_declaration, d, outline->declarations) {
        int end = find_removable_end(outline, d);
        if (end < 0)
            continue;
        const gim_token *first = &outline->tokens[d->first], *last = &outline->tokens[end];
        if (!first->from_macro && !last->from_macro && first->source == last->source)
            define(s, gim_declared_name(outline, d), first, gim_token_end(last));
    }
    GIM_EACH_POINTER (gim_source, root, unit->roots)
        add_source(s, root);
    GIM_EACH (gim_directive, directive, unit->directives)
        add_source(s, directive->included);
    return true;
}

static void note_token(survey *s, const gim_token *token, GPtrArray *mentions) {
    if (token->kind == GIM_TOKEN_NAME)
        g_ptr_array_add(mentions, (char *)token->text);
    if (gim_token_is(token, "##"))
        s->pastes_tokens = true;
}

/* Reads the rest of a definition. One that holds a directive is only removed if that is part of a
 * whole conditional. */
static void read_definition(survey *s, gim_lexer *lexer, definition *d) {
    int depth = 0;
    bool is_whole = true, follows_hash = false;
    while (lexer->offset < d->end) {
        gim_token token = gim_lexer_next(lexer);
        note_token(s, &token, d->mentions);
        if (follows_hash && g_str_has_prefix(token.text, "if"))
            depth++;
        else if (follows_hash && depth > 0 && gim_token_is(&token, "endif"))
            depth--;
        else if (follows_hash && (depth == 0 || !g_str_has_prefix(token.text, "el")))
            is_whole = false;
        follows_hash = token.starts_line && gim_token_is(&token, "#");
    }
    if (is_whole && depth == 0)
        return;
    d->is_used = true;
    g_ptr_array_extend(s->pending, d->mentions, NULL, NULL);
}

/* Returns the definition if the line is a #define. */
static definition *read_directive(survey *s, gim_lexer *lexer, const gim_token *hash) {
    g_autoptr(GArray) line = GIM_ARRAY(gim_token);
    gim_lexer_read_line(lexer, line);
    const gim_token *tokens = (const gim_token *)line->data;
    definition *macro = NULL;
    if (line->len >= 2 && gim_token_is(&tokens[0], "define"))
        macro = define(s, tokens[1].text, hash, lexer->offset);
    GIM_EACH (gim_token, token, line)
        note_token(s, token, macro ? macro->mentions : s->pending);
    return macro;
}

/* Every name outside a definition counts as used. */
static void read_source(survey *s, const gim_source *source) {
    gim_lexer lexer = {.store = s->store, .source = source};
    for (;;) {
        int previous_end = lexer.offset;
        gim_token token = gim_lexer_next(&lexer);
        if (token.kind == GIM_TOKEN_END)
            return;
        definition *d = g_hash_table_lookup(s->by_start, source->text + token.offset);
        if (token.starts_line && gim_token_is(&token, "#")) {
            d = read_directive(s, &lexer, &token);
        } else if (d) {
            note_token(s, &token, d->mentions);
            read_definition(s, &lexer, d);
        } else {
            note_token(s, &token, s->pending);
        }
        if (d) {
            d->is_found = true;
            d->previous_end = previous_end;
        }
    }
}

/* "##" makes names that no source spells, so every macro stays, and all that they expanded to. */
static void keep_pasted_names(survey *s, const gim_unit *unit) {
    GIM_EACH_POINTER (gim_macro, macro, unit->macros)
        g_ptr_array_add(s->pending, (char *)macro->tokens[0].text);
    GIM_EACH (gim_token, token, unit->tokens)
        if (token->from_macro)
            g_ptr_array_add(s->pending, (char *)token->text);
}

static void mark_used(survey *s) {
    while (s->pending->len) {
        const char *name = g_ptr_array_steal_index_fast(s->pending, s->pending->len - 1);
        const GPtrArray *definitions = g_hash_table_lookup(s->by_name, name);
        if (!definitions)
            continue;
        GIM_EACH_POINTER (definition, d, definitions) {
            if (!d->is_used)
                g_ptr_array_extend(s->pending, d->mentions, NULL, NULL);
            d->is_used = true;
        }
        g_hash_table_remove(s->by_name, name);
    }
}

/* Where the comments directly above the definition start. Those at the top of a file are not
 * counted, since they may be its credit or licence. */
static int find_comments_start(const definition *d) {
    const char *text = d->source->text;
    int start = d->start;
    bool is_first_line = d->previous_end > 0, is_blank_line = false;
    for (int at = d->previous_end; gim_skip_separator(text, at) != at;
         at = gim_skip_separator(text, at)) {
        if (text[at] == '\n' && (is_first_line || is_blank_line))
            start = at + 1;
        if (text[at] == '\n')
            is_first_line = false;
        is_blank_line = text[at] == '\n' || (is_blank_line && g_ascii_isspace(text[at]));
    }
    return start;
}

/* A definition that has its lines to itself takes them along, with any comment at their end. */
static gim_unused_text find_extent(const definition *d) {
    const char *text = d->source->text;
    gim_unused_text extent = {.source = d->source, .start = find_comments_start(d), .end = d->end};
    if (extent.start > 0 && text[extent.start - 1] != '\n')
        return extent;
    int at = d->end;
    while (text[at] != '\n' && gim_skip_separator(text, at) != at)
        at = gim_skip_separator(text, at);
    if (text[at] == '\n')
        extent.end = at + 1;
    return extent;
}

static GArray *list_unused(const survey *s) {
    GArray *unused = GIM_ARRAY(gim_unused_text);
    GIM_EACH_POINTER (gim_source, source, s->sources) {
        const char *heading_end = strstr(source->text, "\n\n");
        if (source->kind != GIM_SOURCE_LIBRARY || !heading_end)
            continue;
        gim_unused_text heading = {.source = source, .end = (int)(heading_end - source->text)};
        g_array_append_val(unused, heading);
    }
    GIM_EACH_POINTER (definition, d, s->definitions) {
        if (d->is_used || !d->is_found)
            continue;
        gim_unused_text extent = find_extent(d);
        g_array_append_val(unused, extent);
    }
    return unused;
}

GArray *gim_find_unused(const GPtrArray *units, gim_error *err) {
    g_autoptr(gim_store) store = gim_store_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(free_definition);
    g_autoptr(GHashTable) by_start = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    survey s = {.store = store,
                .sources = sources,
                .definitions = definitions,
                .by_start = by_start,
                .by_name = by_name,
                .pending = pending};
    GIM_EACH_POINTER (gim_unit, unit, units)
        if (!add_unit(&s, unit, err))
            return NULL;
    GIM_EACH_POINTER (gim_source, source, sources)
        read_source(&s, source);
    if (s.pastes_tokens)
        GIM_EACH_POINTER (gim_unit, unit, units)
            keep_pasted_names(&s, unit);
    for (int i = 0; i < GIM_COUNT(ENTRY_POINTS); i++)
        g_ptr_array_add(pending, (char *)ENTRY_POINTS[i]);
    mark_used(&s);
    return list_unused(&s);
}
