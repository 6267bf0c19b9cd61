/* A watch on a file follows its inode, which a save by rename replaces. So folders are watched, and
 * events are filtered by name. Every folder and link on the way to a file is watched as well. */
#include "watcher.h"

#include "base/file.h"

enum { MAX_BURST_MS = 100, MAX_LINKS = 40 };

/* Stands for every name that the watcher's `matters` accepts. */
#define ANY_NAME ""

typedef struct {
    uv_fs_event_t handle;
    gim_watcher *watcher;
    GHashTable *names; /* the set of those to report */
} watched_folder;

struct gim_watcher {
    uv_timer_t timer;
    int quiet_ms;
    uint64_t burst_start;
    GHashTable *folders; /* watched_folder, by folder_key */
    bool (*matters)(const char *name);
    void (*changed)(void *self, gim_watcher *watcher);
    void *self;
};

/* One call of gim_watcher_set. */
typedef struct {
    gim_watcher *watcher;
    GHashTable *old_folders;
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

static bool is_wanted(const watched_folder *folder, const char *name) {
    if (g_hash_table_contains(folder->names, name))
        return true;
    return g_hash_table_contains(folder->names, ANY_NAME) && folder->watcher->matters(name);
}

/* Some systems do not say which name changed. */
static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    watched_folder *folder = handle->data;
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

gim_watcher *gim_watcher_new(uv_loop_t *loop, int quiet_ms, bool (*matters)(const char *name),
                             void (*changed)(void *self, gim_watcher *watcher), void *self) {
    gim_watcher *watcher = g_new(gim_watcher, 1);
    *watcher = (gim_watcher){.quiet_ms = quiet_ms,
                             .folders = new_folder_table(),
                             .matters = matters,
                             .changed = changed,
                             .self = self};
    uv_timer_init(loop, &watcher->timer);
    watcher->timer.data = watcher;
    return watcher;
}

/* A folder that was removed and made again has the same path, but needs a new watch. */
static char *folder_key(const char *path) {
    g_autofree char *identity = gim_file_identity(path);
    return g_strdup_printf("%s %s", identity ? identity : "", path);
}

static watched_folder *open_folder(watch_update *update, const char *path) {
    watched_folder *folder = g_new0(watched_folder, 1);
    folder->watcher = update->watcher;
    folder->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    uv_fs_event_init(update->watcher->timer.loop, &folder->handle);
    folder->handle.data = folder;
    int result = uv_fs_event_start(&folder->handle, on_event, path, 0);
    /* A folder on the way may be private, or may have just been removed. */
    if (result < 0 && result != UV_EACCES && result != UV_ENOENT)
        update->failure = result;
    return folder;
}

static void watch_name(watch_update *update, const char *folder_path, const char *name) {
    g_autofree char *key = folder_key(folder_path);
    const watched_folder *old = g_hash_table_lookup(update->old_folders, key);
    if (!old || !g_hash_table_contains(old->names, name))
        update->has_new_name = true;

    watched_folder *folder = g_hash_table_lookup(update->watcher->folders, key);
    if (!folder) {
        folder = open_folder(update, folder_path);
        g_hash_table_insert(update->watcher->folders, g_steal_pointer(&key), folder);
    }
    g_hash_table_add(folder->names, g_strdup(name));
}

/* NULL if the path is not a link. */
static char *read_link(uv_loop_t *loop, const char *path) {
    uv_fs_t request;
    int result = uv_fs_readlink(loop, &request, path, NULL);
    char *target = result < 0 ? NULL : g_strdup(request.ptr);
    uv_fs_req_cleanup(&request);
    return target;
}

static char *watch_path(watch_update *update, const char *start, const char *path);

/* Watches one name in a folder, and follows it if it is a link. Returns as watch_path does. */
static char *watch_step(watch_update *update, const char *folder, const char *name) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;
    if (!gim_equal(name, ".") && !gim_equal(name, ".."))
        watch_name(update, folder, name);

    g_autofree char *reached = g_canonicalize_filename(name, folder);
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
    watcher->folders = new_folder_table();

    watch_update update = {.watcher = watcher, .old_folders = old_folders};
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
    uv_close((uv_handle_t *)&watcher->timer, free_owner);
}
