/* Reads OSC packets, which anyone may have written. */
#pragma once

#include "remote/inbox.h"

/* A slash and then printable ASCII, within GIM_MAX_CONTROL_LENGTH. */
bool gim_osc_is_address(const char *text);

/* The packet's messages, with those of its bundles in order. A malformed packet gives one problem
 * and nothing else. `data` must be aligned to four bytes. */
GPtrArray *gim_osc_read_packet(char *data, size_t size);
