/* Reading what a shader drew. */
#include "render/sound.h"
#include "session/session.h"

/* The caller sized its buffer by the present settings, so a frame of earlier ones is refused. */
static bool check_current(const gim_shader *shader, gim_error *err) {
    return shader->is_current ||
           gim_fail(err, GIM_CODE_ARGUMENT,
                    "call gim_shader_draw after the last change of a setting, and before reading");
}

static bool read_pixels(gim_shader *shader, const char *name, bool as_floats, void *rgba,
                        size_t count, gim_error *err) {
    int pass = gim_shader_find_pass(shader, name, err);
    gim_gpu_pass *gpu_pass =
        pass >= 0 && check_current(shader, err) ? gim_session_drawn_pass(shader, pass, err) : NULL;
    if (!gpu_pass)
        return false;
    gim_region frame = gim_gpu_pass_frame(gpu_pass, shader->drawn, 0);
    size_t needed = (size_t)4 * frame.width * frame.height;
    if (count < needed)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the buffer holds %zu values, and %dx%d needs %zu",
                        count, frame.width, frame.height, needed);
    if (gpu_pass->pass->kind == GIM_PASS_IMAGE)
        shader->prefers_floats = as_floats;
    return gim_session_check_gpu(shader, err) &&
           gim_gpu_pass_read(gpu_pass, shader->drawn, frame, as_floats, rgba, err);
}

bool gim_shader_read_bytes(gim_shader *shader, const char *pass, uint8_t *rgba, size_t count,
                           gim_error *err) {
    return read_pixels(shader, pass, false, rgba, count, err);
}

bool gim_shader_read_floats(gim_shader *shader, const char *pass, float *rgba, size_t count,
                            gim_error *err) {
    return read_pixels(shader, pass, true, rgba, count, err);
}

/* Whether to list it. A name that only another host has is listed only if the shader brings it up.
 */
static bool is_listed(const gim_uniform *uniform) {
    if (uniform->sampler || gim_uniform_is_private(uniform))
        return false;
    const gim_host_uniform *fed = gim_host_uniform_find(uniform->name);
    if (!fed)
        return true;
    if (fed->flags & (GIM_HOST_SOUND_ONLY | GIM_HOST_VERTEX_ONLY))
        return false;
    return uniform->referenced || !fed->on_shadertoy || fed->info.needs_declaration;
}

static void add_uniform(GArray *list, gim_arena *arena, const gim_program *program,
                        const gim_uniform *uniform) {
    gim_uniform_value entry = {.name = gim_arena_text(arena, uniform->name),
                               .type = uniform->type,
                               .count = gim_type_components(uniform->type)};
    if (gim_program_uses(program, uniform)) {
        double *values = gim_arena_take(arena, g_new(double, entry.count));
        gim_program_read(program, uniform, values);
        entry.values = values;
    }
    g_array_append_val(list, entry);
}

/* Reports `only`, or if that is NULL all that are listed. */
static gim_uniform_report *report_uniforms(const gim_program *program, const gim_uniform *only) {
    gim_uniform_report *report = gim_result_new(sizeof *report);
    gim_arena *arena = gim_result_arena(report);
    GArray *list = GIM_ARRAY(gim_uniform_value);
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms)
        if (only ? uniform == only : is_listed(uniform))
            add_uniform(list, arena, program, uniform);
    report->uniforms = gim_arena_take_array(arena, list, &report->count);
    return report;
}

/* The pass, with its program current and fed as in the last frame. */
static const gim_gpu_pass *use_drawn_pass(gim_shader *shader, int pass, gim_error *err) {
    gim_gpu_pass *gpu_pass = gim_session_drawn_pass(shader, pass, err);
    return gpu_pass && gim_gpu_pass_use(gpu_pass, gpu_pass->build.program, shader->drawn, err)
               ? gpu_pass
               : NULL;
}

gim_uniform_report *gim_report_uniforms(const gim_program *program) {
    return report_uniforms(program, NULL);
}

gim_uniform_report *gim_shader_read_uniforms(gim_shader *shader, int pass, gim_error *err) {
    const gim_gpu_pass *gpu_pass = use_drawn_pass(shader, pass, err);
    return gpu_pass ? report_uniforms(gpu_pass->build.program, NULL) : NULL;
}

gim_uniform_report *gim_shader_find_uniform(gim_shader *shader, int pass, const char *name,
                                            gim_error *err) {
    const gim_gpu_pass *gpu_pass = use_drawn_pass(shader, pass, err);
    if (!gpu_pass)
        return NULL;
    const gim_program *program = gpu_pass->build.program;
    const gim_uniform *uniform = gim_program_uniform(program, name);
    if (!uniform)
        return gim_fail_null(err, GIM_CODE_NO_VALUE, "'%s' has no uniform '%s'",
                             gpu_pass->pass->name, name);
    if (!gim_program_uses(program, uniform))
        return gim_fail_null(err, GIM_CODE_NO_VALUE, "%s is unused in '%s', so it has no value",
                             name, gpu_pass->pass->name);
    return report_uniforms(program, uniform);
}

int gim_shader_read_uniform(gim_shader *shader, const char *name, double *values, size_t capacity,
                            gim_error *err) {
    if (!check_current(shader, err))
        return -1;
    gim_uniform_report *report =
        gim_shader_find_uniform(shader, gim_shader_pass_count(shader) - 1, name, err);
    if (!report)
        return -1;
    size_t count = report->uniforms->count;
    for (size_t i = 0; i < MIN(count, capacity); i++)
        values[i] = report->uniforms->values[i];
    gim_result_free(report);
    return (int)count;
}

bool gim_shader_read_sound(gim_shader *shader, int block, int16_t *stereo, gim_error *err) {
    if (block < 0)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "blocks of sound are numbered from 0, so there is no block %d", block);
    if (!gim_shader_compile(shader, err))
        return false;
    return gim_scene_mix_sound(shader->scene, shader->playback, block, (gim_sample *)stereo, err) &&
           gim_session_check_gpu(shader, err);
}

double gim_shader_time_translation(const gim_shader *shader, int pass) {
    if (!shader->scene || pass < 0 || pass >= shader->scene->count)
        return NAN;
    double start = gim_now();
    gim_translation_free(gim_translate(shader->scene->passes[pass].build.assembly, NULL));
    return gim_now() - start;
}
