/* Moving the player to another time or frame. Each function only asks; gim_player_draw does it. */
#pragma once

#include "studio/player.h"

/* Both fail while events are recorded. A shader with state is paused by either, and cannot step
 * back further than its history goes. */
bool gim_player_scrub(gim_player *player, double time, gim_error *err);
bool gim_player_step_back(gim_player *player, gim_error *err);
/* After a step back, this is the next frame as it was first drawn, unless there has been input. */
void gim_player_step(gim_player *player);

/* The rest is what player.c and seeking.c need of each other. */

/* How long catching up or seeking may keep the window from its events. */
#define GIM_CATCH_UP_SECONDS 0.05

/* Returns after a moment if there is more to do. `desc` is for the last frame. */
bool gim_player_go_on_seeking(gim_player *player, gim_frame_desc desc, gim_error *err);

void gim_player_pause(gim_player *player);
/* Fills in the date, and makes that the shader's present frame. */
void gim_player_advance_to(gim_player *player, gim_tick tick);
/* Sets the clock to the shader's present frame. */
void gim_player_follow_shader(gim_player *player);
/* Both draw and wait. The second may stop at a frame on the way. */
bool gim_player_draw_present(gim_player *player, gim_frame_desc desc, gim_error *err);
bool gim_player_draw_recalled(gim_player *player, int frame, gim_frame_desc desc, gim_error *err);
