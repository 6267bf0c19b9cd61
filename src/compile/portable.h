/* What shadertoy.com would reject in a shader that compiles here. */
#pragma once

#include "project/project.h"

/* Appends a gim_error for each finding. */
void gim_check_portable(const gim_pass *pass, GArray *findings);
