/* Textures that a program supplies from memory. */
#include <stdatomic.h>

#include "session/session.h"

/* It never changes, and clones of a shader share it. */
typedef struct {
    gim_input input; /* first, so that a list of these is a list of inputs */
    gim_image *image;
    char *name, *stamp;
} texture;

static void clear_texture(void *self) {
    texture *t = self;
    gim_image_free(t->image);
    g_free(t->name);
    g_free(t->stamp);
}

static void release_texture(void *self) {
    g_atomic_rc_box_release_full(self, clear_texture);
}

GPtrArray *gim_textures_new(void) {
    return g_ptr_array_new_with_free_func(release_texture);
}

GPtrArray *gim_textures_copy(const GPtrArray *textures) {
    GPtrArray *copy = gim_textures_new();
    GIM_EACH_POINTER (texture, each, textures)
        g_ptr_array_add(copy, g_atomic_rc_box_acquire(each));
    return copy;
}

static texture *new_texture(const char *sampler, const gim_pixels *pixels) {
    static atomic_uint_fast64_t serial;
    texture *t = g_atomic_rc_box_new0(texture);
    t->name = g_strdup(sampler);
    t->stamp = g_strdup_printf("%" G_GUINT64_FORMAT, (guint64)atomic_fetch_add(&serial, 1));
    t->image = gim_image_new(pixels->width, pixels->height, 1, 4, pixels->floats);
    const void *data = pixels->floats ? (const void *)pixels->floats : pixels->bytes;
    memcpy(t->image->data, data, gim_image_row_size(t->image) * pixels->height);
    t->input = gim_input_for_sampler(t->name);
    t->input.kind = GIM_INPUT_MEMORY;
    t->input.image = t->image;
    t->input.source = "memory";
    t->input.stamp = t->stamp;
    return t;
}

static bool check_pixels(const gim_pixels *pixels, gim_error *err) {
    if (!pixels->bytes == !pixels->floats || pixels->width < 1 || pixels->height < 1)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "a texture needs a size, and either bytes or floats");
    return gim_image_check_size("the texture", pixels->width, pixels->height, err);
}

bool gim_shader_set_texture(gim_shader *shader, const char *sampler, const gim_pixels *pixels,
                            gim_error *err) {
    if (!gim_shader_is_loaded(shader, err) || !check_pixels(pixels, err))
        return false;
    if (shader->scene && !gim_context_use(shader->context, err))
        return false;
    texture *added = new_texture(sampler, pixels);
    if (shader->scene && !gim_scene_put_texture(shader->scene, &added->input, err)) {
        release_texture(added);
        return false;
    }
    g_ptr_array_remove(shader->textures, gim_inputs_find(shader->textures, added->input.sampler,
                                                         added->input.channel));
    g_ptr_array_add(shader->textures, added);
    gim_history_clear(shader->history);
    /* The last frame can no longer be drawn again, so there is nothing left to look into. */
    g_clear_pointer(&shader->drawn, gim_playback_free);
    shader->is_current = false;
    return true;
}
