#include "framing.h"

#include <stdio.h>
#include <uv.h>

#include "base/value.h"
#include "standard_input.h"

enum { MAX_HEADER_BYTES = 1 << 16 };

/* What the reader hands over. With none of these, the input has ended. */
typedef struct {
    char *body;
    const char *problem;
    json_t *message; /* of the program's own, in place of both */
} frame;

/* The reader may still be blocked when the process ends, so this is never released. */
static GAsyncQueue *frames;

static void hand_over(frame read) {
    g_async_queue_push(frames, g_memdup2(&read, sizeof read));
}

static bool read_more(GString *input) {
    int size;
    return gim_read_standard_input(input, &size, NULL) && size > 0;
}

/* Takes a line, in lower case and without its end. Returns NULL at the end of the input. */
static char *take_line(GString *input) {
    while (!memchr(input->str, '\n', input->len)) {
        /* This is no header, though one may start near its end. */
        if (input->len > MAX_HEADER_BYTES)
            g_string_erase(input, 0, (gssize)input->len - MAX_HEADER_BYTES / 2);
        if (!read_more(input))
            return NULL;
    }
    const char *end = memchr(input->str, '\n', input->len);
    g_autofree char *line = g_utf8_make_valid(input->str, end - input->str);
    g_string_erase(input, 0, end + 1 - input->str);
    return g_strchomp(g_ascii_strdown(line, -1));
}

/* Reads up to an empty line. `*length` becomes -1 if no valid one was given. The field is looked
 * for anywhere in a line, so that what is left of a broken message does not spoil the next. */
static bool read_header(GString *input, int *length) {
    static const char FIELD[] = "content-length:";
    *length = -1;
    for (bool has_started = false;;) {
        g_autofree char *line = take_line(input);
        if (!line)
            return false;
        if (!*line && has_started)
            return true;
        has_started |= *line != '\0';
        char *field = g_strrstr(line, FIELD);
        if (!field)
            continue;
        if (!gim_integer_read(g_strchug(field + strlen(FIELD)), 0, GIM_MAX_DATA_BYTES, length,
                              NULL))
            *length = -1;
    }
}

static bool read_frame(GString *input) {
    int length;
    if (!read_header(input, &length))
        return false;
    if (length < 0) {
        hand_over((frame){.problem = "a message has no valid Content-Length"});
        return true;
    }
    while (input->len < (size_t)length)
        if (!read_more(input))
            return false;
    hand_over((frame){.body = g_utf8_make_valid(input->str, length)});
    g_string_erase(input, 0, length);
    return true;
}

static void read_frames(void *unused) {
    g_autoptr(GString) input = g_string_new(NULL);
    while (read_frame(input))
        continue;
    hand_over((frame){0});
}

bool gim_framing_start(gim_error *err) {
    frames = g_async_queue_new();
    uv_thread_t thread;
    int result = uv_thread_create(&thread, read_frames, NULL);
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread to read standard input: %s",
                        uv_strerror(result));
    return true;
}

void gim_framing_queue(json_t *message) {
    hand_over((frame){.message = message});
}

bool gim_framing_has_input(void) {
    return g_async_queue_length(frames) > 0;
}

bool gim_framing_wait(int milliseconds) {
    frame *next = g_async_queue_timeout_pop(frames, milliseconds * G_TIME_SPAN_MILLISECOND);
    if (next)
        g_async_queue_push_front(frames, next);
    return next != NULL;
}

bool gim_framing_receive(json_t **message, gim_error *problem) {
    g_autofree frame *next = g_async_queue_pop(frames);
    g_autofree char *body = next->body;
    *message = next->message;
    if (*message)
        return true;
    if (!body) {
        gim_error_set(problem, GIM_CODE_BAD_FILE, "%s", next->problem ? next->problem : "");
        return next->problem != NULL;
    }
    json_error_t reason;
    *message = gim_json_parse(body, &reason);
    if (!*message)
        gim_error_set(problem, GIM_CODE_BAD_FILE, "a message is not JSON: %s", reason.text);
    return true;
}

/* A write fails only when the editor has gone, and then the input ends too. */
void gim_framing_send(json_t *message) {
    static GMutex lock;
    char *text = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    g_autofree char *whole =
        g_strdup_printf("Content-Length: %u\r\n\r\n%s", (unsigned)strlen(text), text);
    free(text);
    g_mutex_lock(&lock);
    fputs(whole, stdout);
    fflush(stdout);
    g_mutex_unlock(&lock);
}
