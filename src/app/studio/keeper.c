#include "studio/keeper.h"

#include "studio/presets.h"

static char *option_text(const gim_event *option) {
    g_autofree char *value = gim_event_value(option);
    return g_strconcat(gim_event_name(option->kind), " ", value, NULL);
}

/* Takes the settings. */
static void add_options(GHashTable *options, gim_settings *settings) {
    for (size_t i = 0; gim_settings_at(settings, i); i++)
        g_hash_table_add(options, option_text(gim_settings_at(settings, i)));
    gim_settings_destroy(&settings);
}

/* Takes the settings. */
static GHashTable *list_options(gim_settings *settings) {
    GHashTable *options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_options(options, settings);
    return options;
}

/* `start` has the command line's options. Its loop goes with every look. */
static bool has_all(GHashTable *options, GHashTable *start, const gim_settings *wanted) {
    for (size_t i = 0; gim_settings_at(wanted, i); i++) {
        const gim_event *option = gim_settings_at(wanted, i);
        g_autofree char *text = option_text(option);
        if (!g_hash_table_contains(option->kind == GIM_EVENT_LOOP ? start : options, text))
            return false;
    }
    return true;
}

static void release_options(void *options) {
    g_hash_table_unref(options);
}

void gim_keeper_clear(gim_keeper *keeper) {
    g_clear_pointer(&keeper->start, g_hash_table_unref);
    g_clear_pointer(&keeper->written, g_hash_table_unref);
    g_clear_pointer(&keeper->presets, g_ptr_array_unref);
}

void gim_keeper_start(gim_keeper *keeper) {
    gim_keeper_clear(keeper);
    keeper->start = list_options(gim_shader_changes(keeper->player->shader));
    keeper->presets = g_ptr_array_new_with_free_func(release_options);
}

static bool has_shader(const gim_keeper *keeper) {
    return keeper->start && gim_player_has_shader(keeper->player);
}

static void note_preset(gim_keeper *keeper) {
    g_ptr_array_add(keeper->presets, list_options(gim_shader_look(keeper->player->shader)));
}

static bool is_saved(const gim_keeper *keeper, const gim_settings *changes) {
    GIM_EACH_POINTER (GHashTable, preset, keeper->presets)
        if (has_all(preset, keeper->start, changes))
            return true;
    if (keeper->written && has_all(keeper->written, keeper->start, changes))
        return true;
    return has_all(keeper->start, keeper->start, changes);
}

gim_unsaved_tuning gim_keeper_find_unsaved(const gim_keeper *keeper) {
    gim_unsaved_tuning tuning = {.path = NULL};
    if (!has_shader(keeper))
        return tuning;
    const gim_shader *shader = keeper->player->shader;
    tuning.options = gim_shader_changes(shader);
    if (is_saved(keeper, tuning.options))
        gim_settings_destroy(&tuning.options);
    else
        tuning.path = g_strdup(gim_shader_files(shader)->path);
    return tuning;
}

static void report(const gim_keeper *keeper, const gim_unsaved_tuning *tuning) {
    g_autofree char *note = g_strdup_printf(
        "these options restore the tuning of %s, which was not saved", tuning->path);
    g_autofree char *options = gim_settings_describe(tuning->options);
    gim_messages_tell(keeper->messages, GIM_REPORT_NOTE, note);
    gim_messages_tell(keeper->messages, GIM_REPORT_UNSAVED, options);
}

static void release_tuning(gim_unsaved_tuning *tuning) {
    g_clear_pointer(&tuning->path, g_free);
    gim_settings_destroy(&tuning->options);
}

static bool is_on_show(const gim_shader *shader, const gim_unsaved_tuning *tuning) {
    g_autoptr(GHashTable) present = list_options(gim_shader_look(shader));
    /* The changes may hold a loop, which is no part of a look. */
    add_options(present, gim_shader_changes(shader));
    return gim_equal(gim_shader_files(shader)->path, tuning->path) &&
           has_all(present, present, tuning->options);
}

void gim_keeper_report_if_lost(const gim_keeper *keeper, gim_unsaved_tuning *tuning) {
    if (tuning->options && !is_on_show(keeper->player->shader, tuning))
        report(keeper, tuning);
    release_tuning(tuning);
}

void gim_keeper_report_unsaved(const gim_keeper *keeper) {
    gim_unsaved_tuning tuning = gim_keeper_find_unsaved(keeper);
    if (tuning.options)
        report(keeper, &tuning);
    release_tuning(&tuning);
}

static void warn(const gim_keeper *keeper, const char *outcome, const gim_error *problem) {
    g_autofree char *text = problem->line ? g_strdup_printf("%s: %s:%d: %s", outcome, problem->path,
                                                            problem->line, problem->message)
                                          : g_strdup_printf("%s: %s", outcome, problem->message);
    gim_messages_tell(keeper->messages, GIM_REPORT_WARNING, text);
}

static char *describe_edits(const gim_write_back *edits) {
    GString *text = g_string_new(edits->summary);
    for (size_t i = 0; i < edits->file_count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : " in ", edits->files[i].path);
    return g_string_free(text, false);
}

/* Whether the editor takes them shows only in the text that it sends next. */
static void give_to_editor(const gim_keeper *keeper, const gim_write_back *edits) {
    gim_messages_report(keeper->messages, &(gim_report){.kind = GIM_REPORT_EDIT, .edits = edits});
    g_autofree char *changes = describe_edits(edits);
    g_autofree char *note = g_strconcat("asked the editor to change ", changes, NULL);
    gim_messages_tell(keeper->messages, GIM_REPORT_NOTE, note);
}

static void write_to_disk(gim_keeper *keeper, const gim_write_back *edits) {
    gim_error problem;
    if (!gim_write_back_apply(edits, &problem)) {
        warn(keeper, "nothing was written", &problem);
        return;
    }
    g_clear_pointer(&keeper->written, g_hash_table_unref);
    if (edits->refusal_count == 0)
        keeper->written = list_options(gim_shader_look(keeper->player->shader));
    g_autofree char *changes = describe_edits(edits);
    gim_messages_tell(keeper->messages, GIM_REPORT_WRITTEN, changes);
}

void gim_keeper_write_back(gim_keeper *keeper) {
    if (!has_shader(keeper))
        return;
    /* A replay would start from the new defaults. */
    if (gim_player_records_events(keeper->player)) {
        gim_messages_tell(keeper->messages, GIM_REPORT_WARNING,
                          "the source cannot be written while events are recorded; save a preset");
        return;
    }
    gim_error problem;
    gim_write_back *edits = gim_shader_write_back(keeper->player->shader, &problem);
    if (!edits) {
        warn(keeper, "nothing was written", &problem);
        return;
    }
    for (size_t i = 0; i < edits->refusal_count; i++)
        gim_messages_tell(keeper->messages, GIM_REPORT_WARNING, edits->refusals[i].message);
    if (edits->file_count == 0 && edits->refusal_count == 0)
        gim_messages_tell(keeper->messages, GIM_REPORT_NOTE, "the source already has these values");
    else if (edits->file_count > 0 && keeper->has_editor)
        give_to_editor(keeper, edits);
    else if (edits->file_count > 0)
        write_to_disk(keeper, edits);
    gim_result_free(edits);
}

void gim_keeper_save_preset(gim_keeper *keeper) {
    if (!has_shader(keeper))
        return;
    const gim_shader *shader = keeper->player->shader;
    g_autofree char *path = gim_preset_new_path(shader);
    gim_error problem;
    if (!gim_shader_save_preset(shader, path, &problem)) {
        warn(keeper, "no preset was saved", &problem);
        return;
    }
    note_preset(keeper);
    gim_messages_tell(keeper->messages, GIM_REPORT_PRESET, path);
}

/* It goes through the player as input does, so that a recording of events has it. */
void gim_keeper_recall_preset(gim_keeper *keeper, const char *path) {
    if (!has_shader(keeper))
        return;
    gim_error problem;
    gim_event_list *list = gim_shader_preset_events(keeper->player->shader, path, &problem);
    if (!list) {
        warn(keeper, "the preset was not recalled", &problem);
        return;
    }
    gim_unsaved_tuning tuning = gim_keeper_find_unsaved(keeper);
    for (size_t i = 0; i < list->count; i++)
        if (!gim_player_send(keeper->player, &list->events[i], &problem))
            gim_messages_warn(keeper->messages, &problem);
    gim_result_free(list);
    note_preset(keeper);
    gim_keeper_report_if_lost(keeper, &tuning);
}
