/* What the camera panel and its key ask for. Each edit is sent as events, so it is recorded. */
#pragma once

#include "studio/action.h"
#include "studio/messages.h"
#include "studio/player.h"

/* `action` places the camera, or is about its keyframes or its path. While events are recorded or
 * replayed the time cannot jump, so showing a keyframe or playing the path leaves it as it is. */
void gim_edit_camera(gim_player *player, gim_messages *messages, const gim_action *action);
