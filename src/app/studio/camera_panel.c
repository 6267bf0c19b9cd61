#include "studio/camera_panel.h"

#include "gimbal/camera_path.h"
#include "gimbal/explore.h"

/* Before scaling: where the second of two checkboxes starts. */
enum { SECOND_COLUMN = 150 };
/* How far a unit of dragging moves the camera or its target, as a part of their distance. */
static const double DRAG_SPEED = 0.005;
static const double MIN_DISTANCE = 0.001;
static const double MIN_FOV = 1, MAX_FOV = 179;

static gim_action plain(gim_action_kind kind) {
    return (gim_action){.kind = kind};
}

static gim_action sending(gim_event event) {
    return (gim_action){.kind = GIM_ACTION_SEND, .event = event};
}

static void draw_views(gim_canvas *canvas) {
    static const struct {
        const char *label;
        gim_named_view view;
    } VIEWS[] = {{.label = "Home", .view = GIM_VIEW_HOME},
                 {.label = "Front", .view = GIM_VIEW_FRONT},
                 {.label = "Right", .view = GIM_VIEW_RIGHT},
                 {.label = "Top", .view = GIM_VIEW_TOP}};
    for (int i = 0; i < GIM_COUNT(VIEWS); i++) {
        gim_widget_button(canvas, VIEWS[i].label,
                          (gim_action){.kind = GIM_ACTION_GO, .view = VIEWS[i].view});
        gim_ui_same_line(0);
    }
    gim_widget_button(canvas, "Copy", plain(GIM_ACTION_COPY_VIEW));
}

static bool edit_angle(const gim_canvas *canvas, const char *label, double *degrees, double min,
                       double max) {
    gim_ui_next_width(GIM_SLIDER_WIDTH * canvas->scale);
    return gim_ui_numbers(label, degrees, 1, min, max, 0, "%.1f\u00B0");
}

static bool edit_lengths(const gim_canvas *canvas, const char *label, double *lengths, int count,
                         double distance) {
    gim_ui_next_width(GIM_SLIDER_WIDTH * canvas->scale);
    return gim_ui_numbers(label, lengths, count, 0, 0, DRAG_SPEED * MAX(distance, MIN_DISTANCE),
                          "%.4g");
}

/* Rounding leaves a target on an axis a trace away from it, which would show as "1.192e-07". */
static void tidy_target(const gim_keyframe *place, double shown[3]) {
    for (int i = 0; i < 3; i++)
        shown[i] = fabs(place->target[i]) < 1e-5 * place->orbit.distance ? 0 : place->target[i];
}

/* A slider takes any number that is typed into it. */
static void draw_place(gim_canvas *canvas, const gim_camera_pose *pose) {
    gim_keyframe place = pose->keyframe;
    gim_orbit *orbit = &place.orbit;
    bool has_changed = false;
    double yaw = remainder(orbit->yaw + pose->turntable_yaw, 360);
    if (edit_angle(canvas, "yaw", &yaw, -180, 180)) {
        orbit->yaw = yaw - pose->turntable_yaw;
        has_changed = true;
    }
    if (edit_angle(canvas, "elevation", &orbit->elevation, -90, 90)) {
        orbit->elevation = CLAMP(orbit->elevation, -90, 90);
        has_changed = true;
    }
    if (edit_lengths(canvas, "distance", &orbit->distance, 1, orbit->distance)) {
        orbit->distance = MAX(orbit->distance, MIN_DISTANCE);
        has_changed = true;
    }
    double target[3];
    tidy_target(&place, target);
    if (edit_lengths(canvas, "target", target, 3, orbit->distance)) {
        memcpy(place.target, target, sizeof target);
        has_changed = true;
    }
    if (has_changed)
        canvas->action = (gim_action){.kind = GIM_ACTION_PLACE_CAMERA, .place = place};
}

static void draw_lens(gim_canvas *canvas, const gim_camera_pose *pose) {
    double roll = remainder(pose->roll, 360);
    if (edit_angle(canvas, "roll", &roll, -180, 180))
        canvas->action = sending((gim_event){.kind = GIM_EVENT_ROLL, .amount = roll});
    double fov = pose->fov;
    if (edit_angle(canvas, "field of view", &fov, MIN_FOV, MAX_FOV))
        canvas->action =
            sending((gim_event){.kind = GIM_EVENT_FOV, .amount = CLAMP(fov, MIN_FOV, MAX_FOV)});
}

static void draw_modes(gim_canvas *canvas, const gim_camera_info *camera,
                       const gim_viewer *viewer) {
    gim_widget_checkbox(canvas, "Orthographic", camera->is_orthographic,
                        plain(GIM_ACTION_TOGGLE_PROJECTION));
    gim_ui_same_line(SECOND_COLUMN * canvas->scale);
    gim_widget_checkbox(canvas, "Turntable", camera->turntable != 0,
                        plain(GIM_ACTION_TOGGLE_TURNTABLE));
    gim_widget_checkbox(canvas, "Fly", camera->flies, plain(GIM_ACTION_TOGGLE_FLYING));
    gim_ui_same_line(SECOND_COLUMN * canvas->scale);
    gim_widget_checkbox(canvas, "Axes", viewer->shows[GIM_LAYER_AXES],
                        (gim_action){.kind = GIM_ACTION_TOGGLE_LAYER, .layer = GIM_LAYER_AXES});
}

static void draw_keyframe(gim_canvas *canvas, const gim_keyframe *key, size_t index) {
    g_autofree char *show = g_strdup_printf("%5.2f s###keyframe %zu", key->time, index);
    gim_widget_button(canvas, show,
                      (gim_action){.kind = GIM_ACTION_SHOW_KEYFRAME, .amount = key->time});
    gim_ui_same_line(0);
    gim_widget_text(GIM_DIM_INK, "%4.0f\u00B0%3.0f\u00B0", remainder(key->orbit.yaw, 360),
                    key->orbit.elevation);
    gim_ui_same_line(0);
    g_autofree char *replace = g_strdup_printf("Replace##%zu", index);
    gim_widget_button(canvas, replace,
                      (gim_action){.kind = GIM_ACTION_REPLACE_KEYFRAME, .amount = key->time});
    gim_ui_same_line(0);
    g_autofree char *remove = g_strdup_printf("Remove##%zu", index);
    gim_widget_button(canvas, remove,
                      sending((gim_event){.kind = GIM_EVENT_REMOVE_KEYFRAME, .amount = key->time}));
}

static void draw_path(gim_canvas *canvas, const gim_shader *shader, const gim_camera_pose *pose) {
    gim_widget_button(canvas, "Add keyframe", plain(GIM_ACTION_ADD_KEYFRAME));
    if (!gim_shader_keyframe(shader, 0))
        return;
    gim_ui_same_line(0);
    gim_widget_button(canvas, "Play path", plain(GIM_ACTION_PLAY_PATH));
    gim_ui_same_line(0);
    gim_action leave = {.kind = GIM_ACTION_PLACE_CAMERA, .place = pose->keyframe};
    gim_action join = sending((gim_event){.kind = GIM_EVENT_CAMERA_PATH, .follows_path = true});
    gim_widget_checkbox(canvas, "Follow", pose->follows_path, pose->follows_path ? leave : join);
    for (size_t i = 0; gim_shader_keyframe(shader, i); i++)
        draw_keyframe(canvas, gim_shader_keyframe(shader, i), i);
}

static void draw_matrix(const char *name, const double columns[16]) {
    gim_ui_text(GIM_DIM_INK, name);
    for (int row = 0; row < 4; row++)
        gim_widget_text(GIM_INK, "%7.3f %7.3f %7.3f %7.3f", columns[row], columns[4 + row],
                        columns[8 + row], columns[12 + row]);
}

static void draw_matrices(const gim_camera_info *camera) {
    gim_ui_text(GIM_DIM_INK, "iEye");
    gim_widget_text(GIM_INK, "%7.3f %7.3f %7.3f", camera->eye[0], camera->eye[1], camera->eye[2]);
    draw_matrix("iView", camera->view);
    draw_matrix("iProjection", camera->projection);
}

void gim_camera_panel_draw(gim_camera_panel *panel, gim_canvas *canvas, const gim_shader *shader,
                           const gim_viewer *viewer) {
    gim_camera_info camera = gim_shader_camera(shader);
    gim_camera_pose pose = gim_shader_camera_pose(shader);
    gim_navigation_info navigation = gim_shader_navigation(shader);
    if (!navigation.uses_camera && !navigation.awaits_vr)
        gim_ui_text(GIM_ACCENT_INK, "This shader does not read it.");
    draw_views(canvas);
    draw_place(canvas, &pose);
    draw_lens(canvas, &pose);
    draw_modes(canvas, &camera, viewer);
    gim_ui_separator();
    draw_path(canvas, shader, &pose);
    gim_ui_separator();
    gim_ui_checkbox("Matrices", &panel->shows_matrices);
    if (panel->shows_matrices)
        draw_matrices(&camera);
}
