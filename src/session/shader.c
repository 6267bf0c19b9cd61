/* Opening a shader, and listing what it holds. */
#include "formats/format.h"
#include "session/session.h"

static bool has_empty_file(const gim_store *store) {
    GIM_EACH_POINTER (gim_source, source, store->sources)
        if (source->kind == GIM_SOURCE_FILE && !*source->text)
            return true;
    return false;
}

static gim_files_info describe_files(const gim_project *project) {
    return (gim_files_info){.path = project->path,
                            .format = project->format,
                            .shader_count = project->shader_count,
                            .dependencies =
                                (const char *const *)project->store->dependencies->pdata,
                            .fingerprint = g_checksum_get_string(project->store->fingerprint),
                            .has_empty_file = has_empty_file(project->store)};
}

/* Takes a shader that has only the fields that never change, and gives it the rest. */
static gim_shader *start(gim_shader fixed, const gim_playback *playback) {
    gim_shader *shader = g_memdup2(&fixed, sizeof fixed);
    shader->policy = (gim_draw_policy){.max_iterations = shader->options.max_iterations,
                                       .allows_cut_loops = shader->options.allow_cut_loops};
    shader->diagnostics = gim_diagnostics_new();
    shader->simulated = GIM_NO_FRAME;
    if (shader->load_error.status == GIM_OK)
        gim_diagnostics_append(shader->diagnostics, shader->project->notes);
    else
        gim_diagnostics_add_error(shader->diagnostics, &shader->load_error, GIM_SEVERITY_ERROR);
    gim_diagnostics_append(shader->diagnostics, shader->project->errors);
    shader->tolerates_parameters = playback;
    if (playback)
        shader->playback = gim_playback_copy(playback);
    else
        gim_session_reset_playback(shader);
    return shader;
}

gim_shader *gim_shader_open(gim_context *context, const gim_shader_desc *desc,
                            const gim_shader_options *options) {
    gim_shader_options given = options ? *options : (gim_shader_options){0};
    gim_shader fixed = {.context = context,
                        .options = {.microphone = given.microphone,
                                    .allow_cut_loops = given.allow_cut_loops,
                                    .guard_loops = given.guard_loops,
                                    .manual_tuning = given.manual_tuning,
                                    .max_iterations = given.max_iterations},
                        .settings = gim_settings_copy(given.settings),
                        .optimizes = !desc->no_optimize,
                        .textures = gim_textures_new()};
    gim_error problem;
    if (!gim_project_load(desc, &given.provider, &fixed.project, &problem))
        fixed.load_error = problem;
    else if (given.max_iterations < 0)
        gim_error_set(&fixed.load_error, GIM_CODE_ARGUMENT, "%d is not a number of iterations",
                      given.max_iterations);
    fixed.files = describe_files(fixed.project);
    gim_shader *shader = start(fixed, given.playback);
    if (given.playback)
        gim_playback_configure(shader->playback, shader->settings);
    return shader;
}

gim_shader *gim_shader_clone(const gim_shader *shader, gim_context *context,
                             const gim_playback *playback) {
    gim_shader fixed = {.context = context,
                        .project = gim_project_ref(shader->project),
                        .load_error = shader->load_error,
                        .files = shader->files,
                        .options = shader->options,
                        .settings = gim_settings_copy(shader->settings),
                        .optimizes = shader->optimizes,
                        .textures = gim_textures_copy(shader->textures)};
    if (shader->expression)
        fixed.expression = g_atomic_rc_box_acquire(shader->expression);
    return start(fixed, playback);
}

void gim_shader_free(gim_shader *shader) {
    if (!shader)
        return;
    if (shader->scene)
        gim_gpu_bind(shader->scene->gpu);
    gim_history_free(shader->history);
    gim_scene_free(shader->scene);
    gim_chosen_expression_unref(shader->expression);
    gim_playback_free(shader->drawn);
    gim_playback_free(shader->playback);
    g_ptr_array_unref(shader->textures);
    gim_parameters_free(shader->parameters);
    gim_diagnostics_free(shader->diagnostics);
    gim_settings_free(shader->settings);
    gim_project_unref(shader->project);
    g_free(shader);
}

void gim_shader_destroy(gim_shader **shader) {
    g_clear_pointer(shader, gim_shader_free);
}

bool gim_shader_is_loaded(const gim_shader *shader, gim_error *err) {
    if (shader->load_error.status != GIM_OK && err)
        *err = shader->load_error;
    return shader->load_error.status == GIM_OK;
}

bool gim_session_report(gim_shader *shader, const gim_error *problem, gim_error *err) {
    gim_diagnostics_add_error(shader->diagnostics, problem, GIM_SEVERITY_ERROR);
    if (err)
        *err = *problem;
    return false;
}

const gim_diagnostic *gim_shader_diagnostic(const gim_shader *shader, size_t index) {
    return gim_diagnostics_at(shader->diagnostics, index);
}

const gim_files_info *gim_shader_files(const gim_shader *shader) {
    return &shader->files;
}

int gim_shader_pass_count(const gim_shader *shader) {
    return gim_shader_is_loaded(shader, NULL) ? (int)shader->project->passes->len : 0;
}

gim_pass_info gim_shader_pass(const gim_shader *shader, int pass) {
    if (pass < 0 || pass >= gim_shader_pass_count(shader))
        return (gim_pass_info){0};
    const gim_pass *model = shader->project->passes->pdata[pass];
    gim_pass_info info = {.name = model->name, .kind = model->kind};
    gim_pass_pixels(model, shader->playback, &info.width, &info.height);
    if (shader->scene) {
        gim_gpu_pass *gpu_pass = &shader->scene->passes[pass];
        info.has_picture = gim_gpu_pass_result(gpu_pass)->id;
        info.seconds = gpu_pass->seconds;
        info.tuning = gpu_pass->tuning_result;
        info.is_paired = gim_gpu_pass_translation(gpu_pass)->paired;
    }
    return info;
}

int gim_shader_find_pass(const gim_shader *shader, const char *name, gim_error *err) {
    const gim_pass *pass = gim_shader_is_loaded(shader, err)
                               ? gim_project_find_pass(shader->project, name, err)
                               : NULL;
    return pass ? pass->index : -1;
}

const gim_parameter *gim_shader_parameter(const gim_shader *shader, size_t index) {
    return shader->parameters ? gim_parameters_at(shader->parameters, index) : NULL;
}

void gim_shader_parameter_value(const gim_shader *shader, const gim_parameter *parameter,
                                double *values) {
    gim_parameter_read(shader->playback, parameter->name, parameter->type, parameter->defaults,
                       values);
}
