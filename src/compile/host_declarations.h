/* What the host declares for a pass, before any other GLSL. */
#pragma once

#include "project/project.h"

/* N for "iChannelN" and "u_texN"; otherwise -1. */
int gim_channel_of_name(const char *name);

/* Appends the macro definitions that tell the host's GLSL about the pass's kind and inputs. */
void gim_pass_defines(const gim_pass *pass, GPtrArray *defines);

/* Appends the declarations of the host's uniforms and samplers, as tokens. */
void gim_append_host_uniforms(gim_store *store, const gim_pass *pass, GPtrArray *defines,
                              GArray *tokens);
