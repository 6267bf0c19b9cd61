/* One shader stage's sources to tokens: includes, conditionals and macros. */
#pragma once

#include "glsl/directive.h"
#include "glsl/macros.h"

/* Something that compiles here and not on shadertoy.com. */
typedef struct {
    gim_token at;
    const char *reason;
} gim_unportable;

typedef struct {
    GPtrArray *roots;   /* gim_source, in the order read */
    GArray *tokens;     /* gim_token */
    GArray *directives; /* gim_directive */
    GArray *extensions; /* gim_token: one for each #extension, whose text is that whole line */
    GArray *required;   /* gim_token: NAME in each "#pragma glslify: NAME = require(...)" */
    GArray *unportable; /* gim_unportable */
    GPtrArray *macros;  /* gim_macro, in the order of their definitions */
    GArray *macro_uses; /* gim_macro_use, outside the bodies of macros */
    /* An error left out some code or left a macro unexpanded, so the tokens may be wrong only
     * because of it. A stray character stays among them, and does not count. */
    bool has_lost_code;
    bool desktop; /* a #version line asks for desktop GLSL */
    bool defines_shader_toy;
    int expression; /* where the tokens of `expression` start, or -1 */
} gim_unit;

typedef struct {
    const char *const *include_dirs; /* NULL-terminated, or NULL */
    const char *const *defines;      /* likewise; "NAME" or "NAME=VALUE" */
    const gim_source *roots[6];      /* read in order; NULL ones are passed over */
    const gim_source *expression;    /* read last, and may hold no directive */
} gim_preprocess_desc;

/* `name`, taken as relative to the folder of `source` unless it is absolute. */
const char *gim_path_beside(gim_store *store, const gim_source *source, const char *name);

/* The unit borrows from `store`. If that lists errors, there may be a unit in spite of some, and
 * `err` must not be NULL. */
gim_unit *gim_preprocess(gim_store *store, const gim_preprocess_desc *desc, gim_error *err);

/* unit.c */

gim_unit *gim_unit_new(void);
void gim_unit_free(gim_unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_unit, gim_unit_free)

/* The file that it is written in, as opposed to a common one or a wrapper. */
const gim_source *gim_unit_source(const gim_unit *unit);

/* Whether any token is spelt `text`. */
bool gim_unit_mentions(const gim_unit *unit, const char *text);

/* Whether it declares a function of that name. */
bool gim_unit_declares(const gim_unit *unit, const char *name);
