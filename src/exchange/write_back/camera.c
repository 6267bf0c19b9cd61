/* Decides which of the stated camera options to change, add or remove. They act in order and on
 * each other, so each step is judged by the camera that the whole list then gives. */
#include "exchange/write_back/pragma.h"
#include "formats/directives.h"
#include "playback/look.h"

typedef struct {
    GArray *options; /* gim_stated_option */
    const gim_settings *wanted;
    bool is_for_vr;
} plan;

static gim_stated_option *option_at(const plan *p, guint index) {
    return &g_array_index(p->options, gim_stated_option, index);
}

static bool gives_wanted(const plan *p, gim_event_kind kind) {
    g_autoptr(gim_settings) stated = gim_settings_create();
    stated->is_for_vr = p->is_for_vr;
    GIM_EACH (gim_stated_option, option, p->options)
        if (option->fate != GIM_OPTION_REMOVED)
            gim_settings_add(stated, &option->event, NULL);
    g_autoptr(gim_settings) given = gim_stated_camera_options(stated);
    return gim_settings_agree(p->wanted, given, kind);
}

static bool has_pragma(const plan *p) {
    GIM_EACH (gim_stated_option, option, p->options)
        if (option->pragma)
            return true;
    return false;
}

static void add_option(const plan *p, const gim_event *event) {
    guint at = p->options->len;
    bool follows_pragma = has_pragma(p);
    while (follows_pragma && !option_at(p, at - 1)->pragma &&
           option_at(p, at - 1)->fate != GIM_OPTION_ADDED)
        at--;
    gim_stated_option added = {.event = *event, .fate = GIM_OPTION_ADDED};
    g_array_insert_val(p->options, at, added);
}

static bool places_eye(gim_event_kind kind) {
    return kind == GIM_EVENT_ORBIT || kind == GIM_EVENT_EYE || kind == GIM_EVENT_VIEW;
}

/* The last option in a pragma that states what this kind does, or NULL. */
static gim_stated_option *find_last(const plan *p, gim_event_kind kind) {
    gim_stated_option *found = NULL;
    GIM_EACH (gim_stated_option, option, p->options) {
        gim_event_kind stated = option->event.kind;
        bool is_alike = stated == kind || (places_eye(stated) && places_eye(kind));
        if (is_alike && option->pragma && option->fate != GIM_OPTION_REMOVED)
            found = option;
    }
    return found;
}

static void state_option(const plan *p, const gim_event *event) {
    gim_stated_option *last = find_last(p, event->kind);
    if (last) {
        gim_stated_option before = *last;
        last->event = *event;
        last->fate = GIM_OPTION_CHANGED;
        if (gives_wanted(p, event->kind))
            return;
        *last = before;
    }
    add_option(p, event);
}

/* Removes from `keyframes` the one that the stated keyframe gives, and says whether it is there. */
static bool take_equal(GArray *keyframes, const gim_event *stated) {
    gim_event shortened = gim_keyframe_option(&stated->keyframe);
    for (guint i = 0; i < keyframes->len; i++) {
        if (gim_events_equal(&shortened, &g_array_index(keyframes, gim_event, i))) {
            g_array_remove_index(keyframes, i);
            return true;
        }
    }
    return false;
}

/* New keyframes take the places of those that have gone. */
static void state_keyframes(const plan *p) {
    g_autoptr(gim_settings) path = gim_settings_create();
    gim_settings_append_kind(path, p->wanted, GIM_EVENT_KEYFRAME);
    GArray *unstated = path->events;
    GIM_EACH (gim_stated_option, option, p->options) {
        bool is_keyframe = option->event.kind == GIM_EVENT_KEYFRAME;
        if (is_keyframe && !take_equal(unstated, &option->event) && option->pragma)
            option->fate = GIM_OPTION_REMOVED;
    }
    GIM_EACH (gim_stated_option, option, p->options) {
        if (option->fate != GIM_OPTION_REMOVED || !unstated->len)
            continue;
        option->event = g_array_index(unstated, gim_event, 0);
        option->fate = GIM_OPTION_CHANGED;
        g_array_remove_index(unstated, 0);
    }
    GIM_EACH (gim_event, keyframe, unstated)
        add_option(p, keyframe);
}

/* An orbit that is already stated can change in place only once the path no longer hides it. */
static void state_path_mode(const plan *p) {
    GIM_EACH (gim_event, event, p->wanted->events)
        if (event->kind == GIM_EVENT_CAMERA_PATH && find_last(p, GIM_EVENT_ORBIT) &&
            !gives_wanted(p, event->kind))
            state_option(p, event);
}

static void state_differences(const plan *p, const gim_shader *shader) {
    GIM_EACH (gim_event, event, p->wanted->events) {
        bool is_used = gim_session_uses_camera_option(shader, event->kind);
        if (is_used && event->kind != GIM_EVENT_KEYFRAME && !gives_wanted(p, event->kind))
            state_option(p, event);
    }
}

/* The first option of the wanted camera that the list does not give, or NULL. */
static const gim_event *find_difference(const plan *p, const gim_shader *shader) {
    GIM_EACH (gim_event, event, p->wanted->events)
        if (gim_session_uses_camera_option(shader, event->kind) && !gives_wanted(p, event->kind))
            return event;
    return NULL;
}

static bool is_stated_anywhere(const gim_project *project) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        if (gim_directive_find(pass->fragment, GIM_PRAGMA_CAMERA))
            return true;
        if (pass->vertex && gim_directive_find(pass->vertex, GIM_PRAGMA_CAMERA))
            return true;
    }
    return false;
}

/* A first pragma in the Image pass ends the effect of other passes' pragmas, and of the place that
 * the extension for VS Code gives the camera. So it states those options too. */
static void prepare_first_pragma(const plan *p, const gim_project *project) {
    bool replaces_pragmas = is_stated_anywhere(project);
    bool replaces_place = gim_equal(project->format, "vscode");
    if (replaces_pragmas)
        g_array_set_size(p->options, 0);
    GIM_EACH (gim_event, event, p->wanted->events) {
        bool is_place = event->kind == GIM_EVENT_TARGET || event->kind == GIM_EVENT_ORBIT;
        if (replaces_pragmas || (replaces_place && is_place))
            add_option(p, event);
    }
}

bool gim_write_camera(gim_writer *writer, gim_error *err) {
    const gim_shader *shader = writer->shader;
    g_autoptr(gim_settings) wanted = gim_playback_camera_options(shader->playback);
    g_autoptr(gim_settings) stated = gim_stated_camera_options(shader->project->camera);
    bool differs = false;
    for (size_t i = 0; gim_option_at(i); i++) {
        gim_event_kind kind = gim_option_at(i)->kind;
        if (gim_session_uses_camera_option(shader, kind) &&
            !gim_settings_agree(wanted, stated, kind))
            differs = true;
    }
    if (!differs)
        return true;

    g_autoptr(GArray) options = gim_stated_options_read(writer, err);
    if (!options)
        return false;
    plan p = {
        .options = options, .wanted = wanted, .is_for_vr = shader->project->camera->is_for_vr};
    if (!has_pragma(&p))
        prepare_first_pragma(&p, shader->project);
    if (gim_session_uses_camera_option(shader, GIM_EVENT_KEYFRAME)) {
        state_keyframes(&p);
        state_path_mode(&p);
    }
    /* An option can undo one before it, as a first orbit moves the target of a mainVR. */
    for (int round = 0; round < 2; round++)
        state_differences(&p, shader);
    const gim_event *difference = find_difference(&p, shader);
    if (difference)
        return gim_fail(err, GIM_CODE_UNSUPPORTED, "a later directive would undo its --%s",
                        gim_event_name(difference->kind));
    return gim_stated_options_write(writer, options, err);
}
