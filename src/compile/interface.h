/* The uniforms, attributes and varyings of a pass, gathered from its stages. A variable is known
 * here by its name in the SPIR-V, where the user's names are prefixed. A symbol is its name in the
 * GLSL that the driver gets. */
#pragma once

#include "compile/spirv/module.h"
#include "compile/translation.h"

typedef struct {
    GArray *uniforms;          /* gim_uniform; borrowed */
    GHashTable *indices;       /* a gim_uniform's symbol to its index + 1 */
    GHashTable *symbols;       /* a uniform variable to its symbol, "uN" */
    GHashTable *varyings;      /* a varying to its symbol, "vN" */
    GHashTable *varying_types; /* a varying to the name of its type in the vertex stage */
    bool has_vertex_stage;
} gim_interface;

/* The uniforms that are found are appended to `uniforms`, which must outlive the result. */
gim_interface *gim_interface_new(GArray *uniforms);
void gim_interface_free(gim_interface *io);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_interface, gim_interface_free)

/* Adds what one stage declares, and fails on anything that cannot be fed. If the pass has a vertex
 * stage, read that first. */
bool gim_interface_read(gim_interface *io, const gim_module *module,
                        const gim_assembled_stage *stage, bool vertex, gim_error *err);
/* Adds a vec4 uniform of the host's that no stage declares. */
void gim_interface_add_vec4(gim_interface *io, const char *name);
/* Call this last. It gives each sampler its channel, and drops the host's uniforms that the user
 * has replaced with their own. */
bool gim_interface_finish(gim_interface *io, const gim_assembly *assembly, gim_error *err);

/* Which GIM_ATTRIBUTE a vertex input's name asks for, or -1. */
int gim_interface_attribute(const char *name);
