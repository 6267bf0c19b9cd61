/* Starts workers, hands them files, and ends them. See test_workers.h. */
#include <uv.h>

#include "base/os.h"
#include "cli/print.h"
#include "cli/test_workers.h"
#include "cli/watchdog.h"
#include "own_path.h"

/* Each worker has a context of its own, which takes memory. */
enum { MAX_DEFAULT_JOBS = 8 };
/* After Ctrl-C. The main thread may be blocked on standard output for ever. */
enum { SECONDS_TO_END = 5 };
enum { NO_FILE = -1 };

typedef struct {
    uv_loop_t loop;
    uv_async_t interruption;
    const gim_test_run *run;
    gim_test_progress *progress;
    GStrv command;
    int jobs;
    GPtrArray *workers; /* those that have not ended */
    GArray *waiting;    /* guint: the files that have not been started, in order */
    int is_interrupted; /* atomic */
    gim_error failure;  /* of starting a worker; GIM_OK if there is none */
} pool;

typedef struct {
    pool *pool;
    uv_process_t process;
    uv_pipe_t input, output;
    int open_handles;
    GString *unread;      /* of its output */
    int file;             /* that it is running, or NO_FILE */
    bool knows_inputs;    /* it has had a request */
    size_t known_goldens; /* how many of those that have passed it has been told of */
    bool has_timed_out;
    int64_t exit_status;
    int signal;
} worker;

static void hand_out_files(pool *p);

static bool is_ending(pool *p) {
    return g_atomic_int_get(&p->is_interrupted) || p->failure.status != GIM_OK ||
           p->progress->fatal.status != GIM_OK;
}

/* The worker has ended, and all that it wrote has been read. */
static void report_end(const worker *w) {
    bool is_clean = w->file == NO_FILE && !w->signal && !w->exit_status;
    if (is_clean || w->has_timed_out || is_ending(w->pool))
        return;
    gim_error error;
    gim_error_set(&error, GIM_CODE_HELPER, "the process that ran the tests ended with %s %lld",
                  w->signal ? "signal" : "status",
                  (long long)(w->signal ? w->signal : w->exit_status));
    if (w->file == NO_FILE)
        gim_print_error(&error, GIM_SEVERITY_WARNING);
    else
        gim_test_progress_add(w->pool->progress, w->file,
                              gim_test_message(GIM_TEST_STOPPED, gim_encode_error(&error)));
}

static void on_closed(uv_handle_t *handle) {
    worker *w = handle->data;
    w->open_handles--;
    if (w->open_handles)
        return;
    pool *p = w->pool;
    g_ptr_array_remove(p->workers, w);
    report_end(w);
    g_string_free(w->unread, true);
    g_free(w);
    hand_out_files(p);
}

static void close_handle(void *handle) {
    if (!uv_is_closing(handle))
        uv_close(handle, on_closed);
}

/* Closing its input ends a worker at once, and lets it remove any unfinished file. */
static void dismiss(worker *w) {
    close_handle(&w->input);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal) {
    worker *w = process->data;
    w->exit_status = status;
    w->signal = signal;
    dismiss(w);
    close_handle(process);
}

/* Anything but a message is the driver's own output. */
static void take_message(worker *w, const char *line) {
    g_autoptr(json_t) message = json_loads(line, 0, NULL);
    if (!json_is_integer(json_array_get(message, 0)) || w->file == NO_FILE) {
        if (*line)
            gim_print_line(stderr, "%s", line);
        return;
    }
    gim_test_message_kind kind =
        gim_test_progress_add(w->pool->progress, w->file, g_steal_pointer(&message));
    if (kind == GIM_TEST_STOPPED) {
        w->has_timed_out = true;
        dismiss(w);
    }
    if (kind == GIM_TEST_STOPPED || kind == GIM_TEST_DONE) {
        w->file = NO_FILE;
        hand_out_files(w->pool);
    }
}

static void allocate(uv_handle_t *handle, size_t size, uv_buf_t *buffer) {
    *buffer = uv_buf_init(g_malloc(size), (unsigned)size);
}

static void on_output(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    worker *w = stream->data;
    g_autofree char *bytes = buffer->base;
    if (size < 0) {
        dismiss(w);
        close_handle(stream);
        return;
    }
    g_string_append_len(w->unread, bytes, size);
    for (char *line = gim_take_line(w->unread); line; line = gim_take_line(w->unread)) {
        take_message(w, line);
        g_free(line);
    }
}

static worker *start_worker(pool *p) {
    worker *w = g_new(worker, 1);
    *w = (worker){.pool = p, .open_handles = 3, .unread = g_string_new(NULL), .file = NO_FILE};
    uv_pipe_init(&p->loop, &w->input, false);
    uv_pipe_init(&p->loop, &w->output, false);
    uv_stdio_container_t streams[] = {
        {.flags = UV_CREATE_PIPE | UV_READABLE_PIPE, .data.stream = (uv_stream_t *)&w->input},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&w->output},
        {.flags = UV_INHERIT_FD, .data.fd = fileno(stderr)}};
    uv_process_options_t options = {.exit_cb = on_process_exit,
                                    .file = p->command[0],
                                    .args = p->command,
                                    .stdio_count = GIM_COUNT(streams),
                                    .stdio = streams};
    int result = uv_spawn(&p->loop, &w->process, &options);
    w->process.data = w;
    w->input.data = w;
    w->output.data = w;
    g_ptr_array_add(p->workers, w);
    if (result == 0) {
        uv_read_start((uv_stream_t *)&w->output, allocate, on_output);
        return w;
    }
    gim_error_set(&p->failure, GIM_CODE_HELPER, "cannot start '%s' to run tests: %s", p->command[0],
                  uv_strerror(result));
    close_handle(&w->process);
    close_handle(&w->output);
    return NULL;
}

/* A write fails only if the worker has ended, which is noticed by itself. */
static void on_written(uv_write_t *request, int status) {
    g_free(request->data);
    g_free(request);
}

static void request_file(worker *w, guint file) {
    const gim_test_progress *progress = w->pool->progress;
    json_t *inputs = json_array();
    if (!w->knows_inputs)
        for (const char *const *path = gim_test_run_dependencies(w->pool->run); *path; path++)
            json_array_append_new(inputs, gim_encode_path(*path));
    w->knows_inputs = true;
    json_t *goldens = json_array();
    for (; w->known_goldens < json_array_size(progress->passed_goldens); w->known_goldens++)
        json_array_append(goldens, json_array_get(progress->passed_goldens, w->known_goldens));
    char *line = gim_encode_line(json_pack("{s:o, s:o, s:o}", "file",
                                           gim_encode_path(progress->files->pdata[file]), "inputs",
                                           inputs, "goldens", goldens));
    w->file = (int)file;
    uv_write_t *request = g_new(uv_write_t, 1);
    request->data = line;
    uv_buf_t buffer = uv_buf_init(line, (unsigned)strlen(line));
    int result = uv_write(request, (uv_stream_t *)&w->input, &buffer, 1, on_written);
    if (result < 0)
        on_written(request, result);
}

static bool is_idle(const worker *w) {
    return w->file == NO_FILE && !uv_is_closing((const uv_handle_t *)&w->input);
}

/* An idle worker, or a new one if there may be more. */
static worker *find_worker(pool *p) {
    GIM_EACH_POINTER (worker, w, p->workers)
        if (is_idle(w))
            return w;
    return (int)p->workers->len < p->jobs ? start_worker(p) : NULL;
}

/* Files that share a golden image run in their order, since the first decides what it holds. */
static void start_ready_files(pool *p) {
    guint next = 0;
    while (next < p->waiting->len) {
        guint file = g_array_index(p->waiting, guint, next);
        if (gim_test_run_files_before(p->run, file) > p->progress->reported) {
            next++;
            continue;
        }
        /* Once a file has ended the run, only those that the report needs before it may start. */
        if (p->progress->is_ending && file > p->progress->reported)
            return;
        worker *w = find_worker(p);
        if (!w)
            return;
        request_file(w, file);
        g_array_remove_index(p->waiting, next);
    }
}

static void hand_out_files(pool *p) {
    if (!is_ending(p))
        start_ready_files(p);
    GIM_EACH_POINTER (worker, w, p->workers)
        if (is_ending(p) || (is_idle(w) && !p->waiting->len))
            dismiss(w);
}

static void on_interruption(uv_async_t *handle) {
    hand_out_files(handle->data);
}

/* Runs on the watchdog's thread. */
static void interrupt(void *self) {
    pool *p = self;
    gim_os_exit_within(SECONDS_TO_END);
    g_atomic_int_set(&p->is_interrupted, true);
    uv_async_send(&p->interruption);
}

/* A worker has our own options. It takes its files from requests, and not from its operands. */
static GStrv make_command(const gim_arguments *arguments, gim_error *err) {
    g_autofree char *program = gim_own_path(err);
    if (!program)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program, "test", "--worker", NULL);
    g_strv_builder_addv(words, (const char **)arguments->words);
    return g_strv_builder_end(words);
}

/* Returns 0 or a libuv error code. The loop ends with the last worker. */
static int run_loop(pool *p) {
    int result = uv_loop_init(&p->loop);
    if (result < 0)
        return result;
    result = uv_async_init(&p->loop, &p->interruption, on_interruption);
    if (result == 0) {
        p->interruption.data = p;
        uv_unref((uv_handle_t *)&p->interruption);
        gim_watchdog_quit_with(interrupt, p);
        hand_out_files(p);
        uv_run(&p->loop, UV_RUN_DEFAULT);
        gim_watchdog_quit_with(NULL, NULL);
        uv_close((uv_handle_t *)&p->interruption, NULL);
        uv_run(&p->loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&p->loop);
    return result;
}

bool gim_run_in_workers(const gim_test_run *run, gim_test_progress *progress, gim_error *err) {
    const gim_arguments *arguments = progress->report->arguments;
    g_auto(GStrv) command = make_command(arguments, err);
    if (!command)
        return false;
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    g_autoptr(GArray) waiting = GIM_ARRAY(guint);
    for (guint file = 0; file < progress->files->len; file++)
        g_array_append_val(waiting, file);
    int default_jobs = MIN((int)uv_available_parallelism(), MAX_DEFAULT_JOBS);
    pool p = {.run = run,
              .progress = progress,
              .command = command,
              .jobs = arguments->jobs.is_given ? arguments->jobs.value : default_jobs,
              .workers = workers,
              .waiting = waiting};
    /* Each worker has a watchdog of its own. */
    gim_watchdog_arm(0, NULL, NULL);
    int result = run_loop(&p);
    if (g_atomic_int_get(&p.is_interrupted))
        gim_watchdog_exit_interrupted();
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot run tests side by side: %s",
                        uv_strerror(result));
    *err = p.failure;
    return p.failure.status == GIM_OK;
}
