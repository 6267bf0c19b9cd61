/* From the compiler's one error to all of a shader's, in words that say what would mend them. */
#pragma once

#include "project/project.h"

/* Takes the first error that compiling these passes gave, and lists those that the analysis finds.
 * `error` becomes the first of them, and is listed itself if the analysis does not account for it.
 */
void gim_explain_failure(gim_pass *const *passes, int count, gim_error *error,
                         gim_diagnostics *list);

/* For a project that did not load: lists the errors in each stage that lost no code by that. */
void gim_explain_intact_stages(const gim_project *project, gim_diagnostics *list);
