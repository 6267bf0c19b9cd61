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
    const char *call;    /* GLSL that uses a0, a1...; by default, gim_NAME(a0, a1...) */
    double tolerance;    /* the largest value_error allowed; 0 means the default */
    bool up_to_sign;     /* q and -q are both right, as they are the same rotation */
} entry;

/* Ends with a NULL name. */
extern const entry TABLE[];

/* `function` is a name as the library spells it. NULL if it has no entry. */
const entry *table_find(const char *function);
