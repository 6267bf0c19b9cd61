#include "formats/format.h"

/* The build defines GIM_FORMAT_LIST as a use of GIM_FORMAT for each. */
#define GIM_FORMAT(name) extern const gim_format gim_format_##name;
GIM_FORMAT_LIST
#undef GIM_FORMAT

#define GIM_FORMAT(name) &gim_format_##name,
static const gim_format *const FORMATS[] = {GIM_FORMAT_LIST};

/* The last format takes any file. */
static const gim_format *choose_format(const char *path, const char *text) {
    int chosen = 0;
    while (chosen + 1 < GIM_COUNT(FORMATS) && !FORMATS[chosen]->recognizes(path, text))
        chosen++;
    return FORMATS[chosen];
}

static char *read_root(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    if (desc->source || !desc->path)
        return g_strdup(desc->source ? desc->source : "");
    return gim_store_read_text(project->store, desc->path, GIM_MAX_DATA_BYTES, err);
}

static bool load(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    if (desc->media_dir && !g_file_test(desc->media_dir, G_FILE_TEST_IS_DIR))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "the media folder '%s' does not exist",
                        desc->media_dir);
    g_autofree char *text = read_root(project, desc, err);
    if (!text)
        return false;
    const gim_format *format = choose_format(project->path, text);
    project->format = format->name;
    if (!format->read(project, text, desc, err))
        return false;
    gim_project_sort_passes(project);
    for (const char *const *channel = desc->channels; channel && *channel; channel++)
        if (!gim_project_override_input(project, *channel, err)) {
            gim_error_prefix(err, "--channel");
            return false;
        }
    return true;
}

bool gim_project_load(const gim_shader_desc *desc, const gim_provider *provider,
                      gim_project **project, gim_error *err) {
    *project = gim_project_new(desc, provider);
    gim_store *store = (*project)->store;
    gim_diagnostics *errors = (*project)->errors;
    store->errors = errors;
    gim_error problem;
    if (!load(*project, desc, &problem))
        gim_diagnostics_add_error(errors, &problem, GIM_SEVERITY_ERROR);
    store->errors = NULL;
    /* The provider was only borrowed. */
    store->provider = (gim_provider){0};

    const gim_diagnostic *first = gim_diagnostics_at(errors, 0);
    if (!first)
        return true;
    gim_error_set(err, first->code, "%s", first->message);
    gim_error_set_range(err, &first->range);
    return false;
}
