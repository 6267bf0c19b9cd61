#include "studio/camera_edits.h"

#include "gimbal/camera_path.h"

/* If the event is refused, the user is told why. */
static bool send_event(gim_player *player, gim_messages *messages, gim_event event) {
    gim_error problem;
    if (gim_player_send(player, &event, &problem))
        return true;
    gim_messages_warn(messages, &problem);
    return false;
}

static void follow_path(gim_player *player, gim_messages *messages, bool follows) {
    send_event(player, messages,
               (gim_event){.kind = GIM_EVENT_CAMERA_PATH, .follows_path = follows});
}

static void place_camera(gim_player *player, gim_messages *messages, const gim_keyframe *place) {
    if (!send_event(player, messages, (gim_event){.kind = GIM_EVENT_ORBIT, .orbit = place->orbit}))
        return;
    const double *target = place->target;
    send_event(player, messages,
               (gim_event){.kind = GIM_EVENT_TARGET, .point = {target[0], target[1], target[2]}});
}

static bool has_keyframe_at(const gim_shader *shader, double time) {
    for (size_t i = 0; gim_shader_keyframe(shader, i); i++)
        if (gim_shader_keyframe(shader, i)->time == time)
            return true;
    return false;
}

/* Makes the present view the keyframe at `time`. */
static void set_keyframe(gim_player *player, gim_messages *messages, double time) {
    gim_camera_pose pose = gim_shader_camera_pose(player->shader);
    gim_keyframe keyframe = pose.keyframe;
    keyframe.time = time;
    if (has_keyframe_at(player->shader, time))
        send_event(player, messages,
                   (gim_event){.kind = GIM_EVENT_REMOVE_KEYFRAME, .amount = time});
    send_event(player, messages, (gim_event){.kind = GIM_EVENT_KEYFRAME, .keyframe = keyframe});
    /* The camera joins the path only where that leaves the picture as it is. */
    follow_path(player, messages, pose.follows_path || time == pose.keyframe.time);
}

static void add_keyframe(gim_player *player, gim_messages *messages) {
    double time = gim_shader_camera_pose(player->shader).keyframe.time;
    bool replaces = has_keyframe_at(player->shader, time);
    set_keyframe(player, messages, time);
    if (!has_keyframe_at(player->shader, time))
        return;
    g_autofree char *news =
        g_strdup_printf("%s the keyframe at %.2f s", replaces ? "replaced" : "added", time);
    gim_messages_tell(messages, GIM_REPORT_NOTE, news);
}

static void start_path_at(gim_player *player, gim_messages *messages, double time, bool is_paused) {
    follow_path(player, messages, true);
    if (player->clock.is_paused != is_paused)
        gim_player_toggle_pause(player);
    gim_clock_seek(&player->clock, MAX(time, 0), gim_now());
}

static void play_path(gim_player *player, gim_messages *messages) {
    const gim_keyframe *first = gim_shader_keyframe(player->shader, 0);
    if (first)
        start_path_at(player, messages, first->time, false);
}

void gim_edit_camera(gim_player *player, gim_messages *messages, const gim_action *action) {
    switch (action->kind) {
    case GIM_ACTION_PLACE_CAMERA: place_camera(player, messages, &action->place); break;
    case GIM_ACTION_ADD_KEYFRAME: add_keyframe(player, messages); break;
    case GIM_ACTION_REPLACE_KEYFRAME: set_keyframe(player, messages, action->amount); break;
    case GIM_ACTION_SHOW_KEYFRAME: start_path_at(player, messages, action->amount, true); break;
    case GIM_ACTION_PLAY_PATH: play_path(player, messages); break;
    default: g_assert_not_reached();
    }
}
