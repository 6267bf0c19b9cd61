#include "render/parameters.h"

#include "playback/options.h"

enum { MAX_NAMES_IN_NOTE = 20 };

bool gim_is_parameter(const gim_uniform *uniform) {
    const char *name = uniform->name;
    return !uniform->sampler && !gim_is_draw_uniform(uniform) && !gim_playback_feeds(name) &&
           !gim_one_of(name, "iChannelResolution iChannelTime");
}

static bool suits(const gim_uniform *uniform, const GArray *values, gim_error *err) {
    int count = gim_type_components(uniform->type);
    g_autofree char *type = gim_type_name(uniform->type);
    if ((int)values->len != count)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "the parameter '%s' is %s, so it takes %d value%s, not %u", uniform->name,
                        type, count, count == 1 ? "" : "s", values->len);
    GIM_EACH (double, value, values)
        if (!gim_scalar_holds(uniform->type.scalar, *value))
            return gim_fail(err, GIM_CODE_ARGUMENT,
                            "the parameter '%s' is %s, which cannot hold %.10g", uniform->name,
                            type, *value);
    return true;
}

void gim_parameter_value(const gim_playback *playback, const gim_uniform *uniform, double *values) {
    const GArray *set = g_hash_table_lookup(playback->parameters, uniform->name);
    const GArray *chosen = set && suits(uniform, set, NULL) ? set : uniform->initial;
    for (int i = 0; i < gim_type_components(uniform->type); i++)
        values[i] = chosen ? g_array_index(chosen, double, i) : 0;
}

bool gim_parameter_check(const GPtrArray *translations, const char *name, const GArray *values,
                         gim_error *err) {
    bool found = false;
    GIM_EACH_POINTER (gim_translation, translation, translations)
        GIM_EACH (gim_uniform, uniform, translation->uniforms) {
            if (!gim_equal(uniform->name, name) || !gim_is_parameter(uniform))
                continue;
            if (!suits(uniform, values, err))
                return false;
            found = true;
        }
    if (found)
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    GIM_EACH_POINTER (gim_translation, translation, translations)
        GIM_EACH (gim_uniform, uniform, translation->uniforms)
            if (gim_is_parameter(uniform) && known->len < 500 &&
                !gim_one_of(uniform->name, known->str))
                g_string_append_printf(known, " %s", uniform->name);
    return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "there is no parameter '%s'; the shader has%s%s",
                    name, known->len ? ":" : " none", known->str);
}

static bool check_all(const GPtrArray *translations, GHashTable *parameters, gim_error *err) {
    GHashTableIter each;
    void *name, *values;
    for (g_hash_table_iter_init(&each, parameters); g_hash_table_iter_next(&each, &name, &values);)
        if (!gim_parameter_check(translations, name, values, err))
            return false;
    return true;
}

bool gim_parameters_check(const GPtrArray *translations, const gim_playback *playback,
                          gim_error *err) {
    g_autoptr(gim_playback) rehearsal = gim_playback_new();
    for (guint i = 0; playback->script && i < playback->script->events->len; i++) {
        const gim_event *event = &g_array_index(playback->script->events, gim_event, i);
        if (event->kind != GIM_EVENT_OPTION)
            continue;
        g_hash_table_remove_all(rehearsal->parameters);
        gim_playback_handle(rehearsal, event);
        if (!check_all(translations, rehearsal->parameters, err))
            return gim_script_blame(playback->script, event, err);
    }
    return check_all(translations, playback->parameters, err);
}

void gim_parameters_note_unset(const GPtrArray *translations, const gim_playback *playback,
                               GPtrArray *notes) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    GIM_EACH_POINTER (gim_translation, translation, translations)
        GIM_EACH (gim_uniform, uniform, translation->uniforms) {
            if (!uniform->referenced || uniform->initial || !gim_is_parameter(uniform) ||
                g_hash_table_contains(playback->parameters, uniform->name) ||
                !g_hash_table_add(seen, uniform->name))
                continue;
            if (g_hash_table_size(seen) <= MAX_NAMES_IN_NOTE)
                g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", uniform->name);
        }
    guint count = g_hash_table_size(seen);
    if (count > MAX_NAMES_IN_NOTE)
        g_string_append_printf(names, " and %u more", count - MAX_NAMES_IN_NOTE);
    if (count)
        g_ptr_array_add(notes, g_strdup_printf("zero is used for %s, with no default and no --set",
                                               names->str));
}
