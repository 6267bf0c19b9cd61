/* Playback state as options, with each number in the shortest form that gives the same float. */
#pragma once

#include "playback/playback.h"

/* The options that give the camera and the model, in an order in which they may be applied. */
gim_settings *gim_playback_camera_options(const gim_playback *playback);
/* The same for a camera that has been given these options, in written order. */
gim_settings *gim_stated_camera_options(const gim_settings *stated);

gim_event gim_keyframe_option(const gim_keyframe *keyframe);
void gim_settings_add_parameter(gim_settings *settings, const char *name, const double *values,
                                size_t count);
/* Whether both have the same options of that kind, in the same order. */
bool gim_settings_agree(const gim_settings *a, const gim_settings *b, gim_event_kind kind);
/* Adds copies of the options of that kind among `more`. */
void gim_settings_append_kind(gim_settings *settings, const gim_settings *more,
                              gim_event_kind kind);
