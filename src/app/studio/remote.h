/* Sets the window's parameters from OSC and MIDI, and can do nothing else. Main thread. */
#pragma once

#include "studio/learning.h"
#include "studio/player.h"

/* With neither of the first two, nothing is opened. */
typedef struct {
    const char *osc;             /* [HOST:]PORT, or NULL */
    const char *midi;            /* a device's name, empty for all, or NULL */
    const char *const *bindings; /* CONTROL=NAME, NULL-terminated; may be NULL */
} gim_remote_desc;

typedef struct gim_remote gim_remote;

/* It borrows the player and the messages, and uses them only from gim_remote_start on. */
gim_remote *gim_remote_open(const gim_remote_desc *desc, gim_player *player, gim_messages *messages,
                            gim_error *err);
void gim_remote_close(gim_remote **remote);

/* Says where it listens. From now on a message calls `wake`, on another thread. */
void gim_remote_start(gim_remote *remote, void (*wake)(void));
/* Applies what has come. Returns the seconds within which to call it again, which may be infinite,
 * and are 0 if there is something new to show. */
double gim_remote_follow(gim_remote *remote);
/* Reports the options that restore the bindings, if any was learned. */
void gim_remote_report_bindings(const gim_remote *remote);

gim_learning *gim_remote_learning(gim_remote *remote);
/* Advances the learning, or says why there can be none. */
void gim_remote_learn(gim_remote *remote);
