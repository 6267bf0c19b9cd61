/* The uniforms, attributes and varyings of a pass, gathered from its stages. */
#pragma once

#include "compile/spirv/module.h"
#include "compile/translation.h"

typedef struct {
    GArray *uniforms;     /* gim_uniform; borrowed */
    GHashTable *numbers;  /* a uniform's name to its index + 1 */
    GHashTable *varyings; /* name to "vN" */
    GHashTable *varying_types;
} gim_interface;

gim_interface *gim_interface_new(GArray *uniforms);
void gim_interface_free(gim_interface *interface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_interface, gim_interface_free)

/* Read the vertex stage, if there is one, first. */
bool gim_interface_read(gim_interface *interface, const gim_module *module,
                        const gim_stage_text *stage, bool vertex, gim_error *err);

/* Adds a uniform of the same type as another. */
void gim_interface_add_copy(gim_interface *interface, const char *original, const char *name);

/* Which GIM_ATTRIBUTE a vertex input's name asks for, or -1. */
int gim_interface_attribute(const char *name);

/* Which input a sampler's name reads. As in GL itself, a name that nothing sets reads the first. */
int gim_sampler_channel(const char *name);
