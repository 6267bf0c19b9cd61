/* Moving the window from one edition of the shader to the next. */
#include "compile/build.h"
#include "playback/options.h"
#include "render/session.h"
#include "studio/state.h"

void gim_studio_leave_scene(gim_studio *s) {
    if (!s->scene)
        return;
    gim_gpu_bind(s->scene->gpu);
    gim_inspector_reset(&s->inspector);
    for (int i = 0; i < GIM_MAX_PASSES; i++)
        gim_build_clear(&s->counters[i]);
    g_clear_pointer(&s->controls, g_array_unref);
    glFinish();
}

/* The camera stays where the user left it, unless the shader's own statement of it has changed. */
static bool settle_camera(gim_studio *s, const gim_edition *edition, gim_error *err) {
    const gim_settings *statement = edition->scene->project->camera;
    if (!edition->is_other_file && s->camera_statement &&
        gim_settings_equal(statement, s->camera_statement))
        return true;
    g_autoptr(gim_settings) options = gim_settings_create();
    bool is_first = !s->camera_statement && !edition->is_other_file;
    for (const char *const *pair = s->desc.options; is_first && pair && *pair; pair += 2)
        if (!gim_settings_parse(options, pair[0], pair[1], err))
            return false;
    gim_playback_reset_camera(s->playback, statement, options);
    gim_settings_free(s->camera_statement);
    s->camera_statement = gim_settings_copy(statement);
    return true;
}

static bool has_feed(const gim_scene *scene, gim_input_kind kind) {
    for (int i = 0; i < scene->count * GIM_INPUTS; i++) {
        const gim_feed *feed = scene->stages[i / GIM_INPUTS].feeds[i % GIM_INPUTS];
        if (feed && feed->kind == kind)
            return true;
    }
    return false;
}

static void connect_devices(gim_studio *s, bool is_new_file) {
    gim_error problem;
    bool listens = !s->desc.mute && has_feed(s->scene, GIM_INPUT_MICROPHONE);
    s->reads_keyboard = has_feed(s->scene, GIM_INPUT_KEYBOARD);
    s->has_speaker = !s->desc.mute && gim_scene_has_sound(s->scene);
    if (!gim_speaker_configure(s->speaker, s->has_speaker, listens, &problem))
        gim_studio_tell(s, "note", "%s", problem.message);
    else if (listens && is_new_file)
        gim_studio_tell(s, "note",
                        "this shader is listening to the microphone; --mute prevents that");
    if (s->reads_keyboard && is_new_file)
        gim_studio_tell(s, "note",
                        "this shader reads the keyboard, so hold Ctrl for gimbal's own keys");
}

/* A parameter stays where the user left it, unless its default has been edited. */
static void settle_parameters(gim_studio *s, const gim_scene *old) {
    for (size_t i = 0; gim_parameters_at(s->scene->parameters, i); i++) {
        const gim_parameter *now = gim_parameters_at(s->scene->parameters, i);
        const gim_parameter *before = gim_parameters_find(old->parameters, now->name);
        if (before && (before->count != now->count ||
                       memcmp(before->defaults, now->defaults, now->count * sizeof(double)) != 0))
            g_hash_table_remove(s->playback->parameters, now->name);
    }
}

static void enter_scene(gim_studio *s, gim_scene *scene) {
    gim_studio_leave_scene(s);
    s->scene = scene;
    scene->timed = true;
    s->controls = gim_controls_find(scene);
    gim_gpu_bind(scene->gpu);
}

/* The picture stays as it is, so no frame is drawn. */
static void adopt_tuned(gim_studio *s, gim_scene *scene) {
    gim_scene *old = s->scene;
    enter_scene(s, scene);
    gim_error problem;
    if (!gim_scene_succeed(scene, old, s->playback, &problem))
        gim_studio_show_error(s, &problem);
    s->presents_owed = MAX(s->presents_owed, 1);
    gim_studio_report(s, "optimized", json_object());
}

static void adopt(gim_studio *s, const gim_edition *edition) {
    gim_scene *old = s->scene;
    bool is_new_file = !old || edition->is_other_file;
    enter_scene(s, edition->scene);
    if (edition->is_other_file) {
        g_hash_table_remove_all(s->playback->parameters);
        gim_clock_rewind(s);
    } else if (old) {
        gim_scene_inherit(s->scene, old);
        settle_parameters(s, old);
    }
    if (old)
        gim_scene_rewind(old);
    if (is_new_file || s->inspector.pass >= s->scene->count - 1)
        s->inspector.pass = -1;
    if (is_new_file)
        s->shows_controls = s->controls->len && s->playback->width >= 800;
    /* A loop that became endless paused the window, and this save is the answer to it. */
    if (s->paused_by_error)
        gim_clock_set(s, s->paused_by_error = false, s->clock.speed);
    s->error = (gim_error){0};
    s->needs_frame = true;
    connect_devices(s, is_new_file);
    GIM_EACH_POINTER (char, note, s->scene->notes)
        if (!old || !g_ptr_array_find_with_equal_func(old->notes, note, g_str_equal, NULL))
            gim_studio_tell(s, "note", "%s", note);
}

bool gim_studio_take_edition(gim_studio *s, json_t **report, gim_error *err) {
    const gim_edition *edition = gim_reloader_news(s->reloader);
    if (!edition)
        return true;
    if (edition->is_tuned) {
        adopt_tuned(s, edition->scene);
        gim_reloader_accept(s->reloader);
        return true;
    }
    g_free(s->path);
    s->path = g_strdup(edition->path);
    g_autofree char *name = g_filename_display_basename(s->path),
                    *title = g_strconcat(name, " - gimbal", NULL);
    glfwSetWindowTitle(s->window, title);
    s->save_noticed = edition->noticed;
    s->presents_owed = GIM_SETTLING_PRESENTS;

    gim_error problem = edition->error;
    bool is_good = edition->scene;
    if (is_good) {
        if (!s->scene && !edition->is_other_file &&
            !gim_parameters_check_playback(edition->scene->parameters, s->playback, err)) {
            if (!s->error.status)
                return false;
            gim_studio_tell(s, "warning", "%s", err->message);
        }
        adopt(s, edition);
        if (problem.status)
            gim_studio_tell(s, "warning", "%s", problem.message);
        is_good = settle_camera(s, edition, &problem);
    }
    if (!is_good)
        gim_studio_show_error(s, &problem);
    *report = json_pack("{sosb}", "file", gim_json_text(s->path), "ok", is_good);
    gim_reloader_accept(s->reloader);
    return true;
}
