/* Playback state back to the options that reproduce it. */
#include "base/value.h"
#include "gimbal/look.h"
#include "playback/look.h"

static void describe(GString *text, const char *name, const double *numbers, int count) {
    g_string_append_printf(text, " --%s ", name);
    gim_numbers_append(text, GIM_FLOAT, numbers, count);
}

char *gim_playback_describe_parameters(const gim_playback *playback) {
    g_autoptr(gim_settings) settings = gim_settings_create();
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(playback->parameters), (GCompareFunc)strcmp);
    for (GList *name = names; name; name = name->next) {
        const GArray *values = g_hash_table_lookup(playback->parameters, name->data);
        gim_settings_add_parameter(settings, name->data, (double *)(void *)values->data,
                                   values->len);
    }
    return gim_settings_describe(settings);
}

/* The camera's options would make mainVR take over, so a picture of mainImage has to say so. */
static void describe_picture(GString *text, const gim_camera *camera) {
    if (camera->has_vr && !camera->now.shows_vr)
        g_string_append(text, " --vr off");
    if (!gim_is_magnified(&camera->now.magnification))
        return;
    g_autofree char *part = gim_event_value(
        &(gim_event){.kind = GIM_EVENT_MAGNIFY, .magnification = camera->now.magnification});
    g_string_append_printf(text, " --magnify %s", part);
}

/* The view as it is now comes before this, for a camera that is not on its path. */
static void describe_path(GString *text, const gim_camera *camera, bool is_on_path) {
    GIM_EACH (gim_keyframe, key, camera->keyframes) {
        double numbers[] = {key->time,           key->orbit.yaw, key->orbit.elevation,
                            key->orbit.distance, key->target[0], key->target[1],
                            key->target[2]};
        describe(text, "keyframe", numbers, key->has_target ? 7 : 4);
    }
    if (!is_on_path) {
        if (camera->keyframes->len > 0)
            g_string_append(text, " --camera-path leave");
        return;
    }
    if (camera->now.turntable != 0)
        describe(text, "turntable", (double[]){camera->now.turntable}, 1);
    if (camera->loop > 0)
        describe(text, "loop", &camera->loop, 1);
}

char *gim_playback_describe(const gim_playback *playback) {
    gim_view view = gim_camera_view(&playback->camera, playback->time);
    /* On a path, the roll and the target are those that the keyframes start from. */
    bool is_on_path = playback->camera.now.follows_path && playback->camera.remaining == 0;
    if (is_on_path) {
        view.roll = playback->camera.now.view.roll;
        glm_vec3_copy((float *)playback->camera.now.view.target, view.target);
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "--size %dx%d", playback->width, playback->height);
    describe(text, "time", &playback->time, 1);
    /* A click lasts one frame, so one that has been seen is no part of the view. */
    double mouse[4];
    memcpy(mouse, playback->mouse, sizeof mouse);
    if (playback->was_clicked && !playback->has_unseen_input)
        mouse[3] = 0 - mouse[3];
    describe(text, "mouse", mouse, 4);
    describe(text, "orbit", (double[]){view.yaw, view.elevation, view.distance}, 3);
    describe(text, "target", (double[]){view.target[0], view.target[1], view.target[2]}, 3);
    describe(text, "roll", (double[]){view.roll}, 1);
    describe(text, "fov", (double[]){view.fov}, 1);
    describe(text, "clip", (double[]){view.near_plane, view.far_plane}, 2);
    g_string_append_printf(text, " --projection %s",
                           view.orthographic ? "orthographic" : "perspective");
    describe_path(text, &playback->camera, is_on_path);
    describe_picture(text, &playback->camera);
    g_autofree char *model =
        gim_event_value(&(gim_event){.kind = GIM_EVENT_MODEL, .model = playback->model});
    g_autofree char *identity =
        gim_event_value(&(gim_event){.kind = GIM_EVENT_MODEL, .model.scale = 1});
    if (!gim_equal(model, identity))
        g_string_append_printf(text, " --model %s", model);
    g_autofree char *parameters = gim_playback_describe_parameters(playback);
    g_string_append_printf(text, "%s%s", *parameters ? " " : "", parameters);
    return g_string_free(text, false);
}
