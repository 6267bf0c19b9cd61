/* The playback that a page starts from. */
#include "web/writer.h"

static json_t *view_json(gim_view view) {
    json_t *json = json_object();
    json_object_set_new(json, "yaw", json_real(view.yaw));
    json_object_set_new(json, "elevation", json_real(view.elevation));
    json_object_set_new(json, "roll", json_real(view.roll));
    json_object_set_new(json, "distance", json_real(view.distance));
    json_object_set_new(json, "target",
                        json_pack("[f, f, f]", view.target[0], view.target[1], view.target[2]));
    json_object_set_new(json, "fov", json_real(view.fov));
    json_object_set_new(json, "nearPlane", json_real(view.near_plane));
    json_object_set_new(json, "farPlane", json_real(view.far_plane));
    json_object_set_new(json, "isOrthographic", json_boolean(view.orthographic));
    return json;
}

static void add_segment(json_t *path, const gim_camera *unturned, double start, double end) {
    if (start >= end)
        return;
    /* At the very end, the next segment has taken over. */
    double last_moment = nextafter(end, start);
    json_t *json = json_pack("{s:f, s:f}", "start", start, "end", end);
    json_object_set_new(json, "from", view_json(gim_camera_view(unturned, start)));
    json_object_set_new(json, "middle", view_json(gim_camera_view(unturned, (start + end) / 2)));
    json_object_set_new(json, "to", view_json(gim_camera_view(unturned, last_moment)));
    json_array_append_new(path, json);
}

static json_t *path_json(const gim_camera *unturned) {
    json_t *path = json_array();
    if (!unturned->now.follows_path)
        return path;
    const gim_keyframe *keys = &g_array_index(unturned->keyframes, gim_keyframe, 0);
    guint last = unturned->keyframes->len - 1;
    bool is_closed = gim_camera_path_is_closed(unturned);
    if (is_closed)
        add_segment(path, unturned, keys[last].time - unturned->loop, keys[0].time);
    for (guint i = 0; i < last; i++)
        add_segment(path, unturned, keys[i].time, keys[i + 1].time);
    if (is_closed)
        add_segment(path, unturned, keys[last].time, keys[0].time + unturned->loop);
    return path;
}

static json_t *camera_json(const gim_camera *camera, double time) {
    gim_camera unturned = *camera;
    unturned.now.turntable = 0;
    unturned.remaining = 0;
    return json_pack("{s:o, s:o, s:f, s:b}", "view", view_json(gim_camera_view(&unturned, time)),
                     "path", path_json(&unturned), "turntable", gim_camera_turntable_rate(camera),
                     "flies", camera->flies);
}

static json_t *magnification_json(const gim_magnification *part) {
    return json_pack("{s:f, s:o, s:f, s:f}", "factor", part->factor, "center",
                     gim_page_numbers(part->center, 2), "minFactor", GIM_MIN_MAGNIFICATION,
                     "maxFactor", GIM_MAX_MAGNIFICATION);
}

json_t *gim_page_start(const gim_page_writer *writer) {
    const gim_playback *playback = writer->playback;
    double model[GIM_MAX_HOST_VALUES];
    gim_host_uniform_value("iModel", &(gim_frame_inputs){.playback = playback}, model);
    json_t *json = json_object();
    if (writer->desc.keeps_size)
        json_object_set_new(json, "size", json_pack("[i, i]", playback->width, playback->height));
    json_object_set_new(json, "fps", json_real(playback->fps));
    json_object_set_new(json, "rate", json_real(gim_playback_rate(playback)));
    json_object_set_new(json, "loop", json_real(playback->loop));
    json_object_set_new(json, "frame", json_integer(playback->frame));
    json_object_set_new(json, "time", json_real(playback->time));
    json_object_set_new(json, "mouse", gim_page_numbers(playback->mouse, 4));
    json_object_set_new(json, "pointer", gim_page_numbers(playback->pointer, 2));
    json_object_set_new(json, "date", gim_page_numbers(playback->date, 4));
    json_object_set_new(json, "dateIsFixed", json_boolean(playback->date_is_fixed));
    json_object_set_new(json, "model", gim_page_numbers(model, 16));
    json_object_set_new(json, "magnification",
                        magnification_json(&playback->camera.now.magnification));
    json_object_set_new(json, "camera", camera_json(&playback->camera, playback->time));
    return json;
}
