/* What the camera panel and its key ask for. Each edit is made of simpler actions, and reaches the
 * shader as events, so it is recorded. */
#pragma once

#include "studio/perform.h"

/* `action` places the camera, or is about its keyframes or its path. */
void gim_edit_camera(const gim_action *action, const gim_action_targets *targets);
