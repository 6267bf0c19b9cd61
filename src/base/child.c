/* GLib starts the child. uv_spawn would install a handler for SIGCHLD, and a library must leave its
 * host's signals alone. */
#include "base/child.h"

#include <errno.h>

#include "base/cleanup.h"
#include "os_private.h"

struct gim_child {
    GPid id;
    bool needs_wait;
    FILE *pipe;
    FILE *log; /* a nameless file, since a child would block on a pipe that nobody was reading */
};

/* Returns our end of the pipe, or -1. */
static int spawn(gim_child *child, const char *const *arguments, gim_child_mode mode,
                 gim_error *err) {
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
    int our_end = -1;
    int *input = NULL;
    int *output = NULL;
    if (mode == GIM_CHILD_WRITE_INPUT) {
        input = &our_end;
        flags |= G_SPAWN_STDOUT_TO_DEV_NULL;
    } else {
        output = &our_end;
    }
    int log = gim_os_stream_descriptor(child->log);
    g_autoptr(GError) problem = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, flags, NULL, NULL, -1, -1, log,
                                          NULL, NULL, 0, &child->id, input, output, NULL,
                                          &problem)) {
        gim_error_set(err, GIM_CODE_HELPER, "%s", problem->message);
        return -1;
    }
    child->needs_wait = true;
    gim_cleanup_add_child(child->id);
    return our_end;
}

gim_child *gim_child_start(const char *const *arguments, gim_child_mode mode, gim_error *err) {
    g_autoptr(gim_child) child = g_new0(gim_child, 1);
    child->log = tmpfile();
    if (!child->log)
        return gim_fail_null(err, GIM_CODE_CANNOT_WRITE, "cannot make a temporary file: %s",
                             g_strerror(errno));
    int our_end = spawn(child, arguments, mode, err);
    if (our_end < 0)
        return NULL;
    gim_os_enlarge_pipe(our_end);
    child->pipe = gim_os_open_stream(our_end, mode == GIM_CHILD_WRITE_INPUT ? "wb" : "rb");
    if (!child->pipe)
        return gim_fail_null(err, GIM_CODE_HELPER, "%s", g_strerror(errno));
    return g_steal_pointer(&child);
}

FILE *gim_child_pipe(const gim_child *child) {
    return child->pipe;
}

bool gim_child_wait(gim_child *child, gim_error *err) {
    int pipe_errno = 0;
    if (child->pipe && fclose(child->pipe) != 0)
        pipe_errno = errno;
    child->pipe = NULL;

    int wait_status = 0;
    int wait_result = gim_os_wait_for_child(child->id, &wait_status);
    gim_cleanup_forget_child(child->id);
    g_spawn_close_pid(child->id);
    child->needs_wait = false;

    if (wait_result < 0)
        return gim_fail(err, GIM_CODE_HELPER, "%s", gim_os_error_text(wait_result));
    g_autoptr(GError) problem = NULL;
    if (!g_spawn_check_wait_status(wait_status, &problem))
        return gim_fail(err, GIM_CODE_HELPER, "%s", problem->message);
    if (pipe_errno)
        return gim_fail(err, GIM_CODE_HELPER, "%s", g_strerror(pipe_errno));
    return true;
}

char *gim_child_read_log(gim_child *child, size_t max_size) {
    char *text = g_malloc(max_size + 1);
    rewind(child->log);
    size_t length = fread(text, 1, max_size, child->log);
    text[length] = '\0';
    return text;
}

void gim_child_free(gim_child *child) {
    if (!child)
        return;
    if (child->needs_wait) {
        gim_os_kill_child(child->id);
        gim_child_wait(child, NULL);
    }
    if (child->log)
        fclose(child->log);
    g_free(child);
}
