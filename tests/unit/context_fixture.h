/* A cmocka group's setup and teardown, which give each test a headless context as its state. */
#pragma once

#include "gimbal/context.h"

static inline int open_context(void **state) {
    *state = gim_context_open(&(gim_context_desc){0}, NULL);
    return *state == NULL;
}

static inline int close_context(void **state) {
    gim_context *context = *state;
    gim_context_destroy(&context);
    return 0;
}
