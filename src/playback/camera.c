#include "playback/camera.h"

static const double MOVE_SECONDS = 0.4;
static const float DEGREES_PER_HEIGHT = 180, ZOOM_PER_STEP = 0.9F;
static const float HEADSET_DISTANCE = 3;

const gim_choice GIM_VIEW_CHOICES[] = {
    {.name = "front", .value = GIM_VIEW_FRONT}, {.name = "back", .value = GIM_VIEW_BACK},
    {.name = "right", .value = GIM_VIEW_RIGHT}, {.name = "left", .value = GIM_VIEW_LEFT},
    {.name = "top", .value = GIM_VIEW_TOP},     {.name = "bottom", .value = GIM_VIEW_BOTTOM},
    {.name = "home", .value = GIM_VIEW_HOME},   {0},
};

void gim_camera_init(gim_camera *camera) {
    gim_camera_setting usual = {.view = gim_view_default(), .magnification = gim_whole_picture()};
    *camera = (gim_camera){.now = usual,
                           .home = usual,
                           .keyframes = GIM_ARRAY(gim_keyframe),
                           .home_keyframes = GIM_ARRAY(gim_keyframe)};
}

void gim_camera_clear(gim_camera *camera) {
    g_clear_pointer(&camera->keyframes, g_array_unref);
    g_clear_pointer(&camera->home_keyframes, g_array_unref);
}

static void set_orbit(gim_view *view, const gim_orbit *orbit) {
    view->yaw = (float)orbit->yaw;
    view->elevation = (float)orbit->elevation;
    view->distance = (float)orbit->distance;
}

void gim_camera_start_as_headset(gim_camera *camera) {
    gim_view *view = &camera->now.view;
    set_orbit(view, &(gim_orbit){.distance = HEADSET_DISTANCE});
    glm_vec3_copy((vec3){0, 0, -HEADSET_DISTANCE}, view->target);
    camera->home = camera->now;
    camera->has_vr = true;
    camera->is_headset = true;
}

void gim_camera_leave_headset(gim_camera *camera) {
    if (!camera->is_headset)
        return;
    gim_view usual = gim_view_default();
    gim_view *view = &camera->now.view;
    view->yaw = usual.yaw;
    view->elevation = usual.elevation;
    view->distance = usual.distance;
    glm_vec3_copy(usual.target, view->target);
    camera->is_headset = false;
}

void gim_camera_show_vr(gim_camera *camera, bool shows_vr) {
    if (shows_vr && camera->has_vr && !camera->now.shows_vr) {
        camera->now.view = camera->home.view;
        camera->remaining = 0;
    }
    camera->now.shows_vr = shows_vr;
}

void gim_camera_set_orbit(gim_camera *camera, const gim_orbit *orbit) {
    set_orbit(&camera->now.view, orbit);
    camera->now.follows_path = false;
}

void gim_camera_set_eye(gim_camera *camera, const double eye[3]) {
    vec3 place;
    gim_vec3_from_doubles(eye, place);
    gim_view_place_eye(&camera->now.view, place);
    camera->now.follows_path = false;
}

void gim_camera_jump(gim_camera *camera, gim_named_view view) {
    float turntable = camera->now.turntable;
    gim_camera_go(camera, 0, view);
    camera->now.turntable = turntable;
    camera->remaining = 0;
}

void gim_camera_add_keyframe(gim_camera *camera, const gim_keyframe *keyframe) {
    /* The camera works in floats throughout. */
    gim_keyframe added = *keyframe;
    added.time = (float)added.time;
    guint at = camera->keyframes->len;
    while (at && g_array_index(camera->keyframes, gim_keyframe, at - 1).time > added.time)
        at--;
    g_array_insert_val(camera->keyframes, at, added);
    camera->now.follows_path = true;
}

void gim_camera_stop_animation(gim_camera *camera) {
    camera->now.turntable = 0;
    camera->now.follows_path = false;
    camera->home.turntable = 0;
    camera->home.follows_path = false;
    g_array_set_size(camera->keyframes, 0);
}

static gim_view keyframe_view(const gim_camera *camera, guint index) {
    const gim_keyframe *key = &g_array_index(camera->keyframes, gim_keyframe, index);
    gim_view view = camera->now.view;
    set_orbit(&view, &key->orbit);
    if (key->has_target)
        gim_vec3_from_doubles(key->target, view.target);
    return view;
}

bool gim_camera_path_is_closed(const gim_camera *camera) {
    const gim_keyframe *keys = &g_array_index(camera->keyframes, gim_keyframe, 0);
    return keys[0].time >= 0 && keys[camera->keyframes->len - 1].time < camera->loop;
}

/* The way from the last keyframe to the first one of the next loop. */
static gim_view closing_view(const gim_camera *camera, double time) {
    guint last = camera->keyframes->len - 1;
    double start = g_array_index(camera->keyframes, gim_keyframe, last).time;
    double end = g_array_index(camera->keyframes, gim_keyframe, 0).time + camera->loop;
    if (time < start)
        time += camera->loop;
    gim_view from = keyframe_view(camera, last);
    gim_view to = keyframe_view(camera, 0);
    return gim_view_blend(&from, &to, (float)((time - start) / (end - start)));
}

static gim_view path_view(const gim_camera *camera, double time) {
    const gim_keyframe *keys = (gim_keyframe *)(void *)camera->keyframes->data;
    guint next = 0;
    while (next < camera->keyframes->len && keys[next].time <= time)
        next++;
    bool is_outside = next == 0 || next == camera->keyframes->len;
    if (is_outside && gim_camera_path_is_closed(camera))
        return closing_view(camera, time);
    if (is_outside)
        return keyframe_view(camera, next ? next - 1 : 0);
    gim_view from = keyframe_view(camera, next - 1), to = keyframe_view(camera, next);
    double start = keys[next - 1].time;
    return gim_view_blend(&from, &to, (float)((time - start) / (keys[next].time - start)));
}

double gim_camera_turntable_rate(const gim_camera *camera) {
    double rate = camera->now.turntable;
    if (camera->loop == 0 || rate == 0)
        return rate;
    double revolutions = fmax(round(fabs(rate) * camera->loop / 360), 1);
    return copysign(360 * revolutions / camera->loop, rate);
}

static float turntable_angle(const gim_camera *camera, double time) {
    return (float)remainder(gim_camera_turntable_rate(camera) * time, 360);
}

gim_view gim_camera_view(const gim_camera *camera, double time) {
    gim_view view = camera->now.follows_path ? path_view(camera, time) : camera->now.view;
    view.yaw += turntable_angle(camera, time);
    float progress = (float)(1 - camera->remaining / MOVE_SECONDS);
    gim_view seen = gim_view_blend(&camera->departure, &view, progress);
    if (camera->keeps_eye && camera->remaining > 0)
        gim_view_blend_eye(&seen, &camera->departure, &view, progress);
    return seen;
}

bool gim_camera_is_animated(const gim_camera *camera) {
    return camera->now.follows_path || camera->now.turntable != 0;
}

/* Stops any path or smooth move where it is, and returns the view for the user's input to change.
 */
static gim_view *take_over(gim_camera *camera, double time) {
    if (camera->now.follows_path || camera->remaining > 0) {
        camera->now.view = gim_camera_view(camera, time);
        camera->now.view.yaw -= turntable_angle(camera, time);
        camera->now.follows_path = false;
        camera->remaining = 0;
    }
    return &camera->now.view;
}

static void move(gim_camera *camera, double time, vec3 offset) {
    gim_view *view = take_over(camera, time);
    gim_view seen = gim_camera_view(camera, time);
    gim_view_move(&seen, offset);
    glm_vec3_copy(seen.target, view->target);
}

void gim_camera_drag(gim_camera *camera, double time, float dx, float dy, bool pan) {
    gim_view *view = take_over(camera, time);
    float height = 2 * gim_view_half_height(view);
    if (pan)
        move(camera, time, (vec3){-dx * height, -dy * height, 0});
    else
        gim_view_turn(view, -dx * DEGREES_PER_HEIGHT, -dy * DEGREES_PER_HEIGHT, camera->flies);
}

void gim_camera_wheel(gim_camera *camera, double time, float steps) {
    gim_view_zoom(take_over(camera, time), powf(ZOOM_PER_STEP, steps));
}

void gim_camera_zoom(gim_camera *camera, double time, const double point[3], float steps) {
    vec3 fixed;
    gim_vec3_from_doubles(point, fixed);
    gim_view_zoom_about(take_over(camera, time), powf(ZOOM_PER_STEP, steps), fixed);
}

void gim_camera_fly(gim_camera *camera, double time, vec3 direction, double seconds) {
    vec3 offset;
    glm_vec3_scale(direction, (float)(seconds * take_over(camera, time)->distance / 2), offset);
    move(camera, time, offset);
}

/* Starts a smooth move, and returns the view that it starts from. */
static gim_view depart(gim_camera *camera, double time) {
    camera->departure = gim_camera_view(camera, time);
    camera->remaining = MOVE_SECONDS;
    camera->keeps_eye = false;
    return camera->departure;
}

/* Says where the move ends. Any path is left, and a turntable carries on from there. */
static void arrive(gim_camera *camera, double time, gim_view arrival) {
    camera->now.view = arrival;
    camera->now.view.yaw -= turntable_angle(camera, time);
    camera->now.follows_path = false;
}

void gim_camera_pivot(gim_camera *camera, double time, const double point[3]) {
    gim_view arrival = depart(camera, time);
    vec3 eye;
    gim_view_eye(&arrival, eye);
    gim_vec3_from_doubles(point, arrival.target);
    camera->keeps_eye = !arrival.orthographic;
    if (camera->keeps_eye)
        gim_view_place_eye(&arrival, eye);
    arrive(camera, time, arrival);
}

void gim_camera_fit(gim_camera *camera, double time, const double center[3], float radius,
                    float aspect) {
    gim_view arrival = depart(camera, time);
    vec3 middle;
    gim_vec3_from_doubles(center, middle);
    gim_view_fit(&arrival, middle, radius, aspect);
    arrive(camera, time, arrival);
}

void gim_camera_go(gim_camera *camera, double time, gim_named_view view) {
    static const gim_orbit SIDES[] = {
        [GIM_VIEW_FRONT] = {.yaw = 0},      [GIM_VIEW_BACK] = {.yaw = 180},
        [GIM_VIEW_RIGHT] = {.yaw = 90},     [GIM_VIEW_LEFT] = {.yaw = -90},
        [GIM_VIEW_TOP] = {.elevation = 90}, [GIM_VIEW_BOTTOM] = {.elevation = -90},
    };
    gim_view arrival = depart(camera, time);
    if (view == GIM_VIEW_HOME) {
        camera->now = camera->home;
        camera->now.follows_path &= camera->keyframes->len > 0;
        return;
    }
    arrival.yaw = (float)SIDES[view].yaw;
    arrival.elevation = (float)SIDES[view].elevation;
    arrival.roll = 0;
    camera->now.stated_roll = 0;
    camera->now.turntable = 0;
    arrive(camera, time, arrival);
}

void gim_camera_spin(gim_camera *camera, double time, float degrees_per_second) {
    camera->now.view.yaw += turntable_angle(camera, time);
    camera->now.turntable = degrees_per_second;
    camera->now.view.yaw -= turntable_angle(camera, time);
}
