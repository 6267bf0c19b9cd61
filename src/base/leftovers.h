/* The temporary files and child processes that exist now. A draw cannot be interrupted, so a
 * timeout or Ctrl-C ends the process from another thread, which clears these away first.
 * Any thread may call these functions. */
#pragma once

#include "base/base.h"

/* As mkstemp, with the permissions of an ordinary new file. The name is borrowed until the same
 * pointer is passed to gim_leftovers_remove_file. */
int gim_leftovers_create_file(char *name_template);
void gim_leftovers_remove_file(const char *path);

void gim_leftovers_add_process(GPid process);
void gim_leftovers_forget_process(GPid process);

/* For use just before the process ends: every later call above blocks. */
void gim_leftovers_clear(void);
