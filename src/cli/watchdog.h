/* Ends the process, without leftovers, on Ctrl-C or at a deadline. A draw cannot be interrupted, so
 * this runs on a thread of its own. */
#pragma once

#include "base/base.h"

/* `catch_signals` is false for a command that handles them itself. */
void gim_watchdog_start(bool catch_signals, bool json);

/* Sets the deadline to `seconds` from now; 0 removes it. `expired`, if not NULL, is called on the
 * watchdog's thread in place of the usual report. */
void gim_watchdog_arm(double seconds, void (*expired)(void *self, const gim_error *error), void *self);
