/* The operating system layer for Linux, macOS and the BSDs. */
#include "os_private.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

void gim_os_prepare_process(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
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

gim_os_function gim_os_find_symbol(const char *name) {
    return (gim_os_function)dlsym(RTLD_DEFAULT, name);
}

/* On these systems a libuv error code is a negated errno. */
const char *gim_os_error_text(int error) {
    return g_strerror(-error);
}

int gim_os_create_unique_file(char *name) {
    int descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0666);
    return descriptor < 0 ? -errno : descriptor;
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

void gim_os_enlarge_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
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
