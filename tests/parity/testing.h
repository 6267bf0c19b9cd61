/* cmocka, and a way to fail a test with the engine's own message. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gimbal/gimbal.h>

static inline void fail_with(const gim_error *err) {
    fail_msg("%s:%d: %s\n%s", err->path, err->line, err->message, err->source_line);
}

/* Fails the test unless `call`, which may use `&err`, returns true. */
#define REQUIRE(call)                                                                              \
    do {                                                                                           \
        gim_error err = {0};                                                                       \
        if (!(call))                                                                               \
            fail_with(&err);                                                                       \
    } while (0)
