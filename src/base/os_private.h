/* What the rest of this folder needs from the operating system, beyond libuv and GLib. Each system
 * has one file that implements this header and base/os.h.
 * A function that returns an int reports failure as libuv does, with a negative error code. */
#pragma once

#include "base/child.h"
#include "base/os.h"

/* The system's own wording for a libuv error code. libuv's wording lacks some errors. */
const char *gim_os_error_text(int error);

/* On Windows a file cannot be replaced while another program, such as a virus scanner, has it open,
 * nor always be read while an editor is saving it. Pauses and returns true if an operation that
 * gave this result is worth trying again. `attempt` counts from 1. */
bool gim_os_wait_for_file(int error, int attempt);

/* Replaces the "XXXXXX" that ends `name` and creates that file, with the permissions of an ordinary
 * new file. Returns a descriptor that child processes do not inherit. */
int gim_os_create_unique_file(char *name);

/* A temporary file that is gone once it is closed or the process ends. */
int gim_os_create_nameless_file(void);

/* Both take an exclusive lock that lasts until the file is closed or the process ends. The first
 * waits for it, and does nothing on a file system that has no locks. */
void gim_os_lock_file(int descriptor);
bool gim_os_try_lock_file(int descriptor);

/* A stream that owns the descriptor. On failure it closes the descriptor, and errno says why. */
FILE *gim_os_open_stream(int descriptor, const char *mode);
int gim_os_stream_descriptor(FILE *stream);

/* Starts a program as gim_child_start does, with `log` as its standard error. Returns our end of
 * the pipe, or -1 and an error. */
int gim_os_start_child(const char *const *arguments, gim_child_mode mode, int log, GPid *child,
                       gim_error *err);
/* Ends a child at once. It must still be waited for. */
void gim_os_kill_child(GPid child);
/* `wait_status` gets what g_spawn_check_wait_status takes. It may be NULL. */
int gim_os_wait_for_child(GPid child, int *wait_status);
