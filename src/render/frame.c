/* Drawing one frame of a scene, and the buffers that last from each frame to the next. */
#include "render/scene.h"

/* Whether only the viewer sees the pass, so that it can be left out, drawn again or drawn coarsely.
 */
static bool is_only_shown(const gim_gpu_pass *gpu_pass) {
    return gpu_pass->pass->kind == GIM_PASS_IMAGE && !gim_gpu_pass_has_history(gpu_pass);
}

static bool is_drawn(const gim_gpu_pass *gpu_pass, const gim_frame_desc *desc) {
    gim_pass_kind kind = gpu_pass->pass->kind;
    if (kind == GIM_PASS_SOUND || (kind == GIM_PASS_IMAGE && !gpu_pass->scene->draws_image))
        return false;
    return is_only_shown(gpu_pass) ? !desc->skip_image : !desc->only_image;
}

bool gim_scene_check_size(const gim_gpu_pass *gpu_pass, int width, int height, gim_error *err) {
    int max_size = gpu_pass->scene->gpu->max_size;
    if (MAX(width, height) <= max_size && (int64_t)width * height <= GIM_MAX_IMAGE_PIXELS)
        return true;
    return gim_fail(
        err, GIM_CODE_LIMIT,
        "the pass '%s' must be whole in one texture, so it cannot be drawn in tiles, and "
        "%dx%d is over the limit of %d a side and %d pixels",
        gpu_pass->pass->name, width, height, max_size, GIM_MAX_IMAGE_PIXELS);
}

static bool check_magnification(const gim_scene *scene, const gim_playback *playback,
                                gim_error *err) {
    if (!gim_is_magnified(&playback->camera.now.magnification) ||
        !gim_gpu_pass_has_history(gim_scene_image(scene)))
        return true;
    return gim_fail(err, GIM_CODE_ARGUMENT, GIM_CANNOT_MAGNIFY);
}

bool gim_scene_check_frame(const gim_scene *scene, const gim_playback *playback,
                           const gim_frame_desc *desc, gim_error *err) {
    if (!check_magnification(scene, playback, err))
        return false;
    GIM_EACH_PASS(gpu_pass, scene) {
        gim_region frame = gim_gpu_pass_frame(gpu_pass, playback, 0);
        if (is_drawn(gpu_pass, desc) &&
            !gim_scene_check_size(gpu_pass, frame.width, frame.height, err))
            return false;
    }
    return true;
}

/* The region that the pass draws in this frame, with no target. */
static gim_region region_of(const gim_gpu_pass *gpu_pass, const gim_playback *playback,
                            const gim_frame_desc *desc) {
    gim_region region = gim_gpu_pass_frame(gpu_pass, playback, 0);
    int pixel_size = is_only_shown(gpu_pass) ? MAX(desc->pixel_size, 1) : 1;
    region.coarseness = pixel_size - 1;
    region.width = (region.width + pixel_size - 1) / pixel_size;
    region.height = (region.height + pixel_size - 1) / pixel_size;
    region.keeps_discarded = gim_gpu_pass_has_history(gpu_pass);
    return region;
}

static GLenum format_of(const gim_gpu_pass *gpu_pass, const gim_frame_desc *desc) {
    return gim_target_format(gpu_pass->pass->format,
                             desc->keep_floats || gim_gpu_pass_has_history(gpu_pass));
}

static void shape_target(gim_gpu_pass *gpu_pass, gim_texture *target, const gim_region *region,
                         GLenum format) {
    uint64_t version = target->version;
    GLenum kind = gpu_pass->pass->kind == GIM_PASS_CUBE ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
    gim_texture_shape(gpu_pass->scene->gpu, target, kind, format, region->width, region->height,
                      gim_gpu_pass_has_history(gpu_pass));
    if (target->version == version)
        return;
    g_array_set_size(gpu_pass->drawn_from, 0);
    if (gpu_pass->needs_mipmaps)
        gim_texture_make_mipmaps(target);
}

static int next_target(const gim_gpu_pass *gpu_pass) {
    return gpu_pass->is_read ? 1 - gpu_pass->latest : gpu_pass->latest;
}

static void shape_targets(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                          const gim_frame_desc *desc) {
    gim_region region = region_of(gpu_pass, playback, desc);
    shape_target(gpu_pass, gim_gpu_pass_result(gpu_pass), &region, format_of(gpu_pass, desc));
    shape_target(gpu_pass, &gpu_pass->targets[next_target(gpu_pass)], &region,
                 format_of(gpu_pass, desc));
}

/* Whether drawing from `inputs` would give the picture that the pass already holds. */
static bool is_up_to_date(const gim_gpu_pass *gpu_pass, const GArray *inputs) {
    const GArray *last = gpu_pass->drawn_from;
    if (last->len != inputs->len ||
        memcmp(last->data, inputs->data, inputs->len * sizeof(double)) != 0)
        return false;
    /* Discarded pixels show the other target, which differs. */
    return !(gpu_pass->is_read && gim_gpu_pass_translation(gpu_pass)->discards);
}

static bool draw_faces(gim_gpu_pass *gpu_pass, gim_region region, const gim_drawer *drawer,
                       gim_error *err) {
    region.target = &gpu_pass->targets[next_target(gpu_pass)];
    /* On Shadertoy, Image draws on one canvas, where a buffer alternates between two textures. */
    if (gpu_pass->keeps_picture && gpu_pass->is_read)
        gim_texture_copy(gpu_pass->scene->gpu, gim_gpu_pass_result(gpu_pass), region.target);
    for (region.face = 0; region.face < gim_texture_faces(region.target); region.face++) {
        if (!drawer)
            gim_draw(gpu_pass->build.program, gpu_pass->pass, &region);
        else if (!drawer->draw(drawer->self, gpu_pass, &region, err))
            return false;
    }
    if (gim_gpu_has_failed(gpu_pass->scene->gpu))
        return gim_gpu_check(gpu_pass->scene->gpu, err);
    gpu_pass->latest = next_target(gpu_pass);
    if (gpu_pass->needs_mipmaps)
        gim_texture_make_mipmaps(region.target);
    return true;
}

static bool draw_pass(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                      const gim_frame_desc *desc, const gim_drawer *drawer, gim_error *err) {
    gim_region region = region_of(gpu_pass, playback, desc);
    g_autoptr(GArray) inputs = g_array_append_vals(
        GIM_ARRAY(double), (double[]){region.coarseness, region.frame_width, region.frame_height},
        3);
    if (!gim_gpu_pass_use_noting(gpu_pass, playback, inputs, err))
        return false;
    gpu_pass->seconds = 0;
    gpu_pass->is_stale = false;
    if (!desc->every_pass && is_up_to_date(gpu_pass, inputs))
        return true;

    double start = gim_now();
    g_array_set_size(gpu_pass->drawn_from, 0);
    gpu_pass->drawn = region;
    if (!draw_faces(gpu_pass, region, drawer, err))
        return false;
    g_array_append_vals(gpu_pass->drawn_from, inputs->data, inputs->len);
    if (desc->is_timed) {
        gim_gpu_wait(gpu_pass->scene->gpu);
        gpu_pass->seconds = gim_now() - start;
    }
    return true;
}

static bool draw_passes(gim_scene *scene, const gim_playback *playback, const gim_frame_desc *desc,
                        const gim_drawer *drawer, gim_error *err) {
    /* A pass may read a later one, so all have their textures before any is drawn. */
    GIM_EACH_PASS(gpu_pass, scene)
    if (is_drawn(gpu_pass, desc))
        shape_targets(gpu_pass, playback, desc);
    GIM_EACH_PASS(gpu_pass, scene) {
        if (desc->only_image && !is_only_shown(gpu_pass))
            continue;
        gim_bindings_select(gpu_pass);
        gpu_pass->is_stale = true;
        if (is_drawn(gpu_pass, desc) && !draw_pass(gpu_pass, playback, desc, drawer, err))
            return false;
    }
    return true;
}

bool gim_scene_draw(gim_scene *scene, const gim_playback *playback, const gim_frame_desc *desc,
                    const gim_drawer *drawer, gim_error *err) {
    gim_scene_choose_entries(scene, playback);
    if (!gim_scene_check_frame(scene, playback, desc, err))
        return false;
    int latest[GIM_MAX_PASSES] = {0};
    GIM_EACH_PASS(gpu_pass, scene)
    latest[gpu_pass->pass->index] = gpu_pass->latest;
    if (draw_passes(scene, playback, desc, drawer, err))
        return true;

    /* A pass that is read drew into its other target, so going back to the first undoes that. */
    GIM_EACH_PASS(gpu_pass, scene)
    gpu_pass->latest = latest[gpu_pass->pass->index];
    GIM_EACH_PASS(gpu_pass, scene)
    gim_bindings_select(gpu_pass);
    gim_scene_invalidate(scene);
    return false;
}

void gim_scene_invalidate(gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene) {
        g_array_set_size(gpu_pass->drawn_from, 0);
        gpu_pass->is_stale = true;
    }
}

void gim_scene_rewind(gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene) {
        gim_texture_clear(&gpu_pass->targets[0]);
        gim_texture_clear(&gpu_pass->targets[1]);
        gim_texture_clear(&gpu_pass->refined);
    }
}

static void describe_same_draw(gim_gpu_pass *gpu_pass, const gim_gpu_pass *from) {
    g_array_set_size(gpu_pass->drawn_from, 0);
    gpu_pass->latest = from->latest;
    gpu_pass->drawn = from->drawn;
    gpu_pass->is_stale = from->is_stale;
}

static void take_targets(gim_gpu_pass *gpu_pass, gim_gpu_pass *from) {
    for (int i = 0; i < GIM_COUNT(gpu_pass->targets); i++) {
        gpu_pass->targets[i] = from->targets[i];
        from->targets[i] = (gim_texture){0};
        if (gpu_pass->needs_mipmaps && gpu_pass->targets[i].id)
            gim_texture_make_mipmaps(&gpu_pass->targets[i]);
    }
    describe_same_draw(gpu_pass, from);
}

void gim_scene_inherit_state(gim_scene *scene, gim_scene *old) {
    gim_scene_rewind(scene);
    if (!gim_scene_has_state(scene))
        return;
    GIM_EACH_PASS(gpu_pass, scene) {
        const gim_pass *namesake = gim_project_find_pass(old->project, gpu_pass->pass->name, NULL);
        if (!namesake || namesake->kind != gpu_pass->pass->kind)
            continue;
        gim_gpu_pass *before = &old->passes[namesake->index];
        if (gim_gpu_pass_has_history(gpu_pass) && gim_gpu_pass_has_history(before))
            take_targets(gpu_pass, before);
    }
    GIM_EACH_PASS(gpu_pass, scene)
    gim_bindings_select(gpu_pass);
}

static void read_same_targets(gim_gpu_pass *gpu_pass, const gim_gpu_pass *from) {
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings) {
        const gim_input *same =
            gim_inputs_find(from->bindings, binding->input.sampler, binding->input.channel);
        binding->target = same ? ((const gim_binding *)same)->target : 0;
    }
}

void gim_scene_inherit_all(gim_scene *scene, gim_scene *old) {
    gim_scene_rewind(scene);
    GIM_EACH_PASS(gpu_pass, scene) {
        gim_gpu_pass *before = &old->passes[gpu_pass->pass->index];
        take_targets(gpu_pass, before);
        gim_texture_clear(&gpu_pass->map);
        gpu_pass->map = before->map;
        before->map = (gim_texture){0};
        gpu_pass->refined = before->refined;
        gpu_pass->refined_from = before->refined_from;
        before->refined = (gim_texture){0};
        read_same_targets(gpu_pass, before);
    }
}

void gim_scene_copy_frame(gim_scene *scene, const gim_scene *original) {
    GIM_EACH_PASS(gpu_pass, scene) {
        const gim_gpu_pass *from = &original->passes[gpu_pass->pass->index];
        for (int i = 0; i < GIM_COUNT(gpu_pass->targets); i++)
            gim_texture_duplicate(original->gpu, &from->targets[i], &gpu_pass->targets[i],
                                  gpu_pass->needs_mipmaps);
        describe_same_draw(gpu_pass, from);
        read_same_targets(gpu_pass, from);
    }
}
