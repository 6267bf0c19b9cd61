/* Events from text. gim_event_value is the reverse. */
#pragma once

#include "playback/event.h"

/* Both fill in a checked event, whose pointers are into the arena. */
bool gim_option_parse(gim_event_kind kind, const char *value, gim_event *event, gim_arena *arena,
                      gim_error *err);
/* `words` are the `count` that follow the action's name in an events file. */
bool gim_action_parse(gim_event_kind kind, char *const *words, int count, gim_event *event,
                      gim_arena *arena, gim_error *err);
