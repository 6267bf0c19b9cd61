#include "studio/trial.h"

#include "inspect/probe.h"
#include "render/sound.h"

enum { SPECK = 4, TILE = 32, SPECKS_IN_TRIAL = 12, SPECKS_EACH_FRAME = 3 };
static const double SLOW_SPECK = 0.001, SLOW_TILE = 0.02, SLOW_SPECKS = 0.01, TRIAL_SECONDS = 0.4;

typedef struct {
    const gim_playback *playback;
    atomic_bool *exclusive;
    double seconds_left;
    bool checks;
} trial;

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

static gim_region speck(const gim_region *whole, int index, int a_side) {
    return part_of(whole, (2 * (index % a_side) + 1) * whole->width / (2 * a_side),
                   (2 * (index / a_side) + 1) * whole->height / (2 * a_side), SPECK);
}

static void draw_part(gim_stage *stage, gim_region part) {
    gim_draw(stage->build.program, stage->pass, &part);
}

/* Counts the loops' turns a speck at a time, so that the first endless one ends the search. */
static bool examine(gim_stage *stage, gim_build *counter, const gim_playback *playback,
                    const gim_region *whole, gim_region part, gim_error *err) {
    for (int y = 0; y < part.height; y += SPECK)
        for (int x = 0; x < part.width; x += SPECK)
            if (!gim_probe_loops_end(stage, counter, playback,
                                     part_of(whole, part.target_x + x, part.target_y + y, SPECK),
                                     err))
                return false;
    return gim_stage_feed(stage, stage->build.program, playback, NULL, err);
}

static bool try_part(trial *t, gim_stage *stage, gim_build *counter, const gim_region *whole,
                     gim_region part, double slow, gim_error *err) {
    double start = gim_now();
    draw_part(stage, part);
    glFinish();
    /* Where the driver itself cuts loops short, that is the sure sign. */
    gim_gpu *gpu = stage->scene->gpu;
    bool suspect = gim_gpu_take_cut(gpu) || (!gpu->quirks.cuts_loops && gim_now() - start > slow);
    if (suspect) {
        *t->exclusive = counter->program != NULL;
        if (!examine(stage, counter, t->playback, whole, part, err))
            return false;
        *t->exclusive = true;
    }
    t->seconds_left -= gim_now() - start;
    return true;
}

static bool try_pass(void *self, gim_stage *stage, const gim_region *whole, gim_error *err) {
    trial *t = self;
    draw_part(stage, part_of(whole, 0, 0, 2));
    glFinish();
    gim_gpu_take_cut(stage->scene->gpu);
    if (!t->checks)
        return true;

    *t->exclusive = true;
    draw_part(stage, part_of(whole, 0, 0, 2));
    glFinish();
    g_auto(gim_build) counter = {0};
    bool passed = true;
    for (int i = 0; passed && t->seconds_left > 0 && i < SPECKS_IN_TRIAL * SPECKS_IN_TRIAL; i++)
        passed =
            try_part(t, stage, &counter, whole, speck(whole, i, SPECKS_IN_TRIAL), SLOW_SPECK, err);
    /* A prime stride spreads the tiles, in case the time runs out. */
    int columns = (whole->width + TILE - 1) / TILE,
        tiles = columns * ((whole->height + TILE - 1) / TILE);
    for (int64_t i = 0; passed && t->seconds_left > 0 && i < tiles; i++) {
        int tile = (int)(i * 1000003 % tiles);
        passed = try_part(t, stage, &counter, whole,
                          part_of(whole, tile % columns * TILE, tile / columns * TILE, TILE),
                          SLOW_TILE, err);
    }
    *t->exclusive = false;
    /* Later passes must not be judged on a buffer that is half drawn. */
    t->checks = t->seconds_left > 0;
    return passed;
}

static bool try_sound(trial *t, gim_stage *stage, gim_error *err) {
    gim_region block;
    if (!gim_stage_prepare_sound(stage, t->playback, 0, &block, err))
        return false;
    bool checks = t->checks;
    t->checks &= stage->build.program->translation->may_run_long;
    bool passed = try_pass(t, stage, &block, err);
    *t = (trial){t->playback, t->exclusive, TRIAL_SECONDS, checks};
    return passed;
}

bool gim_trial_run(gim_scene *scene, gim_playback *playback, bool allow_cut_loops,
                   atomic_bool *exclusive, gim_error *err) {
    trial t = {playback, exclusive, TRIAL_SECONDS, false};
    GIM_EACH_POINTER (gim_translation, translation, scene->translations)
        t.checks |= translation->may_run_long && !allow_cut_loops;
    bool has_state = gim_scene_has_state(scene), passed = true;
    for (int i = 0; passed && i < (has_state && t.checks ? 2 : 1); i++) {
        gim_playback_seek(playback, has_state ? i : gim_playback_first_frame(playback));
        passed =
            (i || scene->stages->pass->kind != GIM_PASS_SOUND ||
             try_sound(&t, scene->stages, err)) &&
            gim_scene_draw(scene, playback, &(gim_frame_desc){.draw = try_pass, .self = &t}, err);
    }
    gim_scene_rewind(scene);
    return passed && gim_gpu_check(scene->gpu, true, err);
}

bool gim_trial_draw_carefully(void *self, gim_stage *stage, const gim_region *region,
                              gim_error *err) {
    gim_careful_draw *careful = self;
    gim_gpu *gpu = stage->scene->gpu;
    if (stage->build.program->translation->may_run_long) {
        glFinish();
        double start = gim_now();
        for (int i = 0; i < SPECKS_EACH_FRAME * SPECKS_EACH_FRAME; i++)
            draw_part(stage, speck(region, i, SPECKS_EACH_FRAME));
        glFinish();
        bool suspect =
            gim_gpu_take_cut(gpu) || (!gpu->quirks.cuts_loops && gim_now() - start > SLOW_SPECKS);
        for (int i = 0; suspect && i < SPECKS_EACH_FRAME * SPECKS_EACH_FRAME; i++)
            if (!examine(stage, &careful->counters[stage->pass->index], careful->playback, region,
                         speck(region, i, SPECKS_EACH_FRAME), err))
                return false;
    }
    draw_part(stage, *region);
    return true;
}
