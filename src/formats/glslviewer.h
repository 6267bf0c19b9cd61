/* What the parts of the reader for glslViewer's files share. */
#pragma once

#include "formats/glslviewer_uniforms.h"

typedef struct {
    gim_project *project;
    const gim_shader_desc *desc;
    const gim_source *root;
    const gim_source *vertex; /* the user's vertex shader, or NULL */
    GHashTable *branches; /* a macro's name, to the gim_token where a conditional first tests it */
    GHashTable *outputs;  /* a sampler's name, to the gim_pass that it reads */
    const gim_pass *canvas; /* the pass that fills the frame in place of a model, or NULL */
    GArray *meshes;         /* gim_mesh_draw: the model, or none */
    GArray *floor;          /* likewise, what the model stands on */
    vec3 bounds[2];         /* of the model; zeros if there is none */
    double radius;          /* how far the model reaches from the origin; likewise */
} gim_viewer;

static inline bool gim_viewer_has_branch(const gim_viewer *viewer, const char *macro) {
    return g_hash_table_contains(viewer->branches, macro);
}

static inline void gim_viewer_set_output(const gim_viewer *viewer, const char *sampler,
                                         gim_pass *pass) {
    g_hash_table_insert(viewer->outputs, g_strdup(sampler), pass);
}

/* glslviewer_scene.c */

/* Fills in the bounds, the radius and the floor, for a viewer that has meshes. */
void gim_viewer_measure(gim_viewer *viewer);
/* Adds a pass that fills the frame with the root file's branch for a macro. */
gim_pass *gim_viewer_add_branch(const gim_viewer *viewer, gim_pass_kind kind, const char *name,
                                const char *macro, gim_error *err);
/* Adds the pass of the main branch, of which `desc` gives the kind, name and format, after those
 * that it is drawn over. */
gim_pass *gim_viewer_add_scene(gim_viewer *viewer, gim_pass_desc desc, gim_error *err);
/* Adds passes for the depth, normals and positions, if the passes so far read those. */
bool gim_viewer_add_surfaces(const gim_viewer *viewer, gim_error *err);

/* glslviewer_inputs.c: once all passes are there, gives each its inputs and uniforms. Fails if one
 * needs a part of glslViewer that gimbal lacks. */
bool gim_viewer_connect(const gim_viewer *viewer, gim_error *err);
