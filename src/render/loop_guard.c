#include "render/loop_guard.h"

#include "render/expression_values.h"
#include "render/loop_counts.h"
#include "render/sound.h"

/* In pixels a side. */
enum { PATCH_SIDE = 4, TILE_SIDE = 32 };
/* Patches lie on an even grid, with this many to a side. */
enum { WARM_UP_GRID = 12, FRAME_GRID = 3 };
static const double WARM_UP_SECONDS = 0.4;
/* Patches that take less than this show only what any draw costs. */
static const double SLOW_GRID_SECONDS = 0.003;

typedef struct {
    const gim_warm_up_desc *desc;
    const gim_playback *playback;
    double seconds_left;
    bool checks;
} warm_up;

/* The square of `whole` at that place in its target. It starts on an even pixel. */
static gim_region part_of(const gim_region *whole, int x, int y, int side) {
    gim_region part = *whole;
    part.target_x = x & ~1;
    part.target_y = y & ~1;
    part.x = part.target_x * (whole->coarseness + 1);
    part.y = part.target_y * (whole->coarseness + 1);
    part.width = MIN(side, whole->width - part.target_x);
    part.height = MIN(side, whole->height - part.target_y);
    return part;
}

/* The patch in the middle of one cell of a grid. */
static gim_region grid_patch(const gim_region *whole, int cell, int grid) {
    int x = (2 * (cell % grid) + 1) * whole->width / (2 * grid);
    int y = (2 * (cell / grid) + 1) * whole->height / (2 * grid);
    return part_of(whole, x, y, PATCH_SIDE);
}

static void draw_part(const gim_gpu_pass *gpu_pass, gim_region part) {
    gim_draw(gpu_pass->build.program, gpu_pass->pass, &part);
}

/* Counts a patch at a time, so that the first endless one ends the search. */
static bool count_finds_loop(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                             const gim_region *whole, gim_region part, gim_error *err) {
    for (int y = 0; y < part.height; y += PATCH_SIDE)
        for (int x = 0; x < part.width; x += PATCH_SIDE) {
            gim_region patch = part_of(whole, part.target_x + x, part.target_y + y, PATCH_SIDE);
            g_autofree uint32_t *iterations = gim_count_iterations(gpu_pass, playback, patch, err);
            if (!iterations)
                return true;
        }
    return false;
}

/* Waits for the draws of these parts. Where the driver cut a loop, counting says which it was. */
static bool check_parts(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                        const gim_region *whole, const gim_region *parts, int count,
                        gim_error *err) {
    gim_gpu_wait(gpu_pass->scene->gpu);
    gim_error problem;
    if (gim_gpu_check(gpu_pass->scene->gpu, &problem))
        return true;
    if (problem.code == GIM_CODE_CUT_LOOP)
        for (int i = 0; i < count; i++)
            if (count_finds_loop(gpu_pass, playback, whole, parts[i], &problem))
                break;
    if (err)
        *err = problem;
    return false;
}

static void set_timing(const warm_up *w, bool is_timing) {
    if (w->desc->timing)
        w->desc->timing(w->desc->self, is_timing);
}

static bool try_part(warm_up *w, gim_gpu_pass *gpu_pass, const gim_region *whole, gim_region part,
                     gim_error *err) {
    double start = gim_now();
    draw_part(gpu_pass, part);
    bool passed = check_parts(gpu_pass, w->playback, whole, &part, 1, err);
    w->seconds_left -= gim_now() - start;
    return passed;
}

static bool try_parts(warm_up *w, gim_gpu_pass *gpu_pass, const gim_region *whole, gim_error *err) {
    for (int cell = 0; w->seconds_left > 0 && cell < WARM_UP_GRID * WARM_UP_GRID; cell++)
        if (!try_part(w, gpu_pass, whole, grid_patch(whole, cell, WARM_UP_GRID), err))
            return false;
    /* A prime stride spreads the tiles over the frame, in case the time runs out. */
    enum { STRIDE = 1000003 };
    int columns = (whole->width + TILE_SIDE - 1) / TILE_SIDE;
    int tiles = columns * ((whole->height + TILE_SIDE - 1) / TILE_SIDE);
    for (int64_t i = 0; w->seconds_left > 0 && i < tiles; i++) {
        int tile = (int)(i * STRIDE % tiles);
        gim_region part =
            part_of(whole, tile % columns * TILE_SIDE, tile / columns * TILE_SIDE, TILE_SIDE);
        if (!try_part(w, gpu_pass, whole, part, err))
            return false;
    }
    return true;
}

static bool warm_up_pass(void *self, gim_gpu_pass *gpu_pass, const gim_region *whole,
                         gim_error *err) {
    warm_up *w = self;
    /* A driver may put off making machine code until the first draw. */
    gim_region corner = part_of(whole, 0, 0, 2);
    draw_part(gpu_pass, corner);
    if (!w->checks) {
        /* The buffers that it read may be unfinished, so a loop that did not end proves nothing. */
        gim_gpu_wait(gpu_pass->scene->gpu);
        gim_gpu_check(gpu_pass->scene->gpu, NULL);
        return true;
    }
    if (!check_parts(gpu_pass, w->playback, whole, &corner, 1, err))
        return false;

    set_timing(w, true);
    /* This waits out any draw of another thread that had already begun. */
    draw_part(gpu_pass, corner);
    gim_gpu_wait(gpu_pass->scene->gpu);
    bool passed = try_parts(w, gpu_pass, whole, err);
    set_timing(w, false);
    /* Later passes must not be judged on a buffer that is half drawn. */
    w->checks = w->seconds_left > 0;
    return passed;
}

static bool may_run_long(const gim_scene *scene) {
    GIM_EACH_PASS(gpu_pass, scene)
    if (gim_gpu_pass_translation(gpu_pass)->may_run_long)
        return true;
    return false;
}

/* The Sound pass has time of its own, since no picture depends on it. */
static bool warm_up_sound(gim_scene *scene, warm_up w, gim_error *err) {
    gim_gpu_pass *sound = gim_scene_sound_pass(scene);
    if (!sound)
        return true;
    w.checks &= gim_gpu_pass_translation(sound)->may_run_long;
    return gim_draw_sound(sound, w.playback, 0, &(gim_drawer){.draw = warm_up_pass, .self = &w},
                          err);
}

/* A fault of an expression's is not the shader's, and shows when the expression is drawn. */
static void warm_up_expressions(gim_scene *scene, const gim_playback *playback) {
    GIM_EACH_PASS(gpu_pass, scene) {
        if (!gpu_pass->expression.visit)
            continue;
        gim_region pixel = gim_region_pixel(gim_gpu_pass_frame(gpu_pass, playback, 0), 0, 0);
        g_free(gim_draw_values(gpu_pass, playback, pixel, false, NULL));
    }
}

/* The user can switch between mainImage and mainVR at any frame. A fault of the entry that is not
 * on show is reported when it is. */
static void warm_up_idle_entries(gim_scene *scene, const gim_playback *playback,
                                 const gim_warm_up_desc *desc) {
    if (!gim_scene_offers_vr(scene))
        return;
    g_autoptr(gim_playback) other = gim_playback_copy(playback);
    other->camera.now.shows_vr = !playback->camera.now.shows_vr;
    warm_up w = {.desc = desc, .playback = other, .checks = false};
    gim_drawer drawer = {.draw = warm_up_pass, .self = &w};
    gim_scene_draw(scene, other, &(gim_frame_desc){0}, &drawer, NULL);
    gim_scene_choose_entries(scene, playback);
}

bool gim_scene_warm_up(gim_scene *scene, const gim_playback *playback, const gim_warm_up_desc *desc,
                       gim_error *err) {
    /* A shader with state sets itself up in frame 0, and so cannot be tried at any later one. */
    g_autoptr(gim_playback) moment = gim_playback_copy(playback);
    bool has_state = gim_scene_has_state(scene);
    if (has_state)
        gim_playback_rewind(moment);
    if (moment->frame < 0)
        gim_playback_seek(moment, has_state ? 0 : gim_playback_first_frame(moment));

    bool checks = desc->checks_loops && may_run_long(scene);
    warm_up w = {
        .desc = desc, .playback = moment, .seconds_left = WARM_UP_SECONDS, .checks = checks};
    gim_drawer drawer = {.draw = warm_up_pass, .self = &w};
    bool passed = warm_up_sound(scene, w, err) &&
                  gim_scene_draw(scene, moment, &(gim_frame_desc){0}, &drawer, err);
    if (passed && has_state && w.checks) {
        gim_playback_seek(moment, 1);
        passed = gim_scene_draw(scene, moment, &(gim_frame_desc){0}, &drawer, err);
    }
    passed = passed && gim_gpu_check(scene->gpu, err);
    if (passed) {
        warm_up_idle_entries(scene, moment, desc);
        warm_up_expressions(scene, moment);
    }
    gim_scene_rewind(scene);
    return passed;
}

static bool check_grid(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                       const gim_region *whole, gim_error *err) {
    gim_gpu_wait(gpu_pass->scene->gpu);
    double start = gim_now();
    gim_region patches[FRAME_GRID * FRAME_GRID];
    for (int cell = 0; cell < GIM_COUNT(patches); cell++) {
        patches[cell] = grid_patch(whole, cell, FRAME_GRID);
        draw_part(gpu_pass, patches[cell]);
    }
    if (!check_parts(gpu_pass, playback, whole, patches, GIM_COUNT(patches), err))
        return false;
    /* The last frame's time is then no guide to the size of this one's bands. */
    if (gim_now() - start > SLOW_GRID_SECONDS)
        gim_draw_cost_forget(&gpu_pass->build.program->cost);
    return true;
}

static bool draw_guarded(void *playback, gim_gpu_pass *gpu_pass, const gim_region *region,
                         gim_error *err) {
    if (gim_gpu_pass_translation(gpu_pass)->may_run_long &&
        !check_grid(gpu_pass, playback, region, err))
        return false;
    draw_part(gpu_pass, *region);
    return true;
}

gim_drawer gim_guarded_drawer(const gim_playback *playback) {
    return (gim_drawer){.draw = draw_guarded, .self = (void *)playback};
}
