/* A child process that is started without a shell and has one pipe to us. */
#pragma once

#include <stdio.h>

#include "base/base.h"

typedef enum {
    GIM_CHILD_READ_OUTPUT, /* the pipe is its standard output, and its input is empty */
    GIM_CHILD_WRITE_INPUT, /* the pipe is its standard input, and its output is discarded */
} gim_child_mode;

typedef struct gim_child gim_child;

/* `arguments` ends with NULL, and its first is looked for on the PATH, and on Windows beside our
 * own program too. If it cannot be run, the error is GIM_CODE_HELPER and its message is only the
 * system's reason. */
gim_child *gim_child_start(const char *const *arguments, gim_child_mode mode, gim_error *err);

/* NULL after gim_child_wait. */
FILE *gim_child_pipe(const gim_child *child);

/* Closes the pipe and waits for the child to end. Call it once. It fails unless the pipe took all
 * that was written, the wait worked and the exit status is 0. The message is only the reason. */
bool gim_child_wait(gim_child *child, gim_error *err);

/* The first bytes that the child wrote to standard error. Call it after gim_child_wait. */
char *gim_child_read_log(gim_child *child, size_t max_size);

/* Kills the child if it has not been waited for. */
void gim_child_free(gim_child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_child, gim_child_free)
