#include "studio/event_log.h"

#include "base/file.h"

struct gim_event_log {
    const char *path;
    const gim_settings *settings;
    GString *lines;
};

gim_event_log *gim_event_log_create(const char *path, const gim_settings *settings) {
    gim_event_log *log = g_new(gim_event_log, 1);
    *log = (gim_event_log){.path = path, .settings = settings, .lines = g_string_new(NULL)};
    return log;
}

void gim_event_log_destroy(gim_event_log **log) {
    if (!*log)
        return;
    g_string_free((*log)->lines, true);
    g_clear_pointer(log, g_free);
}

void gim_event_log_add(gim_event_log *log, int frame, const gim_event *event) {
    char *value = gim_event_value(event);
    g_string_append_printf(log->lines, "%d %s %s\n", frame, gim_event_name(event->kind), value);
    gim_free(value);
}

static void append_option(GString *text, const gim_event *option) {
    char *value = gim_event_value(option);
    /* Only a parameter's name or a path can hold what a shell would take apart. */
    bool needs_quotes = option->kind == GIM_EVENT_SET || option->kind == GIM_EVENT_PRESET;
    g_autofree char *word = needs_quotes ? g_shell_quote(value) : g_strdup(value);
    gim_free(value);
    g_strdelimit(word, "\r\n", ' ');
    g_string_append_printf(text, " --%s %s", gim_event_name(option->kind), word);
}

static void append_first_line(GString *text, const gim_settings *settings,
                              const gim_playback_info *playback) {
    gim_event size = {.kind = GIM_EVENT_SIZE,
                      .size = {.width = playback->width, .height = playback->height}};
    g_string_append(text, "# Replay with");
    append_option(text, &size);
    append_option(text, &(gim_event){.kind = GIM_EVENT_FPS, .amount = playback->fps});
    for (size_t i = 0; gim_settings_at(settings, i); i++) {
        const gim_event *option = gim_settings_at(settings, i);
        gim_event_kind kind = option->kind;
        if (kind != GIM_EVENT_SIZE && kind != GIM_EVENT_FPS && kind != GIM_EVENT_EVENTS)
            append_option(text, option);
    }
    int frames = MAX(playback->frame - playback->first_frame + 1, 1);
    g_string_append_printf(text, " --frames %d\n", frames);
}

/* A replay takes one file, so events that were replayed while recording go into it too. They go
 * last, since within a frame they acted after the user's. */
static bool append_replayed_events(GString *text, const gim_settings *settings, gim_error *err) {
    const char *path = NULL;
    for (size_t i = 0; gim_settings_at(settings, i); i++) {
        const gim_event *option = gim_settings_at(settings, i);
        if (option->kind == GIM_EVENT_EVENTS)
            path = option->path;
    }
    if (!path)
        return true;
    g_autofree char *replayed = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    if (!replayed)
        return false;
    g_string_append(text, replayed);
    return true;
}

bool gim_event_log_write(const gim_event_log *log, const gim_shader *shader, gim_error *err) {
    /* What the shader reads may have changed since the window opened. */
    if (!gim_shader_check_output(shader, log->path, GIM_FILE_EVENTS, err))
        return false;

    gim_playback_info playback = gim_shader_playback(shader);
    g_autoptr(GString) text = g_string_new(NULL);
    append_first_line(text, log->settings, &playback);
    g_string_append(text, log->lines->str);
    if (!append_replayed_events(text, log->settings, err))
        return false;
    return gim_file_write(log->path, text->str, text->len, true, err);
}
