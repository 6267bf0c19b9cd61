/* What each library function is compared with. */
#pragma once

#include "value.h"

/* `a` holds the arguments, and `out` starts as zero. */
#define REFERENCE(name) void reference_##name(value *a, value *out)

#define ENTRY(name, ...) REFERENCE(name);
#include "table.inc"
#undef ENTRY

typedef struct {
    const char *name; /* without the prefix */
    void (*reference)(value *a, value *out);
    const char *domains; /* a letter for each argument */
    const char *call;    /* GLSL in a0, a1 and so on; by default, the function of them all */
    double tolerance;    /* on value_error; by default, 1e-5 */
    bool up_to_sign;     /* for a quaternion whose sign the reference does not share */
} entry;

/* Ends with a NULL name. */
extern const entry TABLE[];

/* `function` is a name as the library spells it. NULL if it has no entry. */
const entry *table_find(const char *function);
