/* Running ffmpeg or ffprobe, with no shell. */
#pragma once

#include "base/child.h"

typedef struct {
    gim_child *child;
    char *program;
    FILE *pipe; /* its standard input or output, until gim_ffmpeg_finish */
} gim_ffmpeg;

/* Starts a command line with the program's name, and an option to print only errors. */
GPtrArray *gim_ffmpeg_command(const char *program);
/* Adds fixed options, given as one space-separated string. Never pass it a user's text. */
void gim_ffmpeg_add(GPtrArray *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a path so that it cannot be taken for an option or a URL. */
void gim_ffmpeg_add_path(GPtrArray *command, const char *path);
/* Adds an input that must be a plain media file, and not a playlist that names others. */
bool gim_ffmpeg_add_input(GPtrArray *command, const char *path, gim_error *err);

gim_ffmpeg *gim_ffmpeg_start(GPtrArray *command, gim_child_mode mode, gim_error *err);
/* Closes the pipe and waits. A failure has `code`, and quotes what the program printed. */
bool gim_ffmpeg_finish(gim_ffmpeg *process, gim_code code, gim_error *err);
/* Ends the process if it still runs. */
void gim_ffmpeg_free(gim_ffmpeg *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_ffmpeg, gim_ffmpeg_free)
