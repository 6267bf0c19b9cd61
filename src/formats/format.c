#include "formats/format.h"

#include "base/file.h"
#include "formats/wrapper.h"
#include "project/models.h"

/* The build defines GIM_FORMAT_LIST as a use of GIM_FORMAT for each. */
#define GIM_FORMAT(name) extern const gim_format gim_format_##name;
GIM_FORMAT_LIST
#undef GIM_FORMAT

#define GIM_FORMAT(name) &gim_format_##name,
static const gim_format *const FORMATS[] = {GIM_FORMAT_LIST};

bool gim_root_file_has(const gim_root_file *file, const char *word, const char *pattern) {
    if (!strstr(file->code, word))
        return false;
    return !pattern ||
           g_regex_match_simple(pattern, file->code, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool gim_root_file_declares(const gim_root_file *file, const char *name) {
    static const char AFTER_TYPE[] =
        "((?<!define\\s)\\b(?!(return|else|do|case)\\b)\\w+\\s|\\])\\s*";
    g_autofree char *pattern =
        g_strdup_printf("(\\buniform\\b[^;]*|%s)\\b(%s)\\b|,\\s*(%s)(\\[\\w*\\])?\\s*(=(?!=)|;)",
                        AFTER_TYPE, name, name);
    return gim_root_file_has(file, "", pattern);
}

/* The length of the comment that starts the text, or 0. */
static size_t comment_length(const char *text) {
    if (g_str_has_prefix(text, "//"))
        return strcspn(text, "\n");
    if (!g_str_has_prefix(text, "/*"))
        return 0;
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end + 2 - text) : strlen(text);
}

char *gim_code_without_comments(const char *text) {
    size_t size = strlen(text);
    char *code = size <= GIM_MAX_SOURCE_BYTES ? gim_text_decode(text, size, "", NULL) : NULL;
    if (!code)
        return g_strdup("");
    char *at = code;
    while (*at) {
        size_t length = comment_length(at);
        for (size_t i = 0; i < length; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
        at += MAX(length, 1);
    }
    return code;
}

/* The last format takes any file. */
static const gim_format *recognize(const char *path, const char *text) {
    g_autofree char *code = gim_code_without_comments(text);
    gim_root_file file = {.path = path, .text = text, .code = code};
    for (int i = 0; i + 1 < GIM_COUNT(FORMATS); i++)
        if (FORMATS[i]->recognizes && FORMATS[i]->recognizes(&file))
            return FORMATS[i];
    return FORMATS[GIM_COUNT(FORMATS) - 1];
}

/* The name that the defines give the host, or NULL. */
static const char *stated_host(const gim_shader_desc *desc) {
    const char *name = NULL;
    for (const char *const *define = desc->defines; define && *define; define++)
        if (g_str_has_prefix(*define, GIM_HOST_DEFINE))
            name = *define + strlen(GIM_HOST_DEFINE);
    return name;
}

static const gim_format *find_format(const char *name, gim_error *err) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < GIM_COUNT(FORMATS); i++) {
        if (g_ascii_strcasecmp(name, FORMATS[i]->name) == 0)
            return FORMATS[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", FORMATS[i]->name);
    }
    return gim_fail_null(err, GIM_CODE_ARGUMENT, "--host: there is no host '%s'; the hosts are %s",
                         name, names->str);
}

static const gim_format *choose_format(gim_project *project, const gim_shader_desc *desc,
                                       const char *text, gim_error *err) {
    const char *stated = stated_host(desc);
    if (stated)
        return find_format(stated, err);
    const gim_format *format = recognize(project->root_path, text);
    if (format->title)
        gim_diagnostics_note(project->notes, GIM_CODE_OTHER_HOST,
                             "taking this as a file for %s (--host %s)", format->title,
                             format->name);
    return format;
}

/* A model has no text. */
static char *read_root(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    if (desc->source || !desc->path || gim_has_extension(desc->path, GIM_MODEL_EXTENSIONS))
        return g_strdup(desc->source ? desc->source : "");
    return gim_store_read_text(project->store, desc->path, GIM_MAX_DATA_BYTES, err);
}

/* This comes first, since a format may need to know what attributes the model has. */
static bool load_given_model(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    const char *path = NULL;
    for (const char *const *channel = desc->channels; channel && *channel; channel++)
        if (gim_assigned_model(*channel))
            path = gim_assigned_model(*channel);
    if (path)
        project->given_model = gim_project_load_model(project, path, err);
    return !path || project->given_model;
}

static bool load_given_vertex(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    for (const char *const *channel = desc->channels; channel && *channel; channel++) {
        if (!gim_assigned_vertex(*channel))
            continue;
        project->given_vertex = gim_store_read(project->store, gim_assigned_vertex(*channel), err);
        if (!project->given_vertex)
            return false;
    }
    return true;
}

static bool is_for_sampler(const char *assignment) {
    return !gim_assigned_model(assignment) && !gim_assigned_vertex(assignment);
}

const gim_source *gim_add_root(gim_project *project, const char *text, gim_error *err) {
    return gim_store_add(project->store, GIM_SOURCE_FILE, project->root_path, text, err);
}

gim_pass *gim_add_root_image(gim_project *project, const char *text, const char *before,
                             gim_error *err) {
    const gim_source *root = gim_add_root(project, text, err);
    if (!root)
        return NULL;
    g_autofree char *name = gim_path_stem(root->path);
    gim_pass_desc image = {.kind = GIM_PASS_IMAGE, .name = name, .source = root};
    if (before)
        image.before = gim_wrapper_of_file(project->store, root, before);
    return gim_add_pass_with_directives(project, &image, err);
}

/* The file that the text includes before any other code, or NULL. */
static char *leading_include(const char *text) {
    g_autofree char *code = gim_code_without_comments(text);
    const char *line = code + strspn(code, " \t\n");
    if (!g_str_has_prefix(line, "#include"))
        return NULL;
    const char *quote = line + strcspn(line, "\"\n");
    return *quote == '"' ? g_strndup(quote + 1, strcspn(quote + 1, "\"\n")) : NULL;
}

/* If the root tests a file that needs its wrappers, makes that file the root and returns its text.
 */
static char *read_tested_file(gim_project *project, const gim_shader_desc *desc, const char *text) {
    g_autofree char *name = gim_is_test_file(project->path) ? leading_include(text) : NULL;
    if (!name)
        return NULL;
    gim_store *store = project->store;
    const char *path = gim_path_beside(store, &(gim_source){.path = (char *)project->path}, name);
    g_autofree char *tested = gim_store_read_text(store, path, GIM_MAX_SOURCE_BYTES, NULL);
    if (!tested)
        return NULL;
    const char *stated = stated_host(desc);
    const gim_format *format = stated ? find_format(stated, NULL) : recognize(path, tested);
    if (!format || !format->is_wrapped)
        return NULL;
    project->tests = gim_add_root(project, text, NULL);
    project->root_path = path;
    return g_steal_pointer(&tested);
}

static bool load(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    if (desc->media_dir && !g_file_test(desc->media_dir, G_FILE_TEST_IS_DIR))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "the media folder '%s' does not exist",
                        desc->media_dir);
    g_autofree char *text = read_root(project, desc, err);
    if (!text || !load_given_model(project, desc, err) || !load_given_vertex(project, desc, err))
        return false;
    char *tested = read_tested_file(project, desc, text);
    if (tested) {
        g_free(text);
        text = tested;
    }
    const gim_format *format = choose_format(project, desc, text, err);
    if (!format)
        return false;
    project->host_uniforms = format->uniforms;
    project->format = format->name;
    if (!format->read(project, text, desc, err))
        return false;
    gim_project_sort_passes(project);
    if (!gim_project_finish_meshes(project, err) || !gim_project_find_vr(project, err))
        return false;
    for (const char *const *channel = desc->channels; channel && *channel; channel++)
        if (is_for_sampler(*channel) && !gim_project_override_input(project, *channel, err)) {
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
