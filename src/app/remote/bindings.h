/* Which controls set which parameters. They go by name, so they outlast a reload. */
#pragma once

#include "remote/target.h"

typedef struct {
    char *control;
    char *name; /* of a gim_remote_target */
} gim_binding;

/* An array of gim_binding that owns their strings. */
GArray *gim_bindings_new(void);
/* Adds one from CONTROL=NAME. */
bool gim_bindings_parse(GArray *bindings, const char *text, gim_error *err);
/* Adds one, in place of all that have this control or that set any part of this target. */
void gim_bindings_replace(GArray *bindings, const gim_shader *shader, const char *control,
                          const gim_remote_target *target);

bool gim_bindings_have(const GArray *bindings, const char *control);
/* As --bind options, quoted for a shell. */
char *gim_bindings_describe(const GArray *bindings);
