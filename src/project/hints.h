/* How a parameter should be edited, as its source says. */
#pragma once

#include "project/project.h"

/* Sets the parameter's range, step and hint: those that the project's format stated for the
 * variable that `declaration` names, or else those in the comment on its line, as in "// range 0 10
 * step 0.5". What makes no sense is left out, and noted. */
void gim_read_hints(gim_parameter *parameter, const gim_token *declaration,
                    const gim_project *project, gim_diagnostics *notes);
