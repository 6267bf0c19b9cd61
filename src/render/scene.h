/* A project's passes on the GPU, and the loop that draws a frame of them. */
#pragma once

#include "render/gpu_pass.h"

/* The scene borrows the pointers. */
typedef struct {
    const gim_draw_policy *policy;
    gim_microphone microphone;
    gim_diagnostics *notes;
    const GPtrArray *textures; /* gim_input from memory, over the project's own */
    /* If not NULL, the Image pass is built so, and the caller draws it. Used only by the call. */
    const gim_variant *image_variant;
    gim_translated_pass *ready; /* by pass, or NULL; the scene takes those that suit its driver */
    bool is_adjustable;
    bool only_reuses; /* fail if a program is not in the context already */
} gim_scene_desc;

struct gim_scene {
    gim_gpu *gpu;
    const gim_project *project;
    gim_gpu_pass *passes; /* as in the project */
    int count;
    const gim_draw_policy *policy;
    bool draws_image; /* false if the Image pass was built as another variant */
    gim_microphone microphone;
    gim_diagnostics *notes;
};

#define GIM_EACH_PASS(name, scene)                                                                 \
    for (gim_gpu_pass *name = (scene)->passes; name < (scene)->passes + (scene)->count; name++)

/* Borrows the project. Compiles every pass and loads its media. */
gim_scene *gim_scene_new(gim_gpu *gpu, const gim_project *project, const gim_scene_desc *desc,
                         gim_error *err);
void gim_scene_free(gim_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_scene, gim_scene_free)

/* The variant that a scene builds for a pass, and any variant as a driver needs it. */
gim_variant gim_scene_variant(const gim_scene_desc *desc, const gim_pass *pass);
gim_variant gim_variant_for_driver(const gim_variant *variant, const gim_quirks *quirks);

static inline gim_gpu_pass *gim_scene_image(const gim_scene *scene) {
    return &scene->passes[scene->count - 1];
}

/* Feeds pixels from memory, which are borrowed, to every sampler that they are meant for. Fails,
 * changing nothing, if there is none or one is of another type. */
bool gim_scene_put_texture(gim_scene *scene, const gim_input *input, gim_error *err);

/* Whether a frame depends on the frames before it. */
bool gim_scene_has_state(const gim_scene *scene);
/* Whether the picture can change with no input. */
bool gim_scene_is_animated(const gim_scene *scene, const gim_playback *playback);
/* Whether an input of that kind is loaded. */
bool gim_scene_has_feed(const gim_scene *scene, gim_input_kind kind);

/* entries.c */

/* Whether some pass has a mainVR to switch to that is not known to be broken. */
bool gim_scene_offers_vr(const gim_scene *scene);
/* Has each such pass call the entry that the playback asks for, which is compiled on first use. One
 * that cannot be gets a note, and its pass keeps to mainImage. */
void gim_scene_choose_entries(gim_scene *scene, const gim_playback *playback);

/* frame.c */

/* Draws a region in place of gim_draw. The pass's program is current, with its inputs. */
typedef struct {
    bool (*draw)(void *self, gim_gpu_pass *gpu_pass, const gim_region *region, gim_error *err);
    void *self;
} gim_drawer;

/* Fails, before anything is drawn, if a pass of that frame would not fit in a texture. */
bool gim_scene_check_frame(const gim_scene *scene, const gim_playback *playback,
                           const gim_frame_desc *desc, gim_error *err);
bool gim_scene_check_size(const gim_gpu_pass *gpu_pass, int width, int height, gim_error *err);
/* Draws the playback's present frame. `drawer` may be NULL. After a failure, each buffer's result
 * is still that of the frame before. */
bool gim_scene_draw(gim_scene *scene, const gim_playback *playback, const gim_frame_desc *desc,
                    const gim_drawer *drawer, gim_error *err);
/* Notes that no pass can be trusted to hold what its inputs give. */
void gim_scene_invalidate(gim_scene *scene);
/* Zeroes every buffer. */
void gim_scene_rewind(gim_scene *scene);
/* Takes over the state of the passes that have the same names in `old`. */
void gim_scene_inherit_state(gim_scene *scene, gim_scene *old);
/* Takes over everything that `old` has drawn. The two must be scenes of one project. */
void gim_scene_inherit_all(gim_scene *scene, gim_scene *old);
/* The same, but makes copies, with the context of `original` current. */
void gim_scene_copy_frame(gim_scene *scene, const gim_scene *original);
