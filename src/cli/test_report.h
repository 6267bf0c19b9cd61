/* Test results as text, TAP, JSON and JUnit XML. */
#pragma once

#include "cli/print.h"

typedef enum { GIM_REPORT_TEXT, GIM_REPORT_TAP, GIM_REPORT_JSON } gim_report_format;

typedef struct {
    gim_report_format format;
    const char *junit_path; /* or NULL */
    json_t *results;
    int failed;
} gim_report;

void gim_report_begin(gim_report *report);
/* Takes the result. */
void gim_report_add(gim_report *report, json_t *result);
/* Writes only the XML, as of a run that `error` stopped: the results so far, and one failure more.
 * Does nothing if no XML is wanted. */
bool gim_report_stopped(const gim_report *report, const gim_error *error, gim_error *err);
/* Fails only if the XML cannot be written. */
bool gim_report_end(gim_report *report, gim_error *err);
