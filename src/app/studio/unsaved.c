#include "studio/unsaved.h"

#include "base/file.h"
#include "base/json.h"
#include "standard_input.h"

struct gim_unsaved {
    uv_thread_t thread;
    GString *input; /* read, and not yet applied; the thread's own */
    gim_expression_choice *expression;

    uv_mutex_t lock;   /* for what follows */
    GHashTable *texts; /* GRefString, by resolved path */
    uv_async_t *changed;
    void (*quit)(void *self);
    void *quit_self;
    bool has_ended;
    gim_error error;
};

static void release_text(void *text) {
    g_ref_string_release(text);
}

/* Reads until `input` starts with a whole line, and stores its length with the newline. That is 0
 * at the end, where an unfinished line is dropped: its writer has gone. */
static bool read_line(GString *input, size_t *length, gim_error *err) {
    const char *newline = memchr(input->str, '\n', input->len);
    *length = 0;
    while (!newline) {
        if (input->len > GIM_MAX_DATA_BYTES)
            return gim_fail(err, GIM_CODE_LIMIT, "a line is over the size limit of %d MiB",
                            GIM_MAX_DATA_BYTES >> 20);
        int size;
        if (!gim_read_standard_input(input, &size, err))
            return false;
        if (size == 0)
            return true;
        newline = memchr(input->str + input->len - size, '\n', size);
    }
    *length = newline + 1 - input->str;
    return true;
}

static bool is_show_request(const char *key, const json_t *value) {
    return gim_equal(key, "show") && json_is_object(value);
}

static bool check_show_request(const json_t *request, gim_error *err) {
    bool is_whole = *gim_json_string(request, "expression") && gim_json_int(request, "line") > 0;
    if (!is_whole && json_object_size(request) > 0)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'show' needs an expression and a line");
    return true;
}

static void choose_expression(gim_unsaved *unsaved, const json_t *request) {
    gim_expression expression = {.text = gim_json_string(request, "expression"),
                                 .path = json_string_value(json_object_get(request, "file")),
                                 .line = gim_json_int(request, "line"),
                                 .column = gim_json_int(request, "column"),
                                 .is_after = json_is_true(json_object_get(request, "after"))};
    gim_expression_choice_set(unsaved->expression, *expression.text ? &expression : NULL);
}

static json_t *parse_line(const char *line, size_t length, gim_error *err) {
    json_error_t problem;
    g_autoptr(json_t) files = json_loadb(line, length, 0, &problem);
    if (!files)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "a line is not JSON: %s", problem.text);
    if (!json_is_object(files))
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "a line is not a JSON object");
    const char *path;
    json_t *text;
    json_object_foreach (files, path, text) {
        bool is_request = is_show_request(path, text);
        if (is_request && !check_show_request(text, err))
            return NULL;
        if (!is_request && !json_is_string(text) && !json_is_null(text))
            return gim_fail_null(err, GIM_CODE_ARGUMENT, "'%s' has neither a string nor null",
                                 path);
    }
    return g_steal_pointer(&files);
}

static void store_texts(gim_unsaved *unsaved, json_t *files) {
    uv_mutex_lock(&unsaved->lock);
    const char *path;
    json_t *text;
    json_object_foreach (files, path, text) {
        if (is_show_request(path, text))
            continue;
        g_autofree char *resolved = gim_file_resolve(path);
        if (json_is_null(text))
            g_hash_table_remove(unsaved->texts, resolved);
        else
            g_hash_table_insert(unsaved->texts, g_steal_pointer(&resolved),
                                g_ref_string_new(json_string_value(text)));
    }
    /* Its line counts in the texts that came with it. */
    const json_t *request = json_object_get(files, "show");
    if (json_is_object(request))
        choose_expression(unsaved, request);
    if (unsaved->changed)
        uv_async_send(unsaved->changed);
    uv_mutex_unlock(&unsaved->lock);
}

/* Returns false at the end of the input too, and then leaves `err` alone. */
static bool apply_next_line(gim_unsaved *unsaved, gim_error *err) {
    size_t length;
    if (!read_line(unsaved->input, &length, err) || length == 0)
        return false;
    g_autoptr(json_t) files = parse_line(unsaved->input->str, length, err);
    if (!files)
        return false;
    g_string_erase(unsaved->input, 0, (gssize)length);
    store_texts(unsaved, files);
    return true;
}

static void run_thread(void *self) {
    gim_unsaved *unsaved = self;
    gim_error error = {0};
    while (apply_next_line(unsaved, &error))
        continue;

    uv_mutex_lock(&unsaved->lock);
    unsaved->has_ended = true;
    unsaved->error = error;
    if (unsaved->quit)
        unsaved->quit(unsaved->quit_self);
    uv_mutex_unlock(&unsaved->lock);
}

gim_unsaved *gim_unsaved_start(gim_expression_choice *expression, gim_error *err) {
    static gim_unsaved unsaved;
    unsaved.expression = expression;
    unsaved.input = g_string_new(NULL);
    unsaved.texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_text);
    uv_mutex_init(&unsaved.lock);

    if (!apply_next_line(&unsaved, &unsaved.error)) {
        if (gim_unsaved_check(&unsaved, err))
            gim_error_set(err, GIM_CODE_ARGUMENT, "--unsaved: standard input has no line");
        return NULL;
    }
    int result = uv_thread_create(&unsaved.thread, run_thread, &unsaved);
    if (result < 0)
        return gim_fail_null(err, GIM_CODE_LIMIT, "cannot start a thread: %s", uv_strerror(result));
    return &unsaved;
}

static const char *provide_text(void *self, const char *path) {
    /* Keeps the text until the caller's next read, since a new line may replace it at any time. */
    static GPrivate lent = G_PRIVATE_INIT(release_text);
    gim_unsaved *unsaved = self;
    uv_mutex_lock(&unsaved->lock);
    char *text = g_hash_table_lookup(unsaved->texts, path);
    if (text)
        g_private_replace(&lent, g_ref_string_acquire(text));
    uv_mutex_unlock(&unsaved->lock);
    return text;
}

gim_provider gim_unsaved_provider(gim_unsaved *unsaved) {
    return (gim_provider){.read = unsaved ? provide_text : NULL, .self = unsaved};
}

bool gim_unsaved_has(gim_unsaved *unsaved, const char *path) {
    if (!unsaved)
        return false;
    g_autofree char *resolved = gim_file_resolve(path);
    return provide_text(unsaved, resolved) != NULL;
}

void gim_unsaved_signal_with(gim_unsaved *unsaved, uv_async_t *handle) {
    if (!unsaved)
        return;
    uv_mutex_lock(&unsaved->lock);
    unsaved->changed = handle;
    uv_mutex_unlock(&unsaved->lock);
}

void gim_unsaved_quit_with(gim_unsaved *unsaved, void (*quit)(void *self), void *self) {
    if (!unsaved)
        return;
    uv_mutex_lock(&unsaved->lock);
    unsaved->quit = quit;
    unsaved->quit_self = self;
    if (quit && unsaved->has_ended)
        quit(self);
    uv_mutex_unlock(&unsaved->lock);
}

bool gim_unsaved_check(gim_unsaved *unsaved, gim_error *err) {
    if (!unsaved)
        return true;
    uv_mutex_lock(&unsaved->lock);
    gim_error error = unsaved->error;
    uv_mutex_unlock(&unsaved->lock);
    if (error.status == GIM_OK)
        return true;
    return gim_fail(err, error.code, "--unsaved: %s", error.message);
}
