/* What an interactive program needs beyond drawing. */
#include "base/loop.h"
#include "render/loop_guard.h"
#include "render/show.h"
#include "session/session.h"

void gim_shader_advance(gim_shader *shader, const gim_tick *tick) {
    gim_playback *playback = shader->playback;
    if (tick->frame != playback->frame)
        gim_playback_end_frame(playback);
    playback->frame = MAX(tick->frame, 0);
    playback->time = gim_loop_wrap(tick->time, playback->loop);
    playback->time_delta = tick->time_delta;
    playback->frame_rate = tick->frame_rate;
    playback->has_fixed_step = false;
    if (!playback->date_is_fixed) {
        memcpy(playback->date, tick->date, sizeof playback->date);
        playback->date[3] -= playback->time;
    }
    gim_playback_move_camera(playback, tick->camera_seconds);
    shader->is_current = false;
}

void gim_shader_step(gim_shader *shader) {
    gim_playback_seek(shader->playback, MIN(shader->playback->frame, INT_MAX - 1) + 1);
    shader->is_current = false;
}

void gim_shader_rewind(gim_shader *shader) {
    gim_playback_rewind(shader->playback);
    gim_session_forget_frame(shader);
    shader->must_zero_buffers = true;
}

void gim_shader_set_monitor(gim_shader *shader, gim_monitor monitor) {
    shader->policy.monitor = monitor;
}

bool gim_shader_warm_up(gim_shader *shader, void (*timing)(void *self, bool is_timing), void *self,
                        gim_error *err) {
    if (!gim_shader_compile(shader, err))
        return false;
    gim_session_forget_frame(shader);
    /* Tuned and adjustable programs follow plain ones, which have been tried. */
    bool is_plain = !shader->is_tuned && !shader->is_adjustable;
    bool checks_loops = shader->options.guard_loops && !shader->options.allow_cut_loops && is_plain;
    gim_warm_up_desc desc = {.checks_loops = checks_loops, .timing = timing, .self = self};
    gim_error problem;
    return gim_scene_warm_up(shader->scene, shader->playback, &desc, &problem) ||
           gim_session_report(shader, &problem, err);
}

static bool have_same_default(const gim_parameter *a, const gim_parameter *b) {
    return a->count == b->count && memcmp(a->defaults, b->defaults, a->count * sizeof(double)) == 0;
}

static void reset_edited_parameters(gim_shader *shader, const gim_shader *old) {
    for (size_t i = 0; gim_shader_parameter(shader, i); i++) {
        const gim_parameter *now = gim_shader_parameter(shader, i);
        const gim_parameter *before = gim_parameters_find(old->parameters, now->name);
        bool is_first_of_its_name = now == gim_parameters_find(shader->parameters, now->name);
        if (before && is_first_of_its_name && !have_same_default(now, before))
            g_hash_table_remove(shader->playback->parameters, now->name);
    }
}

static void inherit_frame(gim_shader *shader, const gim_shader *old) {
    shader->drawn = old->drawn ? gim_playback_copy(old->drawn) : NULL;
    shader->simulated = old->simulated;
    shader->must_zero_buffers = old->must_zero_buffers;
}

static void take_stated_loop(gim_shader *shader) {
    if (!shader->playback->has_loop_option)
        gim_playback_set_loop(shader->playback, shader->project->loop);
}

static void inherit_edit(gim_shader *shader, gim_shader *old) {
    if (shader->project->loop != old->project->loop)
        take_stated_loop(shader);
    const gim_settings *camera = shader->project->camera;
    if (!old->scene) {
        gim_playback_reset_camera(shader->playback, camera, old->settings);
        return;
    }
    if (!gim_settings_equal(camera, old->project->camera))
        gim_playback_reset_camera(shader->playback, camera, NULL);
    if (gim_gpu_pass_has_history(gim_scene_image(shader->scene)))
        shader->playback->camera.now.magnification = gim_whole_picture();
    reset_edited_parameters(shader, old);
    gim_scene_inherit_state(shader->scene, old->scene);
    if (gim_scene_has_state(shader->scene))
        inherit_frame(shader, old);
}

static void inherit_other(gim_shader *shader) {
    take_stated_loop(shader);
    gim_shader_rewind(shader);
    g_hash_table_remove_all(shader->playback->parameters);
    g_hash_table_remove_all(shader->playback->start_parameters);
    g_ptr_array_set_size(shader->playback->presets, 0);
    gim_playback_reset_camera(shader->playback, shader->project->camera, NULL);
}

/* Other programs, adjustable ones among them, would not draw its frames again as they were. */
static void inherit_history(gim_shader *shader, gim_shader *old, gim_inheritance how) {
    gim_history_clear(shader->history);
    if (how != GIM_INHERIT_CLONE || old->is_adjustable || shader->is_adjustable)
        gim_history_clear(old->history);
    if (!old->history)
        return;
    gim_history_free(shader->history);
    shader->history = g_steal_pointer(&old->history);
}

static bool check_inheritance(const gim_shader *shader, const gim_shader *old, gim_inheritance how,
                              gim_error *err) {
    if (!shader->scene || shader == old)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "only a compiled shader can inherit, and only from another");
    if (how == GIM_INHERIT_CLONE && (shader->project != old->project || !old->scene))
        return gim_fail(err, GIM_CODE_ARGUMENT, "this shader is not a clone of a compiled one");
    return true;
}

bool gim_shader_inherit(gim_shader *shader, gim_shader *old, gim_inheritance how, gim_error *err) {
    if (!check_inheritance(shader, old, how, err))
        return false;
    /* One context sees another's textures only once its draws are done. */
    if (old->scene) {
        if (!gim_context_use(old->context, err))
            return false;
        gim_gpu_wait(old->scene->gpu);
    }
    if (!gim_context_use(shader->context, err))
        return false;

    gim_session_forget_frame(shader);
    gim_playback_free(shader->playback);
    shader->playback = gim_playback_copy(old->playback);
    gim_scene_choose_entries(shader->scene, shader->playback);
    switch (how) {
    case GIM_INHERIT_EDIT: inherit_edit(shader, old); break;
    case GIM_INHERIT_OTHER: inherit_other(shader); break;
    case GIM_INHERIT_CLONE:
        gim_scene_inherit_all(shader->scene, old->scene);
        inherit_frame(shader, old);
        shader->is_current = old->is_current;
        break;
    }
    inherit_history(shader, old, how);
    gim_session_forget_frame(old);
    if (old->scene)
        gim_scene_rewind(old->scene);
    return true;
}

bool gim_shader_copy_frame(gim_shader *clone, const gim_shader *shader, gim_error *err) {
    if (!check_inheritance(clone, shader, GIM_INHERIT_CLONE, err))
        return false;
    if (!shader->drawn)
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no frame to copy; draw one first");
    if (!gim_context_use(shader->context, err))
        return false;
    gim_session_forget_frame(clone);
    gim_history_clear(clone->history);
    gim_scene_copy_frame(clone->scene, shader->scene);
    /* One context sees another's textures only once its draws are done. */
    gim_gpu_wait(shader->scene->gpu);
    if (!gim_session_check_gpu(shader, err))
        return false;
    gim_playback_free(clone->playback);
    clone->playback = gim_playback_copy(shader->drawn);
    inherit_frame(clone, shader);
    clone->is_current = true;
    return true;
}

bool gim_context_show(gim_context *screen, const gim_shader *shader, const gim_show_desc *desc,
                      gim_error *err) {
    if (!shader->scene || desc->pass < 0 || desc->pass >= shader->scene->count)
        return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "there is no compiled pass %d to show",
                        desc->pass);
    if (!gim_context_info(screen) && !gim_context_use(screen, err))
        return false;
    gim_gpu *drawer = shader->scene->gpu;
    if (drawer->has_unfenced_work) {
        if (!gim_context_use(shader->context, err))
            return false;
        gim_gpu_order_before(drawer, screen->gpu);
    }
    if (!gim_context_use(screen, err))
        return false;
    if (desc->width > 0 && desc->height > 0)
        gim_show_pass(screen->gpu, &shader->scene->passes[desc->pass], desc);
    /* The next frame must not be drawn over the picture while it is still being copied. */
    gim_gpu_order_before(screen->gpu, drawer);
    return true;
}

bool gim_context_clear(gim_context *screen, const float rgb[3], gim_error *err) {
    if (!gim_context_use(screen, err))
        return false;
    gim_show_color(rgb);
    return true;
}

bool gim_context_read(gim_context *screen, const int box[4], uint8_t *rgba, gim_error *err) {
    if (!gim_context_use(screen, err))
        return false;
    gim_read_screen(box, rgba);
    return true;
}
