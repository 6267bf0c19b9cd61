/* Reading files within limits, and writing them whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/base.h"

/* Refuses devices and pipes, which could block or never end. The bytes end in an uncounted NUL. */
GBytes *gim_file_read(const char *path, size_t limit, gim_error *err);

/* UTF-8 with LF line ends and no byte-order mark. `name` is for messages. */
char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err);
char *gim_file_read_text(const char *path, size_t limit, gim_error *err);

/* The absolute path with links resolved, as far as it exists. */
char *gim_file_resolve(const char *path);
bool gim_file_same(const char *a, const char *b);

/* A file being written under a temporary name beside its destination. A destination that is a
 * device or a pipe is written directly. */
typedef struct {
    char *path;
    char *destination;
    char *temporary; /* NULL when writing directly */
    FILE *stream;
} gim_output;

gim_output *gim_output_open(const char *path, gim_error *err);
/* Reports the current errno as a failure to write this file. Returns false. */
bool gim_output_failed(const gim_output *output, gim_error *err);
/* Puts the file in place. Without `replace`, an existing file is an error and is kept. */
bool gim_output_commit(gim_output *output, bool replace, gim_error *err);
/* Removes what was not committed. */
void gim_output_free(gim_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_output, gim_output_free)

bool gim_file_write(const char *path, const void *bytes, size_t size, bool replace, gim_error *err);
