/* Finding the pass and the statement at which to show an expression. */
#include "base/file.h"
#include "inspect/expression.h"
#include "session/session.h"

static const gim_source *find_by_identity(const gim_project *project, const char *path) {
    g_autofree char *identity = gim_file_resolve(path);
    return g_hash_table_lookup(project->store->by_path, identity);
}

/* By its name in messages, or by a path from the working folder or the shader's. */
static const gim_source *find_source(const gim_project *project, const char *path) {
    GIM_EACH_POINTER (gim_source, source, project->store->sources)
        if (gim_equal(source->path, path))
            return source;
    const gim_source *source = find_by_identity(project, path);
    if (source || !project->path)
        return source;
    g_autofree char *folder = g_path_get_dirname(project->path);
    g_autofree char *beside = gim_path_join(folder, path);
    return find_by_identity(project, beside);
}

const char *gim_shader_source(const gim_shader *shader, const char *path) {
    const gim_source *source = NULL;
    if (path)
        source = find_source(shader->project, path);
    else if (gim_shader_is_loaded(shader, NULL))
        source = gim_pass_source(gim_project_image(shader->project));
    return source ? source->text : NULL;
}

/* How well a statement suits the place. Higher is better, and 0 is not at all. */
static int rank(const gim_range *range, const gim_expression *wanted) {
    if (wanted->line < range->line || wanted->line > range->end_line)
        return 0;
    bool starts_here = range->line == wanted->line;
    bool starts_before = !starts_here || range->column <= wanted->column;
    bool ends_after = range->end_line > wanted->line || range->end_column > wanted->column;
    if (wanted->column > 0 && starts_before && ends_after)
        return 3;
    return starts_here ? 2 : 1;
}

/* Fills in all of `chosen` but its text and tokens, if the pass has a statement at the place. */
static bool find_statement(const gim_pass *pass, const gim_source *source,
                           const gim_expression *wanted, gim_chosen_expression *chosen) {
    g_autoptr(gim_outline) outline = gim_outline_scan(pass->fragment->tokens, NULL);
    if (!outline)
        return false;
    g_autoptr(GArray) spans = gim_find_statements(outline);
    int best = 0;
    for (guint i = 0; i < spans->len; i++) {
        const gim_statement_span *span = &g_array_index(spans, gim_statement_span, i);
        const gim_token *first = &outline->tokens[span->first];
        if (span->kind == GIM_STATEMENT_GLOBAL || first->source != source ||
            gim_token_line(first) > wanted->line)
            continue;
        gim_range range = gim_describe_statement(outline, span, chosen->store->arena).range;
        if (rank(&range, wanted) <= best)
            continue;
        best = rank(&range, wanted);
        bool is_after = wanted->is_after && gim_outline_is(outline, span->last, ";");
        chosen->visit = (gim_visit){.statement = (int)i, .is_after = is_after};
        chosen->info =
            (gim_expression_info){.pass = pass->index, .range = range, .is_after = is_after};
    }
    return best > 0;
}

static bool is_in_vertex_stage(const gim_project *project, const gim_source *source) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (pass->vertex && g_ptr_array_find(pass->vertex->roots, source, NULL))
            return true;
    return false;
}

static bool find_place(const gim_project *project, const gim_expression *wanted,
                       gim_chosen_expression *chosen, gim_error *err) {
    const gim_pass *named = gim_project_find_pass(project, wanted->pass, err);
    if (!named)
        return false;
    const gim_source *source =
        wanted->path ? find_source(project, wanted->path) : gim_pass_source(named);
    if (!source)
        return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "'%s' is not one of the shader's files",
                        wanted->path);
    for (int i = named->index; i >= (wanted->pass ? named->index : 0); i--)
        if (find_statement(project->passes->pdata[i], source, wanted, chosen))
            return true;
    if (is_in_vertex_stage(project, source))
        return gim_fail(err, GIM_CODE_ARGUMENT, "%s is a vertex stage, which has no pixels to show",
                        source->path);
    return gim_fail(err, GIM_CODE_ARGUMENT, "%s:%d has no statement of a function%s%s",
                    source->path, wanted->line, wanted->pass ? " in " : "",
                    wanted->pass ? named->name : "");
}

static gim_chosen_expression *read_expression(const gim_project *project,
                                              const gim_expression *wanted, gim_error *err) {
    if (!wanted->text)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "the expression needs a text");
    g_autoptr(gim_chosen_expression) chosen = g_atomic_rc_box_new0(gim_chosen_expression);
    chosen->store = gim_store_new();
    if (!find_place(project, wanted, chosen, err))
        return NULL;
    const gim_pass *pass = project->passes->pdata[chosen->info.pass];
    if (!gim_expression_read(chosen->store, project, pass, wanted->text, &chosen->visit, err))
        return NULL;
    chosen->info.text = gim_store_intern(chosen->store, wanted->text);
    return g_steal_pointer(&chosen);
}

bool gim_shader_set_expression(gim_shader *shader, const gim_expression *expression,
                               gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return false;
    if (shader->scene && !gim_context_use(shader->context, err))
        return false;
    gim_chosen_expression *chosen = NULL;
    if (expression) {
        chosen = read_expression(shader->project, expression, err);
        if (!chosen)
            return false;
    }
    /* The scene borrows from the old one until it has the new. */
    gim_chosen_expression *old = shader->expression;
    shader->expression = chosen;
    if (shader->scene)
        gim_session_attach_expression(shader);
    gim_chosen_expression_unref(old);
    return true;
}
