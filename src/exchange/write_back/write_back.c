#include "exchange/write_back/write_back.h"

#include "gimbal/look.h"

static bool was_read(const gim_store *store, const gim_source *source) {
    return g_ptr_array_find_with_equal_func(store->dependencies, source->path, g_str_equal, NULL);
}

static bool check_source(const gim_project *project, const gim_source *source, gim_error *err) {
    switch (source->kind) {
    case GIM_SOURCE_JSON:
        return gim_fail(err, GIM_CODE_UNSUPPORTED,
                        "this is Shadertoy JSON; `gimbal import` makes files of it");
    case GIM_SOURCE_FILE:
        if (was_read(project->store, source))
            return true;
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "'%s' is not a file", source->path);
    case GIM_SOURCE_LIBRARY:
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "%s is built in", source->path);
    default:
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "it is stated by the host, and not in a file");
    }
}

bool gim_writer_replace(gim_writer *writer, const gim_source *source, int start, int end,
                        const char *text, gim_error *err) {
    if (!check_source(writer->shader->project, source, err))
        return false;
    if (strlen(text) == (size_t)(end - start) && g_str_has_prefix(source->text + start, text))
        return true;
    gim_edit edit = {.source = source,
                     .start = start,
                     .end = end,
                     .text = gim_store_intern(writer->store, text)};
    g_array_append_val(writer->edits, edit);
    return true;
}

/* What has been written or refused so far. */
typedef struct {
    gim_writer writer;
    guint accepted; /* how many of the edits belong to changes that were written whole */
    GString *summary;
    GArray *refusals; /* gim_diagnostic */
    gim_arena *arena;
} progress;

static void accept_change(progress *p, const char *name) {
    if (p->writer.edits->len > p->accepted)
        g_string_append_printf(p->summary, "%s%s", p->summary->len ? ", " : "", name);
    p->accepted = p->writer.edits->len;
}

static void refuse_change(progress *p, const char *name, const gim_error *reason) {
    g_array_set_size(p->writer.edits, p->accepted);
    g_autofree char *message = g_strdup_printf("%s was not written: %s", name, reason->message);
    gim_diagnostic refusal = gim_error_diagnostic(reason, GIM_SEVERITY_WARNING);
    refusal.message = message;
    refusal = gim_arena_diagnostic(p->arena, refusal);
    g_array_append_val(p->refusals, refusal);
}

/* A struct's members are written together, since they share one initialiser. */
static void write_parameters(progress *p) {
    g_autoptr(gim_settings) changes = gim_shader_changes(p->writer.shader);
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GIM_EACH (gim_event, change, changes->events) {
        if (change->kind != GIM_EVENT_SET)
            continue;
        const char *name = change->parameter.name;
        char *variable = g_strndup(name, strcspn(name, ".["));
        if (!g_hash_table_add(done, variable))
            continue;
        gim_error reason;
        g_autofree char *quoted = g_strdup_printf("'%s'", variable);
        if (gim_write_uniform(&p->writer, variable, &reason))
            accept_change(p, variable);
        else
            refuse_change(p, quoted, &reason);
    }
}

static void write_camera(progress *p) {
    gim_error reason;
    if (gim_write_camera(&p->writer, &reason))
        accept_change(p, "the camera");
    else
        refuse_change(p, "the camera", &reason);
}

static int compare_edits(const void *first, const void *second) {
    const gim_edit *a = first;
    const gim_edit *b = second;
    return a->start != b->start ? a->start - b->start : a->end - b->end;
}

/* Passes that share a file have each asked for the same edit of it. */
static gim_file_edits list_edits(const GArray *sorted, const gim_source *source, gim_arena *arena) {
    GArray *edits = GIM_ARRAY(gim_text_edit);
    const gim_edit *last = NULL;
    GIM_EACH (gim_edit, edit, sorted) {
        bool is_repeat = last && compare_edits(last, edit) == 0 && last->text == edit->text;
        if (edit->source != source || is_repeat)
            continue;
        gim_text_edit listed = {.range = gim_span_range(source, edit->start, edit->end, arena),
                                .text = gim_arena_text(arena, edit->text)};
        g_array_append_val(edits, listed);
        last = edit;
    }
    gim_file_edits file = {.path = gim_arena_text(arena, source->path)};
    file.edits = gim_arena_take_array(arena, edits, &file.edit_count);
    if (file.edit_count > 0)
        file.text = gim_arena_text(arena, source->text);
    return file;
}

gim_write_back *gim_shader_write_back(const gim_shader *shader, gim_error *err) {
    if (!gim_session_knows_parameters(shader, err))
        return NULL;
    gim_write_back *result = gim_result_new(sizeof *result);
    gim_arena *arena = gim_result_arena(result);
    g_autoptr(gim_store) store = gim_store_new();
    g_autoptr(GArray) edits = GIM_ARRAY(gim_edit);
    progress p = {.writer = {.shader = shader, .store = store, .edits = edits},
                  .summary = g_string_new(NULL),
                  .refusals = GIM_ARRAY(gim_diagnostic),
                  .arena = arena};
    write_parameters(&p);
    write_camera(&p);

    g_array_sort(edits, compare_edits);
    GArray *files = GIM_ARRAY(gim_file_edits);
    GIM_EACH_POINTER (gim_source, source, shader->project->store->sources) {
        gim_file_edits file = list_edits(edits, source, arena);
        if (file.edit_count > 0)
            g_array_append_val(files, file);
    }
    result->files = gim_arena_take_array(arena, files, &result->file_count);
    result->summary = gim_arena_take(arena, g_string_free(p.summary, false));
    result->refusals = gim_arena_take_array(arena, p.refusals, &result->refusal_count);
    return result;
}
