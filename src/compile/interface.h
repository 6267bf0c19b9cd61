/* The uniforms, attributes and varyings of a pass, gathered from its stages. Variables are known
 * here by their names in the module, where the user's are prefixed. */
#pragma once

#include "compile/spirv/module.h"
#include "compile/translation.h"

typedef struct {
    GArray *uniforms;     /* gim_uniform; borrowed */
    GHashTable *indices;  /* a gim_uniform's symbol to its index + 1 */
    GHashTable *symbols;  /* a uniform variable to "uN" */
    GHashTable *varyings; /* a varying to "vN" */
    GHashTable *varying_types;
} gim_interface;

gim_interface *gim_interface_new(GArray *uniforms);
void gim_interface_free(gim_interface *interface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_interface, gim_interface_free)

/* Read the vertex stage, if there is one, first. */
bool gim_interface_read(gim_interface *interface, const gim_module *module,
                        const gim_assembled_stage *stage, bool vertex, gim_error *err);
/* Adds a private vec4 uniform. */
void gim_interface_add_vec4(gim_interface *interface, const char *name);
/* Ends the reading: gives each sampler its channel, and drops those of the host's uniforms that the
 * user's own have replaced. */
bool gim_interface_finish(gim_interface *interface, const gim_assembly *assembly, gim_error *err);

/* Which GIM_ATTRIBUTE a vertex input's name asks for, or -1. */
int gim_interface_attribute(const char *name);
