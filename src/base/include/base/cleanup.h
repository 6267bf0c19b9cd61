/* Temporary files and child processes that must not outlive this process.
 *
 * A draw cannot be interrupted, so a timeout or Ctrl-C ends the process from another thread, which
 * calls gim_cleanup_before_exit first. A process that is killed outright cleans up nothing. Its
 * files have recognisable names, and the next process to make one in that folder removes them.
 *
 * Any thread may call these functions. */
#pragma once

#include "base/base.h"

/* Makes an empty file in `folder`, with the permissions of an ordinary new file. Returns its
 * descriptor, or a negative libuv error code. Other processes leave the file alone for as long as
 * the descriptor is open. `*path` gets the name, to be passed later to gim_cleanup_remove_file. */
int gim_cleanup_create_file(const char *folder, char **path);
/* Frees `path`. A file that has been renamed meanwhile stays. */
void gim_cleanup_remove_file(char *path);

void gim_cleanup_add_child(GPid child);
void gim_cleanup_forget_child(GPid child);

/* Kills the children and removes the files. Every later call of the functions above blocks for
 * ever, so that no thread can make another before the process ends. */
void gim_cleanup_before_exit(void);
