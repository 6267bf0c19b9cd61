/* JSON messages on standard input and output, each after a Content-Length header. The language
 * server and the debug adapter both speak this way. */
#pragma once

#include "base/json.h"

/* Starts the thread that reads standard input. */
bool gim_framing_start(gim_error *err);
/* Whether gim_framing_receive would return at once: now, or after waiting at most that long. */
bool gim_framing_has_input(void);
bool gim_framing_wait(int milliseconds);
/* Waits for the next message, and returns false at the end of the input. For one that cannot be
 * read, `*message` is NULL and `problem` says why. Every number in a message is a real. */
bool gim_framing_receive(json_t **message, gim_error *problem);
/* Takes the message. Any thread may call it. */
void gim_framing_send(json_t *message);
/* Has the main thread receive a message of the program's own. Any thread. Takes the JSON. */
void gim_framing_queue(json_t *message);
