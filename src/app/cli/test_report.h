/* Test results as text, TAP, JSON and JUnit XML. */
#pragma once

#include "cli/arguments.h"
#include "cli/test_document.h"

/* Of one run. The arguments choose the forms. */
typedef struct {
    const gim_arguments *arguments;
    int passed, failed;
    GString *junit_cases;
    gim_test_document *document;
} gim_test_report;

void gim_test_report_init(gim_test_report *report, const gim_arguments *arguments);
void gim_test_report_clear(gim_test_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_test_report, gim_test_report_clear)

/* An entry is all that the reports say of one result, as an object that can pass between processes.
 * Its "name" is the test's. */
json_t *gim_test_entry(const gim_arguments *arguments, const gim_test_result *result);
/* For a failure that no result tells of, such as a timeout. */
json_t *gim_test_error_entry(const gim_arguments *arguments, const char *file, const char *name,
                             const gim_error *error);

void gim_test_report_begin(const gim_test_report *report);
void gim_test_report_add(gim_test_report *report, const gim_test_result *result);
void gim_test_report_add_entry(gim_test_report *report, const json_t *entry);
/* Fails only if the XML cannot be written. */
bool gim_test_report_end(const gim_test_report *report, gim_error *err);

/* Writes only the XML, if any is wanted, as of a run that `error` stopped: the results so far, and
 * one failure more. */
bool gim_test_report_write_stopped(const gim_test_report *report, const gim_error *error,
                                   gim_error *err);
