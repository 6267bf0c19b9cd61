#include "playback/preset.h"

#include "base/file.h"
#include "base/value.h"
#include "playback/event_text.h"

enum { VERSION = 1 };

static bool refuse_first_line(gim_error *err) {
    return gim_fail(err, GIM_CODE_BAD_FILE, "a preset must start with 'gimbal preset %d'", VERSION);
}

static bool parse_version(char *const *words, int count, gim_error *err) {
    if (count != 3 || !gim_equal(words[0], "gimbal") || !gim_equal(words[1], "preset"))
        return refuse_first_line(err);
    int version;
    if (!gim_integer_read(words[2], 1, INT_MAX, &version, NULL))
        return refuse_first_line(err);
    if (version > VERSION)
        return gim_fail(err, GIM_CODE_BAD_FILE,
                        "this preset is of version %d, so it needs a later gimbal; this one reads "
                        "version %d",
                        version, VERSION);
    return true;
}

static bool parse_option(gim_script *preset, char *const *words, int count, int number,
                         gim_error *err) {
    const gim_event_spec *spec = gim_option_find(words[0]);
    if (!spec || (spec->scope != GIM_SCOPE_CAMERA && spec->option.kind != GIM_EVENT_SET))
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' is neither 'set' nor a camera option",
                        words[0]);
    if (count != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected: %s %s", words[0], spec->option.form);
    gim_script_line line = {.line = number};
    if (!gim_option_parse(spec->option.kind, words[1], &line.event, preset->arena, err))
        return false;
    g_array_append_val(preset->lines, line);
    return true;
}

typedef struct {
    gim_script *preset;
    bool has_version;
} reader;

static bool parse_line(void *self, char *const *words, int count, int number, gim_error *err) {
    reader *r = self;
    if (r->has_version)
        return parse_option(r->preset, words, count, number, err);
    r->has_version = true;
    return parse_version(words, count, err);
}

gim_script *gim_preset_parse(const char *path, const char *text, gim_error *err) {
    g_autoptr(gim_script) preset = gim_script_new(path);
    reader r = {.preset = preset};
    if (!gim_script_read_lines(preset, text, parse_line, &r, err))
        return NULL;
    if (!r.has_version) {
        refuse_first_line(err);
        gim_script_locate(preset, 1, err);
        return NULL;
    }
    return g_steal_pointer(&preset);
}

gim_script *gim_preset_read(const char *path, gim_error *err) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    return text ? gim_preset_parse(path, text, err) : NULL;
}

gim_settings *gim_preset_settings(const gim_script *preset) {
    gim_settings *settings = gim_settings_create();
    GIM_EACH (gim_script_line, line, preset->lines)
        gim_settings_add(settings, &line->event, NULL);
    return settings;
}

char *gim_preset_text(const gim_settings *look) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "gimbal preset %d\n", VERSION);
    GIM_EACH (gim_event, event, look->events) {
        g_autofree char *value = gim_event_value(event);
        g_string_append_printf(text, "%s %s\n", gim_event_name(event->kind), value);
    }
    return g_string_free(text, false);
}

static void release_preset(void *preset) {
    gim_script_unref(preset);
}

GPtrArray *gim_presets_new(void) {
    return g_ptr_array_new_with_free_func(release_preset);
}

void gim_presets_append(GPtrArray *presets, const GPtrArray *more) {
    GIM_EACH_POINTER (gim_script, preset, more)
        g_ptr_array_add(presets, gim_script_ref(preset));
}
