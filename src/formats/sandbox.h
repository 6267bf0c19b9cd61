/* What twigl has taken over from GLSL Sandbox. */
#pragma once

#include "formats/format.h"

/* Whether the file has nothing that marks it as another host's. */
bool gim_sandbox_may_own(const gim_root_file *file);

/* Whether the file declares a uniform of that type and name, with no default. */
bool gim_sandbox_declares(const gim_root_file *file, const char *type, const char *name);

/* The pointer, from 0 to 1 across the frame. */
int gim_sandbox_pointer(const gim_frame_inputs *frame, double *values);

/* The first use of a sampler2D of that name, or NULL. */
const gim_token *gim_sandbox_sampler_use(const gim_pass *pass, const char *sampler);

/* Has the sampler of that name read the pass's previous frame, if the code uses it. */
void gim_sandbox_feed_back(gim_pass *pass, const char *sampler, gim_filter filter);
