/* The public C API, over a session. */
#include "compile/build.h"
#include "inspect/eval.h"
#include "inspect/probe.h"
#include "playback/options.h"
#include "render/sound.h"

struct gim_context {
    gim_gpu *gpu;
};

struct gim_shader {
    gim_session *session;
    bool has_entry; /* without one it only lends its functions to expressions */
    bool is_drawn;
};

gim_context *gim_context_create(int device, gim_error *err) {
    gim_context context = {gim_gpu_headless(device, err)};
    return context.gpu ? g_memdup2(&context, sizeof context) : NULL;
}

void gim_context_destroy(gim_context **context) {
    if (*context)
        gim_gpu_free((*context)->gpu);
    g_clear_pointer(context, g_free);
}

const char *gim_context_renderer(const gim_context *context) {
    return context->gpu->renderer;
}

static bool make_current(gim_gpu *gpu, gim_error *err) {
    return gim_gpu_bind(gpu) ||
           gim_fail(err, GIM_CODE_NO_CONTEXT, "cannot make the context current on this thread");
}

gim_shader *gim_shader_load(gim_context *context, const gim_shader_desc *desc, gim_error *err) {
    static const gim_variant NO_ENTRY = {&GIM_INSTRUMENT_VERDICT, .entry = "void gim_entry() {}"};
    if (!make_current(context->gpu, err))
        return NULL;
    g_autoptr(gim_session) session = gim_session_new();
    if (!gim_session_load(session, desc, NULL, err))
        return NULL;
    const gim_unit *unit = gim_project_image(session->project)->fragment;
    bool has_entry = gim_unit_declares(unit, "mainImage") || gim_unit_declares(unit, "main");
    gim_scene_desc scene = {.optimize = !desc->no_optimize,
                            .image_variant = has_entry ? NULL : &NO_ENTRY};
    if (!gim_session_start(session, context->gpu, 0, &scene, err))
        return NULL;
    return g_memdup2(&(gim_shader){g_steal_pointer(&session), has_entry, false},
                     sizeof(gim_shader));
}

void gim_shader_destroy(gim_shader **shader) {
    if (*shader) {
        gim_gpu_bind((*shader)->session->gpu);
        gim_session_free((*shader)->session);
    }
    g_clear_pointer(shader, g_free);
}

/* Applies all of the names and values in `pairs`, or none. */
static bool set_options(gim_shader *shader, const char *const *pairs, gim_error *err) {
    g_autoptr(gim_settings) settings = gim_settings_create();
    for (const char *const *pair = pairs; *pair; pair += 2)
        if (!gim_settings_parse(settings, pair[0], pair[1], err))
            return false;
    const gim_parameters *parameters = shader->session->scene->parameters;
    const gim_event *first = gim_settings_at(settings, 0);
    if (!gim_parameters_check_event(parameters, first, err) ||
        !gim_parameters_check_script(parameters, settings->script, err))
        return false;
    shader->is_drawn = false;
    if (first->kind == GIM_EVENT_KEYFRAME)
        gim_playback_apply(shader->session->playback, first);
    else
        gim_playback_configure(shader->session->playback, settings);
    return true;
}

bool gim_shader_set_option(gim_shader *shader, const char *name, const char *value,
                           gim_error *err) {
    return set_options(shader, (const char *[]){name, value, NULL}, err);
}

static char *numbers_text(const double *numbers, size_t count) {
    GString *text = g_string_new(NULL);
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               g_ascii_dtostr(buffer, sizeof buffer, numbers[i]));
    return g_string_free(text, false);
}

static bool set_numbers(gim_shader *shader, const char *name, const double *numbers, size_t count,
                        gim_error *err) {
    g_autofree char *value = numbers_text(numbers, count);
    return gim_shader_set_option(shader, name, value, err);
}

bool gim_shader_set_size(gim_shader *shader, int width, int height, gim_error *err) {
    g_autofree char *size = g_strdup_printf("%dx%d", width, height);
    return gim_shader_set_option(shader, "size", size, err);
}

bool gim_shader_set_time(gim_shader *shader, double seconds, gim_error *err) {
    return set_numbers(shader, "time", &seconds, 1, err);
}

bool gim_shader_set_mouse(gim_shader *shader, const double xyzw[4], gim_error *err) {
    return set_numbers(shader, "mouse", xyzw, 4, err);
}

bool gim_shader_set_orbit(gim_shader *shader, double yaw, double elevation, double distance,
                          const double target[3], gim_error *err) {
    g_autofree char *orbit = numbers_text((double[]){yaw, elevation, distance}, 3);
    if (!target)
        return gim_shader_set_option(shader, "orbit", orbit, err);
    g_autofree char *place = numbers_text(target, 3);
    return set_options(shader, (const char *[]){"orbit", orbit, "target", place, NULL}, err);
}

bool gim_shader_set_parameter(gim_shader *shader, const char *name, const double *values,
                              size_t count, gim_error *err) {
    gim_event event = {.kind = GIM_EVENT_SET,
                       .parameter = {.name = name, .values = values, .count = count}};
    if (!gim_parameters_check_event(shader->session->scene->parameters, &event, err))
        return false;
    shader->is_drawn = false;
    gim_playback_apply(shader->session->playback, &event);
    return true;
}

bool gim_shader_draw(gim_shader *shader, gim_error *err) {
    gim_session *session = shader->session;
    if (!shader->has_entry)
        return gim_fail(err, GIM_CODE_NO_ENTRY, "'%s' does not define mainImage or main",
                        session->project->path);
    return shader->is_drawn =
               make_current(session->gpu, err) && gim_session_draw_pass(session, NULL, false, err);
}

static gim_stage *drawn_stage(gim_shader *shader, const char *pass, gim_error *err) {
    if (!shader->is_drawn)
        return gim_fail_null(
            err, GIM_CODE_ARGUMENT,
            "call gim_shader_draw after the last change of a setting, and before reading");
    return make_current(shader->session->gpu, err) ? gim_session_stage(shader->session, pass, err)
                                                   : NULL;
}

static bool read_pixels(gim_shader *shader, const char *pass, GLenum type, void *rgba, size_t count,
                        gim_error *err) {
    gim_session *session = shader->session;
    gim_stage *stage = drawn_stage(shader, pass, err);
    if (!stage || (stage->pass->kind == GIM_PASS_SOUND &&
                   !gim_stage_draw_sound(stage, session->playback, 0, err)))
        return false;
    if (type == GL_FLOAT && gim_stage_result(stage)->format == GL_RGBA8) {
        /* The Image pass is drawn as bytes until floats are first asked of it. Only it is drawn
         * again, so that the buffers keep their history. */
        session->scene->desc.float_image = true;
        if (!gim_scene_draw(session->scene, session->playback,
                            &(gim_frame_desc){.only_image = true}, err))
            return false;
    }
    const gim_texture *result = gim_stage_result(stage);
    size_t needed = (size_t)4 * result->width * result->height;
    if (count < needed)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the buffer holds %zu values, and %dx%d needs %zu",
                        count, result->width, result->height, needed);
    gim_texture_read(session->gpu, result, 0, (int[]){0, 0, result->width, result->height}, type,
                     rgba);
    return gim_gpu_check(session->gpu, false, err);
}

bool gim_shader_read_bytes(gim_shader *shader, const char *pass, uint8_t *rgba, size_t count,
                           gim_error *err) {
    return read_pixels(shader, pass, GL_UNSIGNED_BYTE, rgba, count, err);
}

bool gim_shader_read_floats(gim_shader *shader, const char *pass, float *rgba, size_t count,
                            gim_error *err) {
    return read_pixels(shader, pass, GL_FLOAT, rgba, count, err);
}

int gim_shader_read_uniform(gim_shader *shader, const char *name, double *values, size_t capacity,
                            gim_error *err) {
    gim_stage *stage = drawn_stage(shader, NULL, err);
    g_autoptr(GArray) read =
        stage ? gim_uniform_read_named(stage, shader->session->playback, name, err) : NULL;
    if (read && capacity)
        memcpy(values, read->data, MIN(capacity, read->len) * sizeof(double));
    return read ? (int)read->len : -1;
}

bool gim_shader_eval(gim_shader *shader, const char *expression, gim_value *value, gim_error *err) {
    g_autoptr(gim_expression) parsed =
        gim_expression_new(shader->session->project, expression, err);
    return parsed && make_current(shader->session->gpu, err) &&
           gim_expression_evaluate(parsed, shader->session, shader->is_drawn, value, err);
}
