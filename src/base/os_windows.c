/* The operating system layer for Windows 10 and later. The program's manifest makes UTF-8 the
 * encoding of its arguments and of the C library's paths. */
#include "fs.h"
#include "os_private.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <stdlib.h>

enum {
    STDERR_DESCRIPTOR = 2,
    PIPE_BYTES = 1 << 20,
    ALARM_STATUS = 128 + 14, /* what a shell reports on other systems */
};

/* The console outlives us, so it gets its code page back. 0 if there is no console. */
static UINT earlier_code_page;

static HANDLE handle_of(int descriptor) {
    return uv_get_osfhandle(descriptor);
}

static int last_error(void) {
    return uv_translate_sys_error((int)GetLastError());
}

static void restore_console(void) {
    if (earlier_code_page)
        SetConsoleOutputCP(earlier_code_page);
}

/* Makes the stream carry bytes unchanged, and a console obey the progress bar's escape codes. */
static void prepare_stream(FILE *stream) {
    int descriptor = _fileno(stream);
    if (descriptor < 0)
        return;
    _setmode(descriptor, _O_BINARY);
    DWORD mode;
    if (GetConsoleMode(handle_of(descriptor), &mode))
        SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void gim_os_prepare_process(void) {
    prepare_stream(stdout);
    prepare_stream(stderr);
    /* Unless it is a console it would be buffered, and gim_os_exit_now would lose its last words.
     */
    setvbuf(stderr, NULL, _IONBF, 0);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
}

/* _Exit would still call each library's exit code, and a driver's can wait for ever. */
void gim_os_exit_now(int status) {
    restore_console();
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}

static void exit_after(void *seconds) {
    uv_sleep(GPOINTER_TO_INT(seconds) * 1000);
    gim_os_exit_now(ALARM_STATUS);
}

void gim_os_exit_within(int seconds) {
    uv_thread_t thread;
    uv_thread_create(&thread, exit_after, GINT_TO_POINTER(seconds));
}

int gim_os_silence_stderr(void) {
    int saved = _dup(STDERR_DESCRIPTOR);
    if (saved < 0)
        return -1;
    int sink = _open("NUL", _O_WRONLY | _O_NOINHERIT);
    if (sink >= 0) {
        _dup2(sink, STDERR_DESCRIPTOR);
        _close(sink);
    }
    return saved;
}

void gim_os_restore_stderr(int saved) {
    if (saved < 0)
        return;
    _dup2(saved, STDERR_DESCRIPTOR);
    _close(saved);
}

bool gim_os_ignores_hangup(void) {
    return false;
}

/* _isatty is true of NUL as well. */
bool gim_os_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(_fileno(stream)), &mode);
}

/* The C library has no errno for the error that a write gets after the reader has closed. */
bool gim_os_reader_has_gone(void) {
    bool is_closed = _doserrno == ERROR_NO_DATA || _doserrno == ERROR_PIPE_NOT_CONNECTED;
    return errno == EPIPE || (errno == EINVAL && is_closed);
}

gim_os_function gim_os_find_symbol(const char *name) {
    HMODULE modules[1024];
    DWORD size = 0;
    if (!EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size))
        return NULL;
    for (size_t i = 0; i < MIN(size, sizeof modules) / sizeof *modules; i++) {
        FARPROC function = GetProcAddress(modules[i], name);
        if (function)
            return (gim_os_function)function;
    }
    return NULL;
}

/* libuv's wording, as the other systems would put it. It reports "access denied" as UV_EPERM. */
const char *gim_os_error_text(int error) {
    char text[128];
    uv_strerror_r(error == UV_EPERM ? UV_EACCES : error, text, sizeof text);
    text[0] = g_ascii_toupper(text[0]);
    return g_intern_string(text);
}

bool gim_os_wait_for_file(int error, int attempt) {
    enum { MAX_ATTEMPTS = 20, PAUSE_MS = 25 };
    bool may_be_in_use = error == UV_EBUSY || error == UV_EPERM;
    if (!may_be_in_use || attempt >= MAX_ATTEMPTS)
        return false;
    uv_sleep(PAUSE_MS);
    return true;
}

/* Unlike g_mkstemp's, a file that libuv opens can be renamed and removed while it is open. */
static int create_unique_file(char *name, int flags) {
    enum { RANDOM_LENGTH = 6 };
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    char *random = name + strlen(name) - RANDOM_LENGTH;
    int descriptor = UV_EEXIST;
    while (descriptor == UV_EEXIST) {
        for (int i = 0; i < RANDOM_LENGTH; i++)
            random[i] = LETTERS[g_random_int_range(0, GIM_COUNT(LETTERS) - 1)];
        descriptor = gim_fs_open(name, UV_FS_O_RDWR | UV_FS_O_CREAT | UV_FS_O_EXCL | flags);
    }
    return descriptor;
}

int gim_os_create_unique_file(char *name) {
    return create_unique_file(name, 0);
}

/* tmpfile uses the root of the drive, where ordinary users may not write. */
int gim_os_create_nameless_file(void) {
    g_autofree char *name = g_build_filename(g_get_tmp_dir(), "gimbal-XXXXXX", NULL);
    return create_unique_file(name, UV_FS_O_TEMPORARY);
}

/* A lock keeps others from the bytes that it covers, so it covers one that no file reaches. */
static bool lock_file(int descriptor, DWORD flags) {
    OVERLAPPED position = {.OffsetHigh = 1 << 30};
    return LockFileEx(handle_of(descriptor), LOCKFILE_EXCLUSIVE_LOCK | flags, 0, 1, 0, &position);
}

void gim_os_lock_file(int descriptor) {
    lock_file(descriptor, 0);
}

bool gim_os_try_lock_file(int descriptor) {
    return lock_file(descriptor, LOCKFILE_FAIL_IMMEDIATELY);
}

FILE *gim_os_open_stream(int descriptor, const char *mode) {
    FILE *stream = _fdopen(descriptor, mode);
    if (!stream) {
        int reason = errno;
        _close(descriptor);
        errno = reason;
    }
    return stream;
}

int gim_os_stream_descriptor(FILE *stream) {
    return _fileno(stream);
}

/* Looks beside our own program and then on the PATH. The system's search would try the working
 * folder too, which may be a download of someone else's shaders. */
char *gim_os_find_program(const char *name) {
    char self[4096] = "";
    size_t size = sizeof self;
    uv_exepath(self, &size);
    g_autofree char *own_folder = g_path_get_dirname(self);
    g_autofree char *search_path = g_strconcat(own_folder, ";", g_getenv("PATH"), NULL);
    g_auto(GStrv) folders = g_strsplit_set(search_path, ";\"", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_strdup_printf("%s\\%s.exe", *folder, name);
        if (g_path_is_absolute(*folder) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* GLib's spawning needs a helper program beside ours. libuv's does not, and it ties the child's
 * life to ours. */
static int spawn(const uv_process_options_t *options, GPid *child) {
    /* A child inherits every handle that is being passed to another at that moment. */
    static GMutex one_at_a_time;
    uv_loop_t loop;
    int result = uv_loop_init(&loop);
    if (result < 0)
        return result;
    uv_process_t process;
    g_mutex_lock(&one_at_a_time);
    result = uv_spawn(&loop, &process, options);
    g_mutex_unlock(&one_at_a_time);
    if (result == 0) {
        DWORD rights = SYNCHRONIZE | PROCESS_TERMINATE | PROCESS_QUERY_LIMITED_INFORMATION;
        *child = OpenProcess(rights, false, (DWORD)process.pid);
        if (!*child)
            result = last_error();
    }
    uv_close((uv_handle_t *)&process, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return result;
}

int gim_os_start_child(const char *const *arguments, gim_child_mode mode, int log, GPid *child,
                       gim_error *err) {
    enum { READING_END, WRITING_END };
    g_autofree char *program = gim_os_find_program(arguments[0]);
    if (!program) {
        gim_error_set(err, GIM_CODE_HELPER, "%s.exe is neither beside gimbal nor on the PATH",
                      arguments[0]);
        return -1;
    }
    int ends[2];
    if (_pipe(ends, PIPE_BYTES, _O_BINARY | _O_NOINHERIT) != 0) {
        gim_error_set(err, GIM_CODE_HELPER, "%s", g_strerror(errno));
        return -1;
    }
    bool we_write = mode == GIM_CHILD_WRITE_INPUT;
    int our_end = ends[we_write ? WRITING_END : READING_END];
    int their_end = ends[we_write ? READING_END : WRITING_END];
    uv_stdio_container_t piped = {.flags = UV_INHERIT_FD, .data.fd = their_end};
    uv_stdio_container_t ignored = {.flags = UV_IGNORE};
    uv_stdio_container_t streams[] = {we_write ? piped : ignored,
                                      we_write ? ignored : piped,
                                      {.flags = UV_INHERIT_FD, .data.fd = log}};
    uv_process_options_t options = {.file = program,
                                    .args = (char **)arguments,
                                    .stdio = streams,
                                    .stdio_count = GIM_COUNT(streams)};
    int result = spawn(&options, child);
    _close(their_end);
    if (result < 0) {
        _close(our_end);
        gim_error_set(err, GIM_CODE_HELPER, "%s: %s", program, gim_os_error_text(result));
        return -1;
    }
    return our_end;
}

void gim_os_kill_child(GPid child) {
    TerminateProcess(child, 1);
}

int gim_os_wait_for_child(GPid child, int *wait_status) {
    DWORD status;
    if (WaitForSingleObject(child, INFINITE) == WAIT_FAILED)
        return last_error();
    if (!GetExitCodeProcess(child, &status))
        return last_error();
    if (wait_status)
        *wait_status = (int)status;
    return 0;
}
