/* Meshes on the GPU: the built-in ones, which span -1 to 1, and models. */
#pragma once

#include "project/project.h"
#include "render/texture.h"

typedef struct {
    GLuint vertex_array, vertex_buffer, index_buffer;
    GArray *parts;    /* gim_model_part */
    GArray *textures; /* gim_texture */
    GLuint sampler;
    int index_count;
} gim_mesh;

gim_mesh *gim_mesh_new_builtin(gim_mesh_kind kind);
gim_mesh *gim_mesh_new_model(const gim_model *model);
void gim_mesh_free(void *mesh);

typedef struct {
    int first, end; /* among its indices. The primitives that start there are drawn. */
    int instances;
    /* Where a part's own texture is bound while that part is drawn, or -1 if none is needed. */
    int texture_unit;
} gim_mesh_range;

void gim_mesh_render(const gim_mesh *mesh, gim_mesh_range range);
