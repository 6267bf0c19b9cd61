/* What `trace` and the debug adapter follow: a pixel of a shader, or a case of a test. */
#pragma once

#include "cli/commands.h"

typedef struct {
    gim_cli_session session; /* for a test it has no shader */
    gim_trace *trace;
    gim_area area;         /* of the pixel */
    gim_test_result *test; /* NULL for a pixel */
    int test_case;
} gim_trace_target;

/* Traces the first operand. For a shader that is the --pixel, or else the centre. A test file is
 * run, and the first test function that fails is traced at its first failing case. If none fails,
 * the first is. The target must start as zero, and must be cleared after a failure too. */
bool gim_trace_target_open(gim_trace_target *target, const gim_arguments *arguments,
                           gim_error *err);
/* Traces another pixel of the same frame, with no compile. A failure leaves the old trace. */
bool gim_trace_target_move(gim_trace_target *target, const gim_pixel_argument *pixel,
                           gim_error *err);
void gim_trace_target_clear(gim_trace_target *target);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_trace_target, gim_trace_target_clear)

/* "Image, frame 0, pixel 3,4" or "test_box, case 17". */
char *gim_trace_target_name(const gim_trace_target *target);

/* Each of these appends whole lines. */

/* The pixel's name and colour. */
void gim_append_trace_color(GString *text, const gim_trace_target *target,
                            const gim_trace_outcome *outcome);
/* The warning that the trace's colour is not the frame's. */
void gim_append_trace_difference(GString *text, const gim_trace_outcome *outcome);
/* The test's name, whether it passed, and its failures. */
void gim_append_trace_verdict(GString *text, const gim_trace_target *target);
