/* The built-in meshes. Each spans -1 to 1. */
#pragma once

#include "project/project.h"
#include "render/gpu.h"

/* Zero is a mesh that has not been built. */
typedef struct {
    GLuint vertex_array, buffer;
    int vertices;
} gim_mesh;

/* Builds the mesh on first use. */
void gim_mesh_render(gim_mesh *mesh, gim_mesh_draw draw);
void gim_mesh_clear(gim_mesh *mesh);
