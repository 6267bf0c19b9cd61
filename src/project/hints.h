/* How a parameter should be edited, as its source says. */
#pragma once

#include "project/project.h"

/* What the project's format stated for the variable that `declaration` names, or else what the
 * comment on its `line` says, as in "// range 0 10 step 0.5". */
gim_parameter_hints gim_hints_for(const gim_project *project, const gim_token *declaration,
                                  gim_type type, const char *line);
