/* Moving a shader through time, and drawing it. */
#include "gimbal/history.h"
#include "render/loop_guard.h"
#include "render/sound.h"
#include "session/session.h"

void gim_session_forget_frame(gim_shader *shader) {
    g_clear_pointer(&shader->drawn, gim_playback_free);
    shader->is_current = false;
    shader->simulated = GIM_NO_FRAME;
}

bool gim_session_check_gpu(const gim_shader *shader, gim_error *err) {
    if (gim_gpu_check(shader->scene->gpu, err))
        return true;
    gim_scene_invalidate(shader->scene);
    return false;
}

/* A frame draws no sound, so this is only for timing it. */
static bool draw_sound_block(gim_shader *shader, const gim_playback *playback, gim_error *err) {
    gim_gpu_pass *sound = gim_scene_sound_pass(shader->scene);
    if (!sound)
        return true;
    double start = gim_now();
    if (!gim_draw_sound(sound, playback, 0, NULL, err))
        return false;
    gim_gpu_wait(shader->scene->gpu);
    sound->seconds = gim_now() - start;
    return true;
}

/* On hardware, a frame that suddenly becomes slow would reset the device. */
static bool tries_patches_first(const gim_shader *shader) {
    bool is_wanted = shader->options.guard_loops || !shader->scene->gpu->quirks.is_software;
    return is_wanted && !shader->options.allow_cut_loops;
}

static bool draw_passes(gim_shader *shader, const gim_playback *playback,
                        const gim_frame_desc *desc, gim_error *err) {
    gim_drawer guarded = gim_guarded_drawer(playback);
    if (!gim_scene_draw(shader->scene, playback, desc,
                        tries_patches_first(shader) ? &guarded : NULL, err))
        return false;
    if (desc->every_pass && !draw_sound_block(shader, playback, err))
        return false;
    return desc->defer_check || gim_session_check_gpu(shader, err);
}

bool gim_session_draw_playback(gim_shader *shader, const gim_playback *playback,
                               const gim_frame_desc *desc, gim_error *err) {
    shader->is_current = true;
    shader->draw_count++;
    gim_error problem;
    if (!draw_passes(shader, playback, desc, &problem)) {
        shader->is_current = false;
        if (problem.code != GIM_CODE_ABANDONED)
            gim_session_forget_frame(shader);
        if (err)
            *err = problem;
        return false;
    }
    if (!desc->only_image)
        shader->simulated = playback->frame;
    gim_playback_free(shader->drawn);
    shader->drawn = gim_playback_copy(playback);
    return true;
}

/* Draws the playback's present frame, with the context current. A monitor may change the shader's
 * playback meanwhile, so the frame is drawn from a copy, and its input is marked as seen first. */
static bool draw_present(gim_shader *shader, const gim_frame_desc *desc, gim_error *err) {
    if (!gim_scene_check_frame(shader->scene, shader->playback, desc, err))
        return false;
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    if (!desc->only_image)
        shader->playback->has_unseen_input = false;
    if (shader->must_zero_buffers)
        gim_scene_rewind(shader->scene);
    shader->must_zero_buffers = false;

    bool joins_history = !desc->only_image && gim_session_keeps_history(shader);
    if (joins_history)
        gim_history_begin_frame(shader->history, shader->scene, playback, shader->simulated);
    else if (!desc->only_image)
        gim_history_clear(shader->history);
    if (!gim_session_draw_playback(shader, playback, desc, err)) {
        shader->playback->has_unseen_input |= playback->has_unseen_input;
        return false;
    }
    if (joins_history)
        gim_history_end_frame(shader->history, playback);
    return true;
}

/* `desc` is how the frame will be drawn, so that one too large is refused before anything changes.
 */
static bool seek(gim_shader *shader, int frame, const gim_frame_desc *desc, gim_error *err) {
    if (frame < 0)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "frames are numbered from 0, so there is no frame %d", frame);
    if (!gim_scene_check_frame(shader->scene, shader->playback, desc, err))
        return false;
    int next = frame;
    if (gim_scene_has_state(shader->scene)) {
        if (frame <= shader->simulated || shader->simulated == GIM_NO_FRAME) {
            gim_session_forget_frame(shader);
            shader->must_zero_buffers = true;
        }
        gim_session_skip_ahead(shader, frame);
        next = shader->simulated + 1;
    }
    /* A caller that did not say how long its job is may turn out to have a long one. */
    shader->frames_drawn += frame - next + 1;
    gim_session_expect(shader, shader->frames_drawn);
    for (; next < frame; next++) {
        gim_playback_seek(shader->playback, next);
        if (!draw_present(shader, &(gim_frame_desc){.skip_image = true}, err))
            return false;
    }
    gim_playback_seek(shader->playback, frame);
    shader->is_current = false;
    return true;
}

bool gim_session_draw_at(gim_shader *shader, int frame, const gim_frame_desc *desc,
                         gim_error *err) {
    return gim_context_use(shader->context, err) && seek(shader, frame, desc, err) &&
           draw_present(shader, desc, err);
}

bool gim_session_prepare_picture(gim_shader *shader, gim_error *err) {
    if (!gim_shader_compile(shader, err))
        return false;
    return shader->scene->draws_image ||
           gim_fail(err, GIM_CODE_NO_ENTRY, "'%s' does not define mainImage or main",
                    shader->project->path);
}

bool gim_session_prepare_frame(gim_shader *shader, const gim_frame_desc *desc,
                               gim_frame_desc *wanted, gim_error *err) {
    *wanted = desc ? *desc : (gim_frame_desc){.keep_floats = shader->prefers_floats};
    if (wanted->pixel_size < 0 || wanted->pixel_size > GIM_MAX_FRAME_SIDE)
        return gim_fail(err, GIM_CODE_ARGUMENT, "%d is not a size of pixel", wanted->pixel_size);
    return gim_session_prepare_picture(shader, err);
}

/* A program that has gone back once is likely to do so again. */
static void expect_seek_to(gim_shader *shader, int frame) {
    if (frame < shader->simulated && !shader->history)
        gim_shader_keep_history(shader, GIM_HISTORY_BYTES);
}

bool gim_shader_seek(gim_shader *shader, int frame, gim_error *err) {
    expect_seek_to(shader, frame);
    return gim_session_prepare_picture(shader, err) &&
           seek(shader, frame, &(gim_frame_desc){.skip_image = true}, err);
}

bool gim_shader_draw_frame(gim_shader *shader, const gim_frame_desc *desc, gim_error *err) {
    gim_frame_desc wanted;
    if (!gim_session_prepare_frame(shader, desc, &wanted, err))
        return false;
    if (shader->playback->frame == GIM_NO_FRAME &&
        !seek(shader, gim_playback_first_frame(shader->playback), &wanted, err))
        return false;
    return draw_present(shader, &wanted, err);
}

bool gim_shader_draw(gim_shader *shader, gim_error *err) {
    gim_frame_desc desc = {.keep_floats = shader->prefers_floats};
    int frame = gim_playback_first_frame(shader->playback);
    expect_seek_to(shader, frame);
    return gim_session_prepare_picture(shader, err) &&
           gim_session_draw_at(shader, frame, &desc, err);
}

bool gim_shader_finish(gim_shader *shader, gim_error *err) {
    if (!shader->scene)
        return true;
    if (!gim_context_use(shader->context, err))
        return false;
    gim_gpu_wait(shader->scene->gpu);
    return gim_session_check_gpu(shader, err);
}

gim_gpu_pass *gim_session_drawn_pass(gim_shader *shader, int pass, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return NULL;
    if (!shader->drawn)
        return gim_fail_null(err, GIM_CODE_ARGUMENT,
                             "there is no frame to look at; draw one first");
    if (pass < 0 || pass >= shader->scene->count)
        return gim_fail_null(err, GIM_CODE_UNKNOWN_NAME, "there is no pass %d", pass);
    if (!gim_context_use(shader->context, err))
        return NULL;
    gim_scene_choose_entries(shader->scene, shader->drawn);
    return &shader->scene->passes[pass];
}
