#include "base/leftovers.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GSList *files, *processes;

int gim_leftovers_create_file(char *name_template) {
    pthread_mutex_lock(&lock);
    int descriptor = g_mkstemp_full(name_template, O_RDWR | O_CLOEXEC, 0666);
    int reason = errno;
    if (descriptor >= 0)
        files = g_slist_prepend(files, name_template);
    pthread_mutex_unlock(&lock);
    errno = reason;
    return descriptor;
}

void gim_leftovers_remove_file(const char *path) {
    pthread_mutex_lock(&lock);
    unlink(path);
    files = g_slist_remove(files, path);
    pthread_mutex_unlock(&lock);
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
