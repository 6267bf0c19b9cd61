/* Finds what Shadertoy would reject in a shader that compiles here. */
#pragma once

#include "project/project.h"

/* Appends a gim_error to `findings` for each one in the pass's fragment stage. */
void gim_check_portable(const gim_pass *pass, GArray *findings);
