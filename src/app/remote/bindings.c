#include "remote/bindings.h"

#include "remote/midi.h"
#include "remote/osc_packet.h"

static void clear_binding(void *self) {
    gim_binding *binding = self;
    g_free(binding->control);
    g_free(binding->name);
}

GArray *gim_bindings_new(void) {
    GArray *bindings = GIM_ARRAY(gim_binding);
    g_array_set_clear_func(bindings, clear_binding);
    return bindings;
}

bool gim_bindings_parse(GArray *bindings, const char *text, gim_error *err) {
    const char *equals = strrchr(text, '=');
    if (!equals || !equals[1])
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected CONTROL=NAME, got '%s'", text);
    g_autofree char *control = g_strndup(text, equals - text);
    if (!gim_osc_is_address(control) && !gim_midi_is_control(control))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "'%s' is not a control such as /fader1, ch1/cc74, ch1/note60 or ch1/bend",
                        control);
    gim_binding binding = {.control = g_steal_pointer(&control), .name = g_strdup(equals + 1)};
    g_array_append_val(bindings, binding);
    return true;
}

static bool overlaps(const gim_shader *shader, const char *name, const gim_remote_target *target) {
    gim_remote_target other;
    if (!gim_remote_target_find(shader, name, &other, NULL) || other.parameter != target->parameter)
        return false;
    return other.first < target->first + target->count && target->first < other.first + other.count;
}

void gim_bindings_replace(GArray *bindings, const gim_shader *shader, const char *control,
                          const gim_remote_target *target) {
    for (guint i = bindings->len; i > 0; i--) {
        const gim_binding *old = &g_array_index(bindings, gim_binding, i - 1);
        if (gim_equal(old->control, control) || overlaps(shader, old->name, target))
            g_array_remove_index(bindings, i - 1);
    }
    gim_binding binding = {.control = g_strdup(control), .name = gim_remote_target_name(target)};
    g_array_append_val(bindings, binding);
}

bool gim_bindings_have(const GArray *bindings, const char *control) {
    GIM_EACH (gim_binding, binding, bindings)
        if (gim_equal(binding->control, control))
            return true;
    return false;
}

char *gim_bindings_describe(const GArray *bindings) {
    GString *text = g_string_new(NULL);
    GIM_EACH (gim_binding, binding, bindings) {
        g_autofree char *word = g_strconcat(binding->control, "=", binding->name, NULL);
        bool is_plain = g_regex_match_simple("^[\\w/.=-]*$", word, G_REGEX_RAW, 0);
        g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(text, "%s--bind %s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, false);
}
