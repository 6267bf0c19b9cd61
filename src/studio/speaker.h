/* The sound devices. Without one, or without PortAudio, there is silence. Main thread. */
#pragma once

#include "render/sound.h"

typedef struct gim_speaker gim_speaker;

/* Opens nothing yet. */
gim_speaker *gim_speaker_new(void);
void gim_speaker_free(gim_speaker *speaker);

/* Any thread may listen through it. It hears nothing until it has been opened. */
const gim_microphone *gim_speaker_microphone(gim_speaker *speaker);

/* Opens or closes each device to suit, and drops any sound already made. Fails if one that is
 * wanted cannot be opened. */
bool gim_speaker_configure(gim_speaker *speaker, bool output, bool input, gim_error *err);

/* Keeps the sound at the playback's time, drawing more of it as needed. While it `plays`, call this
 * at least once a second. Returns whether an output is open. */
bool gim_speaker_follow(gim_speaker *speaker, gim_scene *scene, const gim_playback *playback,
                        double time, bool plays);
