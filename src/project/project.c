#include "project/project.h"

#include "base/file.h"
#include "project/loader.h"
#include "project/toy.h"

static void free_pass(void *pointer) {
    gim_pass *pass = pointer;
    gim_unit_free(pass->fragment);
    gim_unit_free(pass->vertex);
    g_array_unref(pass->meshes);
    g_free(pass);
}

gim_project *gim_project_new(void) {
    gim_project *project = g_new0(gim_project, 1);
    project->store = gim_store_new();
    project->notes = g_ptr_array_new();
    project->passes = g_ptr_array_new_with_free_func(free_pass);
    return project;
}

void gim_project_free(gim_project *project) {
    if (!project)
        return;
    g_ptr_array_unref(project->passes);
    g_ptr_array_unref(project->notes);
    g_strfreev(project->include_dirs);
    g_strfreev(project->defines);
    gim_store_free(project->store);
    g_free(project);
}

gim_unit *gim_project_preprocess(gim_project *project, const gim_source *common,
                                 const gim_source *source, gim_error *err) {
    gim_preprocess_desc desc = {.include_dirs = (const char *const *)project->include_dirs,
                                .defines = (const char *const *)project->defines,
                                .roots = {common, source}};
    return gim_preprocess(project->store, &desc, err);
}

gim_pass *gim_project_add_pass(gim_project *project, gim_pass_kind kind, const char *name,
                               const gim_source *common, const gim_source *source, gim_error *err) {
    if (project->passes->len >= GIM_MAX_PASSES)
        return gim_fail_null(err, GIM_CODE_LIMIT, "the project is over the limit of %d passes",
                             GIM_MAX_PASSES);
    gim_unit *unit = gim_project_preprocess(project, common, source, err);
    if (!unit)
        return NULL;
    gim_pass *pass = g_new0(gim_pass, 1);
    *pass = (gim_pass){.kind = kind,
                       .name = gim_store_intern(project->store, name),
                       .index = (int)project->passes->len,
                       .fragment = unit,
                       .meshes = GIM_ARRAY(gim_mesh_draw)};
    g_ptr_array_add(project->passes, pass);
    return pass;
}

static int compare_passes(const void *a, const void *b) {
    const gim_pass *first = *(gim_pass *const *)a, *second = *(gim_pass *const *)b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : first->index - second->index;
}

static bool load_root(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    g_autofree char *read = NULL;
    const char *text = desc->path || desc->source ? desc->source : "";
    if (!text) {
        gim_store_probe(project->store, desc->path);
        read = gim_file_read_text(desc->path, GIM_MAX_DATA_BYTES, err);
        if (!(text = read))
            return false;
    }
    if (gim_toy_is_json(project->path, text))
        return gim_load_json(project, text, desc->pick, err);
    const gim_source *root =
        gim_store_add(project->store, GIM_SOURCE_FILE, project->path, text, err);
    return root && gim_load_glsl(project, root, err);
}

bool gim_project_load(gim_project *project, const gim_shader_desc *desc, gim_error *err) {
    project->path = gim_store_intern(project->store, desc->path ? desc->path : "shader");
    project->include_dirs = g_strdupv((char **)desc->include_dirs);
    project->defines = g_strdupv((char **)desc->defines);
    project->media_dir = desc->media_dir ? gim_store_intern(project->store, desc->media_dir) : NULL;
    project->stand_ins = desc->stand_ins;
    if (desc->media_dir && !g_file_test(desc->media_dir, G_FILE_TEST_IS_DIR))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "the media folder '%s' does not exist",
                        desc->media_dir);
    if (!load_root(project, desc, err))
        return false;

    g_ptr_array_sort(project->passes, compare_passes);
    for (guint i = 0; i < project->passes->len; i++)
        ((gim_pass *)project->passes->pdata[i])->index = (int)i;
    for (const char *const *channel = desc->channels; channel && *channel; channel++)
        if (!gim_override_channel(project, *channel, err)) {
            gim_error_prefix(err, "--channel");
            return false;
        }
    return true;
}

const gim_pass *gim_project_pass_of_kind(const gim_project *project, gim_pass_kind kind) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (pass->kind == kind)
            return pass;
    return NULL;
}

const gim_pass *gim_project_find_pass(const gim_project *project, const char *name,
                                      gim_error *err) {
    if (!name || g_ascii_strcasecmp(name, "Image") == 0)
        return gim_project_image(project);
    g_autoptr(GString) names = g_string_new(NULL);
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        if (g_ascii_strcasecmp(name, pass->name) == 0)
            return pass;
        g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", pass->name);
    }
    return gim_fail_null(err, GIM_CODE_UNKNOWN_NAME, "there is no pass '%s'; the passes are %s",
                         name, names->str);
}

char **gim_pragma_words(const gim_directive *directive, const char *topic) {
    g_auto(GStrv) words = NULL;
    if (!gim_equal(directive->name, "pragma") ||
        !g_shell_parse_argv(directive->argument, NULL, &words, NULL) ||
        g_ascii_strcasecmp(words[0], topic) != 0)
        return NULL;
    return g_strdupv(words + 1);
}

bool gim_directive_states_camera(const gim_directive *directive) {
    g_auto(GStrv) words = gim_pragma_words(directive, "camera");
    return words || gim_equal(directive->name, "iFirstPersonControls");
}
