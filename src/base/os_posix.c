/* The operating system layer for Linux, macOS and the BSDs. */
#include "os_private.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

void gim_os_prepare_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

void gim_os_exit_now(int status) {
    _Exit(status);
}

void gim_os_exit_within(int seconds) {
    alarm(seconds);
}

int gim_os_silence_stderr(void) {
    int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (saved < 0)
        return -1;
    int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (sink >= 0) {
        dup2(sink, STDERR_FILENO);
        close(sink);
    }
    return saved;
}

void gim_os_restore_stderr(int saved) {
    if (saved < 0)
        return;
    dup2(saved, STDERR_FILENO);
    close(saved);
}

bool gim_os_ignores_hangup(void) {
    struct sigaction current;
    if (sigaction(SIGHUP, NULL, &current) != 0)
        return false;
    return current.sa_handler == SIG_IGN;
}

bool gim_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool gim_os_reader_has_gone(void) {
    return errno == EPIPE;
}

char *gim_os_find_program(const char *name) {
    return g_find_program_in_path(name);
}

gim_os_function gim_os_find_symbol(const char *name) {
    return (gim_os_function)dlsym(RTLD_DEFAULT, name);
}

/* On these systems a libuv error code is a negated errno. */
const char *gim_os_error_text(int error) {
    return g_strerror(-error);
}

bool gim_os_wait_for_file(int error, int attempt) {
    return false;
}

int gim_os_create_unique_file(char *name) {
    int descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0666);
    return descriptor < 0 ? -errno : descriptor;
}

int gim_os_create_nameless_file(void) {
    FILE *file = tmpfile();
    if (!file)
        return -errno;
    int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int result = descriptor < 0 ? -errno : descriptor;
    fclose(file);
    return result;
}

void gim_os_lock_file(int descriptor) {
    flock(descriptor, LOCK_EX);
}

bool gim_os_try_lock_file(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
}

FILE *gim_os_open_stream(int descriptor, const char *mode) {
    FILE *stream = fdopen(descriptor, mode);
    if (!stream) {
        int reason = errno;
        close(descriptor);
        errno = reason;
    }
    return stream;
}

int gim_os_stream_descriptor(FILE *stream) {
    return fileno(stream);
}

/* GLib starts the child. uv_spawn would install a handler for SIGCHLD, and a library must leave its
 * host's signals alone. */
int gim_os_start_child(const char *const *arguments, gim_child_mode mode, int log, GPid *child,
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
    g_autoptr(GError) problem = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, flags, NULL, NULL, -1, -1, log,
                                          NULL, NULL, 0, child, input, output, NULL, &problem)) {
        gim_error_set(err, GIM_CODE_HELPER, "%s", problem->message);
        return -1;
    }
#ifdef F_SETPIPE_SZ
    /* A larger buffer passes video frames faster. A refusal is harmless. */
    fcntl(our_end, F_SETPIPE_SZ, 1 << 20);
#endif
    return our_end;
}

void gim_os_kill_child(GPid child) {
    kill(child, SIGKILL);
}

int gim_os_wait_for_child(GPid child, int *wait_status) {
    while (waitpid(child, wait_status, 0) < 0)
        if (errno != EINTR)
            return -errno;
    return 0;
}
