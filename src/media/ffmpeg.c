#include "media/ffmpeg.h"

enum { MAX_QUOTED_LOG = 599 };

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
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s': it is not a regular file",
                        path);
    gim_ffmpeg_add(command, "-protocol_whitelist file -format_whitelist "
                            "mov,matroska,ogg,avi,gif,wav,mp3,flac,aac,aiff -i");
    gim_ffmpeg_add_path(command, path);
    return true;
}

gim_ffmpeg *gim_ffmpeg_start(GPtrArray *command, gim_child_mode mode, gim_error *err) {
    const char *program = command->pdata[0];
    gim_child *child = gim_child_start((const char *const *)command->pdata, mode, err);
    if (!child) {
        g_autofree char *need =
            g_strdup_printf("video and audio files need the %s program", program);
        if (err && err->code == GIM_CODE_HELPER)
            gim_error_prefix(err, need);
        return NULL;
    }
    gim_ffmpeg *process = g_new(gim_ffmpeg, 1);
    *process =
        (gim_ffmpeg){.child = child, .program = g_strdup(program), .pipe = gim_child_pipe(child)};
    return process;
}

/* ffmpeg 5 exits with 0 after some failures to write. */
static bool reports_failed_write(const char *log) {
    return strstr(log, "Error writing") || strstr(log, "Error closing");
}

bool gim_ffmpeg_finish(gim_ffmpeg *process, gim_code code, gim_error *err) {
    gim_error cause = {0};
    bool succeeded = gim_child_wait(process->child, &cause);
    process->pipe = NULL;
    g_autofree char *log = gim_child_read_log(process->child, MAX_QUOTED_LOG);
    if (succeeded && !reports_failed_write(log))
        return true;
    g_strstrip(log);
    g_strdelimit(log, "\n", ' ');
    return gim_fail(err, code, "%s failed: %s", process->program, *log ? log : cause.message);
}

void gim_ffmpeg_free(gim_ffmpeg *process) {
    if (!process)
        return;
    gim_child_free(process->child);
    g_free(process->program);
    g_free(process);
}
