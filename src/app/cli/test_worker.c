/* One worker, as test_workers.h describes it. */
#include <uv.h>

#include "base/cleanup.h"
#include "base/os.h"
#include "cli/test_runner.h"
#include "cli/test_workers.h"
#include "cli/watchdog.h"
#include "standard_input.h"

typedef struct {
    GAsyncQueue *requests; /* json_t; a JSON null follows the last */
    int is_busy;           /* atomic: a request has not been answered in full */
} inbox;

static void read_requests(void *self) {
    inbox *in = self;
    g_autoptr(GString) input = g_string_new(NULL);
    int size;
    while (gim_read_standard_input(input, &size, NULL) && size > 0) {
        /* The next request comes only after this one has been answered. */
        g_autofree char *line = gim_take_line(input);
        json_t *request = line ? json_loads(line, 0, NULL) : NULL;
        if (!request)
            continue;
        g_atomic_int_set(&in->is_busy, true);
        g_async_queue_push(in->requests, request);
    }
    /* Nobody wants the rest of this file, and the main thread may be stuck in a draw. */
    if (g_atomic_int_get(&in->is_busy)) {
        gim_cleanup_before_exit();
        gim_os_exit_now(GIM_EXIT_FAILED);
    }
    g_async_queue_push(in->requests, json_null());
}

/* A driver may have printed part of a line, so the message starts a new one. */
static void send_message(void *unused, json_t *message) {
    g_autofree char *line = gim_encode_line(message);
    putchar('\n');
    fputs(line, stdout);
    fflush(stdout);
}

static void add_paths(gim_test_run *run, const json_t *paths,
                      void (*add)(gim_test_run *run, const char *path)) {
    for (size_t i = 0; i < json_array_size(paths); i++) {
        g_autofree char *path = gim_decode_path(json_array_get(paths, i));
        add(run, path);
    }
}

static void answer_requests(inbox *in, gim_test_runner *runner) {
    for (;;) {
        g_autoptr(json_t) request = g_async_queue_pop(in->requests);
        if (json_is_null(request))
            return;
        add_paths(runner->run, json_object_get(request, "inputs"), gim_test_run_add_dependency);
        add_paths(runner->run, json_object_get(request, "goldens"), gim_test_run_keep_golden);
        g_autofree char *file = gim_decode_path(json_object_get(request, "file"));
        json_t *done = gim_test_runner_run(runner, file);
        g_atomic_int_set(&in->is_busy, false);
        send_message(NULL, done);
    }
}

/* Ctrl-C reaches the parent too, which ends its workers and reports it once. */
static void leave_to_parent(void *unused) {}

bool gim_serve_as_worker(const gim_arguments *arguments, gim_context *context, gim_error *err) {
    gim_watchdog_quit_with(leave_to_parent, NULL);
    gim_watchdog_arm(0, NULL, NULL);
    g_autoptr(GAsyncQueue) requests = g_async_queue_new();
    inbox in = {.requests = requests};
    uv_thread_t reader;
    int result = uv_thread_create(&reader, read_requests, &in);
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread to read standard input: %s",
                        uv_strerror(result));
    gim_test_runner runner = {.arguments = arguments, .receive = send_message};
    gim_test_runner_open(&runner, context, arguments->settings, NULL);
    answer_requests(&in, &runner);
    uv_thread_join(&reader);
    gim_test_run_destroy(&runner.run);
    return true;
}
