/* The one rule for every file that a command writes: it never replaces anything that the command
 * reads, nor a file of another kind. A command asks before it does any work. */
#pragma once

#include "base/base.h"
#include "gimbal/export.h"

/* The files that a command reads, each recognised under any of its names and links. They need not
 * exist. */
typedef struct gim_read_files gim_read_files;

gim_read_files *gim_read_files_new(void);
void gim_read_files_free(gim_read_files *read_files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_read_files, gim_read_files_free)

void gim_read_files_add(gim_read_files *read_files, const char *path);
bool gim_read_files_contain(const gim_read_files *read_files, const char *path);

/* Fails, naming `path`, if the rule forbids writing a file of that kind there. A device or a pipe
 * is written into and not replaced, so it passes. `read_files` may be NULL. Changes nothing. */
bool gim_overwrite_check(const char *path, gim_file_kind kind, const gim_read_files *read_files,
                         gim_error *err);
/* The same, and also makes and removes a temporary file beside `path`, so that a folder that is
 * missing or cannot be written is found before any work is done. */
bool gim_overwrite_rehearse(const char *path, gim_file_kind kind, const gim_read_files *read_files,
                            gim_error *err);
