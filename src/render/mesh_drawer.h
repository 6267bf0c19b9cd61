/* Draws a pass's meshes, and keeps what that needs on one context. */
#pragma once

#include "render/draw.h"

typedef struct gim_mesh_drawer gim_mesh_drawer;

gim_mesh_drawer *gim_mesh_drawer_new(void);
void gim_mesh_drawer_free(gim_mesh_drawer *drawer);

/* As gim_draw, once the region's target is attached and the viewport is set. */
void gim_mesh_drawer_draw(gim_mesh_drawer *drawer, gim_program *program, const gim_pass *pass,
                          const gim_region *region);
