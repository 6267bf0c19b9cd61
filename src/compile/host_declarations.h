/* What the host declares for a pass, before any other GLSL. */
#pragma once

#include "project/project.h"

/* Appends the macro definitions that tell the host's GLSL about the pass's kind and inputs. */
void gim_pass_defines(const gim_pass *pass, GPtrArray *defines);

typedef enum {
    GIM_DECLARE_FRAGMENT,
    GIM_DECLARE_VERTEX,
    GIM_DECLARE_SHADERTOY, /* only what shadertoy.com declares */
} gim_declaration_set;

/* Appends the declarations of the host's uniforms and samplers, as tokens. */
void gim_append_host_uniforms(gim_store *store, const gim_pass *pass, gim_declaration_set set,
                              GArray *tokens);
