/* A shader's presets are beside it and named after it, as scene-001.preset or scene-dusk.preset. */
#pragma once

#include "base/base.h"
#include "gimbal/look.h"

/* Zero to begin with. */
typedef struct {
    GPtrArray *paths; /* sorted */
    char *stamp;      /* of the shader's name and folder when those were listed */
} gim_preset_list;

/* It reads the folder only if that has changed. */
void gim_preset_list_update(gim_preset_list *list, const gim_shader *shader);
void gim_preset_list_clear(gim_preset_list *list);

/* The first numbered one that is free. */
char *gim_preset_new_path(const gim_shader *shader);
