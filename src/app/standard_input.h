#pragma once

#include "base/base.h"

/* Waits for some bytes, and appends them unchanged, on Windows too. Stores how many, which is 0 at
 * the end. It avoids stdio, because a thread that is blocked there holds a lock that exit may wait
 * for. */
bool gim_read_standard_input(GString *input, int *size, gim_error *err);
