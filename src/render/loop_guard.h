/* Notices an endless loop early, by drawing small patches from all over a frame before the frame
 * itself. An interactive program can then refuse a save before it shows it. */
#pragma once

#include "render/scene.h"

typedef struct {
    bool checks_loops;
    /* Is told when draws are being timed. May be NULL. */
    void (*timing)(void *self, bool is_timing);
    void *self;
} gim_warm_up_desc;

/* Makes the driver compile every pass. With `checks_loops`, also tries the first frames of a shader
 * whose loops have no known bound. The scene ends rewound. */
bool gim_scene_warm_up(gim_scene *scene, const gim_playback *playback, const gim_warm_up_desc *desc,
                       gim_error *err);

/* Looks at a few patches before each draw, for a loop that becomes long or endless only later.
 * Borrows the playback of the frame. */
gim_drawer gim_guarded_drawer(const gim_playback *playback);
