/* What the commands and the window need from the operating system, beyond libuv and GLib. */
#pragma once

#include <stdio.h>

#include "base/base.h"

/* These functions affect the whole process, so a program may call them but the library may not. */

/* Call first in main. A closed pipe or a file size limit then makes a write fail, where it would
 * have ended the process, and a child's exit status is kept whatever our parent arranged.
 * Standard output and error carry bytes unchanged, and a console takes them as UTF-8. */
void gim_os_prepare_process(void);

/* Ends the process, with no exit handler run and no stream flushed. */
G_GNUC_NORETURN void gim_os_exit_now(int status);

/* Has the system end the process after this long, even if every thread is blocked. */
void gim_os_exit_within(int seconds);

/* Discards all that any thread writes to standard error, until the result is passed to
 * gim_os_restore_stderr. If that cannot be arranged, standard error stays as it is. */
int gim_os_silence_stderr(void);
void gim_os_restore_stderr(int saved);

/* These change nothing. */

/* Whether the process ignores the closing of its terminal, as it does under nohup. */
bool gim_os_ignores_hangup(void);

bool gim_os_is_terminal(FILE *stream);

/* Whether the write that has just failed went to a pipe that its reader has closed. */
bool gim_os_reader_has_gone(void);

/* The path of the program that gim_child_start would run for this name, or NULL. */
char *gim_os_find_program(const char *name);

/* A function that the program or a library it has loaded exports, or NULL. Cast it to its type. */
typedef void (*gim_os_function)(void);
gim_os_function gim_os_find_symbol(const char *name);
