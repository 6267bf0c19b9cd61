/* The edits that the token pass collects. Private to dialect.c and the files named below. */
#pragma once

#include "compile/dialect.h"
#include "glsl/scopes.h"

typedef struct {
    const gim_outline *outline;
    const gim_dialect *dialect;
    const gim_declaration **meanings; /* by token, as gim_resolve_names gives them */
    gim_store *strings;
    const char **text; /* what each token's line will hold */
    bool needs_desktop;
} gim_rewrite;

#define GIM_REWRITE(rewrite, at, ...)                                                              \
    ((rewrite)->text[at] = gim_store_printf((rewrite)->strings, __VA_ARGS__))

/* Empties the tokens from `first` up to `end`, and returns `end`. */
int gim_rewrite_blank(gim_rewrite *rewrite, int first, int end);
/* The present text of the tokens from `first` up to `end`. */
const char *gim_rewrite_span(const gim_rewrite *rewrite, int first, int end);

/* Whether the token starts a call of the host's expect, expect_eq or expect_near. */
bool gim_rewrite_is_assertion(const gim_rewrite *rewrite, int at);
/* Whether the token starts a call of the host's gim_print. */
bool gim_rewrite_is_print(const gim_rewrite *rewrite, int at);

/* names.c: sets each token's text, with the user's names prefixed and old names mapped. */
void gim_rewrite_names(gim_rewrite *rewrite);
/* constants/fold.c: replaces each constant expression with its value. */
void gim_rewrite_constants(gim_rewrite *rewrite);
/* globals.c: restates uniforms, inputs and outputs. Appends each uniform's declaration. */
void gim_rewrite_globals(gim_rewrite *rewrite, GPtrArray *uniforms);
