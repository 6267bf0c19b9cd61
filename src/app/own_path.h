#pragma once

#include "base/base.h"

/* The path of the running program, for starting another copy of it. */
char *gim_own_path(gim_error *err);
