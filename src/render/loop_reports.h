/* How a draw tells that one of its loops did not run to its end. Either the driver cut it short, or
 * gimbal's guard stopped it. host/driver/wrapper_head.glsl is the shader's side of this. */
#pragma once

#include "render/program.h"

/* Makes the context's counters, if its driver has any. */
void gim_loop_reports_init(gim_gpu *gpu);

/* Appends the macros that switch on one stage's reports. */
void gim_loop_reports_define(const gim_program *program, bool is_vertex, GString *defines);

/* Runs `draw`, which draws `pixels` pixels with the current program. It may run twice. */
void gim_loop_reports_draw(gim_program *program, void (*draw)(const void *self), const void *self,
                           int64_t pixels);

/* Waits for the draws that may have reports, and makes any report the context's failure. */
void gim_loop_reports_collect(gim_gpu *gpu);

/* The error for a loop that was stopped. `site` is its token plus 1, or 0 if that is not known. */
void gim_loop_report_stop(const gim_program *program, uint32_t site, bool is_vertex,
                          gim_error *err);
