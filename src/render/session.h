/* A shader ready to draw headless: the engine behind the commands and the C API. */
#pragma once

#include "render/scene.h"

typedef struct {
    gim_project *project;
    gim_playback *playback;
    gim_gpu *gpu;
    bool owns_gpu;
    gim_scene *scene;
    int drawn;           /* the last frame that the buffers have been through, or -1 */
    double frames_drawn; /* in all */
    bool is_tuned;
    bool allow_cut_loops;
} gim_session;

gim_session *gim_session_new(void);
/* Reads the files and settles the playback: the shader's own camera, then `options`, which are
 * names and values by turns and may be NULL. Needs no GL. */
bool gim_session_load(gim_session *session, const gim_shader_desc *shader,
                      const char *const *options, gim_error *err);
/* Compiles on `gpu`, which is borrowed; or, if that is NULL, opens `device` meanwhile. */
bool gim_session_start(gim_session *session, gim_gpu *gpu, int device, const gim_scene_desc *desc,
                       gim_error *err);
void gim_session_free(gim_session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_session, gim_session_free)

/* Says that the job is this many frames long, in all its shards. One that is long enough to repay
 * the speed passes gets them. */
void gim_session_expect(gim_session *session, double frames);

/* Draws `frame`. Passes that keep state run up to it, from frame 0 if it is not ahead. */
bool gim_session_draw(gim_session *session, int frame, bool skip_image, gim_error *err);

/* Draws the playback's first frame, and returns the stage of a named pass with its result. That of
 * a Sound pass is its first block. */
gim_stage *gim_session_draw_pass(gim_session *session, const char *pass, bool skip_image,
                                 gim_error *err);

/* The stage of a named pass; NULL names the Image pass. */
gim_stage *gim_session_stage(const gim_session *session, const char *pass, gim_error *err);
