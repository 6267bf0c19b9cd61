/* Watches a shader's files and builds each new edition on a thread of its own.
 *
 * llvmpipe makes machine code at a program's first draw, separately in each context. So there are
 * two contexts that take turns: an edition is compiled and first drawn in the one that is not in
 * use, and the drawing thread then takes over that context.
 *
 * A save is shown with its plain programs. If no other follows soon, the speed passes are tried. */
#pragma once

#include "render/scene.h"

typedef struct {
    gim_shader_desc shader; /* borrowed */
    gim_scene_desc scene;
    gim_gpu *gpus[2]; /* borrowed; they share textures, and neither may be current */
    bool allow_cut_loops;
    const gim_playback *playback; /* copied */
    void (*wake)(void);           /* called from the thread when there is news */
} gim_reloader_desc;

typedef struct {
    gim_scene *scene; /* with its project and context; NULL if the save was bad */
    gim_error error;  /* why; or, with a scene, a warning if its status is not GIM_OK */
    const char *path;
    bool is_other_file;
    bool is_tuned;  /* the last edition again, with faster programs that draw the same */
    double noticed; /* when, by gim_now */
} gim_edition;

typedef struct gim_reloader gim_reloader;

gim_reloader *gim_reloader_new(const gim_reloader_desc *desc);
/* Frees the scenes too. Neither context may be current. */
void gim_reloader_free(gim_reloader *reloader);

/* The edition that is waiting, or NULL. Nothing more is built until it has been accepted. */
const gim_edition *gim_reloader_news(gim_reloader *reloader);
/* Gives up the previous scene and its context, which must not be current, if the edition had a
 * new one. */
void gim_reloader_accept(gim_reloader *reloader);

void gim_reloader_open(gim_reloader *reloader, const char *path);
/* Tells it the present inputs, for trying new editions with. */
void gim_reloader_describe(gim_reloader *reloader, const gim_playback *playback);
/* True for the moments in which it times draws of its own. */
bool gim_reloader_is_timing(gim_reloader *reloader);
