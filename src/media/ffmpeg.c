#include "media/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/leftovers.h"

GPtrArray *gim_ffmpeg_command(const char *program) {
    GPtrArray *command = g_ptr_array_new_null_terminated(32, g_free, true);
    gim_ffmpeg_add(command, "%s -v error", program);
    return command;
}

void gim_ffmpeg_add(GPtrArray *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++)
        g_ptr_array_add(command, g_strdup(*word));
}

void gim_ffmpeg_add_path(GPtrArray *command, const char *path) {
    g_ptr_array_add(command, g_strconcat("file:", path, NULL));
}

bool gim_ffmpeg_add_input(GPtrArray *command, const char *path, gim_error *err) {
    gim_ffmpeg_add(command, "-protocol_whitelist file -format_whitelist "
                            "mov,matroska,ogg,avi,gif,wav,mp3,flac,aac,aiff -i");
    gim_ffmpeg_add_path(command, path);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s': it is not a regular file", path);
}

gim_ffmpeg *gim_ffmpeg_start(GPtrArray *command, bool writing, gim_error *err) {
    g_autoptr(gim_ffmpeg) process = g_new0(gim_ffmpeg, 1);
    g_autoptr(GError) problem = NULL;
    process->program = g_intern_string(command->pdata[0]);
    process->log = tmpfile();
    if (!process->log)
        return gim_fail_null(err, GIM_CODE_CANNOT_WRITE, "cannot make a temporary file: %s",
                             g_strerror(errno));
    int end = -1;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
                        (writing ? G_SPAWN_STDOUT_TO_DEV_NULL : 0);
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command->pdata, NULL, flags,
                                          NULL, NULL, -1, -1, fileno(process->log), NULL, NULL, 0,
                                          &process->id, writing ? &end : NULL,
                                          writing ? NULL : &end, NULL, &problem))
        return gim_fail_null(err, GIM_CODE_HELPER, "video and audio files need the %s program: %s",
                             process->program, problem->message);
    gim_leftovers_add_process(process->id);
#ifdef F_SETPIPE_SZ
    fcntl(end, F_SETPIPE_SZ, 1 << 20);
#endif
    process->pipe = fdopen(end, writing ? "wb" : "rb");
    return g_steal_pointer(&process);
}

/* Returns 0, or the errno of a pipe that did not take all it was given or of a failed wait. */
static int reap(gim_ffmpeg *process, int *wait_status) {
    int failure = fclose(process->pipe) == 0 ? 0 : errno;
    while (waitpid(process->id, wait_status, 0) < 0) {
        if (errno != EINTR) {
            failure = errno;
            break;
        }
    }
    gim_leftovers_forget_process(process->id);
    process->id = 0;
    return failure;
}

bool gim_ffmpeg_finish(gim_ffmpeg *process, gim_code code, gim_error *err) {
    int wait_status = 0;
    int failure = reap(process, &wait_status);
    g_autoptr(GError) problem = NULL;
    bool succeeded = g_spawn_check_wait_status(wait_status, &problem);
    char said[600] = "";
    rewind(process->log);
    size_t length = fread(said, 1, sizeof said - 1, process->log);
    said[length] = '\0';
    /* ffmpeg 5 exits with 0 after some failures to write. */
    if (succeeded && !failure && !strstr(said, "Error writing") && !strstr(said, "Error closing"))
        return true;
    g_strdelimit(g_strstrip(said), "\n", ' ');
    const char *cause = problem ? problem->message : g_strerror(failure);
    return gim_fail(err, code, "%s failed: %s", process->program, *said ? said : cause);
}

void gim_ffmpeg_free(gim_ffmpeg *process) {
    if (!process)
        return;
    if (process->id) {
        kill(process->id, SIGKILL);
        reap(process, NULL);
    }
    if (process->log)
        fclose(process->log);
    g_free(process);
}
