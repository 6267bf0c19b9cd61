/* The edits that the token pass collects. Private to dialect.c and names.c. */
#pragma once

#include "compile/dialect.h"

typedef struct {
    const gim_outline *outline;
    const gim_dialect *dialect;
    gim_store *strings;
    const char **text; /* what each token's line will hold */
} gim_rewrite;

/* Sets each token's text: old and host-provided names mapped, declared ones prefixed. */
void gim_rewrite_names(gim_rewrite *rewrite);
