/* Macro definitions and their expansion, within a budget of work. */
#pragma once

#include "glsl/source.h"

typedef struct {
    gim_store *store;
    GHashTable *by_name;
    GPtrArray *all; /* an undefined macro may still be in the middle of an expansion */
    int work, depth;
    int line_shift; /* what #line adds to __LINE__ in the file being read */
} gim_macros;

void gim_macros_init(gim_macros *macros, gim_store *store);
void gim_macros_clear(gim_macros *macros);

/* `line` is what follows "#define", and is not empty. Sets `*changed` if the name already meant
 * something else. */
bool gim_macros_define(gim_macros *macros, const gim_token *line, int count, bool *changed,
                       gim_error *err);
void gim_macros_undefine(gim_macros *macros, const char *name);
bool gim_macros_defined(const gim_macros *macros, const char *name);

/* The name, in its #define, of a macro that takes this many arguments; otherwise NULL. */
const gim_token *gim_macros_find(const gim_macros *macros, const char *name, int arguments);

/* Gives the next token of the input, and an end token for ever after the last. */
typedef bool (*gim_token_reader)(void *self, gim_token *token, gim_error *err);

/* Both append the expansion to `out`. In a `condition`, "defined X" becomes 0 or 1. */
bool gim_macros_expand(gim_macros *macros, gim_token_reader read, void *self, GArray *out,
                       gim_error *err);
bool gim_macros_expand_list(gim_macros *macros, const gim_token *tokens, int count, bool condition,
                            GArray *out, gim_error *err);
