/* Takes messages about test files, which may run in any order, and reports in the files' order. */
#pragma once

#include "cli/test_coverage.h"
#include "cli/test_messages.h"
#include "cli/test_report.h"

typedef struct gim_file_progress gim_file_progress;

typedef struct {
    gim_test_report *report;
    const GPtrArray *files;   /* their paths */
    gim_file_progress *slots; /* by file */
    guint reported;           /* how many files are wholly in the report */
    json_t *passed_goldens;   /* encoded paths */
    gim_coverage *coverage;
    gim_error uncounted; /* why the coverage is not whole; GIM_OK if it is */
    bool is_ending;      /* some file has ended the run, so no other should start */
    gim_error fatal;     /* why, once the report has reached that file; until then GIM_OK */
} gim_test_progress;

/* Borrows the report and the files. */
void gim_test_progress_init(gim_test_progress *progress, gim_test_report *report,
                            const GPtrArray *files);
void gim_test_progress_clear(gim_test_progress *progress);

/* Takes the message, which is about the file of that index, and returns its kind. */
gim_test_message_kind gim_test_progress_add(gim_test_progress *progress, guint file,
                                            json_t *message);
