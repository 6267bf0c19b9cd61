#include "project/project.h"

/* The kinds of pass, in drawing order, with their usual sizes and formats. */
static const struct {
    gim_pass_kind kind;
    gim_pass_size size;
    gim_pixel_format format;
} KINDS[] = {
    {.kind = GIM_PASS_SOUND,
     .size = {.width = GIM_SOUND_BLOCK_SIDE, .height = GIM_SOUND_BLOCK_SIDE},
     .format = GIM_FORMAT_RGBA32F},
    {.kind = GIM_PASS_BUFFER, .size.scale = 1, .format = GIM_FORMAT_RGBA32F},
    {.kind = GIM_PASS_CUBE,
     .size = {.width = GIM_CUBE_SIDE, .height = GIM_CUBE_SIDE},
     .format = GIM_FORMAT_RGBA16F},
    {.kind = GIM_PASS_IMAGE, .size.scale = 1, .format = GIM_FORMAT_DISPLAY},
};

static int row_of(gim_pass_kind kind) {
    int row = 0;
    while (row + 1 < GIM_COUNT(KINDS) && KINDS[row].kind != kind)
        row++;
    return row;
}

static void free_pass(void *pointer) {
    gim_pass *pass = pointer;
    gim_unit_free(pass->fragment);
    gim_unit_free(pass->vertex);
    g_array_unref(pass->meshes);
    g_ptr_array_unref(pass->inputs);
    g_strfreev(pass->defines);
    g_free(pass);
}

static void release_model(void *model) {
    gim_model_unref(model);
}

gim_project *gim_project_new(const gim_shader_desc *desc, const gim_provider *provider) {
    gim_store *store = gim_store_new();
    if (provider)
        store->provider = *provider;
    gim_project *project = g_atomic_rc_box_new(gim_project);
    *project = (gim_project){
        .store = store,
        .path = gim_store_intern(store, desc->path ? desc->path : "shader"),
        .include_dirs = g_strdupv((char **)desc->include_dirs),
        .defines = g_strdupv((char **)desc->defines),
        .media_dir = gim_arena_text(store->arena, desc->media_dir),
        .stand_ins = desc->stand_ins,
        .passes = g_ptr_array_new_with_free_func(free_pass),
        .models = g_ptr_array_new_with_free_func(release_model),
        .camera = gim_settings_create(),
        .hints = g_hash_table_new(g_str_hash, g_str_equal),
        .notes = gim_diagnostics_new(),
        .errors = gim_diagnostics_new(),
    };
    project->root_path = project->path;
    return project;
}

gim_project *gim_project_ref(gim_project *project) {
    return g_atomic_rc_box_acquire(project);
}

static void clear_project(void *self) {
    gim_project *project = self;
    g_ptr_array_unref(project->passes);
    g_ptr_array_unref(project->models);
    gim_settings_free(project->camera);
    g_hash_table_unref(project->hints);
    gim_diagnostics_free(project->notes);
    gim_diagnostics_free(project->errors);
    g_strfreev(project->include_dirs);
    g_strfreev(project->defines);
    gim_store_free(project->store);
}

void gim_project_unref(gim_project *project) {
    if (project)
        g_atomic_rc_box_release_full(project, clear_project);
}

static gim_unit *preprocess(gim_project *project, char **defines, const gim_pass_desc *sources,
                            gim_error *err) {
    gim_preprocess_desc desc = {
        .include_dirs = (const char *const *)project->include_dirs,
        .defines = (const char *const *)defines,
        .roots = {sources->before, sources->common, sources->source, sources->after}};
    if (sources->kind == GIM_PASS_IMAGE)
        desc.roots[4] = project->tests;
    return gim_preprocess(project->store, &desc, err);
}

static char **join_defines(char **first, const char *const *second) {
    g_autoptr(GStrvBuilder) defines = g_strv_builder_new();
    if (first)
        g_strv_builder_addv(defines, (const char **)first);
    if (second)
        g_strv_builder_addv(defines, (const char **)second);
    return g_strv_builder_end(defines);
}

gim_pass *gim_project_add_pass(gim_project *project, const gim_pass_desc *desc, gim_error *err) {
    if (project->passes->len >= GIM_MAX_PASSES)
        return gim_fail_null(err, GIM_CODE_LIMIT, "the project is over the limit of %d passes",
                             GIM_MAX_PASSES);
    g_auto(GStrv) defines = join_defines(project->defines, desc->defines);
    gim_unit *fragment = preprocess(project, defines, desc, err);
    if (!fragment)
        return NULL;
    int row = row_of(desc->kind);
    bool has_size = desc->size.width || desc->size.scale > 0;
    gim_pass *pass = g_new(gim_pass, 1);
    *pass =
        (gim_pass){.kind = desc->kind,
                   .name = gim_store_intern(project->store, desc->name),
                   .index = (int)project->passes->len,
                   .defines = g_steal_pointer(&defines),
                   .size = has_size ? desc->size : KINDS[row].size,
                   .format = desc->format != GIM_FORMAT_DEFAULT ? desc->format : KINDS[row].format,
                   .fragment = fragment,
                   .meshes = GIM_ARRAY(gim_mesh_draw),
                   .inputs = g_ptr_array_new_with_free_func(g_free),
                   .host_uniforms = project->host_uniforms};
    g_ptr_array_add(project->passes, pass);
    return pass;
}

bool gim_project_add_vertex_stage(gim_project *project, gim_pass *pass, const gim_source *source,
                                  gim_error *err) {
    return gim_project_add_wrapped_vertex_stage(project, pass, NULL, source, NULL, err);
}

bool gim_project_add_wrapped_vertex_stage(gim_project *project, gim_pass *pass,
                                          const gim_source *before, const gim_source *source,
                                          const gim_source *after, gim_error *err) {
    gim_pass_desc sources = {.before = before, .source = source, .after = after};
    pass->vertex = preprocess(project, pass->defines, &sources, err);
    return pass->vertex;
}

static int compare_passes(const void *a, const void *b) {
    const gim_pass *first = *(gim_pass *const *)a;
    const gim_pass *second = *(gim_pass *const *)b;
    if (first->kind != second->kind)
        return row_of(first->kind) - row_of(second->kind);
    return first->index - second->index;
}

void gim_project_sort_passes(gim_project *project) {
    g_ptr_array_sort(project->passes, compare_passes);
    int index = 0;
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        pass->index = index++;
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

gim_pass_readers gim_project_readers(const gim_project *project, const gim_pass *pass) {
    gim_pass_readers readers = {0};
    const gim_input *first = NULL;
    GIM_EACH_POINTER (gim_pass, reader, project->passes)
        GIM_EACH_POINTER (gim_input, input, reader->inputs) {
            if (input->pass != pass)
                continue;
            first = first ? first : input;
            readers.is_read = true;
            readers.needs_mipmaps |= gim_filter_needs_mipmaps(input->sampling.min_filter);
            readers.wraps_differ |= input->sampling.wrap != first->sampling.wrap;
        }
    return readers;
}

static int side_in_pixels(int fixed, double scale, int frame_side) {
    return fixed ? fixed : (int)CLAMP(floor(scale * frame_side), 1, GIM_MAX_FRAME_SIDE);
}

void gim_pass_pixels(const gim_pass *pass, const gim_playback *playback, int *width, int *height) {
    *width = side_in_pixels(pass->size.width, pass->size.scale, playback->width);
    *height = side_in_pixels(pass->size.height, pass->size.scale, playback->height);
    if (pass->size.width_formula)
        *width = gim_size_formula_pixels(pass->size.width_formula, playback);
    if (pass->size.height_formula)
        *height = gim_size_formula_pixels(pass->size.height_formula, playback);
}
