#include "studio/remote.h"

#include "remote/midi.h"
#include "remote/osc.h"

/* Messages are applied at most this often, so that a flood leaves time for drawing. */
static const double MIN_PERIOD = 1.0 / 120;
/* In this long, each problem is reported once, and only so many are. */
static const double WARNING_PERIOD = 60;
enum { MAX_WARNINGS = 10 };

struct gim_remote {
    gim_player *player;
    gim_messages *messages;
    gim_inbox *inbox;
    gim_osc *osc;
    gim_midi *midi;
    GArray *bindings;
    gim_learning learning;
    bool has_checked_bindings;
    double next_turn_at;

    GHashTable *warned; /* a set of strings that each stand for a problem */
    double warned_until;
};

static bool is_listening(const gim_remote *remote) {
    return remote->osc || remote->midi;
}

static bool blame(const char *option, gim_error *err) {
    gim_error_prefix(err, option);
    return false;
}

static bool open_inputs(gim_remote *remote, const gim_remote_desc *desc, gim_error *err) {
    for (const char *const *text = desc->bindings; text && *text; text++)
        if (!gim_bindings_parse(remote->bindings, *text, err))
            return blame("--bind", err);
    if (remote->bindings->len > 0 && !desc->osc && !desc->midi)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--bind needs --osc or --midi");
    if (desc->osc) {
        remote->osc = gim_osc_open(desc->osc, remote->inbox, err);
        if (!remote->osc)
            return blame("--osc", err);
    }
    if (desc->midi) {
        remote->midi = gim_midi_open(desc->midi, remote->inbox, err);
        if (!remote->midi)
            return blame("--midi", err);
    }
    return true;
}

gim_remote *gim_remote_open(const gim_remote_desc *desc, gim_player *player, gim_messages *messages,
                            gim_error *err) {
    gim_remote *remote = g_new(gim_remote, 1);
    GArray *bindings = gim_bindings_new();
    *remote = (gim_remote){.player = player,
                           .messages = messages,
                           .inbox = gim_inbox_new(),
                           .bindings = bindings,
                           .learning = {.bindings = bindings, .messages = messages},
                           .warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!open_inputs(remote, desc, err))
        gim_remote_close(&remote);
    return remote;
}

void gim_remote_close(gim_remote **handle) {
    gim_remote *remote = *handle;
    if (!remote)
        return;
    gim_osc_close(&remote->osc);
    gim_midi_close(&remote->midi);
    gim_inbox_free(remote->inbox);
    gim_learning_clear(&remote->learning);
    g_array_unref(remote->bindings);
    g_hash_table_unref(remote->warned);
    g_clear_pointer(handle, g_free);
}

void gim_remote_start(gim_remote *remote, void (*wake)(void)) {
    gim_inbox_wake_with(remote->inbox, wake);
    if (remote->osc) {
        g_autofree char *text =
            g_strconcat("listening for OSC on ", gim_osc_endpoint(remote->osc), NULL);
        gim_messages_tell(remote->messages, GIM_REPORT_NOTE, text);
    }
    if (remote->midi) {
        g_autofree char *text =
            g_strconcat("listening for MIDI from ", gim_midi_devices(remote->midi), NULL);
        gim_messages_tell(remote->messages, GIM_REPORT_NOTE, text);
    }
}

/* Problems of one control count as the same if they have the same `kind`. */
static void warn(gim_remote *remote, const char *control, const char *kind, const char *problem) {
    if (gim_now() > remote->warned_until) {
        g_hash_table_remove_all(remote->warned);
        remote->warned_until = gim_now() + WARNING_PERIOD;
    }
    guint count = g_hash_table_size(remote->warned);
    if (count > MAX_WARNINGS)
        return;
    if (!g_hash_table_add(remote->warned, g_strconcat(control, "\n", kind, NULL)))
        return;
    g_autofree char *text = g_strconcat(control, ": ", problem, NULL);
    if (count < MAX_WARNINGS)
        gim_messages_tell(remote->messages, GIM_REPORT_WARNING, text);
    else
        gim_messages_tell(remote->messages, GIM_REPORT_WARNING,
                          "remote control: no more problems are reported in this minute");
}

/* A knob's values are positions within the parameter's range. Any others are taken as they are. */
static bool set_target(gim_remote *remote, const char *name, const gim_remote_message *message,
                       bool is_knob, gim_error *err) {
    const gim_shader *shader = remote->player->shader;
    gim_remote_target target;
    if (!gim_remote_target_find(shader, name, &target, err))
        return false;
    if (message->count != target.count)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' takes %zu value%s, not %zu", name,
                        target.count, target.count == 1 ? "" : "s", message->count);

    const gim_parameter *parameter = target.parameter;
    g_autofree double *values = g_new(double, parameter->count);
    gim_shader_parameter_value(shader, parameter, values);
    bool has_changed = false;
    for (size_t i = 0; i < target.count; i++) {
        double value = message->values[i];
        if (is_knob)
            value = gim_remote_knob_value(parameter, value);
        has_changed |= value != values[target.first + i];
        values[target.first + i] = value;
    }
    gim_event event = {
        .kind = GIM_EVENT_SET,
        .parameter = {.name = parameter->name, .values = values, .count = parameter->count}};
    return !has_changed || gim_player_send(remote->player, &event, err);
}

static void warn_of_error(gim_remote *remote, const char *control, const gim_error *error) {
    /* Its message may hold a value, which would differ each time. */
    g_autofree char *kind = g_strdup_printf("%d", error->code);
    warn(remote, control, kind, error->message);
}

static void set_or_warn(gim_remote *remote, const char *name, const gim_remote_message *message,
                        bool is_knob) {
    gim_error error;
    if (!set_target(remote, name, message, is_knob, &error))
        warn_of_error(remote, message->control, &error);
}

static void apply(gim_remote *remote, const gim_remote_message *message) {
    const char *control = message->control;
    if (message->problem) {
        warn(remote, control, message->problem, message->problem);
        return;
    }
    const gim_shader *shader = remote->player->shader;
    g_autofree char *name = NULL;
    if (gim_control_is_osc(control))
        name = gim_remote_name_of_address(control);
    gim_remote_target target;
    bool names_parameter = name && gim_remote_target_find(shader, name, &target, NULL);
    if (!names_parameter)
        gim_learning_offer(&remote->learning, shader, message);

    if (gim_bindings_have(remote->bindings, control)) {
        GIM_EACH (gim_binding, binding, remote->bindings)
            if (gim_equal(binding->control, control))
                set_or_warn(remote, binding->name, message, true);
    } else if (name) {
        set_or_warn(remote, name, message, false);
    } else {
        warn(remote, control, "unbound", "it sets no parameter; L learns one");
    }
}

/* A wrong name is only a warning, since the next save may add the parameter. */
static void check_bindings(gim_remote *remote) {
    GIM_EACH (gim_binding, binding, remote->bindings) {
        gim_remote_target target;
        gim_error error;
        if (!gim_remote_target_find(remote->player->shader, binding->name, &target, &error))
            warn_of_error(remote, binding->control, &error);
    }
}

double gim_remote_follow(gim_remote *remote) {
    /* Messages wait for the first frame, before which the player would drop them. */
    if (!is_listening(remote) || !gim_player_has_shader(remote->player) ||
        !remote->player->frames_drawn)
        return INFINITY;
    if (!remote->has_checked_bindings) {
        remote->has_checked_bindings = true;
        check_bindings(remote);
        return 0;
    }
    if (gim_inbox_is_empty(remote->inbox))
        return INFINITY;
    double now = gim_now();
    if (now < remote->next_turn_at)
        return remote->next_turn_at - now;
    g_autoptr(GPtrArray) messages = gim_inbox_take(remote->inbox);
    GIM_EACH_POINTER (gim_remote_message, message, messages)
        apply(remote, message);
    remote->next_turn_at = gim_now() + MIN_PERIOD;
    return 0;
}

void gim_remote_report_bindings(const gim_remote *remote) {
    if (!remote->learning.has_changed_bindings)
        return;
    g_autofree char *options = gim_bindings_describe(remote->bindings);
    gim_messages_report(remote->messages,
                        &(gim_report){.kind = GIM_REPORT_BINDINGS, .text = options});
}

gim_learning *gim_remote_learning(gim_remote *remote) {
    return &remote->learning;
}

void gim_remote_learn(gim_remote *remote) {
    if (is_listening(remote))
        gim_learning_advance(&remote->learning, remote->player->shader);
    else
        gim_messages_tell(remote->messages, GIM_REPORT_NOTE,
                          "to learn a knob, start gimbal with --midi or --osc");
}
