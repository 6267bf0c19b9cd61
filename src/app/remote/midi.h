/* Receives MIDI controllers, notes and pitch bend, as values from 0 to 1. It never sends, and it
 * starts no JACK server. */
#pragma once

#include "remote/inbox.h"

typedef struct gim_midi gim_midi;

bool gim_midi_is_built_in(void);

/* Whether it is the name of one, such as "ch1/cc74", "ch10/note36" or "ch16/bend". */
bool gim_midi_is_control(const char *text);

/* Opens the device that has this name, or else each whose name holds it in any letter case. So an
 * empty name means all. It borrows the inbox. */
gim_midi *gim_midi_open(const char *name, gim_inbox *inbox, gim_error *err);
void gim_midi_close(gim_midi **midi);

/* The names of those that it opened, in quotes and between commas. */
const char *gim_midi_devices(const gim_midi *midi);
