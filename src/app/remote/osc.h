/* Receives OSC over UDP, on a thread of its own. It never sends. */
#pragma once

#include "remote/inbox.h"

typedef struct gim_osc gim_osc;

bool gim_osc_is_built_in(void);

/* `endpoint` is [HOST:]PORT, where port 0 means any that is free. It borrows the inbox. */
gim_osc *gim_osc_open(const char *endpoint, gim_inbox *inbox, gim_error *err);
void gim_osc_close(gim_osc **osc);

/* Where it listens, as HOST:PORT. */
const char *gim_osc_endpoint(const gim_osc *osc);
