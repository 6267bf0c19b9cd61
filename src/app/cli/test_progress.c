#include "cli/test_progress.h"

struct gim_file_progress {
    char *running;    /* the name of the test whose step is under way, or NULL */
    json_t *judged;   /* entries by name, for the tests that have a verdict and are not finished */
    json_t *finished; /* entries that are not yet in the report */
    json_t *fatal;    /* an encoded error, or NULL */
    bool is_done;
};

void gim_test_progress_init(gim_test_progress *progress, gim_test_report *report,
                            const GPtrArray *files) {
    *progress = (gim_test_progress){.report = report,
                                    .files = files,
                                    .slots = g_new(gim_file_progress, files->len),
                                    .passed_goldens = json_array(),
                                    .coverage = gim_coverage_new()};
    for (guint i = 0; i < files->len; i++)
        progress->slots[i] = (gim_file_progress){.judged = json_object(), .finished = json_array()};
}

void gim_test_progress_clear(gim_test_progress *progress) {
    for (guint i = 0; i < progress->files->len; i++) {
        gim_file_progress *slot = &progress->slots[i];
        g_free(slot->running);
        json_decref(slot->judged);
        json_decref(slot->finished);
        json_decref(slot->fatal);
    }
    g_free(progress->slots);
    json_decref(progress->passed_goldens);
    gim_coverage_free(progress->coverage);
}

static void report_in_order(gim_test_progress *progress) {
    while (progress->reported < progress->files->len && progress->fatal.status == GIM_OK) {
        gim_file_progress *slot = &progress->slots[progress->reported];
        for (size_t i = 0; i < json_array_size(slot->finished); i++)
            gim_test_report_add_entry(progress->report, json_array_get(slot->finished, i));
        json_array_clear(slot->finished);
        if (!slot->is_done)
            return;
        if (slot->fatal)
            progress->fatal = gim_decode_error(slot->fatal);
        progress->reported++;
    }
}

/* The file keeps the verdicts that it had, and the test that was running fails. */
static void stop_file(const gim_test_progress *progress, guint file, const json_t *reason) {
    gim_file_progress *slot = &progress->slots[file];
    gim_error error = gim_decode_error(reason);
    const char *running = slot->running ? slot->running : "(file)";
    json_object_set_new(slot->judged, running,
                        gim_test_error_entry(progress->report->arguments,
                                             progress->files->pdata[file], running, &error));
    const char *name;
    json_t *entry;
    json_object_foreach (slot->judged, name, entry) {
        json_array_append(slot->finished, entry);
    }
    slot->is_done = true;
}

gim_test_message_kind gim_test_progress_add(gim_test_progress *progress, guint file,
                                            json_t *message) {
    gim_file_progress *slot = &progress->slots[file];
    gim_test_message_kind kind = json_integer_value(json_array_get(message, 0));
    json_t *content = json_array_get(message, 1);
    switch (kind) {
    case GIM_TEST_STARTING:
        g_free(slot->running);
        slot->running = g_strdup(json_string_value(content));
        break;
    case GIM_TEST_JUDGED:
        json_object_set(slot->judged, gim_json_string(content, "name"), content);
        break;
    case GIM_TEST_FINISHED:
        json_object_del(slot->judged, gim_json_string(content, "name"));
        json_array_append(slot->finished, content);
        g_clear_pointer(&slot->running, g_free);
        break;
    case GIM_TEST_PASSED_GOLDEN: json_array_append(progress->passed_goldens, content); break;
    case GIM_TEST_COUNTED: gim_coverage_add(progress->coverage, content); break;
    case GIM_TEST_UNCOUNTED:
        if (progress->uncounted.status == GIM_OK)
            progress->uncounted = gim_decode_error(content);
        break;
    case GIM_TEST_STOPPED: stop_file(progress, file, content); break;
    case GIM_TEST_DONE:
        slot->is_done = true;
        json_object_clear(slot->judged);
        if (json_is_object(content)) {
            slot->fatal = json_incref(content);
            progress->is_ending = true;
        }
        break;
    }
    json_decref(message);
    report_in_order(progress);
    return kind;
}
