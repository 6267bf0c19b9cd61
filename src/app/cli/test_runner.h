/* Runs test files in this process, under the watchdog, and tells of them in messages. */
#pragma once

#include "cli/arguments.h"
#include "cli/test_messages.h"

/* Takes the message. A GIM_TEST_STOPPED comes on the watchdog's thread, while no other message can,
 * and the process then ends. */
typedef void gim_test_receiver(void *self, json_t *message);

typedef struct {
    const gim_arguments *arguments;
    gim_test_run *run;
    gim_test_receiver *receive;
    void *self;
} gim_test_runner;

/* Makes the `run` of a runner whose other fields are set. The runner must then stay where it is. */
void gim_test_runner_open(gim_test_runner *runner, gim_context *context,
                          const gim_settings *settings, const char *const *files);
/* Returns the file's last message, a GIM_TEST_DONE, which the receiver does not get. */
json_t *gim_test_runner_run(gim_test_runner *runner, const char *file);
