/* Models from files, as the meshes of passes. */
#pragma once

#include "project/project.h"

/* In a pass that draws a model, the sampler of this name reads each part's base colour texture. */
#define GIM_BASE_COLOR_SAMPLER "iBaseColor"

/* The input that a pass shows behind its meshes. */
#define GIM_BACKDROP_SAMPLER "gim_backdrop"

/* Has a pass that draws meshes show the input where they leave the frame bare, and where they are
 * behind `shown`: the gim_mesh_draw of what the input is a picture of, or NULL. The backdrop is
 * drawn as meshes that come before the pass's own. */
void gim_pass_add_backdrop(gim_pass *pass, gim_input input, const GArray *shown);

/* One white pixel. The name is borrowed. */
gim_input gim_white_input(const char *sampler);

/* Reads the model, whose files become dependencies. The project owns it. */
const gim_model *gim_project_load_model(gim_project *project, const char *path, gim_error *err);

/* The path in an assignment "mesh=PATH" that names a model; NULL for any other. */
const char *gim_assigned_model(const char *assignment);

/* Likewise for "vertex=PATH", which names a vertex shader. */
const char *gim_assigned_vertex(const char *assignment);

/* To be called once a format has added its passes. If none of them draws the given model, it
 * replaces the Image pass's meshes, and likewise for the given vertex shader. Each pass with meshes
 * gets a vertex stage if it has none, and the camera frames the models, in all that the shader does
 * not state. */
bool gim_project_finish_meshes(gim_project *project, gim_error *err);

/* What a pass with a vertex stage draws. One that names no mesh draws the full-screen triangle. */
static inline int gim_pass_mesh_count(const gim_pass *pass) {
    return MAX((int)pass->meshes->len, 1);
}

static inline gim_mesh_draw gim_pass_mesh(const gim_pass *pass, int index) {
    if (!pass->meshes->len)
        return (gim_mesh_draw){.kind = GIM_MESH_TRIANGLE, .instances = 1};
    return g_array_index(pass->meshes, gim_mesh_draw, index);
}
