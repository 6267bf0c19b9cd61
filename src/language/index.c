/* The index, and positions in its files. */
#include "language/index.h"

#include "base/file.h"
#include "glsl/lexer.h"
#include "session/session.h"

static void free_spelling(void *pointer) {
    gim_spelling *spelling = pointer;
    g_free(spelling->tokens);
    g_free(spelling);
}

gim_index *gim_index_create(const gim_shader *shader) {
    gim_index *index = g_new(gim_index, 1);
    *index = (gim_index){.project = gim_project_ref(shader->project),
                         .spellings = g_hash_table_new_full(NULL, NULL, NULL, free_spelling),
                         .store = gim_store_new()};
    return index;
}

void gim_index_destroy(gim_index **handle) {
    gim_index *index = g_steal_pointer(handle);
    if (!index)
        return;
    g_clear_pointer(&index->stages, g_array_unref);
    g_hash_table_unref(index->spellings);
    gim_store_free(index->store);
    gim_project_unref(index->project);
    g_free(index);
}

static void clear_stage(void *pointer) {
    gim_indexed_stage *stage = pointer;
    gim_analysis_free(stage->analysis);
    g_ptr_array_unref(stage->sources);
}

static void add_stage(GArray *stages, const gim_pass *pass, const gim_unit *unit) {
    gim_indexed_stage stage = {.pass = pass,
                               .unit = unit,
                               .analysis = gim_analyze(pass, unit, unit == pass->vertex),
                               .sources = g_ptr_array_copy(unit->roots, NULL, NULL)};
    GIM_EACH (gim_directive, directive, unit->directives)
        if (directive->included)
            g_ptr_array_add(stage.sources, (void *)directive->included);
    g_array_append_val(stages, stage);
}

const GArray *gim_index_stages(gim_index *index) {
    if (index->stages)
        return index->stages;
    index->stages = GIM_ARRAY(gim_indexed_stage);
    g_array_set_clear_func(index->stages, clear_stage);
    const GPtrArray *passes = index->project->passes;
    for (guint i = passes->len; i > 0; i--) {
        const gim_pass *pass = passes->pdata[i - 1];
        add_stage(index->stages, pass, pass->fragment);
        if (pass->vertex)
            add_stage(index->stages, pass, pass->vertex);
    }
    return index->stages;
}

const gim_source *gim_index_source(const gim_index *index, const char *path) {
    GHashTable *by_path = index->project->store->by_path;
    const gim_source *source = g_hash_table_lookup(by_path, path);
    if (source)
        return source;
    g_autofree char *resolved = gim_file_resolve(path);
    return g_hash_table_lookup(by_path, resolved);
}

bool gim_index_has_file(const gim_index *index, const char *path) {
    return gim_index_source(index, path) != NULL;
}

const gim_spelling *gim_index_spelling(gim_index *index, const gim_source *source) {
    gim_spelling *spelling = g_hash_table_lookup(index->spellings, source);
    if (spelling)
        return spelling;
    GArray *tokens = GIM_ARRAY(gim_token);
    gim_lexer lexer = {.store = index->store, .source = source};
    for (gim_token token = gim_lexer_next(&lexer); token.kind != GIM_TOKEN_END;
         token = gim_lexer_next(&lexer))
        g_array_append_val(tokens, token);
    spelling = g_new(gim_spelling, 1);
    spelling->source = source;
    spelling->count = (int)tokens->len;
    spelling->tokens = (gim_token *)(void *)g_array_free(tokens, false);
    g_hash_table_insert(index->spellings, (void *)source, spelling);
    return spelling;
}

static int offset_of(const gim_source *source, int line, int column) {
    if (line > (int)source->line_starts->len)
        return (int)strlen(source->text);
    const char *at = source->text + g_array_index(source->line_starts, int, MAX(line, 1) - 1);
    for (int i = 1; i < column && *at && *at != '\n'; i++)
        at = g_utf8_next_char(at);
    return (int)(at - source->text);
}

static const gim_indexed_stage *first_stage_with(gim_index *index, const gim_source *source) {
    const GArray *stages = gim_index_stages(index);
    GIM_EACH (gim_indexed_stage, stage, stages)
        if (g_ptr_array_find(stage->sources, source, NULL))
            return stage;
    return NULL;
}

bool gim_index_locate(gim_index *index, gim_position at, gim_cursor *cursor) {
    const gim_source *source = gim_index_source(index, at.path);
    const gim_indexed_stage *stage = source ? first_stage_with(index, source) : NULL;
    if (!stage)
        return false;
    const gim_spelling *spelling = gim_index_spelling(index, source);
    int offset = offset_of(source, at.line, at.column);
    int after = 0;
    while (after < spelling->count && spelling->tokens[after].offset < offset)
        after++;
    *cursor =
        (gim_cursor){.spelling = spelling, .stage = stage, .offset = offset, .before = after - 1};
    return true;
}

const gim_token *gim_cursor_name(const gim_cursor *cursor) {
    int last = MIN(cursor->before + 1, cursor->spelling->count - 1);
    for (int at = last; at >= MAX(cursor->before, 0); at--) {
        const gim_token *token = &cursor->spelling->tokens[at];
        if (token->kind == GIM_TOKEN_NAME && token->offset <= cursor->offset &&
            cursor->offset <= gim_token_end(token))
            return token;
    }
    return NULL;
}

bool gim_spelling_is(const gim_spelling *spelling, int at, const char *text) {
    return at >= 0 && at < spelling->count && gim_token_is(&spelling->tokens[at], text);
}

int gim_spelling_directive(const gim_spelling *spelling, int at) {
    while (at > 0 && !spelling->tokens[at].starts_line)
        at--;
    return gim_spelling_is(spelling, at, "#") ? at : -1;
}
