/* The built-in meshes, which span -1 to 1. */
#pragma once

#include "project/project.h"

/* Fills two empty arrays, of gim_vertex and of uint32_t. Returns the one part that they make. */
gim_model_part gim_shape_build(gim_mesh_kind kind, GArray *vertices, GArray *indices);

/* For each face of a cubemap, in GL's order: the columns that take s, t and 1 to a direction. */
extern const double GIM_FACE_MATRICES[GIM_CUBE_FACES][9];
