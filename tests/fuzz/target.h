/* What each fuzz target defines. libFuzzer calls it, or else replay.c does. */
#pragma once

#include "base/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input up to its first NUL. */
static inline char *input_text(const uint8_t *data, size_t size) {
    return size ? g_strndup((const char *)data, size) : g_strdup("");
}
