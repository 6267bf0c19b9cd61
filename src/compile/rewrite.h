/* The edits that the token pass collects. Private to dialect.c and names.c. */
#pragma once

#include "compile/dialect.h"

typedef struct {
    const gim_outline *outline;
    const gim_dialect *dialect;
    gim_store *strings;
    const char **text; /* what each token's line will hold */
} gim_rewrite;

/* Empties the tokens from `first` up to `end`, and returns `end`. */
static inline int gim_rewrite_blank(gim_rewrite *rewrite, int first, int end) {
    for (int i = first; i < end; i++)
        rewrite->text[i] = "";
    return end;
}

/* Sets each token's text: old and host-provided names mapped, declared ones prefixed. */
void gim_rewrite_names(gim_rewrite *rewrite);
