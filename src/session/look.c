/* A shader's parameters and camera as options, and as a preset. */
#include "playback/look.h"

#include "base/file.h"
#include "gimbal/look.h"
#include "playback/preset.h"
#include "session/session.h"

static bool is_set(const gim_shader *shader, const char *name) {
    return g_hash_table_contains(shader->playback->parameters, name);
}

bool gim_shader_parameter_is_changed(const gim_shader *shader, const gim_parameter *parameter) {
    if (!is_set(shader, parameter->name))
        return false;
    if (!gim_parameters_have_one_default(shader->parameters, parameter->name))
        return true;
    g_autofree double *values = g_new(double, parameter->count);
    gim_shader_parameter_value(shader, parameter, values);
    for (size_t i = 0; i < parameter->count; i++)
        if (!gim_scalars_equal(parameter->type.scalar, values[i], parameter->defaults[i]))
            return true;
    return false;
}

/* A playback keeps values for parameters that an edit has since removed, or given another type. */
static void add_if_it_fits(gim_settings *settings, const gim_shader *shader, const char *name,
                           const double *values, size_t count) {
    gim_event event = {.kind = GIM_EVENT_SET,
                       .parameter = {.name = name, .values = values, .count = count}};
    if (gim_parameters_check_event(shader->parameters, &event, NULL))
        gim_settings_add_parameter(settings, name, values, count);
}

/* The uniforms that the host would feed, had they not been set. */
static void add_overrides(gim_settings *settings, const gim_shader *shader) {
    GHashTable *set = shader->playback->parameters;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
    for (GList *name = names; name; name = name->next) {
        const GArray *values = g_hash_table_lookup(set, name->data);
        if (!gim_parameters_find(shader->parameters, name->data))
            add_if_it_fits(settings, shader, name->data, (double *)(void *)values->data,
                           values->len);
    }
}

static gim_settings *list_parameters(const gim_shader *shader, bool includes_defaults) {
    gim_settings *settings = gim_settings_create();
    if (!shader->parameters)
        return settings;
    for (size_t i = 0; gim_shader_parameter(shader, i); i++) {
        const gim_parameter *parameter = gim_shader_parameter(shader, i);
        const char *name = parameter->name;
        if (parameter != gim_parameters_find(shader->parameters, name))
            continue;
        bool lists_default = includes_defaults && parameter->is_used &&
                             gim_parameters_have_one_default(shader->parameters, name);
        if (!lists_default && !gim_shader_parameter_is_changed(shader, parameter))
            continue;
        g_autofree double *values = g_new(double, parameter->count);
        gim_shader_parameter_value(shader, parameter, values);
        add_if_it_fits(settings, shader, name, values, parameter->count);
    }
    add_overrides(settings, shader);
    return settings;
}

static bool has_moved_model(const gim_playback *playback) {
    const gim_transform *model = &playback->model;
    for (int i = 0; i < 3; i++)
        if (model->position[i] != 0 || model->rotation[i] != 0)
            return true;
    return model->scale != 1;
}

bool gim_session_uses_camera_option(const gim_shader *shader, gim_event_kind kind) {
    if (gim_event_spec_of(kind)->scope != GIM_SCOPE_CAMERA)
        return false;
    if (kind == GIM_EVENT_MAGNIFY || kind == GIM_EVENT_VR)
        return true;
    if (kind == GIM_EVENT_MODEL && has_moved_model(shader->playback))
        return true;
    /* A drag moves the camera whether or not the shader reads it. */
    const gim_camera *camera = &shader->playback->camera;
    return shader->reads_camera || (camera->has_vr && camera->now.shows_vr);
}

gim_settings *gim_shader_look(const gim_shader *shader) {
    gim_settings *look = list_parameters(shader, true);
    g_autoptr(gim_settings) camera = gim_playback_camera_options(shader->playback);
    GIM_EACH (gim_event, event, camera->events)
        if (gim_session_uses_camera_option(shader, event->kind))
            gim_settings_add(look, event, NULL);
    return look;
}

/* The camera of a shader that is opened with these options. */
static gim_playback *open_with(const gim_shader *shader, const gim_settings *settings) {
    gim_playback *playback = gim_playback_new();
    gim_playback_reset_camera(playback, shader->project->camera, NULL);
    gim_playback_configure(playback, settings);
    return playback;
}

/* One option can undo what the shader states for another, as an orbit ends a turntable. So each is
 * compared with what those before it give. */
gim_settings *gim_shader_changes(const gim_shader *shader) {
    gim_settings *changes = list_parameters(shader, false);
    g_autoptr(gim_settings) wanted = gim_playback_camera_options(shader->playback);
    if (shader->playback->loop != shader->project->loop)
        gim_settings_add(
            changes, &(gim_event){.kind = GIM_EVENT_LOOP, .amount = shader->playback->loop}, NULL);
    for (bool has_grown = true; has_grown;) {
        guint count = changes->events->len;
        g_autoptr(gim_playback) opened = open_with(shader, changes);
        g_autoptr(gim_settings) given = gim_playback_camera_options(opened);
        for (size_t i = 0; gim_option_at(i) && changes->events->len == count; i++) {
            gim_event_kind kind = gim_option_at(i)->kind;
            if (gim_session_uses_camera_option(shader, kind) && !gim_settings_has(changes, kind) &&
                !gim_settings_agree(wanted, given, kind))
                gim_settings_append_kind(changes, wanted, kind);
        }
        has_grown = changes->events->len > count;
    }
    return changes;
}

bool gim_session_knows_parameters(const gim_shader *shader, gim_error *err) {
    if (!shader->parameters)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "the parameters are not known until the shader is checked or compiled");
    return true;
}

bool gim_shader_save_preset(const gim_shader *shader, const char *path, gim_error *err) {
    if (!gim_session_knows_parameters(shader, err))
        return false;
    g_autoptr(gim_settings) look = gim_shader_look(shader);
    g_autofree char *text = gim_preset_text(look);
    return gim_file_write(path, text, strlen(text), false, err);
}

static void append_event(GArray *events, gim_event event, gim_arena *arena) {
    gim_event copy = gim_event_copy(&event, arena);
    g_array_append_val(events, copy);
}

/* Undoes what a preset's own events could leave behind. */
static void append_resets(GArray *events, const gim_shader *shader, gim_arena *arena) {
    g_autoptr(gim_settings) changed = list_parameters(shader, false);
    GIM_EACH (gim_event, event, changed->events)
        append_event(events,
                     (gim_event){.kind = GIM_EVENT_RESET_PARAMETER,
                                 .parameter = {.name = event->parameter.name}},
                     arena);
    GIM_EACH (gim_keyframe, keyframe, shader->playback->camera.keyframes)
        append_event(events,
                     (gim_event){.kind = GIM_EVENT_REMOVE_KEYFRAME, .amount = keyframe->time},
                     arena);
}

gim_event_list *gim_shader_preset_events(const gim_shader *shader, const char *path,
                                         gim_error *err) {
    if (!gim_session_knows_parameters(shader, err))
        return NULL;
    g_autoptr(gim_script) preset = gim_preset_read(path, err);
    if (!preset || !gim_parameters_check_script(shader->parameters, preset, err))
        return NULL;
    g_autoptr(gim_settings) settings = gim_preset_settings(preset);
    g_autoptr(gim_playback) opened = open_with(shader, settings);
    g_autoptr(gim_settings) look = gim_playback_camera_options(opened);
    gim_settings_append_kind(look, settings, GIM_EVENT_SET);

    gim_event_list *list = gim_result_new(sizeof *list);
    gim_arena *arena = gim_result_arena(list);
    GArray *events = GIM_ARRAY(gim_event);
    append_resets(events, shader, arena);
    GIM_EACH (gim_event, event, look->events)
        append_event(events, *event, arena);
    list->events = gim_arena_take_array(arena, events, &list->count);
    return list;
}
