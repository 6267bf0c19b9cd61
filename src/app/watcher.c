/* A watch on a file follows its inode, which a save by rename replaces. So folders are watched, and
 * events are filtered by name. Every folder and link on the way to a file is watched as well. */
#include "watcher.h"

#include "base/file.h"

enum { MAX_BURST_MS = 100, MAX_LINKS = 40 };

/* On Windows, events that wait for the loop are lost if their watch is closed. On Linux they pass
 * to its successor, which is needed because a new folder can have the identity of a removed one. */
#ifdef _WIN32
static const bool MUST_KEEP_WATCHES = true;
#else
static const bool MUST_KEEP_WATCHES = false;
#endif

/* Stands for every name that the watcher's `matters` accepts. */
#define ANY_NAME ""

typedef struct {
    uv_fs_event_t handle;
    gim_watcher *watcher;
    GHashTable *names; /* the set of those to report, each from fold_name */
} watched_folder;

struct gim_watcher {
    uv_timer_t timer;
    int quiet_ms;
    bool is_sparing;
    uint64_t burst_start;
    GHashTable *folders; /* watched_folder, by folder_key */
    GHashTable *places;  /* the set of each folder's key joined to each of its names */
    bool (*matters)(const char *name);
    void (*changed)(void *self, gim_watcher *watcher);
    void *self;
};

/* One call of gim_watcher_set. */
typedef struct {
    gim_watcher *watcher;
    GHashTable *old_folders;
    GHashTable *old_places;
    bool has_new_name;
    int links_followed; /* on the way to the present path */
    int failure;        /* a libuv error code, or 0 */
} watch_update;

static void on_quiet(uv_timer_t *timer) {
    gim_watcher *watcher = timer->data;
    watcher->changed(watcher->self, watcher);
}

/* Each event puts the call off, until the burst has lasted too long. */
static void schedule_call(gim_watcher *watcher) {
    uint64_t now = uv_now(watcher->timer.loop);
    if (!uv_is_active((uv_handle_t *)&watcher->timer))
        watcher->burst_start = now;
    if (now - watcher->burst_start < MAX_BURST_MS)
        uv_timer_start(&watcher->timer, on_quiet, watcher->quiet_ms, 0);
}

/* On Windows and macOS a file opens under a name in another letter case, and on macOS with accents
 * composed differently, but its events carry the name on the disk. Where such names are different
 * files, the price is a needless call. */
static char *fold_name(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT);
}

static bool is_wanted(const watched_folder *folder, const char *name) {
    g_autofree char *folded = fold_name(name);
    if (g_hash_table_contains(folder->names, folded))
        return true;
    return g_hash_table_contains(folder->names, ANY_NAME) && folder->watcher->matters(name);
}

/* Some systems do not say which name changed. Windows repeats an error, such as the removal of the
 * folder, until the watch is stopped. */
static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    watched_folder *folder = handle->data;
    if (status < 0)
        uv_fs_event_stop(handle);
    if (!name || is_wanted(folder, name))
        schedule_call(folder->watcher);
}

static void free_owner(uv_handle_t *handle) {
    g_free(handle->data);
}

static void close_folder(void *pointer) {
    watched_folder *folder = pointer;
    g_hash_table_unref(folder->names);
    uv_close((uv_handle_t *)&folder->handle, free_owner);
}

static GHashTable *new_folder_table(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_folder);
}

static GHashTable *new_name_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

gim_watcher *gim_watcher_new(uv_loop_t *loop, int quiet_ms, bool (*matters)(const char *name),
                             void (*changed)(void *self, gim_watcher *watcher), void *self) {
    gim_watcher *watcher = g_new(gim_watcher, 1);
    *watcher = (gim_watcher){.quiet_ms = quiet_ms,
                             .folders = new_folder_table(),
                             .places = new_name_set(),
                             .matters = matters,
                             .changed = changed,
                             .self = self};
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
#ifdef __APPLE__
    gim_watcher_be_sparing(watcher);
#endif
    return watcher;
}

void gim_watcher_be_sparing(gim_watcher *watcher) {
    watcher->is_sparing = true;
}

/* A folder that was removed and made again has the same path, but needs a new watch. */
static char *folder_key(const char *path) {
    g_autofree char *identity = gim_file_identity(path);
    return g_strdup_printf("%s %s", identity ? identity : "", path);
}

static watched_folder *open_folder(watch_update *update, const char *path) {
    watched_folder *folder = g_new0(watched_folder, 1);
    folder->watcher = update->watcher;
    folder->names = new_name_set();
    uv_fs_event_init(update->watcher->timer.loop, &folder->handle);
    folder->handle.data = folder;
    int result = uv_fs_event_start(&folder->handle, on_event, path, 0);
    /* A folder on the way may be private, or may have just been removed. */
    bool is_private = result == UV_EACCES || result == UV_EPERM;
    if (result < 0 && !is_private && result != UV_ENOENT)
        update->failure = result;
    return folder;
}

/* Takes over a watch from the last call, or returns NULL. */
static watched_folder *keep_folder(watch_update *update, const char *key) {
    watched_folder *folder = g_hash_table_lookup(update->old_folders, key);
    if (!folder || !uv_is_active((uv_handle_t *)&folder->handle))
        return NULL;
    g_autofree void *old_key = NULL;
    g_hash_table_steal_extended(update->old_folders, key, &old_key, NULL);
    g_hash_table_remove_all(folder->names);
    return folder;
}

static void watch_name(watch_update *update, const char *folder_path, const char *name) {
    gim_watcher *watcher = update->watcher;
    g_autofree char *key = folder_key(folder_path);
    char *folded = fold_name(name);
    char *place = g_strconcat(key, "/", folded, NULL);
    if (!g_hash_table_contains(update->old_places, place))
        update->has_new_name = true;
    g_hash_table_add(watcher->places, place);

    watched_folder *folder = g_hash_table_lookup(watcher->folders, key);
    if (!folder) {
        folder = watcher->is_sparing || MUST_KEEP_WATCHES ? keep_folder(update, key) : NULL;
        if (!folder)
            folder = open_folder(update, folder_path);
        g_hash_table_insert(watcher->folders, g_steal_pointer(&key), folder);
    }
    g_hash_table_add(folder->names, folded);
}

/* NULL if the path is not a link. */
static char *read_link(uv_loop_t *loop, const char *path) {
    uv_fs_t request;
    int result = uv_fs_readlink(loop, &request, path, NULL);
    char *target = result < 0 ? NULL : g_strdup(request.ptr);
    uv_fs_req_cleanup(&request);
    return target;
}

/* `path` is absolute, and ends in `name`. */
static bool is_worth_watching(const gim_watcher *watcher, const char *name, const char *path) {
    if (gim_equal(name, ".") || gim_equal(name, ".."))
        return false;
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    return !watcher->is_sparing || !is_folder || gim_equal(name, ANY_NAME);
}

static char *watch_path(watch_update *update, const char *start, const char *path);

/* Watches one name in a folder, and follows it if it is a link. Returns as watch_path does. */
static char *watch_step(watch_update *update, const char *folder, const char *name) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autofree char *reached = g_canonicalize_filename(name, folder);
    if (is_worth_watching(update->watcher, name, reached))
        watch_name(update, folder, name);

    g_autofree char *target = read_link(update->watcher->timer.loop, reached);
    if (!target)
        return g_steal_pointer(&reached);
    update->links_followed++;
    if (update->links_followed >= MAX_LINKS)
        return NULL;
    return watch_path(update, folder, target);
}

/* Walks `path` from the folder `start`, which has no link in it, and watches each step. Returns
 * where that leads, with links resolved, or NULL if a folder on the way is missing. */
static char *watch_path(watch_update *update, const char *start, const char *path) {
    const char *after_root = g_path_skip_root(path);
    char *reached = after_root ? g_strndup(path, after_root - path) : g_strdup(start);
    g_auto(GStrv) names = g_strsplit_set(after_root ? after_root : path, "/" G_DIR_SEPARATOR_S, -1);
    for (int i = 0; names[i] && reached; i++) {
        /* An empty name comes from a doubled slash, or from the last one, where it is ANY_NAME. */
        bool is_last = !names[i + 1];
        if (!*names[i] && !is_last)
            continue;
        g_autofree char *folder = reached;
        reached = watch_step(update, folder, names[i]);
    }
    return reached;
}

bool gim_watcher_set(gim_watcher *watcher, const GPtrArray *paths, gim_error *err) {
    /* The old watches are closed only after the new ones exist, so no event falls between. */
    g_autoptr(GHashTable) old_folders = watcher->folders;
    g_autoptr(GHashTable) old_places = watcher->places;
    watcher->folders = new_folder_table();
    watcher->places = new_name_set();

    watch_update update = {
        .watcher = watcher, .old_folders = old_folders, .old_places = old_places};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *working_folder = gim_file_resolve(".");
    GIM_EACH_POINTER (char, path, paths) {
        if (!g_hash_table_add(seen, path))
            continue;
        update.links_followed = 0;
        g_free(watch_path(&update, working_folder, path));
    }

    if (update.has_new_name)
        schedule_call(watcher);
    if (update.failure)
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot watch for saves: %s",
                        uv_strerror(update.failure));
    return true;
}

void gim_watcher_free(gim_watcher *watcher) {
    g_hash_table_unref(watcher->folders);
    g_hash_table_unref(watcher->places);
    uv_close((uv_handle_t *)&watcher->timer, free_owner);
}
