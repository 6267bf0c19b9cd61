#include "base/leftovers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DAY_SECONDS = 24 * 60 * 60 };
static const char NAME_START[] = "gimbal-unfinished-", RANDOM_END[] = "XXXXXX";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GSList *files, *processes;
static GHashTable *swept_folders;

/* A file's name is this, then six random characters. The digits stand for the machine. */
static char *name_prefix(void) {
    return g_strdup_printf("%s%08x-", NAME_START, g_str_hash(g_get_host_name()));
}

/* A file's owner holds a lock on it, which ends with the owner. Some shared file systems do not
 * show locks to other machines, so their files must also have lain untouched for a day. */
static void remove_if_abandoned(const char *path, bool is_from_this_machine) {
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct stat status;
    bool is_old = fstat(descriptor, &status) == 0 && time(NULL) - status.st_mtime > DAY_SECONDS;
    if ((is_from_this_machine || is_old) && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        unlink(path);
    close(descriptor);
}

static void sweep_once(const char *folder, const char *prefix) {
    if (!swept_folders)
        swept_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_add(swept_folders, g_strdup(folder)))
        return;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return;
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        if (!g_str_has_prefix(name, NAME_START) ||
            strlen(name) != strlen(prefix) + strlen(RANDOM_END))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        remove_if_abandoned(path, g_str_has_prefix(name, prefix));
    }
}

static int create_locked(const char *folder, const char *prefix, char **path) {
    for (;;) {
        g_autofree char *name = g_strconcat(folder, G_DIR_SEPARATOR_S, prefix, RANDOM_END, NULL);
        int descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return -1;
        /* Where a file system has no locks, nobody else can take one either. */
        flock(descriptor, LOCK_EX);
        /* Another process may have swept the file away before it was locked. */
        if (access(name, F_OK) == 0) {
            *path = g_steal_pointer(&name);
            return descriptor;
        }
        close(descriptor);
    }
}

int gim_leftovers_create_file(const char *folder, char **path) {
    g_autofree char *prefix = name_prefix();
    pthread_mutex_lock(&lock);
    sweep_once(folder, prefix);
    int descriptor = create_locked(folder, prefix, path);
    int reason = errno;
    if (descriptor >= 0)
        files = g_slist_prepend(files, *path);
    pthread_mutex_unlock(&lock);
    errno = reason;
    return descriptor;
}

void gim_leftovers_remove_file(char *path) {
    pthread_mutex_lock(&lock);
    unlink(path);
    files = g_slist_remove(files, path);
    pthread_mutex_unlock(&lock);
    g_free(path);
}

void gim_leftovers_add_process(GPid process) {
    pthread_mutex_lock(&lock);
    processes = g_slist_prepend(processes, GINT_TO_POINTER(process));
    pthread_mutex_unlock(&lock);
}

void gim_leftovers_forget_process(GPid process) {
    pthread_mutex_lock(&lock);
    processes = g_slist_remove(processes, GINT_TO_POINTER(process));
    pthread_mutex_unlock(&lock);
}

void gim_leftovers_clear(void) {
    pthread_mutex_lock(&lock);
    /* Children go first, or one could create its file again. */
    for (GSList *each = processes; each; each = each->next) {
        kill(GPOINTER_TO_INT(each->data), SIGKILL);
        waitpid(GPOINTER_TO_INT(each->data), NULL, 0);
    }
    for (GSList *each = files; each; each = each->next)
        unlink(each->data);
}
