/* A copy of all that a scene carries from one frame to the next. */
#pragma once

#include "render/scene.h"

typedef struct gim_checkpoint gim_checkpoint;

/* The memory that a checkpoint would take now. */
size_t gim_checkpoint_size(const gim_scene *scene);
gim_checkpoint *gim_checkpoint_new(const gim_scene *scene);
void gim_checkpoint_free(gim_checkpoint *checkpoint);

/* The scene must be of the same project. Its next frame draws every pass. */
void gim_checkpoint_restore(const gim_checkpoint *checkpoint, gim_scene *scene);
