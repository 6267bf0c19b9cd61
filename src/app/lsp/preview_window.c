#include "lsp/preview_window.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <uv.h>

#include "lsp/write_back.h"

/* The end of the window's standard error is kept, since its last line says why it failed. */
enum { LOG_BYTES = 4096 };
enum { READ_END, WRITE_END };

struct gim_preview_window {
    uv_thread_t thread;
    json_t *shown; /* the caller's last texts; the main thread's own */

    uv_mutex_t lock; /* for what follows, and for signalling `wakeup` */
    json_t *unsent;  /* a path to its text, or to null once it is closed; NULL if nothing is */
    bool must_close, has_ended;
    json_t *pin; /* the last such event; may be NULL */

    /* The rest is the thread's own, once it has started. */
    uv_loop_t loop;
    uv_async_t wakeup;
    uv_process_t process;
    bool refreshes_hints;
    uv_pipe_t input, output, errors;
    GString *unread; /* an unfinished line of the output */
    uv_write_t write;
    char *line; /* NULL unless it is being written */
    char chunk[LOG_BYTES];
    GString *log;
    int64_t exit_status;
    int exit_signal;
};

static void close_handle(uv_handle_t *handle, void *unused) {
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void write_unsent(gim_preview_window *window);

/* A failure means that the window has gone, which on_window_exit deals with. */
static void on_written(uv_write_t *request, int status) {
    gim_preview_window *window = request->handle->loop->data;
    g_clear_pointer(&window->line, g_free);
    if (status == 0)
        write_unsent(window);
}

static int append_text(const char *text, size_t size, void *string) {
    g_string_append_len(string, text, (gssize)size);
    return 0;
}

static void write_unsent(gim_preview_window *window) {
    if (window->line)
        return;
    uv_mutex_lock(&window->lock);
    g_autoptr(json_t) unsent = g_steal_pointer(&window->unsent);
    uv_mutex_unlock(&window->lock);
    if (!unsent)
        return;

    GString *line = g_string_new(NULL);
    json_dump_callback(unsent, append_text, line, JSON_COMPACT);
    g_string_append_c(line, '\n');
    uv_buf_t buffer = uv_buf_init(line->str, line->len);
    window->line = g_string_free(line, false);
    if (uv_write(&window->write, (uv_stream_t *)&window->input, &buffer, 1, on_written) < 0)
        g_clear_pointer(&window->line, g_free);
}

static void on_wakeup(uv_async_t *handle) {
    gim_preview_window *window = handle->loop->data;
    uv_mutex_lock(&window->lock);
    bool must_close = window->must_close;
    uv_mutex_unlock(&window->lock);
    if (must_close)
        uv_walk(&window->loop, close_handle, NULL);
    else
        write_unsent(window);
}

static void lend_chunk(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer) {
    gim_preview_window *window = handle->loop->data;
    *buffer = uv_buf_init(window->chunk, sizeof window->chunk);
}

static void on_errors(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    gim_preview_window *window = stream->loop->data;
    if (size < 0) {
        close_handle((uv_handle_t *)stream, NULL);
        return;
    }
    g_string_append_len(window->log, buffer->base, size);
    if (window->log->len > LOG_BYTES)
        g_string_erase(window->log, 0, (gssize)window->log->len - LOG_BYTES);
}

/* Takes the event, which may be NULL. */
static void replace_pin(gim_preview_window *window, json_t *pin) {
    static atomic_int requests;
    uv_mutex_lock(&window->lock);
    bool has_changed = pin ? !json_equal(pin, window->pin) : window->pin != NULL;
    json_decref(window->pin);
    window->pin = pin;
    uv_mutex_unlock(&window->lock);
    if (!has_changed || !window->refreshes_hints)
        return;
    g_autofree char *id = g_strdup_printf("hints %d", atomic_fetch_add(&requests, 1));
    gim_lsp_send(json_pack("{ss ss}", "id", id, "method", "workspace/inlayHint/refresh"));
}

static void take_event(gim_preview_window *window, const json_t *event) {
    const char *name = gim_json_string(event, "event");
    if (gim_equal(name, "pin"))
        replace_pin(window, json_deep_copy(event));
    else if (gim_equal(name, "edit"))
        gim_framing_queue(
            json_pack("{ss so}", "method", GIM_LSP_PREVIEW_EDIT, "params", json_deep_copy(event)));
    else if (gim_equal(name, "unsaved"))
        gim_lsp_show(GIM_LSP_INFO, "These options restore the preview's unsaved tuning: %s",
                     gim_json_string(event, "message"));
}

static void on_output(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    gim_preview_window *window = stream->loop->data;
    if (size < 0) {
        close_handle((uv_handle_t *)stream, NULL);
        replace_pin(window, NULL);
        return;
    }
    GString *unread = window->unread;
    g_string_append_len(unread, buffer->base, size);
    while (strchr(unread->str, '\n')) {
        size_t length = strcspn(unread->str, "\n") + 1;
        g_autoptr(json_t) event = json_loadb(unread->str, length, 0, NULL);
        g_string_erase(unread, 0, (gssize)length);
        take_event(window, event);
    }
}

/* The loop goes on until both outputs have been read to their ends. */
static void on_window_exit(uv_process_t *process, int64_t status, int signal_number) {
    gim_preview_window *window = process->loop->data;
    window->exit_status = status;
    window->exit_signal = signal_number;
    uv_mutex_lock(&window->lock);
    window->has_ended = true;
    uv_mutex_unlock(&window->lock);
    close_handle((uv_handle_t *)&window->wakeup, NULL);
    close_handle((uv_handle_t *)&window->input, NULL);
    close_handle((uv_handle_t *)process, NULL);
}

static void report_exit(gim_preview_window *window) {
    char *log = g_strchomp(window->log->str);
    const char *newline = strrchr(log, '\n');
    if (window->exit_signal)
        gim_lsp_show(GIM_LSP_ERROR, "The preview was ended by signal %d", window->exit_signal);
    else if (window->exit_status)
        gim_lsp_show(GIM_LSP_ERROR, "The preview failed with status %" PRId64 ". %s",
                     window->exit_status, newline ? newline + 1 : log);
}

static void run_thread(void *self) {
    gim_preview_window *window = self;
    uv_run(&window->loop, UV_RUN_DEFAULT);
    report_exit(window);
}

static void close_file(uv_file file) {
    uv_fs_t request;
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
}

/* The functions that return an int give 0 or a libuv error code. */

/* Opens `ours` on one end of a new pipe, and stores the other. libuv's own way of giving a child a
 * pipe makes a socket. */
static int open_pipe(uv_pipe_t *ours, int our_end, uv_file *theirs) {
    int flags[2] = {0};
    flags[our_end] = UV_NONBLOCK_PIPE;
    uv_file ends[2];
    int result = uv_pipe(ends, flags[READ_END], flags[WRITE_END]);
    if (result < 0)
        return result;
    *theirs = ends[our_end == READ_END ? WRITE_END : READ_END];
    result = uv_pipe_open(ours, ends[our_end]);
    if (result < 0) {
        close_file(ends[READ_END]);
        close_file(ends[WRITE_END]);
    }
    return result;
}

/* The window is detached, so that when an editor kills the server and all its children, the window
 * still ends in good order and finishes a recording. */
static int spawn(gim_preview_window *window, char **arguments, const uv_file *files) {
    uv_stdio_container_t streams[] = {{.flags = UV_INHERIT_FD, .data.fd = files[0]},
                                      {.flags = UV_INHERIT_FD, .data.fd = files[1]},
                                      {.flags = UV_INHERIT_FD, .data.fd = files[2]}};
    uv_process_options_t options = {.exit_cb = on_window_exit,
                                    .file = arguments[0],
                                    .args = arguments,
                                    .flags = UV_PROCESS_DETACHED,
                                    .stdio_count = GIM_COUNT(streams),
                                    .stdio = streams};
    return uv_spawn(&window->loop, &window->process, &options);
}

static int start_process(gim_preview_window *window, char **arguments) {
    uv_pipe_t *ours[] = {&window->input, &window->output, &window->errors};
    uv_file theirs[GIM_COUNT(ours)];
    int result = 0;
    int opened = 0;
    while (result == 0 && opened < GIM_COUNT(ours)) {
        uv_pipe_t *pipe = ours[opened];
        uv_pipe_init(&window->loop, pipe, false);
        result = open_pipe(pipe, pipe == &window->input ? WRITE_END : READ_END, &theirs[opened]);
        if (result == 0)
            opened++;
    }
    if (result == 0)
        result = spawn(window, arguments, theirs);
    for (int i = 0; i < opened; i++)
        close_file(theirs[i]);
    return result;
}

static int start_thread(gim_preview_window *window, char **arguments) {
    int result = uv_async_init(&window->loop, &window->wakeup, on_wakeup);
    if (result < 0)
        return result;
    result = start_process(window, arguments);
    if (result < 0)
        return result;
    result = uv_read_start((uv_stream_t *)&window->errors, lend_chunk, on_errors);
    if (result < 0)
        return result;
    result = uv_read_start((uv_stream_t *)&window->output, lend_chunk, on_output);
    if (result < 0)
        return result;
    return uv_thread_create(&window->thread, run_thread, window);
}

/* After a failure the loop is closed. */
static int start_loop(gim_preview_window *window, char **arguments) {
    int result = uv_loop_init(&window->loop);
    if (result < 0)
        return result;
    window->loop.data = window;
    result = start_thread(window, arguments);
    if (result < 0) {
        uv_walk(&window->loop, close_handle, NULL);
        uv_run(&window->loop, UV_RUN_DEFAULT);
        uv_loop_close(&window->loop);
    }
    return result;
}

static void release(gim_preview_window *window) {
    json_decref(window->shown);
    json_decref(window->unsent);
    json_decref(window->pin);
    g_string_free(window->unread, true);
    g_string_free(window->log, true);
    uv_mutex_destroy(&window->lock);
    g_free(window);
}

gim_preview_window *gim_preview_window_start(char **arguments, bool refreshes_hints,
                                             gim_error *err) {
    gim_preview_window *window = g_new0(gim_preview_window, 1);
    window->refreshes_hints = refreshes_hints;
    window->unread = g_string_new(NULL);
    window->log = g_string_new(NULL);
    uv_mutex_init(&window->lock);
    int result = start_loop(window, arguments);
    if (result == 0)
        return window;
    release(window);
    return gim_fail_null(err, GIM_CODE_HELPER, "cannot start '%s': %s", arguments[0],
                         uv_strerror(result));
}

/* The texts are copied, so that no value belongs to both threads. */
static json_t *find_changes(json_t *before, json_t *after) {
    json_t *changes = json_object();
    const char *path;
    json_t *text;
    json_object_foreach (before, path, text) {
        if (!json_object_get(after, path))
            json_object_set_new(changes, path, json_null());
    }
    json_object_foreach (after, path, text) {
        if (!json_equal(text, json_object_get(before, path)))
            json_object_set_new(changes, path, json_copy(text));
    }
    return changes;
}

/* Takes the object. */
static void send_members(gim_preview_window *window, json_t *members) {
    uv_mutex_lock(&window->lock);
    if (!window->unsent)
        window->unsent = json_object();
    json_object_update_new(window->unsent, members);
    if (!window->has_ended)
        uv_async_send(&window->wakeup);
    uv_mutex_unlock(&window->lock);
}

void gim_preview_window_show(gim_preview_window *window, json_t *texts) {
    g_autoptr(json_t) before = window->shown;
    window->shown = json_incref(texts);
    g_autoptr(json_t) changes = find_changes(before, texts);
    /* The window waits for its first line, even an empty one. */
    if (before && json_object_size(changes) == 0)
        return;
    send_members(window, g_steal_pointer(&changes));
}

void gim_preview_window_request(gim_preview_window *window, const char *key, json_t *value) {
    send_members(window, json_pack("{so}", key, value));
}

json_t *gim_preview_window_pin(gim_preview_window *window) {
    uv_mutex_lock(&window->lock);
    json_t *pin = json_deep_copy(window->pin);
    uv_mutex_unlock(&window->lock);
    return pin;
}

bool gim_preview_window_has_ended(gim_preview_window *window) {
    uv_mutex_lock(&window->lock);
    bool has_ended = window->has_ended;
    uv_mutex_unlock(&window->lock);
    return has_ended;
}

void gim_preview_window_free(void *self) {
    gim_preview_window *window = self;
    uv_mutex_lock(&window->lock);
    window->must_close = true;
    if (!window->has_ended)
        uv_async_send(&window->wakeup);
    uv_mutex_unlock(&window->lock);
    uv_thread_join(&window->thread);
    uv_loop_close(&window->loop);
    release(window);
}
