#include "base/cleanup.h"

#include <time.h>

#include "fs.h"
#include "os_private.h"

enum { SECONDS_PER_DAY = 24 * 60 * 60 };
static const char NAME_START[] = "gimbal-unfinished-";
static const char RANDOM_END[] = "XXXXXX";

static struct {
    uv_mutex_t mutex; /* guards the other members */
    GSList *files;
    GArray *children;          /* of GPid */
    GHashTable *swept_folders; /* those already searched for abandoned files */
} registry;

static void initialise_registry(void) {
    uv_mutex_init(&registry.mutex);
    registry.children = GIM_ARRAY(GPid);
    registry.swept_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void lock_registry(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, initialise_registry);
    uv_mutex_lock(&registry.mutex);
}

static void unlock_registry(void) {
    uv_mutex_unlock(&registry.mutex);
}

/* A temporary file's name is this, then six random characters. The digits identify the machine. */
static char *name_prefix(void) {
    return g_strdup_printf("%s%08x-", NAME_START, g_str_hash(g_get_host_name()));
}

static bool is_a_day_old(uv_file file) {
    uv_stat_t status;
    if (gim_fs_fstat(file, &status) < 0)
        return false;
    return time(NULL) - status.st_mtim.tv_sec > SECONDS_PER_DAY;
}

/* A file's owner holds a lock on it, which ends with the owner. Some shared file systems do not
 * show locks to other machines, so another machine's file must also be untouched for a day. */
static void remove_if_abandoned(const char *path, bool is_from_this_machine) {
    uv_file file = gim_fs_open(path, UV_FS_O_RDWR | UV_FS_O_NOFOLLOW | UV_FS_O_NONBLOCK);
    if (file < 0)
        return;
    bool may_be_abandoned = is_from_this_machine || is_a_day_old(file);
    if (may_be_abandoned && gim_os_try_lock_file(file))
        gim_fs_unlink(path);
    gim_fs_close(file);
}

static void remove_abandoned_files(const char *folder, const char *prefix) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return;
    size_t name_length = strlen(prefix) + strlen(RANDOM_END);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        if (!g_str_has_prefix(name, NAME_START) || strlen(name) != name_length)
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        remove_if_abandoned(path, g_str_has_prefix(name, prefix));
    }
}

static uv_file create_locked_file(const char *folder, const char *prefix, char **path) {
    for (;;) {
        g_autofree char *name = g_strconcat(folder, G_DIR_SEPARATOR_S, prefix, RANDOM_END, NULL);
        uv_file file = gim_os_create_unique_file(name);
        if (file < 0)
            return file;
        /* Where a file system has no locks, no other process can take one to remove the file. */
        gim_os_lock_file(file);
        /* Another process may have removed the file before it was locked. */
        if (gim_fs_access(name, F_OK) == 0) {
            *path = g_steal_pointer(&name);
            return file;
        }
        gim_fs_close(file);
    }
}

int gim_cleanup_create_file(const char *folder, char **path) {
    g_autofree char *prefix = name_prefix();
    lock_registry();
    bool is_first_in_folder = g_hash_table_add(registry.swept_folders, g_strdup(folder));
    if (is_first_in_folder)
        remove_abandoned_files(folder, prefix);
    uv_file file = create_locked_file(folder, prefix, path);
    if (file >= 0)
        registry.files = g_slist_prepend(registry.files, *path);
    unlock_registry();
    return file;
}

void gim_cleanup_remove_file(char *path) {
    lock_registry();
    gim_fs_unlink(path);
    registry.files = g_slist_remove(registry.files, path);
    unlock_registry();
    g_free(path);
}

void gim_cleanup_add_child(GPid child) {
    lock_registry();
    g_array_append_val(registry.children, child);
    unlock_registry();
}

void gim_cleanup_forget_child(GPid child) {
    lock_registry();
    for (guint i = 0; i < registry.children->len; i++) {
        if (g_array_index(registry.children, GPid, i) == child) {
            g_array_remove_index_fast(registry.children, i);
            break;
        }
    }
    unlock_registry();
}

void gim_cleanup_before_exit(void) {
    lock_registry();
    /* Children go first, or one could create its file again. */
    GIM_EACH (GPid, child, registry.children) {
        gim_os_kill_child(*child);
        gim_os_wait_for_child(*child, NULL);
    }
    for (GSList *file = registry.files; file; file = file->next)
        gim_fs_unlink(file->data);
}
