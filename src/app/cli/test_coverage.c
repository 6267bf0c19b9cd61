#include "cli/test_coverage.h"

#include <inttypes.h>

#include "base/file.h"
#include "cli/test_messages.h"

typedef struct {
    int line;
    char *function; /* that starts there; empty for the line's own count */
    int64_t runs;
} record;

struct gim_coverage {
    GTree *files;        /* a resolved path to a GTree whose keys and values are its records */
    GHashTable *by_name; /* a path as a test spells it, to that GTree */
};

static void encode_counts(json_t *list, const gim_line_count *counts, size_t count,
                          bool are_functions) {
    for (const gim_line_count *each = counts; each < counts + count; each++)
        if (each->is_in_file)
            json_array_append_new(list, json_pack("[o, i, s, I]", gim_encode_path(each->path),
                                                  each->line, are_functions ? each->function : "",
                                                  (json_int_t)each->runs));
}

json_t *gim_coverage_encode(const gim_line_report *report) {
    json_t *list = json_array();
    encode_counts(list, report->lines, report->line_count, false);
    encode_counts(list, report->functions, report->function_count, true);
    return list;
}

static int compare_paths(const void *a, const void *b, void *unused) {
    return strcmp(a, b);
}

static int compare_records(const void *a, const void *b, void *unused) {
    const record *first = a;
    const record *second = b;
    if (first->line != second->line)
        return first->line - second->line;
    return strcmp(first->function, second->function);
}

static void free_record(void *pointer) {
    g_free(((record *)pointer)->function);
    g_free(pointer);
}

gim_coverage *gim_coverage_new(void) {
    gim_coverage *coverage = g_new(gim_coverage, 1);
    coverage->files = g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_tree_unref);
    coverage->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return coverage;
}

void gim_coverage_free(gim_coverage *coverage) {
    g_tree_unref(coverage->files);
    g_hash_table_unref(coverage->by_name);
    g_free(coverage);
}

static GTree *records_of(gim_coverage *coverage, const char *path) {
    GTree *records = g_hash_table_lookup(coverage->by_name, path);
    if (records)
        return records;
    g_autofree char *resolved = gim_file_resolve(path);
    records = g_tree_lookup(coverage->files, resolved);
    if (!records) {
        records = g_tree_new_full(compare_records, NULL, free_record, NULL);
        g_tree_insert(coverage->files, g_strdup(resolved), records);
    }
    g_hash_table_insert(coverage->by_name, g_strdup(path), records);
    return records;
}

void gim_coverage_add(gim_coverage *coverage, const json_t *counts) {
    for (size_t i = 0; i < json_array_size(counts); i++) {
        json_t *encoded_path;
        record added = {0};
        json_int_t runs;
        if (json_unpack(json_array_get(counts, i), "[o, i, s, I]", &encoded_path, &added.line,
                        &added.function, &runs) != 0)
            continue;
        g_autofree char *path = gim_decode_path(encoded_path);
        GTree *records = records_of(coverage, path);
        record *known = g_tree_lookup(records, &added);
        if (!known) {
            known = g_memdup2(&added, sizeof added);
            known->function = g_strdup(added.function);
            g_tree_insert(records, known, known);
        }
        known->runs += runs;
    }
}

/* One file's part of the tracefile, being written. */
typedef struct {
    GString *starts, *calls, *lines;
    GHashTable *names; /* of the functions so far */
    int functions_found, functions_hit, lines_found, lines_hit;
} section;

static gboolean append_record(void *key, void *value, void *self) {
    const record *r = value;
    section *s = self;
    if (!*r->function) {
        g_string_append_printf(s->lines, "DA:%d,%" PRId64 "\n", r->line, r->runs);
        s->lines_found++;
        s->lines_hit += r->runs > 0;
        return false;
    }
    /* lcov tells functions apart by name, so each overload after the first has its line too. */
    bool is_first = g_hash_table_add(s->names, r->function);
    g_autofree char *name =
        is_first ? g_strdup(r->function) : g_strdup_printf("%s:%d", r->function, r->line);
    g_string_append_printf(s->starts, "FN:%d,%s\n", r->line, name);
    g_string_append_printf(s->calls, "FNDA:%" PRId64 ",%s\n", r->runs, name);
    s->functions_found++;
    s->functions_hit += r->runs > 0;
    return false;
}

static gboolean append_file(void *path, void *records, void *text) {
    g_autoptr(GString) starts = g_string_new(NULL);
    g_autoptr(GString) calls = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    section s = {.starts = starts, .calls = calls, .lines = lines, .names = names};
    g_tree_foreach(records, append_record, &s);
    g_string_append_printf(text, "SF:%s\n%s%sFNF:%d\nFNH:%d\n%sLF:%d\nLH:%d\nend_of_record\n",
                           (const char *)path, starts->str, calls->str, s.functions_found,
                           s.functions_hit, lines->str, s.lines_found, s.lines_hit);
    return false;
}

bool gim_coverage_write(const gim_coverage *coverage, const char *path, gim_error *err) {
    g_autoptr(GString) text = g_string_new("TN:\n");
    g_tree_foreach(coverage->files, append_file, text);
    return gim_file_write(path, text->str, text->len, true, err);
}
