/* What the runners of test functions and of golden images share. */
#pragma once

#include "export/overwrite.h"
#include "project/test_plan.h"
#include "session/session.h"

struct gim_test_run {
    gim_context *context;
    gim_test_desc desc;
    char **files;
    GPtrArray *dependencies;        /* paths; NULL-terminated */
    gim_read_files *read_files;     /* all that any test of the run reads, golden images too */
    gim_read_files *passed_goldens; /* those that a test has passed with, so no other may update */
    gim_error refusal;              /* why an update may not be written; GIM_OK if it may */
    GArray *files_before;           /* size_t by file, as gim_test_run_files_before gives it */
    /* Either may be NULL. */
    void (*judged)(void *self, const gim_test_result *result);
    void (*counted)(void *self, const gim_line_report *report, const gim_error *problem);
};

/* Opens a shader with the run's options. */
gim_shader *gim_test_open(const gim_test_run *run, const char *path);
/* Applies the test's own options. */
bool gim_test_configure(gim_shader *shader, const gim_test *test, gim_error *err);
void gim_test_starting(const gim_test_run *run, const char *file, const char *name);

/* Shows the report to `counted`, and frees it. With NULL, it shows the problem, which it prefixes
 * with the name of the test. */
void gim_test_counted(const gim_test_run *run, gim_line_report *report, const gim_test *test,
                      gim_error *problem);

void gim_test_add_failure(gim_test_result *result, gim_test_failure failure);
/* Adds a failure that is placed at the test, unless `error` has a place or `test` is NULL. */
void gim_test_fail(gim_test_result *result, const gim_test *test, gim_error *error);

/* golden.c */
bool gim_test_golden(gim_test_run *run, const gim_test *test, bool *was_updated, gim_error *err);

/* assertions.c. Runs each function that has a result in `results`, which is by test, and fills it
 * in. */
bool gim_test_functions(const gim_test_run *run, gim_shader *shader, const gim_test_plan *plan,
                        gim_test_result **results, gim_error *err);
/* Brings the compiled shader to a test's frame, with `program` current and ready to run the test.
 */
bool gim_test_use(const gim_test_run *run, gim_shader *shader, const gim_test_plan *plan,
                  guint index, gim_program *program, gim_error *err);
/* Where such a program draws a case. */
gim_region gim_test_case_pixel(const gim_test_plan *plan, int test_case);
