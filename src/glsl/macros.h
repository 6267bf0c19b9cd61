/* Macro definitions and their expansion. The work is limited, because a few lines of macros can
 * expand to billions of tokens. */
#pragma once

#include "glsl/source.h"

/* One #define. It belongs to the store. */
typedef struct {
    const gim_token *tokens; /* from its name to the end of its body */
    int count;
    int body; /* where that starts: 1, or after the parameters' closing bracket */
} gim_macro;

typedef struct {
    gim_token at;
    const gim_macro *macro;
} gim_macro_use;

typedef struct {
    gim_store *store;
    GPtrArray *definitions; /* borrowed; each gim_macro is appended */
    GArray *uses;           /* likewise for each gim_macro_use outside the bodies of macros */
    bool has_bad_use;       /* one was left unexpanded, after an error */
    GHashTable *by_name;    /* the macros that are defined now */
    GPtrArray *all;         /* owns them, since an undefined macro may still be expanding */
    int work;               /* tokens copied so far, up to GIM_MAX_MACRO_WORK */
    int depth;              /* of arguments inside arguments, up to GIM_MAX_NESTING */
    int line_shift;         /* what #line adds to __LINE__ in the file being read */
} gim_macros;

void gim_macros_init(gim_macros *macros, gim_store *store, GPtrArray *definitions, GArray *uses);
void gim_macros_clear(gim_macros *macros);

/* `line` is what follows "#define", and is not empty. Sets `*changed` if the name already meant
 * something else. */
bool gim_macros_define(gim_macros *macros, const gim_token *line, int count, bool *changed,
                       gim_error *err);
void gim_macros_undefine(gim_macros *macros, const char *name);
bool gim_macros_defined(const gim_macros *macros, const char *name);

/* If the macro is defined and takes this many arguments, returns the token of its name in the
 * #define; otherwise NULL. */
const gim_token *gim_macros_find(const gim_macros *macros, const char *name, int arguments);

/* Gives the next token of the input. After the last one, every call gives an end token. */
typedef bool (*gim_token_reader)(void *self, gim_token *token, gim_error *err);

/* Expands all the tokens that `read` gives, and appends the result to `out`. */
bool gim_macros_expand(gim_macros *macros, gim_token_reader read, void *self, GArray *out,
                       gim_error *err);
/* The same for a list of tokens. If they are the `condition` of an #if, "defined X" becomes 0 or
 * 1. */
bool gim_macros_expand_list(gim_macros *macros, const gim_token *tokens, int count, bool condition,
                            GArray *out, gim_error *err);
