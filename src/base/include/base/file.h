/* Reading files within limits, and writing them whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/base.h"

/* Refuses devices and pipes, which could block or never end. The bytes end in an uncounted NUL. */
GBytes *gim_file_read(const char *path, size_t limit, gim_error *err);

/* At most `size` bytes from `offset`, which counts from the end if it is negative. */
GBytes *gim_file_read_part(const char *path, int64_t offset, size_t size, gim_error *err);

/* UTF-8 with LF line ends and no byte-order mark. `name` is for messages. */
char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err);
char *gim_file_read_text(const char *path, size_t limit, gim_error *err);

/* The absolute path with links resolved, as far as it exists. */
char *gim_file_resolve(const char *path);
/* A text that is equal for every name of one file, or NULL if there is no such file. */
char *gim_file_identity(const char *path);

/* Whether something other than a regular file is there, such as a device or a pipe. */
bool gim_file_is_special(const char *path);
/* Fails if the file is read-only or out of reach. One that does not exist passes. */
bool gim_file_check_writable(const char *path, gim_error *err);

/* The names in a folder, in no order. */
GPtrArray *gim_folder_list(const char *path, gim_error *err);

/* A file being written under a temporary name beside its destination. A destination that is a
 * device or a pipe is written directly. */
typedef struct {
    char *path;
    char *destination;
    char *temporary; /* NULL when writing directly */
    FILE *stream;
    bool is_disposable; /* so the commit need not wait for the disk */
} gim_output;

gim_output *gim_output_open(const char *path, gim_error *err);
/* A temporary file in `folder` that is never committed. `path` is for messages. */
gim_output *gim_output_open_scratch(const char *folder, const char *path, gim_error *err);
/* Reports the current errno as a failure to write this file. Returns false. */
bool gim_output_failed(const gim_output *output, gim_error *err);
/* Waits until the contents are on the disk, so that a power cut leaves the old file or the new,
 * and puts the file in place. Without `replace`, an existing file is an error and is kept. */
bool gim_output_commit(gim_output *output, bool replace, gim_error *err);
/* Removes what was not committed. */
void gim_output_free(gim_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_output, gim_output_free)

bool gim_file_write(const char *path, const void *bytes, size_t size, bool replace, gim_error *err);
/* For a cache whose reader detects damage: does not wait for the disk, and a failure is no loss. */
void gim_file_write_disposable(const char *path, const void *bytes, size_t size);
