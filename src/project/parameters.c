#include "project/parameters.h"

#include "base/value.h"
#include "project/hints.h"

enum { MAX_NAMES_IN_MESSAGE = 20, MAX_LIST_LENGTH = 500 };

typedef struct entry {
    gim_parameter parameter;
    bool needs_value;       /* some pass uses it and gives it no default */
    bool has_other_default; /* some pass uses it with another default */
    struct entry *namesake; /* the next of the same name, which has another type */
} entry;

struct gim_parameters {
    GPtrArray *entries;
    GHashTable *by_name; /* to the first entry */
    GHashTable *allowed; /* the name of each that is not listed, to its gim_type */
    gim_arena *arena;
    gim_diagnostics *notes;
};

gim_parameters *gim_parameters_new(gim_diagnostics *notes) {
    gim_parameters *parameters = g_new(gim_parameters, 1);
    *parameters = (gim_parameters){.entries = g_ptr_array_new_with_free_func(g_free),
                                   .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                   .allowed = g_hash_table_new(g_str_hash, g_str_equal),
                                   .arena = gim_arena_new(),
                                   .notes = notes};
    return parameters;
}

void gim_parameters_free(gim_parameters *parameters) {
    if (!parameters)
        return;
    g_ptr_array_unref(parameters->entries);
    g_hash_table_unref(parameters->by_name);
    g_hash_table_unref(parameters->allowed);
    gim_arena_free(parameters->arena);
    g_free(parameters);
}

static bool is_same_type(gim_type a, gim_type b) {
    return a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns &&
           a.length == b.length;
}

static gim_parameter complete(const gim_parameters *parameters, gim_parameter parameter,
                              const gim_token *declaration, const gim_project *project) {
    gim_arena *arena = parameters->arena;
    parameter.name = gim_arena_text(arena, parameter.name);
    parameter.count = gim_type_components(parameter.type);
    parameter.has_default = parameter.defaults;
    size_t size = parameter.count * sizeof(double);
    parameter.defaults = gim_arena_take(
        arena, parameter.has_default ? g_memdup2(parameter.defaults, size) : g_malloc0(size));
    parameter.range = gim_token_range(declaration, arena);
    gim_read_hints(&parameter, declaration, project, parameters->notes);
    return parameter;
}

/* `defaults` is NULL for zeros. */
static bool has_defaults(const gim_parameter *parameter, const double *defaults) {
    for (size_t i = 0; i < parameter->count; i++)
        if (parameter->defaults[i] != (defaults ? defaults[i] : 0))
            return false;
    return true;
}

void gim_parameters_add(gim_parameters *parameters, gim_parameter parameter,
                        const gim_token *declaration, const gim_project *project) {
    entry *first = g_hash_table_lookup(parameters->by_name, parameter.name);
    entry *found = first;
    while (found && !is_same_type(found->parameter.type, parameter.type))
        found = found->namesake;
    if (!found) {
        found = g_new0(entry, 1);
        found->parameter = complete(parameters, parameter, declaration, project);
        g_ptr_array_add(parameters->entries, found);
        if (first) {
            found->namesake = first->namesake;
            first->namesake = found;
        } else {
            g_hash_table_insert(parameters->by_name, (char *)found->parameter.name, found);
        }
    } else if (parameter.is_used && !found->parameter.is_used) {
        found->parameter = complete(parameters, parameter, declaration, project);
    }
    if (parameter.is_used && !has_defaults(&found->parameter, parameter.defaults))
        found->has_other_default = true;
    found->needs_value |= parameter.is_used && !parameter.defaults;
}

void gim_parameters_allow(gim_parameters *parameters, const char *name, gim_type type) {
    g_hash_table_insert(parameters->allowed, (char *)gim_arena_text(parameters->arena, name),
                        gim_arena_copy(parameters->arena, &type, sizeof type));
}

const gim_parameter *gim_parameters_at(const gim_parameters *parameters, size_t index) {
    return index < parameters->entries->len
               ? &((entry *)parameters->entries->pdata[index])->parameter
               : NULL;
}

const gim_parameter *gim_parameters_find(const gim_parameters *parameters, const char *name) {
    const entry *found = g_hash_table_lookup(parameters->by_name, name);
    return found ? &found->parameter : NULL;
}

bool gim_parameters_have_one_default(const gim_parameters *parameters, const char *name) {
    const entry *found = g_hash_table_lookup(parameters->by_name, name);
    return found && !found->namesake && !found->has_other_default;
}

static bool check_fit(const char *name, gim_type type, const double *values, size_t count,
                      gim_error *err) {
    int wanted = gim_type_components(type);
    size_t held = 0;
    while (held < count && gim_scalar_holds(type.scalar, values[held]))
        held++;
    if (count == (size_t)wanted && held == count)
        return true;
    g_autofree char *type_name = gim_type_name(type);
    if (count != (size_t)wanted)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "the parameter '%s' is %s, so it takes %d value%s, not %zu", name,
                        type_name, wanted, wanted == 1 ? "" : "s", count);
    return gim_fail(err, GIM_CODE_ARGUMENT, "the parameter '%s' is %s, which cannot hold %.10g",
                    name, type_name, values[held]);
}

static bool is_first_of_its_name(const gim_parameters *parameters, const entry *each) {
    return g_hash_table_lookup(parameters->by_name, each->parameter.name) == each;
}

static bool check_name(const gim_parameters *parameters, const char *name, gim_error *err) {
    if (g_hash_table_contains(parameters->by_name, name) ||
        g_hash_table_contains(parameters->allowed, name))
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    GIM_EACH_POINTER (entry, each, parameters->entries)
        if (known->len < MAX_LIST_LENGTH && is_first_of_its_name(parameters, each))
            g_string_append_printf(known, " %s", each->parameter.name);
    return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "there is no parameter '%s'; the shader has%s%s",
                    name, known->len ? ":" : " none", known->str);
}

static bool check_values(const gim_parameters *parameters, const char *name, const double *values,
                         size_t count, gim_error *err) {
    for (const entry *each = g_hash_table_lookup(parameters->by_name, name); each;
         each = each->namesake)
        if (!check_fit(name, each->parameter.type, values, count, err))
            return false;
    const gim_type *allowed = g_hash_table_lookup(parameters->allowed, name);
    return allowed ? check_fit(name, *allowed, values, count, err)
                   : check_name(parameters, name, err);
}

bool gim_parameters_check_event(const gim_parameters *parameters, const gim_event *event,
                                gim_error *err) {
    switch (event->kind) {
    case GIM_EVENT_SET:
        return check_values(parameters, event->parameter.name, event->parameter.values,
                            event->parameter.count, err);
    case GIM_EVENT_RESET_PARAMETER: return check_name(parameters, event->parameter.name, err);
    default: return true;
    }
}

bool gim_parameters_check_script(const gim_parameters *parameters, const gim_script *script,
                                 gim_error *err) {
    if (!script)
        return true;
    GIM_EACH (gim_script_line, line, script->lines)
        if (!gim_parameters_check_event(parameters, &line->event, err)) {
            gim_script_locate(script, line->line, err);
            return false;
        }
    return true;
}

bool gim_parameters_check_presets(const gim_parameters *parameters, const GPtrArray *presets,
                                  gim_error *err) {
    GIM_EACH_POINTER (gim_script, preset, presets)
        if (!gim_parameters_check_script(parameters, preset, err))
            return false;
    return true;
}

bool gim_parameters_check_playback(const gim_parameters *parameters, const gim_playback *playback,
                                   gim_error *err) {
    if (!gim_parameters_check_presets(parameters, playback->presets, err))
        return false;
    if (!gim_parameters_check_script(parameters, playback->script, err))
        return false;
    GHashTableIter each;
    void *name, *set;
    g_hash_table_iter_init(&each, playback->parameters);
    while (g_hash_table_iter_next(&each, &name, &set)) {
        const GArray *values = set;
        if (!check_values(parameters, name, (double *)(void *)values->data, values->len, err))
            return false;
    }
    return true;
}

void gim_parameters_note_unset(const gim_parameters *parameters, const gim_playback *playback,
                               gim_diagnostics *notes) {
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    GIM_EACH_POINTER (entry, each, parameters->entries) {
        if (!each->needs_value || g_hash_table_contains(playback->parameters, each->parameter.name))
            continue;
        if (count < MAX_NAMES_IN_MESSAGE)
            g_string_append_printf(names, "%s'%s'", count ? ", " : "", each->parameter.name);
        count++;
    }
    if (count > MAX_NAMES_IN_MESSAGE)
        g_string_append_printf(names, " and %d more", count - MAX_NAMES_IN_MESSAGE);
    if (count)
        gim_diagnostics_note(notes, GIM_CODE_UNSET_PARAMETER,
                             "zero is used for %s, with no default", names->str);
}

void gim_parameter_read(const gim_playback *playback, const char *name, gim_type type,
                        const double *defaults, double *values) {
    const GArray *set = g_hash_table_lookup(playback->parameters, name);
    const double *chosen = defaults;
    if (set && check_fit(name, type, (double *)(void *)set->data, set->len, NULL))
        chosen = (double *)(void *)set->data;
    for (int i = 0; i < gim_type_components(type); i++)
        values[i] = chosen ? chosen[i] : 0;
}
