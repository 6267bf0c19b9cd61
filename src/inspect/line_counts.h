/* From the runs of statements to those of lines and functions. */
#pragma once

#include "render/gpu_pass.h"

/* Each of these returns a result, for gim_result_free. */

/* `runs` is by statement of an assembly that marks them. Without `lists_all`, what never ran is
 * left out. */
gim_line_report *gim_report_lines(const gim_assembly *assembly, const int64_t *runs,
                                  bool lists_all);
/* Every line and function of the code, with no runs. */
gim_line_report *gim_list_lines(const gim_outline *outline);
/* Draws one face of the pass again, to count all of its lines. */
gim_line_report *gim_count_lines(gim_gpu_pass *gpu_pass, const gim_playback *playback, int face,
                                 gim_error *err);
