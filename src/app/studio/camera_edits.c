#include "studio/camera_edits.h"

#include "gimbal/camera_path.h"
#include "gimbal/explore.h"

static void send_event(const gim_action_targets *targets, gim_event event) {
    gim_action_perform(&(gim_action){.kind = GIM_ACTION_SEND, .event = event}, targets);
}

static void follow_path(const gim_action_targets *targets, bool follows) {
    send_event(targets, (gim_event){.kind = GIM_EVENT_CAMERA_PATH, .follows_path = follows});
}

/* An orbit takes the camera off its path. */
static void place_camera(const gim_action_targets *targets, const gim_keyframe *place) {
    const double *point = place->target;
    send_event(targets, (gim_event){.kind = GIM_EVENT_ORBIT, .orbit = place->orbit});
    send_event(targets,
               (gim_event){.kind = GIM_EVENT_TARGET, .point = {point[0], point[1], point[2]}});
}

static bool has_keyframe_at(const gim_shader *shader, double time) {
    for (size_t i = 0; gim_shader_keyframe(shader, i); i++)
        if (gim_shader_keyframe(shader, i)->time == time)
            return true;
    return false;
}

/* Makes the present view the keyframe at `time`. */
static void set_keyframe(const gim_action_targets *targets, double time) {
    const gim_shader *shader = targets->player->shader;
    gim_camera_pose pose = gim_shader_camera_pose(shader);
    gim_keyframe keyframe = pose.keyframe;
    keyframe.time = time;
    if (has_keyframe_at(shader, time))
        send_event(targets, (gim_event){.kind = GIM_EVENT_REMOVE_KEYFRAME, .amount = time});
    send_event(targets, (gim_event){.kind = GIM_EVENT_KEYFRAME, .keyframe = keyframe});
    /* The camera joins the path only where that leaves the picture as it is. */
    follow_path(targets, pose.follows_path || time == pose.keyframe.time);
}

static void add_keyframe(const gim_action_targets *targets) {
    const gim_shader *shader = targets->player->shader;
    if (!gim_player_has_shader(targets->player))
        return;
    gim_navigation_info navigation = gim_shader_navigation(shader);
    if (!navigation.uses_camera && !navigation.awaits_vr) {
        gim_messages_tell(targets->messages, GIM_REPORT_NOTE,
                          "this shader does not read the camera, so it has no use for keyframes");
        return;
    }
    double time = gim_shader_camera_pose(shader).keyframe.time;
    bool replaces = has_keyframe_at(shader, time);
    set_keyframe(targets, time);
    /* Until the first frame is drawn, the player takes no events. */
    if (!has_keyframe_at(shader, time))
        return;
    g_autofree char *news =
        g_strdup_printf("%s the keyframe at %.2f s", replaces ? "replaced" : "added", time);
    gim_messages_tell(targets->messages, GIM_REPORT_NOTE, news);
}

static void start_path_at(const gim_action_targets *targets, double time, bool is_paused) {
    follow_path(targets, true);
    if (targets->player->clock.is_paused != is_paused)
        gim_action_perform(&(gim_action){.kind = GIM_ACTION_TOGGLE_PAUSE}, targets);
    gim_action_perform(&(gim_action){.kind = GIM_ACTION_SEEK, .amount = time}, targets);
}

static void play_path(const gim_action_targets *targets) {
    const gim_keyframe *first = gim_shader_keyframe(targets->player->shader, 0);
    if (first)
        start_path_at(targets, first->time, false);
}

void gim_edit_camera(const gim_action *action, const gim_action_targets *targets) {
    switch (action->kind) {
    case GIM_ACTION_PLACE_CAMERA: place_camera(targets, &action->place); break;
    case GIM_ACTION_ADD_KEYFRAME: add_keyframe(targets); break;
    case GIM_ACTION_REPLACE_KEYFRAME: set_keyframe(targets, action->amount); break;
    case GIM_ACTION_SHOW_KEYFRAME: start_path_at(targets, action->amount, true); break;
    case GIM_ACTION_PLAY_PATH: play_path(targets); break;
    default: g_assert_not_reached();
    }
}
