/* Ends the process on Ctrl-C or at a deadline, leaving no temporary file or child behind. A draw
 * cannot be interrupted, so this runs on a thread of its own. */
#pragma once

#include "base/base.h"

/* With `as_json`, its report is also printed as a document. */
bool gim_watchdog_start(bool as_json, gim_error *err);

/* Has the next signal call `quit`, on the watchdog's thread, instead. NULL undoes that. */
void gim_watchdog_quit_with(void (*quit)(void *self), void *self);
/* Ends the process, as the signal that called `quit` would have. */
G_GNUC_NORETURN void gim_watchdog_exit_interrupted(void);

/* Sets the deadline to `seconds` from now; 0 removes it. `expired`, if not NULL, is called on the
 * watchdog's thread in place of the usual report. */
void gim_watchdog_arm(double seconds, void (*expired)(void *self, const gim_error *error),
                      void *self);
