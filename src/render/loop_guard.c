#include "render/loop_guard.h"

#include "render/loop_counts.h"
#include "render/sound.h"

/* In pixels a side. */
enum { PATCH_SIDE = 4, TILE_SIDE = 32 };
/* Patches lie on an even grid, with this many to a side. */
enum { WARM_UP_GRID = 12, FRAME_GRID = 3 };
/* Seconds after which a draw is suspect, and that a warm-up may take. */
static const double SLOW_PATCH = 0.001, SLOW_TILE = 0.02, SLOW_GRID = 0.01, WARM_UP_SECONDS = 0.4;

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

/* Waits for the draws since `start`. Where the driver cuts loops short, a cut is the sure sign. */
static bool was_suspect(gim_gpu *gpu, double start, double slow) {
    glFinish();
    return gim_gpu_take_cut(gpu) || (!gpu->quirks.cuts_loops && gim_now() - start > slow);
}

/* Counts a patch at a time, so that the first endless one ends the search. Leaves the pass's own
 * program current. */
static bool check_loops_end(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                            const gim_region *whole, gim_region part, gim_error *err) {
    for (int y = 0; y < part.height; y += PATCH_SIDE)
        for (int x = 0; x < part.width; x += PATCH_SIDE) {
            gim_region patch = part_of(whole, part.target_x + x, part.target_y + y, PATCH_SIDE);
            g_autofree uint32_t *iterations = gim_count_iterations(gpu_pass, playback, patch, err);
            if (!iterations)
                return false;
        }
    return gim_gpu_pass_use(gpu_pass, gpu_pass->build.program, playback, err);
}

static void set_timing(const warm_up *w, bool is_timing) {
    if (w->desc->timing)
        w->desc->timing(w->desc->self, is_timing);
}

static bool try_part(warm_up *w, gim_gpu_pass *gpu_pass, const gim_region *whole, gim_region part,
                     double slow, gim_error *err) {
    double start = gim_now();
    draw_part(gpu_pass, part);
    if (was_suspect(gpu_pass->scene->gpu, start, slow)) {
        /* The first count needs a compile, which is too long to hold other draws for. */
        set_timing(w, g_hash_table_contains(gpu_pass->instrumented, &GIM_INSTRUMENT_COST));
        if (!check_loops_end(gpu_pass, w->playback, whole, part, err))
            return false;
        set_timing(w, true);
    }
    w->seconds_left -= gim_now() - start;
    return true;
}

static bool try_parts(warm_up *w, gim_gpu_pass *gpu_pass, const gim_region *whole, gim_error *err) {
    for (int cell = 0; w->seconds_left > 0 && cell < WARM_UP_GRID * WARM_UP_GRID; cell++)
        if (!try_part(w, gpu_pass, whole, grid_patch(whole, cell, WARM_UP_GRID), SLOW_PATCH, err))
            return false;
    /* A prime stride spreads the tiles over the frame, in case the time runs out. */
    enum { STRIDE = 1000003 };
    int columns = (whole->width + TILE_SIDE - 1) / TILE_SIDE;
    int tiles = columns * ((whole->height + TILE_SIDE - 1) / TILE_SIDE);
    for (int64_t i = 0; w->seconds_left > 0 && i < tiles; i++) {
        int tile = (int)(i * STRIDE % tiles);
        gim_region part =
            part_of(whole, tile % columns * TILE_SIDE, tile / columns * TILE_SIDE, TILE_SIDE);
        if (!try_part(w, gpu_pass, whole, part, SLOW_TILE, err))
            return false;
    }
    return true;
}

static void draw_corner(const gim_gpu_pass *gpu_pass, const gim_region *whole) {
    draw_part(gpu_pass, part_of(whole, 0, 0, 2));
    glFinish();
}

static bool warm_up_pass(void *self, gim_gpu_pass *gpu_pass, const gim_region *whole,
                         gim_error *err) {
    warm_up *w = self;
    /* A driver may put off making machine code until the first draw. */
    draw_corner(gpu_pass, whole);
    gim_gpu_take_cut(gpu_pass->scene->gpu);
    if (!w->checks)
        return true;

    set_timing(w, true);
    /* This waits out any draw of another thread that had already begun. */
    draw_corner(gpu_pass, whole);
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
    gim_scene_rewind(scene);
    return passed && gim_gpu_check(scene->gpu, true, err);
}

static bool check_grid(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                       const gim_region *whole, gim_error *err) {
    glFinish();
    double start = gim_now();
    for (int cell = 0; cell < FRAME_GRID * FRAME_GRID; cell++)
        draw_part(gpu_pass, grid_patch(whole, cell, FRAME_GRID));
    if (!was_suspect(gpu_pass->scene->gpu, start, SLOW_GRID))
        return true;
    for (int cell = 0; cell < FRAME_GRID * FRAME_GRID; cell++)
        if (!check_loops_end(gpu_pass, playback, whole, grid_patch(whole, cell, FRAME_GRID), err))
            return false;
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
