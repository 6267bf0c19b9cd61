/* The temporary files and child processes that exist now. A draw cannot be interrupted, so a
 * timeout or Ctrl-C ends the process from another thread, which clears these away first.
 * A process that is killed outright clears nothing. Its files have names that say what they are,
 * and the next process that makes one in the same folder removes them.
 * Any thread may call these functions. */
#pragma once

#include "base/base.h"

/* Makes an empty file in `folder`, with the permissions of an ordinary new file, and returns its
 * descriptor, or -1 with errno set. Other processes leave the file alone for as long as that is
 * open. `*path` gets its name, which must later go to gim_leftovers_remove_file. */
int gim_leftovers_create_file(const char *folder, char **path);
/* Frees `path`. The file may have been renamed meanwhile, and then stays. */
void gim_leftovers_remove_file(char *path);

void gim_leftovers_add_process(GPid process);
void gim_leftovers_forget_process(GPid process);

/* For use just before the process ends: every later call above blocks. */
void gim_leftovers_clear(void);
