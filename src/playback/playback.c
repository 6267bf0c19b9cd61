#include "playback/playback.h"

#include "base/loop.h"
#include "playback/camera_path.h"
#include "playback/preset.h"

enum { KEY_SHIFT = 16 };
static const float SHIFTED_FLIGHT_SPEED = 4;

static GHashTable *new_parameters(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

static void add_parameter(void *name, void *values, void *parameters) {
    g_hash_table_insert(parameters, g_strdup(name), g_array_ref(values));
}

static GHashTable *copy_parameters(GHashTable *parameters) {
    GHashTable *copy = new_parameters();
    g_hash_table_foreach(parameters, add_parameter, copy);
    return copy;
}

gim_playback *gim_playback_new(void) {
    gim_playback *playback = g_new(gim_playback, 1);
    *playback = (gim_playback){.width = 1280,
                               .height = 720,
                               .fps = 60,
                               .start_time = NAN,
                               .frame = -1,
                               .date = {2000, 0, 1, 0},
                               .model.scale = 1,
                               .presets = gim_presets_new(),
                               .parameters = new_parameters(),
                               .start_parameters = new_parameters()};
    gim_camera_init(&playback->camera);
    return playback;
}

gim_playback *gim_playback_copy(const gim_playback *playback) {
    gim_playback *copy = g_memdup2(playback, sizeof *playback);
    copy->camera.keyframes = g_array_copy(playback->camera.keyframes);
    g_array_ref(copy->camera.home_keyframes);
    copy->parameters = copy_parameters(playback->parameters);
    copy->start_parameters = copy_parameters(playback->start_parameters);
    copy->presets = gim_presets_new();
    gim_presets_append(copy->presets, playback->presets);
    copy->script = gim_script_ref(playback->script);
    return copy;
}

void gim_playback_free(gim_playback *playback) {
    if (!playback)
        return;
    gim_script_unref(playback->script);
    g_ptr_array_unref(playback->presets);
    g_hash_table_unref(playback->parameters);
    g_hash_table_unref(playback->start_parameters);
    gim_camera_clear(&playback->camera);
    g_free(playback);
}

void gim_playback_set_loop(gim_playback *playback, double seconds) {
    playback->loop = seconds;
    playback->camera.loop = seconds;
}

double gim_playback_rate(const gim_playback *playback) {
    return gim_loop_rate(playback->loop, playback->fps);
}

int gim_playback_first_frame(const gim_playback *playback) {
    if (isnan(playback->start_time))
        return playback->start_frame;
    return (int)fmin(round(playback->start_time * gim_playback_rate(playback)), GIM_MAX_FRAME);
}

/* Whole loops are left out before dividing, so that each loop has exactly the same times. */
static double time_after(const gim_playback *playback, double start, double frames) {
    if (playback->loop > 0)
        frames = fmod(frames, gim_loop_frames(playback->loop, playback->fps));
    return gim_loop_wrap(start + frames / gim_playback_rate(playback), playback->loop);
}

/* A start that was given as a time need not fall on a frame, and then shifts all later frames. */
static double time_of_frame(const gim_playback *playback, int frame) {
    int first = gim_playback_first_frame(playback);
    if (isnan(playback->start_time) || frame < first)
        return time_after(playback, 0, frame);
    return time_after(playback, playback->start_time, frame - first);
}

double gim_playback_first_time(const gim_playback *playback) {
    return time_of_frame(playback, gim_playback_first_frame(playback));
}

/* A click or a key press is seen by one frame only. iMouse.w is negative after that frame. */
static void forget_seen_presses(gim_playback *playback) {
    if (playback->has_unseen_input)
        return;
    if (playback->was_clicked)
        playback->mouse[3] = 0 - playback->mouse[3];
    playback->was_clicked = false;
    memset(playback->keys.pressed, 0, sizeof playback->keys.pressed);
    memset(playback->keys.released, 0, sizeof playback->keys.released);
}

void gim_playback_send(gim_playback *playback, const gim_event *event) {
    forget_seen_presses(playback);
    playback->has_unseen_input = true;
    /* A replay gives the event at the next frame's time, on which a turning camera depends. */
    double time = playback->time;
    if (playback->has_fixed_step)
        playback->time = time_of_frame(playback, MIN(playback->frame, INT_MAX - 1) + 1);
    gim_playback_apply(playback, event);
    playback->time = time;
}

static float key_axis(const gim_keyboard *keys, int positive, int negative) {
    float speed = keys->held[KEY_SHIFT] ? SHIFTED_FLIGHT_SPEED : 1;
    return speed * (float)((keys->held[positive] > 0) - (keys->held[negative] > 0));
}

/* Says whether the camera is flying at all. */
static bool flight_direction(const gim_playback *playback, vec3 direction) {
    direction[0] = key_axis(&playback->keys, 'D', 'A');
    direction[1] = key_axis(&playback->keys, 'E', 'Q');
    direction[2] = key_axis(&playback->keys, 'S', 'W');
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

void gim_playback_end_frame(gim_playback *playback) {
    forget_seen_presses(playback);
    playback->has_unseen_input = false;
}

static void set_clock(gim_playback *playback, int frame) {
    playback->frame = frame;
    playback->time = time_of_frame(playback, frame);
    playback->time_delta = 1 / gim_playback_rate(playback);
    playback->frame_rate = playback->fps;
}

/* The frame of the script's next event, or INT_MAX. */
static int next_event_frame(const gim_playback *playback) {
    if (!playback->script || playback->next_line >= playback->script->lines->len)
        return INT_MAX;
    return g_array_index(playback->script->lines, gim_script_line, playback->next_line).frame;
}

static void begin_fixed_frame(gim_playback *playback, int frame) {
    gim_playback_end_frame(playback);
    set_clock(playback, frame);
    playback->has_fixed_step = true;
    while (next_event_frame(playback) <= frame) {
        const GArray *lines = playback->script->lines;
        gim_playback_apply(playback,
                           &g_array_index(lines, gim_script_line, playback->next_line).event);
        playback->next_line++;
    }
    gim_playback_move_camera(playback, playback->time_delta);
}

static void restore_parameter(gim_playback *playback, const char *name) {
    GArray *values = g_hash_table_lookup(playback->start_parameters, name);
    if (values)
        add_parameter((char *)name, values, playback->parameters);
    else
        g_hash_table_remove(playback->parameters, name);
}

static void undo_script(gim_playback *playback) {
    for (guint i = 0; i < playback->next_line; i++) {
        const gim_event *event = &g_array_index(playback->script->lines, gim_script_line, i).event;
        if (event->kind == GIM_EVENT_SET || event->kind == GIM_EVENT_RESET_PARAMETER)
            restore_parameter(playback, event->parameter.name);
        if (event->kind == GIM_EVENT_KEYFRAME || event->kind == GIM_EVENT_REMOVE_KEYFRAME)
            gim_camera_restore_path(&playback->camera);
    }
    playback->next_line = 0;
    playback->buttons = 0;
    playback->was_clicked = false;
    playback->camera.now = playback->camera.home;
    playback->camera.now.follows_path &= playback->camera.keyframes->len > 0;
    playback->camera.remaining = 0;
    playback->keys = (gim_keyboard){0};
    memset(playback->mouse, 0, sizeof playback->mouse);
    memset(playback->pointer, 0, sizeof playback->pointer);
}

void gim_playback_rewind(gim_playback *playback) {
    if (playback->script && playback->frame >= 0)
        undo_script(playback);
    playback->frame = -1;
    playback->has_fixed_step = false;
}

void gim_playback_seek(gim_playback *playback, int frame) {
    if (frame < playback->frame && playback->script)
        gim_playback_rewind(playback);
    set_clock(playback, MIN(playback->frame, frame));
    /* Frames in which nothing happens are jumped over. */
    while (playback->frame < frame) {
        int next = playback->frame + 1;
        if (!gim_playback_camera_is_moving(playback))
            next = CLAMP(next_event_frame(playback), next, frame);
        begin_fixed_frame(playback, next);
    }
}
