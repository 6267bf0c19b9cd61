/* What the steps of the token pass share. A step edits the text of single tokens, and never adds or
 * removes one. Only dialect.c and the files named below use this. */
#pragma once

#include "compile/dialect.h"
#include "glsl/scopes.h"

typedef struct {
    const gim_outline *outline;
    const gim_dialect *dialect;
    const gim_declaration **meanings; /* by token, as gim_resolve_names gives them */
    const char **text;                /* by token: what will be written for it */
    gim_store *strings;               /* owns the edited texts */
    bool needs_desktop;               /* glslang accepts the result only as desktop GLSL */
} gim_rewrite;

/* Replaces the text of one token. The arguments may include its present text. */
void gim_rewrite_set(gim_rewrite *rewrite, int at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Empties the tokens from `first` up to `end`. */
void gim_rewrite_blank(gim_rewrite *rewrite, int first, int end);
/* The texts from `first` up to `end`, each followed by a space. The rewrite owns the result. */
const char *gim_rewrite_join(const gim_rewrite *rewrite, const char *const *texts, int first,
                             int end);
/* The same for the present text of those tokens. */
const char *gim_rewrite_span(const gim_rewrite *rewrite, int first, int end);

/* Whether the token starts a call of one of the host's assertions. */
bool gim_rewrite_is_assertion(const gim_rewrite *rewrite, int at);
/* Whether the token starts a call of the host's gim_print. */
bool gim_rewrite_is_print(const gim_rewrite *rewrite, int at);

/* names.c: gives each token its first text, with the user's names prefixed and old names mapped. */
void gim_rewrite_names(gim_rewrite *rewrite);
/* constants/fold.c: replaces each constant expression with its value. */
void gim_rewrite_constants(gim_rewrite *rewrite);
/* globals.c: rewrites the declarations of uniforms, inputs and outputs. Appends the gim_declaration
 * of each uniform to `uniforms`. */
void gim_rewrite_globals(gim_rewrite *rewrite, GPtrArray *uniforms);
/* constants/adjustable.c: declares the variables that adjustable constants have been replaced with.
 * It follows gim_rewrite_globals. */
void gim_rewrite_number_copies(gim_rewrite *rewrite);
