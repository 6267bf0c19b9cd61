/* Spellings that GLSL forbids and NVIDIA's driver takes. Contests run on that driver. */
#pragma once

#include "project/project.h"

/* Rewrites "1f" and "1l", a swizzle such as ".ry" that mixes sets of letters, ".length" with no
 * brackets, and a const function. Each gets a note. */
void gim_accept_nvidia_dialect(gim_project *project, gim_unit *unit);
