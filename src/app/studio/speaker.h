/* The sound devices. Without one, or without PortAudio, there is silence. Main thread. */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

typedef struct gim_speaker gim_speaker;

/* Opens nothing yet. */
gim_speaker *gim_speaker_create(void);
void gim_speaker_destroy(gim_speaker **speaker);

/* Any thread may listen through it. It hears nothing until the input has been opened. */
gim_microphone gim_speaker_microphone(gim_speaker *speaker);

/* Opens or closes each device to suit, and drops any sound already made. Fails if one that is
 * wanted cannot be opened; the other is still seen to. */
bool gim_speaker_configure(gim_speaker *speaker, bool wants_output, bool wants_input,
                           gim_error *err);

/* Keeps the sound at the shader's `time`, drawing more of it as needed. Returns the seconds within
 * which to call it again, which are infinite unless something plays. */
double gim_speaker_follow(gim_speaker *speaker, gim_shader *shader, double time, bool plays);
