#include "playback/playback.h"

#include "playback/options.h"

gim_playback *gim_playback_new(void) {
    gim_playback *playback = g_new0(gim_playback, 1);
    *playback = (gim_playback){
        .width = 1280,
        .height = 720,
        .fps = 60,
        .start_time = NAN,
        .frame = -1,
        .date = {2000, 0, 1, 0},
        .camera = {.now.view = gim_view_default(),
                   .home.view = gim_view_default(),
                   .keyframes = GIM_ARRAY(gim_keyframe)},
        .model = {[6] = 1},
        .parameters =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
    };
    return playback;
}

void gim_playback_free(gim_playback *playback) {
    if (!playback)
        return;
    gim_script_free(playback->script);
    g_hash_table_unref(playback->parameters);
    g_array_unref(playback->camera.keyframes);
    g_free(playback);
}

int gim_playback_first_frame(const gim_playback *playback) {
    if (isnan(playback->start_time))
        return playback->start_frame;
    return (int)fmin(round(playback->start_time * playback->fps), GIM_MAX_FRAME);
}

double gim_playback_first_time(const gim_playback *playback) {
    return isnan(playback->start_time) ? playback->start_frame / playback->fps
                                       : playback->start_time;
}

static void set_clock(gim_playback *playback, int frame) {
    int first = gim_playback_first_frame(playback);
    playback->frame = frame;
    playback->time = isnan(playback->start_time) || frame < first
                         ? frame / playback->fps
                         : playback->start_time + (frame - first) / playback->fps;
    playback->time_delta = 1 / playback->fps;
    playback->frame_rate = playback->fps;
}

static const gim_event *next_event(const gim_playback *playback) {
    const GArray *events = playback->script ? playback->script->events : NULL;
    return events && playback->next_event < events->len
               ? &g_array_index(events, gim_event, playback->next_event)
               : NULL;
}

/* Parameters that the script has set keep their values until it sets them again. */
static void restart_script(gim_playback *playback) {
    playback->frame = -1;
    playback->next_event = playback->buttons = 0;
    playback->camera.now = playback->camera.home;
    memset(playback->mouse, 0, sizeof playback->mouse);
    memset(playback->keys, 0, sizeof playback->keys);
}

void gim_playback_begin_frame(gim_playback *playback, int frame) {
    set_clock(playback, frame);
    for (const gim_event *event; (event = next_event(playback)) && event->frame <= frame;
         playback->next_event++)
        gim_playback_handle(playback, event);
    gim_playback_move_camera(playback, playback->time_delta);
}

void gim_playback_seek(gim_playback *playback, int frame) {
    if (frame < playback->frame && playback->script)
        restart_script(playback);
    set_clock(playback, MIN(playback->frame, frame));
    while (playback->frame < frame) {
        gim_playback_end_frame(playback);
        const gim_event *event = next_event(playback);
        int next = gim_playback_camera_is_moving(playback) ? playback->frame + 1 : frame;
        gim_playback_begin_frame(playback,
                                 MAX(event ? MIN(next, event->frame) : next, playback->frame + 1));
    }
}

void gim_playback_end_frame(gim_playback *playback) {
    if (playback->just_pressed)
        playback->mouse[3] = 0 - playback->mouse[3];
    playback->just_pressed = false;
    memset(playback->keys[GIM_KEY_PRESSED], 0, GIM_KEYS);
    memset(playback->keys[GIM_KEY_RELEASED], 0, GIM_KEYS);
}

static bool flight_direction(const gim_playback *playback, vec3 direction) {
    static const char KEYS[3][2] = {{'D', 'A'}, {'E', 'Q'}, {'S', 'W'}};
    const uint8_t *held = playback->keys[GIM_KEY_HELD];
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)((held[(int)KEYS[axis][0]] > 0) - (held[(int)KEYS[axis][1]] > 0)) *
                          (held[GIM_KEY_SHIFT] ? 4.F : 1.F);
    return playback->camera.flies && glm_vec3_norm2(direction) > 0;
}

bool gim_playback_camera_is_moving(const gim_playback *playback) {
    vec3 direction;
    return playback->camera.remaining > 0 || flight_direction(playback, direction);
}

void gim_playback_move_camera(gim_playback *playback, double seconds) {
    vec3 direction;
    playback->camera.remaining = fmax(playback->camera.remaining - seconds, 0);
    if (flight_direction(playback, direction))
        gim_camera_fly(&playback->camera, playback->time, direction, seconds);
}

gim_event gim_playback_pointer_event(const gim_playback *playback, gim_event_kind kind,
                                     const double cursor[2], const int size[2]) {
    return (gim_event){kind, .x = cursor[0] * playback->width / MAX(size[0], 1),
                       .y = playback->height - cursor[1] * playback->height / MAX(size[1], 1)};
}

static void place_pointer(gim_playback *playback, const gim_event *event) {
    playback->pointer[0] = event->x;
    playback->pointer[1] = event->y;
    if (playback->buttons) {
        playback->mouse[0] = CLAMP(floor(event->x), 0, playback->width - 1);
        playback->mouse[1] = CLAMP(floor(event->y), 0, playback->height);
    }
}

static void move_pointer(gim_playback *playback, const gim_event *event) {
    float dx = (float)((event->x - playback->pointer[0]) / playback->height);
    float dy = (float)((event->y - playback->pointer[1]) / playback->height);
    if (playback->buttons && (dx != 0 || dy != 0))
        gim_camera_drag(&playback->camera, playback->time, dx, dy,
                        playback->buttons != 1U << GIM_BUTTON_LEFT);
    place_pointer(playback, event);
}

static void set_key(gim_playback *playback, int key, bool down) {
    if ((playback->keys[GIM_KEY_HELD][key] != 0) == down)
        return;
    playback->keys[GIM_KEY_HELD][key] = playback->keys[GIM_KEY_PRESSED][key] = down ? 255 : 0;
    playback->keys[GIM_KEY_TOGGLED][key] ^= down ? 255 : 0;
    playback->keys[GIM_KEY_RELEASED][key] = down ? 0 : 255;
}

void gim_playback_handle(gim_playback *playback, const gim_event *event) {
    gim_camera *camera = &playback->camera;
    switch (event->kind) {
    case GIM_EVENT_MOVE: move_pointer(playback, event); break;
    case GIM_EVENT_PRESS:
        playback->buttons |= 1U << event->code;
        playback->just_pressed = true;
        place_pointer(playback, event);
        memcpy(playback->mouse + 2, playback->mouse, 2 * sizeof(double));
        break;
    case GIM_EVENT_RELEASE:
        playback->buttons &= ~(1U << event->code);
        playback->mouse[2] = playback->buttons ? playback->mouse[2] : 0 - fabs(playback->mouse[2]);
        break;
    case GIM_EVENT_WHEEL: gim_camera_wheel(camera, playback->time, (float)event->x); break;
    case GIM_EVENT_KEY_DOWN: set_key(playback, event->code, true); break;
    case GIM_EVENT_KEY_UP: set_key(playback, event->code, false); break;
    case GIM_EVENT_GO: gim_camera_go(camera, playback->time, event->code); break;
    case GIM_EVENT_SPIN: gim_camera_spin(camera, playback->time, (float)event->x); break;
    case GIM_EVENT_OPTION: gim_option_apply(playback, event->option, event->value, NULL); break;
    }
}

#define FEED(values, ...)                                                                          \
    (memcpy(values, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__})),                     \
     (int)(sizeof((double[]){__VA_ARGS__}) / sizeof(double)))

static void model_matrix(const double model[7], mat4 world_from_model) {
    vec3 angles;
    for (int i = 0; i < 3; i++)
        angles[i] = glm_rad((float)model[3 + i]);
    glm_euler_yxz(angles, world_from_model);
    glm_scale_uni(world_from_model, (float)model[6]);
    for (int i = 0; i < 3; i++)
        world_from_model[3][i] = (float)model[i];
}

static int camera_uniform(const gim_playback *playback, const char *name, double values[16]) {
    int which = gim_word_index(name, "iEye iModel iProjection iView iViewMatrix");
    if (which < 0)
        return 0;
    gim_view view = gim_camera_view(&playback->camera, playback->time);
    mat4 matrix = GLM_MAT4_ZERO_INIT;
    if (which == 0)
        gim_view_eye(&view, matrix[0]);
    else if (which == 1)
        model_matrix(playback->model, matrix);
    else if (which == 2)
        gim_view_projection(&view, (float)playback->width / (float)playback->height, matrix);
    else
        gim_view_matrix(&view, matrix);
    /* The VS Code extension's "view matrix" is the camera's pose. */
    if (which == 4)
        glm_inv_tr(matrix);
    for (int i = 0; i < 16; i++)
        values[i] = matrix[i / 4][i % 4] + 0.0;
    return which ? 16 : 3;
}

int gim_playback_uniform(const gim_playback *p, const char *name, double values[16]) {
    if (gim_one_of(name, "iResolution u_resolution"))
        return FEED(values, p->width, p->height, 1);
    if (gim_one_of(name, "iTime iGlobalTime u_time"))
        return FEED(values, p->time);
    if (gim_one_of(name, "iTimeDelta u_delta"))
        return FEED(values, p->time_delta);
    if (gim_one_of(name, "iFrame u_frame"))
        return FEED(values, p->frame);
    if (gim_equal(name, "iFrameRate"))
        return FEED(values, p->frame_rate);
    if (gim_equal(name, "iMouse"))
        return FEED(values, p->mouse[0], p->mouse[1], p->mouse[2], p->mouse[3]);
    if (gim_equal(name, "u_mouse"))
        return FEED(values, p->pointer[0], p->pointer[1]);
    if (gim_one_of(name, "iDate u_date"))
        return FEED(values, p->date[0], p->date[1], p->date[2], p->date[3] + p->time);
    if (gim_equal(name, "iSampleRate"))
        return FEED(values, GIM_AUDIO_RATE);
    return camera_uniform(p, name, values);
}

bool gim_playback_uniform_is_animated(const gim_playback *playback, const char *name) {
    if (gim_one_of(name, "iEye iProjection iView iViewMatrix"))
        return gim_camera_is_animated(&playback->camera);
    return gim_one_of(name, "iTime iGlobalTime u_time iTimeDelta u_delta iFrame u_frame iFrameRate "
                            "iDate u_date");
}

bool gim_playback_feeds(const char *name) {
    double unused[16];
    return gim_playback_uniform(
        &(gim_playback){.width = 1, .height = 1, .camera.now.view = gim_view_default()}, name,
        unused);
}
