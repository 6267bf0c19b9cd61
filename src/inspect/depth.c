#include "inspect/depth.h"

#include "compile/dialect.h"
#include "gimbal/explore.h"
#include "inspect/area.h"
#include "render/records.h"

static bool pass_uses_camera(const gim_gpu_pass *gpu_pass) {
    return gim_program_host_flags(gpu_pass->build.program, gpu_pass->pass) & GIM_HOST_CAMERA;
}

static bool scene_uses_camera(const gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (pass_uses_camera(gpu_pass))
        return true;
    return false;
}

/* The first mention is the function's definition. */
static bool reports_depth(const gim_pass *pass) {
    int mentions = 0;
    GIM_EACH (gim_token, token, pass->fragment->tokens)
        mentions += gim_token_is(token, GIM_DEPTH_REPORT);
    return mentions > 1;
}

/* The full-screen triangle's own depth says nothing of the scene. */
static bool has_window_depth(const gim_gpu_pass *gpu_pass) {
    if (!pass_uses_camera(gpu_pass))
        return false;
    GIM_EACH (gim_mesh_draw, draw, gpu_pass->pass->meshes)
        if (draw->kind != GIM_MESH_TRIANGLE)
            return true;
    return gim_unit_mentions(gpu_pass->pass->fragment, "gl_FragDepth");
}

gim_gpu_pass *gim_depth_pass(const gim_scene *scene) {
    if (!scene->draws_image || !scene_uses_camera(scene))
        return NULL;
    for (int i = scene->count - 1; i >= 0; i--) {
        gim_gpu_pass *gpu_pass = &scene->passes[i];
        gim_pass_kind kind = gpu_pass->pass->kind;
        bool is_flat = kind == GIM_PASS_IMAGE || kind == GIM_PASS_BUFFER;
        if (is_flat && (has_window_depth(gpu_pass) || reports_depth(gpu_pass->pass)))
            return gpu_pass;
    }
    return NULL;
}

gim_navigation_info gim_shader_navigation(const gim_shader *shader) {
    const gim_camera_setting *camera = &shader->playback->camera.now;
    gim_navigation_info info = {.magnification = camera->magnification};
    const gim_scene *scene = shader->scene;
    if (!scene)
        return info;
    /* The scene follows a switch of entries only at its next frame. */
    bool offers_vr = gim_scene_offers_vr(scene);
    info.uses_camera = offers_vr ? camera->shows_vr : scene_uses_camera(scene);
    info.awaits_vr = offers_vr && !camera->shows_vr;
    info.has_depth = info.uses_camera && gim_depth_pass(scene);
    info.can_magnify = !gim_gpu_pass_has_history(gim_scene_image(scene));
    return info;
}

/* Undoes the projection of a depth from 0 to 1. */
static double depth_from_window(const gim_view *view, double window_depth) {
    double near_plane = view->near_plane;
    double far_plane = view->far_plane;
    if (view->orthographic)
        return near_plane + window_depth * (far_plane - near_plane);
    return near_plane * far_plane / (far_plane - window_depth * (far_plane - near_plane));
}

/* Either depth is 0 if there is none. `ndc` is the place in the picture, from -1 to 1. */
static gim_depth_sample locate(const gim_playback *playback, const double ndc[2], double reported,
                               double window_depth) {
    gim_view view = gim_camera_view(&playback->camera, playback->time);
    double scale = view.orthographic ? gim_view_half_height(&view) : tanf(glm_rad(view.fov) / 2);
    double x = ndc[0] * scale * playback->width / playback->height;
    double y = ndc[1] * scale;

    gim_depth_sample sample = {.is_surface = true};
    double depth = view.distance;
    if (reported > 0 && reported < view.far_plane)
        depth = view.orthographic ? reported : reported / sqrt(x * x + y * y + 1);
    else if (window_depth > 0 && window_depth < 1)
        depth = depth_from_window(&view, window_depth);
    else
        sample.is_surface = false;

    double spread = view.orthographic ? 1 : depth;
    gim_view_move(&view,
                  (vec3){(float)(x * spread), (float)(y * spread), (float)(view.distance - depth)});
    glm_vec3_copy(view.target, sample.point);
    sample.distance = (float)depth;
    return sample;
}

/* The middle of a pixel of the region's target, from -1 to 1 across the picture. */
static void find_ndc(const gim_magnification *part, const gim_region *region, int column, int row,
                     double ndc[2]) {
    int step = region->coarseness + 1;
    double x = gim_picture_place(part, 0, region->x + (column + 0.5) * step, region->frame_width);
    double y = gim_picture_place(part, 1, region->y + (row + 0.5) * step, region->frame_height);
    ndc[0] = 2 * x / region->frame_width - 1;
    ndc[1] = 2 * y / region->frame_height - 1;
}

gim_depth_sample *gim_sample_depths(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                                    gim_region region, gim_error *err) {
    const gim_build *build =
        gim_gpu_pass_use_instrument(gpu_pass, &GIM_INSTRUMENT_DEPTH, playback, err);
    if (!build)
        return NULL;
    g_autofree gim_texel *texels = gim_instrument_draw(build->program, gpu_pass->pass, region);
    if (!gim_gpu_check(gpu_pass->scene->gpu, err))
        return NULL;

    bool is_rasterized = has_window_depth(gpu_pass);
    gim_depth_sample *samples = g_new(gim_depth_sample, (size_t)region.width * region.height);
    for (int i = 0; i < region.width * region.height; i++) {
        double ndc[2];
        find_ndc(&build->program->magnification, &region, i % region.width, i / region.width, ndc);
        double reported = gim_scalar_from_bits(GIM_FLOAT, texels[i].words[0]);
        double window_depth = gim_scalar_from_bits(GIM_FLOAT, texels[i].words[1]);
        samples[i] = locate(playback, ndc, reported, is_rasterized ? window_depth : 0);
    }
    return samples;
}

/* A buffer is not magnified, and may have another size. Says whether it has such a pixel. */
static bool find_buffer_pixel(const gim_gpu_pass *buffer, const gim_playback *playback,
                              const double ndc[2], gim_region *pixel) {
    gim_region frame = gim_gpu_pass_frame(buffer, playback, 0);
    if (fabs(ndc[0]) >= 1 || fabs(ndc[1]) >= 1)
        return false;
    *pixel = gim_region_pixel(frame, (int)((ndc[0] + 1) / 2 * frame.width),
                              (int)((ndc[1] + 1) / 2 * frame.height));
    return true;
}

bool gim_shader_pick(gim_shader *shader, int x, int y, gim_pick *pick, gim_error *err) {
    gim_area area = {
        .pass = gim_shader_pass_count(shader) - 1, .x = x, .y = y, .width = 1, .height = 1};
    gim_region pixel;
    gim_gpu_pass *image = gim_area_resolve(shader, &area, &pixel, err);
    if (!image)
        return false;
    const gim_playback *playback = shader->drawn;
    double ndc[2];
    find_ndc(&playback->camera.now.magnification, &pixel, 0, 0, ndc);
    gim_depth_sample sample = locate(playback, ndc, 0, 0);

    gim_gpu_pass *gpu_pass = gim_depth_pass(shader->scene);
    if (gpu_pass && (gpu_pass == image || find_buffer_pixel(gpu_pass, playback, ndc, &pixel))) {
        g_autofree gim_depth_sample *found = gim_sample_depths(gpu_pass, playback, pixel, err);
        if (!found)
            return false;
        sample = *found;
    }
    *pick = (gim_pick){.is_surface = sample.is_surface,
                       .point = {sample.point[0], sample.point[1], sample.point[2]}};
    return true;
}
