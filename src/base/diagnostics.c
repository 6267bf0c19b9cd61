#include "base/diagnostics.h"

struct gim_diagnostics {
    GPtrArray *items; /* gim_diagnostic, in the arena */
    GHashTable *seen; /* the same, as a set */
    gim_arena *arena;
};

static guint hash_diagnostic(const void *item) {
    const gim_diagnostic *diagnostic = item;
    return g_str_hash(diagnostic->message) + (guint)diagnostic->range.line;
}

static gboolean is_same_diagnostic(const void *first, const void *second) {
    const gim_diagnostic *a = first, *b = second;
    return a->range.line == b->range.line && gim_equal(a->range.path, b->range.path) &&
           gim_equal(a->message, b->message);
}

gim_diagnostics *gim_diagnostics_new(void) {
    gim_diagnostics *list = g_new(gim_diagnostics, 1);
    *list = (gim_diagnostics){.items = g_ptr_array_new(),
                              .seen = g_hash_table_new(hash_diagnostic, is_same_diagnostic),
                              .arena = gim_arena_new()};
    return list;
}

void gim_diagnostics_free(gim_diagnostics *list) {
    if (!list)
        return;
    g_ptr_array_unref(list->items);
    g_hash_table_unref(list->seen);
    gim_arena_free(list->arena);
    g_free(list);
}

void gim_diagnostics_add(gim_diagnostics *list, const gim_diagnostic *diagnostic) {
    if (g_hash_table_contains(list->seen, diagnostic))
        return;
    gim_diagnostic copy = gim_arena_diagnostic(list->arena, *diagnostic);
    gim_diagnostic *kept = gim_arena_copy(list->arena, &copy, sizeof copy);
    g_ptr_array_add(list->items, kept);
    g_hash_table_add(list->seen, kept);
}

void gim_diagnostics_add_error(gim_diagnostics *list, const gim_error *error,
                               gim_severity severity) {
    gim_diagnostic diagnostic = gim_error_diagnostic(error, severity);
    gim_diagnostics_add(list, &diagnostic);
}

void gim_diagnostics_note(gim_diagnostics *list, gim_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    gim_diagnostics_add(list, &(gim_diagnostic){.severity = GIM_SEVERITY_NOTE,
                                                .code = code,
                                                .message = valid,
                                                .range = {.path = "", .source_line = ""}});
}

void gim_diagnostics_append(gim_diagnostics *list, const gim_diagnostics *more) {
    GIM_EACH_POINTER (gim_diagnostic, diagnostic, more->items)
        gim_diagnostics_add(list, diagnostic);
}

const gim_diagnostic *gim_diagnostics_at(const gim_diagnostics *list, size_t index) {
    return index < list->items->len ? list->items->pdata[index] : NULL;
}
