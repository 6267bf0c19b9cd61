/* Test files side by side. A draw cannot be interrupted, so they run in workers: copies of this
 * program, each of which takes one file after another until it times out.
 *
 * A worker reads requests from standard input, and answers with messages on standard output. A
 * request is an object with the "file", the "goldens" that have passed since the last request and,
 * in the first, all the "inputs" of the run. The worker ends as soon as its input does. */
#pragma once

#include "cli/test_progress.h"

/* test_pool.c: runs the files of `progress`, which are those of `run`, and leaves no worker. */
bool gim_run_in_workers(const gim_test_run *run, gim_test_progress *progress, gim_error *err);

/* test_worker.c: is a worker. */
bool gim_serve_as_worker(const gim_arguments *arguments, gim_context *context, gim_error *err);
