#pragma once

#include "../unit/unit.h"

/* Fails the test with the engine's message unless `call`, which may use `&err`, succeeds. */
#define REQUIRE(call)                                                                              \
    do {                                                                                           \
        gim_error err = {0};                                                                       \
        if (!(call))                                                                               \
            fail_msg("%s:%d: %s\n%s", err.path, err.line, err.message, err.source_line);           \
    } while (0)
