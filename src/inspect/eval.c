/* Evaluating a GLSL expression on the GPU. */
#include "inspect/expression.h"
#include "render/records.h"
#include "session/session.h"

/* The library costs time to compile, so it is included only if the expression names a part of it.
 */
static bool names_library(const char *text) {
    g_autoptr(GString) pattern = g_string_new("\\bgim_");
    for (const gim_host_uniform *uniform = GIM_HOST_UNIFORMS; uniform->info.name; uniform++)
        if (uniform->flags & GIM_HOST_IN_LIBRARY)
            g_string_append_printf(pattern, "|\\b%s\\b", uniform->info.name);
    return g_regex_match_simple(pattern->str, text, 0, 0);
}

/* The expression is the argument of the only print that records. */
static bool read_value(gim_shader *shader, gim_program *program, const gim_playback *playback,
                       gim_evaluation *result, gim_error *err) {
    gim_gpu_pass *image = gim_scene_image(shader->scene);
    if (!gim_gpu_pass_use(image, program, playback, err))
        return false;
    bool is_cut_short;
    gim_region pixel = gim_region_pixel(gim_gpu_pass_frame(image, playback, 0), 0, 0);
    g_autoptr(GArray) records =
        gim_records_read(program, image->pass, pixel, GIM_MAX_RECORDS, &is_cut_short);
    if (!gim_session_check_gpu(shader, err))
        return false;
    gim_arena *arena = gim_result_arena(result);
    GArray *parts = GIM_ARRAY(gim_part);
    GIM_EACH (gim_record, record, records)
        if (record->role == GIM_ROLE_PRINTED) {
            gim_part part = {.path = gim_arena_text(arena, record->part), .value = record->value};
            g_array_append_val(parts, part);
        }
    result->parts = gim_arena_take_array(arena, parts, &result->count);
    if (!result->count || is_cut_short)
        return gim_fail(err, GIM_CODE_NO_VALUE,
                        "the expression has no value: it discards the fragment");
    return true;
}

static bool evaluate_in_drawn_frame(gim_shader *shader, const gim_variant *variant,
                                    gim_evaluation *result, gim_error *err) {
    gim_gpu_pass *image = gim_session_drawn_pass(shader, gim_shader_pass_count(shader) - 1, err);
    g_auto(gim_build) build = {0};
    return image && gim_gpu_pass_build(image, variant, NULL, &build, err) &&
           read_value(shader, build.program, shader->drawn, result, err);
}

/* Whether any pass reads the Image pass, which must then be drawn as itself. */
static bool image_is_read(const gim_project *project) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        GIM_EACH_POINTER (gim_input, input, pass->inputs)
            if (input->pass == gim_project_image(project))
                return true;
    return false;
}

static bool reads_passes(const gim_gpu_pass *gpu_pass) {
    GIM_EACH_POINTER (gim_binding, binding, gpu_pass->bindings)
        if (binding->input.pass && binding->sampler)
            return true;
    return false;
}

/* `shader` is not compiled, and is the caller's to throw away. */
static bool evaluate_in_set_frame(gim_shader *shader, const gim_variant *variant,
                                  gim_evaluation *result, gim_error *err) {
    int frame = gim_playback_first_frame(shader->playback);
    gim_frame_desc desc = {.skip_image = true};
    if (image_is_read(shader->project) && gim_session_has_entry(shader))
        return gim_session_compile(shader, NULL, err) &&
               gim_session_draw_at(shader, frame, &desc, err) &&
               evaluate_in_drawn_frame(shader, variant, result, err);

    if (!gim_session_compile(shader, variant, err))
        return false;
    gim_gpu_pass *image = gim_scene_image(shader->scene);
    if (!reads_passes(image))
        gim_playback_seek(shader->playback, frame);
    else if (!gim_session_draw_at(shader, frame, &desc, err))
        return false;
    return read_value(shader, image->build.program, shader->playback, result, err);
}

static bool evaluate(gim_shader *shader, const char *expression, gim_evaluation *result,
                     gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return false;
    g_autoptr(gim_store) store = gim_store_new();
    g_autoptr(gim_unit) unit =
        gim_expression_preprocess(store, shader->project, gim_project_image(shader->project),
                                  expression, names_library(expression), err);
    if (!unit)
        return false;
    gim_variant variant = {.instrument = &GIM_INSTRUMENT_RECORDS, .unit = unit};
    if (shader->is_current)
        return evaluate_in_drawn_frame(shader, &variant, result, err);

    /* A clone goes to the frame that is set, so the shader's own playback and buffers stay. */
    g_autoptr(gim_shader) clone = gim_shader_clone(shader, shader->context, shader->playback);
    clone->tolerates_parameters = shader->tolerates_parameters;
    bool evaluated = evaluate_in_set_frame(clone, &variant, result, err);
    if (!shader->scene)
        gim_diagnostics_append(shader->diagnostics, clone->diagnostics);
    return evaluated;
}

gim_evaluation *gim_shader_eval_parts(gim_shader *shader, const char *expression, gim_error *err) {
    gim_evaluation *result = gim_result_new(sizeof *result);
    if (evaluate(shader, expression, result, err))
        return result;
    gim_result_free(result);
    return NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_evaluation, gim_result_free)

bool gim_shader_eval(gim_shader *shader, const char *expression, gim_value *value, gim_error *err) {
    g_autoptr(gim_evaluation) result = gim_shader_eval_parts(shader, expression, err);
    if (!result)
        return false;
    if (*result->parts[0].path)
        return gim_fail(err, GIM_CODE_NO_VALUE,
                        "the expression is a struct or an array; choose a part of it, such as '%s'",
                        result->parts[0].path);
    *value = result->parts[0].value;
    return true;
}
