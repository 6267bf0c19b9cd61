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

static FILE *open_log(gim_error *err) {
    int file = gim_os_create_nameless_file();
    FILE *log = file < 0 ? NULL : gim_os_open_stream(file, "r+b");
    if (!log)
        gim_error_set(err, GIM_CODE_CANNOT_WRITE, "cannot make a temporary file: %s",
                      file < 0 ? gim_os_error_text(file) : g_strerror(errno));
    return log;
}

gim_child *gim_child_start(const char *const *arguments, gim_child_mode mode, gim_error *err) {
    g_autoptr(gim_child) child = g_new0(gim_child, 1);
    child->log = open_log(err);
    if (!child->log)
        return NULL;
    int log = gim_os_stream_descriptor(child->log);
    int our_end = gim_os_start_child(arguments, mode, log, &child->id, err);
    if (our_end < 0)
        return NULL;
    child->needs_wait = true;
    gim_cleanup_add_child(child->id);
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
