/* The command line, parsed once into types. */
#pragma once

#include "base/base.h"
#include "base/diagnostics.h"
#include "gimbal/gimbal.h"

typedef struct gim_arguments gim_arguments;

typedef enum {
    GIM_EXIT_SUCCESS = 0,
    GIM_EXIT_FAILED = 1,      /* a shader, an expectation or a test */
    GIM_EXIT_BAD_INPUT = 2,   /* usage, a file or a limit */
    GIM_EXIT_UNAVAILABLE = 3, /* OpenGL, a display or ffmpeg */
} gim_exit_status;

/* One bit for each command, so that an option can name those that take it. */
typedef enum {
    GIM_COMMAND_RUN = 1 << 0,
    GIM_COMMAND_NEW = 1 << 1,
    GIM_COMMAND_RENDER = 1 << 2,
    GIM_COMMAND_CHECK = 1 << 3,
    GIM_COMMAND_TEST = 1 << 4,
    GIM_COMMAND_EVAL = 1 << 5,
    GIM_COMMAND_PROBE = 1 << 6,
    GIM_COMMAND_UNIFORMS = 1 << 7,
    GIM_COMMAND_BENCH = 1 << 8,
    GIM_COMMAND_IMPORT = 1 << 9,
    GIM_COMMAND_BUNDLE = 1 << 10,
    GIM_COMMAND_INFO = 1 << 11,
    GIM_COMMAND_LSP = 1 << 12,
    GIM_COMMAND_TRACE = 1 << 13,
    GIM_COMMAND_DAP = 1 << 14,
    GIM_COMMAND_LAUNCH = 1 << 15, /* the "args" of the debug adapter's launch request */
} gim_command_flag;

/* Returns false if an error stopped it, for the caller to report. A command that reaches its end
 * with bad news, such as a failed test, has printed that itself: it returns true and sets
 * `*status`, which starts as GIM_EXIT_SUCCESS. `err` is never NULL. */
typedef bool gim_command_function(const gim_arguments *arguments, gim_exit_status *status,
                                  gim_error *err);

typedef struct {
    gim_command_flag flag;
    const char *name, *operands, *summary;
    int min_operands, max_operands;
    bool takes_media; /* other files may stand beside its FILE, and are not counted as operands */
    gim_command_function *run;
} gim_command;

/* The value is the option's default unless it was given. */
typedef struct {
    int value;
    bool is_given;
} gim_integer_argument;

typedef struct {
    double value;
    bool is_given;
} gim_number_argument;

typedef struct {
    int number, count;
    bool is_given;
} gim_shard_argument;

typedef struct {
    double x, y;
    const char *text; /* as it was typed; NULL if it was not given */
} gim_pixel_argument;

/* Each field after `settings` is the option of that name. A string is NULL unless it was given or
 * has a default. Every list is NULL-terminated, and may be empty. */
struct gim_arguments {
    const gim_command *command;
    GStringChunk *strings;    /* owns every string here */
    const char *const *words; /* all that were parsed; borrowed */
    GPtrArray *operands;
    gim_settings *settings; /* the playback options */
    gim_diagnostics
        *shader_errors; /* receives those of the command's shader, to report if it fails */

    bool help, json, list;
    const char *output, *from, *pass, *show;
    gim_integer_argument device, frames, face, max_iterations;
    gim_number_argument timeout, duration;

    /* Loading */
    GPtrArray *include, *define, *channel;
    const char *host, *pick, *mesh, *media;
    bool stand_ins, no_optimize, allow_cut_loops;

    /* render */
    bool alpha, cost, resume;
    gim_integer_argument depth, quality, crf, gop, supersample, motion_blur;
    gim_number_argument shutter;
    gim_shard_argument shard;

    /* check, uniforms, probe and info */
    bool portable, nan, check;
    GPtrArray *expect;
    gim_pixel_argument pixel;

    /* test */
    const char *filter, *junit, *coverage;
    gim_integer_argument cases, seed, only_case, jobs;
    bool update, watch, tap, worker;

    /* trace */
    GPtrArray *line, *function, *variable;
    bool flat, library;

    /* run */
    const char *record_events, *osc, *midi;
    GPtrArray *bind;
    bool paused, no_overlay, stats, mute, unsaved;

    /* lsp */
    bool stdio;
};

/* `words` is what follows the command's name, and is NULL-terminated. After a failure the flags,
 * strings and lists are still filled in as far as possible, so that it can be reported as asked. */
bool gim_arguments_parse(gim_arguments *arguments, const gim_command *command,
                         const char *const *words, gim_error *err);
void gim_arguments_clear(gim_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_arguments, gim_arguments_clear)

/* "X,Y". The pixel borrows the text. */
bool gim_pixel_read(const char *text, gim_pixel_argument *pixel, gim_error *err);

/* NULL past the last. */
static inline const char *gim_operand(const gim_arguments *arguments, guint index) {
    return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}
