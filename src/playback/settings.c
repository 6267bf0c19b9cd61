#include "playback/settings.h"

#include "playback/event_text.h"
#include "playback/preset.h"

gim_settings *gim_settings_create(void) {
    gim_settings *settings = g_new(gim_settings, 1);
    *settings = (gim_settings){
        .events = GIM_ARRAY(gim_event), .presets = gim_presets_new(), .arena = gim_arena_new()};
    return settings;
}

void gim_settings_free(gim_settings *settings) {
    if (!settings)
        return;
    g_array_unref(settings->events);
    gim_script_unref(settings->script);
    g_ptr_array_unref(settings->presets);
    gim_arena_free(settings->arena);
    g_free(settings);
}

void gim_settings_destroy(gim_settings **settings) {
    g_clear_pointer(settings, gim_settings_free);
}

/* Takes the script. */
static void replace_script(gim_settings *settings, gim_script *script) {
    gim_script_unref(settings->script);
    settings->script = script;
}

static void append_copy(gim_settings *settings, const gim_event *event) {
    gim_event copy = gim_event_copy(event, settings->arena);
    g_array_append_val(settings->events, copy);
}

void gim_settings_append(gim_settings *settings, const gim_settings *more) {
    GIM_EACH (gim_event, event, more->events)
        append_copy(settings, event);
    gim_presets_append(settings->presets, more->presets);
    if (more->script)
        replace_script(settings, gim_script_ref(more->script));
}

gim_settings *gim_settings_copy(const gim_settings *settings) {
    gim_settings *copy = gim_settings_create();
    if (settings)
        gim_settings_append(copy, settings);
    return copy;
}

/* Names the option in an error that has no place in a file. Returns false. */
static bool blame_option(gim_event_kind kind, gim_error *err) {
    g_autofree char *option = g_strconcat("--", gim_event_name(kind), NULL);
    if (err && !err->line)
        gim_error_prefix(err, option);
    return false;
}

bool gim_settings_add(gim_settings *settings, const gim_event *event, gim_error *err) {
    const gim_event_spec *spec = gim_event_spec_of(event->kind);
    if (!spec || spec->scope == GIM_SCOPE_ACTION)
        return gim_fail(err, GIM_CODE_ARGUMENT, "this kind of event is not an option");
    if (!gim_event_check(event, err))
        return blame_option(event->kind, err);
    if (event->kind == GIM_EVENT_EVENTS) {
        gim_script *script = gim_script_read(event->path, err);
        if (!script)
            return blame_option(event->kind, err);
        replace_script(settings, script);
    }
    if (event->kind == GIM_EVENT_PRESET) {
        gim_script *preset = gim_preset_read(event->path, err);
        if (!preset)
            return blame_option(event->kind, err);
        g_ptr_array_add(settings->presets, preset);
    }
    append_copy(settings, event);
    return true;
}

bool gim_settings_parse(gim_settings *settings, const char *name, const char *value,
                        gim_error *err) {
    const gim_event_spec *spec = gim_option_find(name);
    if (!spec)
        return gim_fail(err, GIM_CODE_ARGUMENT, "there is no option --%s", name);
    g_autoptr(gim_arena) arena = gim_arena_new();
    gim_event event;
    if (!gim_option_parse(spec->option.kind, value, &event, arena, err))
        return blame_option(spec->option.kind, err);
    return gim_settings_add(settings, &event, err);
}

const gim_event *gim_settings_at(const gim_settings *settings, size_t index) {
    return index < settings->events->len ? &g_array_index(settings->events, gim_event, index)
                                         : NULL;
}

bool gim_settings_has(const gim_settings *settings, gim_event_kind kind) {
    GIM_EACH (gim_event, event, settings->events)
        if (event->kind == kind)
            return true;
    return false;
}

bool gim_events_equal(const gim_event *a, const gim_event *b) {
    g_autofree char *first = gim_event_value(a);
    g_autofree char *second = gim_event_value(b);
    return a->kind == b->kind && gim_equal(first, second);
}

bool gim_settings_equal(const gim_settings *a, const gim_settings *b) {
    if (a->events->len != b->events->len || a->is_for_vr != b->is_for_vr)
        return false;
    for (guint i = 0; i < a->events->len; i++)
        if (!gim_events_equal(gim_settings_at(a, i), gim_settings_at(b, i)))
            return false;
    return true;
}

bool gim_option_split(char *const **words, char **name, const char **value, gim_error *err) {
    const char *word = (*words)[0];
    const char *equals = strchr(word, '=');
    *value = equals ? equals + 1 : (*words)[1];
    if (!g_str_has_prefix(word, "--") || !*value)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected --OPTION VALUE, got '%s'", word);
    *name = g_strndup(word + 2, strcspn(word + 2, "="));
    *words += equals ? 1 : 2;
    return true;
}
