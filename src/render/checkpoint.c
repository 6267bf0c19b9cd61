#include "render/checkpoint.h"

typedef struct {
    gim_texture targets[2];
    bool is_saved[2]; /* otherwise the target's contents do not matter */
    int latest;
} saved_pass;

struct gim_checkpoint {
    saved_pass passes[GIM_MAX_PASSES];
};

/* Whether a pass reads this one before it has been drawn in the same frame. */
static bool is_read_early(const gim_gpu_pass *gpu_pass) {
    for (int i = 0; i <= gpu_pass->pass->index; i++)
        GIM_EACH_POINTER (gim_binding, binding, gpu_pass->scene->passes[i].bindings)
            if (binding->input.pass == gpu_pass->pass)
                return true;
    return false;
}

/* A discarded pixel shows what either target held. */
static bool is_carried(const gim_gpu_pass *gpu_pass, int target) {
    if (gim_gpu_pass_has_history(gpu_pass) && gim_gpu_pass_translation(gpu_pass)->discards)
        return true;
    return target == gpu_pass->latest && is_read_early(gpu_pass);
}

static size_t texel_size(GLenum format) {
    switch (format) {
    case GL_RGBA8: return 4;
    case GL_RGBA16F: return 8;
    default: return 16;
    }
}

size_t gim_checkpoint_size(const gim_scene *scene) {
    size_t size = sizeof(gim_checkpoint);
    GIM_EACH_PASS(gpu_pass, scene) {
        for (int i = 0; i < GIM_COUNT(gpu_pass->targets); i++) {
            const gim_texture *target = &gpu_pass->targets[i];
            if (is_carried(gpu_pass, i))
                size += texel_size(target->format) * target->width * target->height *
                        gim_texture_faces(target);
        }
    }
    return size;
}

gim_checkpoint *gim_checkpoint_new(const gim_scene *scene) {
    gim_checkpoint *checkpoint = g_new0(gim_checkpoint, 1);
    GIM_EACH_PASS(gpu_pass, scene) {
        saved_pass *saved = &checkpoint->passes[gpu_pass->pass->index];
        saved->latest = gpu_pass->latest;
        for (int i = 0; i < GIM_COUNT(saved->targets); i++) {
            saved->is_saved[i] = is_carried(gpu_pass, i);
            if (saved->is_saved[i])
                gim_texture_duplicate(scene->gpu, &gpu_pass->targets[i], &saved->targets[i], false);
        }
    }
    return checkpoint;
}

void gim_checkpoint_free(gim_checkpoint *checkpoint) {
    for (int pass = 0; pass < GIM_MAX_PASSES; pass++) {
        gim_texture_clear(&checkpoint->passes[pass].targets[0]);
        gim_texture_clear(&checkpoint->passes[pass].targets[1]);
    }
    g_free(checkpoint);
}

void gim_checkpoint_restore(const gim_checkpoint *checkpoint, gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene) {
        const saved_pass *saved = &checkpoint->passes[gpu_pass->pass->index];
        gpu_pass->latest = saved->latest;
        for (int i = 0; i < GIM_COUNT(saved->targets); i++)
            if (saved->is_saved[i])
                gim_texture_duplicate(scene->gpu, &saved->targets[i], &gpu_pass->targets[i],
                                      gpu_pass->needs_mipmaps);
    }
    gim_scene_invalidate(scene);
}
