/* Prints what the window reports, as text or as one JSON object a line. */
#pragma once

#include "cli/arguments.h"
#include "studio/report.h"

/* It borrows the arguments, and follows their --json and --stats. */
gim_reporter gim_run_reporter(const gim_arguments *arguments);
