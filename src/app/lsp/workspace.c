#include "lsp/workspace.h"

#include "base/file.h"
#include "gimbal/gimbal.h"

/* How many folders above a file's own are searched, without those inside them. */
enum { PARENT_FOLDERS = 2 };
/* A search goes into no more subfolders after this many names, and reads no more in one folder. */
enum { MAX_ENTRIES = 10000 };

typedef struct {
    char *path;
    char *stamp;      /* on the disk; NULL for an open document */
    GPtrArray *named; /* the paths that its directives may name */
    bool has_entry;
    int search; /* the last that found it on the disk */
} source_file;

struct gim_lsp_workspace {
    const char *const *include_dirs;
    GRegex *naming, *entry;
    GHashTable *folders; /* the editor's */
    GHashTable *files;   /* path to source_file */
    int search;          /* counts the times that the disk may have changed */
    GHashTable *listed;  /* the folders that this search has read, to a GPtrArray of subfolders */
    int entries_seen;
    bool has_searched_folders, is_partial;
};

static void free_file(void *pointer) {
    source_file *file = pointer;
    g_ptr_array_unref(file->named);
    g_free(file->stamp);
    g_free(file->path);
    g_free(file);
}

static void free_array(void *array) {
    g_ptr_array_unref(array);
}

gim_lsp_workspace *gim_lsp_workspace_new(const char *const *include_dirs) {
    gim_lsp_workspace *workspace = g_new(gim_lsp_workspace, 1);
    *workspace = (gim_lsp_workspace){
        .include_dirs = include_dirs,
        .naming = g_regex_new("#[ \\t]*(?:include|iChannel\\d+|iVertex|pragma[ \\t]+gimbal[ \\t]+"
                              "(?:buffer|cubemap|sound))[ \\t]*[\"'<]?(?:file://)?"
                              "([^\"'<>:\\s][^\"'<>\\r\\n]*)",
                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL),
        .entry = g_regex_new("\\bmain(?:Image|Sound)?\\s*\\(", G_REGEX_RAW, 0, NULL),
        .folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file),
        .listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array)};
    return workspace;
}

void gim_lsp_workspace_free(gim_lsp_workspace *workspace) {
    g_hash_table_unref(workspace->listed);
    g_hash_table_unref(workspace->files);
    g_hash_table_unref(workspace->folders);
    g_regex_unref(workspace->entry);
    g_regex_unref(workspace->naming);
    g_free(workspace);
}

void gim_lsp_workspace_set_folder(gim_lsp_workspace *workspace, const char *path, bool is_present) {
    if (is_present)
        g_hash_table_add(workspace->folders, g_strdup(path));
    else
        g_hash_table_remove(workspace->folders, path);
}

void gim_lsp_workspace_expire(gim_lsp_workspace *workspace) {
    workspace->search++;
    workspace->is_partial = false;
    workspace->entries_seen = 0;
    workspace->has_searched_folders = false;
    g_hash_table_remove_all(workspace->listed);
}

static void add_named(source_file *file, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(file->named, gim_file_resolve(g_path_is_absolute(name) ? name : path));
}

/* Takes the stamp. */
static source_file *add_file(gim_lsp_workspace *workspace, const char *path, const char *text,
                             char *stamp) {
    source_file *file = g_new(source_file, 1);
    *file = (source_file){.path = g_strdup(path),
                          .stamp = stamp,
                          .named = g_ptr_array_new_with_free_func(g_free),
                          .has_entry = g_regex_match(workspace->entry, text, 0, NULL)};
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(workspace->naming, text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_strdelimit(g_strchomp(g_match_info_fetch(match, 1)), "\\", '/');
        add_named(file, folder, name);
        for (const char *const *dir = workspace->include_dirs; dir && *dir; dir++)
            add_named(file, *dir, name);
    }
    g_hash_table_replace(workspace->files, file->path, file);
    return file;
}

void gim_lsp_workspace_set_text(gim_lsp_workspace *workspace, const char *path, const char *text) {
    if (text)
        add_file(workspace, path, text, NULL);
    else
        g_hash_table_remove(workspace->files, path);
}

static void read_file(gim_lsp_workspace *workspace, const char *path) {
    source_file *file = g_hash_table_lookup(workspace->files, path);
    if (file && !file->stamp)
        return;
    g_autofree char *stamp = gim_file_stamp(path);
    if (!file || !gim_equal(file->stamp, stamp)) {
        g_autofree char *text = gim_file_read_text(path, GIM_MAX_SOURCE_BYTES, NULL);
        file = add_file(workspace, path, text ? text : "", g_steal_pointer(&stamp));
    }
    file->search = workspace->search;
}

bool gim_lsp_workspace_is_partial(const gim_lsp_workspace *workspace) {
    return workspace->is_partial;
}

/* Reads the GLSL files in a folder, and returns its subfolders. Links are not followed. */
static const GPtrArray *read_folder(gim_lsp_workspace *workspace, const char *folder) {
    GPtrArray *subfolders = g_hash_table_lookup(workspace->listed, folder);
    if (subfolders)
        return subfolders;
    subfolders = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(workspace->listed, g_strdup(folder), subfolders);
    g_autoptr(GPtrArray) names = gim_folder_list(folder, NULL);
    if (!names)
        return subfolders;
    workspace->is_partial |= names->len > MAX_ENTRIES;
    for (guint i = 0; i < MIN(names->len, MAX_ENTRIES); i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gim_path_kind kind;
        workspace->entries_seen++;
        if (*name == '.' || gim_equal(name, "node_modules") || !gim_path_type(path, &kind, NULL))
            continue;
        if (kind == GIM_PATH_FOLDER) {
            g_ptr_array_add(subfolders, g_steal_pointer(&path));
        } else if (kind == GIM_PATH_FILE && gim_has_extension(name, GIM_SOURCE_EXTENSIONS)) {
            read_file(workspace, path);
        }
    }
    return subfolders;
}

/* Goes level by level, so that the limit cuts off the deepest folders. */
static void read_editor_folders(gim_lsp_workspace *workspace) {
    g_autoptr(GQueue) waiting = g_queue_new();
    GHashTableIter each;
    void *folder;
    g_hash_table_iter_init(&each, workspace->folders);
    while (g_hash_table_iter_next(&each, &folder, NULL))
        g_queue_push_tail(waiting, folder);
    while (!g_queue_is_empty(waiting) && workspace->entries_seen < MAX_ENTRIES) {
        const GPtrArray *subfolders = read_folder(workspace, g_queue_pop_head(waiting));
        GIM_EACH_POINTER (char, subfolder, subfolders)
            g_queue_push_tail(waiting, subfolder);
    }
    workspace->is_partial |= !g_queue_is_empty(waiting);
}

static void search_around(gim_lsp_workspace *workspace, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    for (int level = 0; level <= PARENT_FOLDERS; level++) {
        read_folder(workspace, folder);
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
    if (!workspace->has_searched_folders)
        read_editor_folders(workspace);
    workspace->has_searched_folders = true;
}

/* How likely a file is to be the root of the shader that was meant. */
enum { RANK_TOP, RANK_NAMED, RANK_TEST, RANK_NO_ENTRY };

typedef struct {
    const source_file *file;
    int rank;
    int distance; /* in directives, from the file that was asked about */
} candidate;

static int compare_candidates(const void *a, const void *b) {
    const candidate *first = a;
    const candidate *second = b;
    if (first->rank != second->rank)
        return first->rank - second->rank;
    if (first->rank == RANK_NO_ENTRY && first->distance != second->distance)
        return second->distance - first->distance;
    bool is_open = !first->file->stamp;
    if (is_open != !second->file->stamp)
        return is_open ? -1 : 1;
    if (first->distance != second->distance)
        return first->distance - second->distance;
    return strcmp(first->file->path, second->file->path);
}

static int first_rank(const source_file *file) {
    if (gim_is_test_file(file->path))
        return RANK_TEST;
    return file->has_entry ? RANK_TOP : RANK_NO_ENTRY;
}

static bool names_file(const gim_lsp_workspace *workspace, const source_file *file,
                       const source_file *named) {
    bool is_there = !file->stamp || file->search == workspace->search;
    return is_there && file != named &&
           g_ptr_array_find_with_equal_func(file->named, named->path, g_str_equal, NULL);
}

/* Appends the files that name the candidate at `index`, unless they have been `seen`. */
static void add_includers(const gim_lsp_workspace *workspace, GArray *candidates, guint index,
                          GHashTable *seen) {
    GHashTableIter each;
    void *file;
    g_hash_table_iter_init(&each, workspace->files);
    while (g_hash_table_iter_next(&each, NULL, &file)) {
        candidate *named = &g_array_index(candidates, candidate, index);
        if (!names_file(workspace, file, named->file))
            continue;
        candidate includer = {
            .file = file, .rank = first_rank(file), .distance = named->distance + 1};
        if (named->rank == RANK_TOP && includer.rank != RANK_TEST)
            named->rank = RANK_NAMED;
        if (g_hash_table_add(seen, file))
            g_array_append_val(candidates, includer);
    }
}

GPtrArray *gim_lsp_workspace_roots(gim_lsp_workspace *workspace, const char *path) {
    search_around(workspace, path);
    read_file(workspace, path);
    source_file *file = g_hash_table_lookup(workspace->files, path);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, file);
    g_autoptr(GArray) candidates = GIM_ARRAY(candidate);
    candidate itself = {.file = file, .rank = first_rank(file)};
    g_array_append_val(candidates, itself);
    for (guint i = 0; i < candidates->len; i++)
        add_includers(workspace, candidates, i, seen);

    g_array_sort(candidates, compare_candidates);
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
    GIM_EACH (candidate, each, candidates)
        g_ptr_array_add(roots, g_strdup(each->file->path));
    return roots;
}
