#include "render/gpu_pass.h"

#include "render/scene.h"

void gim_build_clear(gim_build *build) {
    if (build->program)
        gim_program_release(g_steal_pointer(&build->program), build->assembly);
    g_clear_pointer(&build->assembly, gim_assembly_free);
    g_clear_pointer(&build->expression, gim_store_free);
}

void gim_build_free(void *build) {
    gim_build_clear(build);
    g_free(build);
}

void gim_gpu_pass_init(gim_gpu_pass *gpu_pass, gim_scene *scene, const gim_pass *pass) {
    *gpu_pass = (gim_gpu_pass){
        .scene = scene,
        .pass = pass,
        .instrumented = g_hash_table_new_full(NULL, NULL, NULL, gim_build_free),
        .idle_entry.instrumented = g_hash_table_new_full(NULL, NULL, NULL, gim_build_free),
        .visits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, gim_build_free),
        .bindings = g_ptr_array_new_with_free_func(gim_binding_free),
        .drawn_from = GIM_ARRAY(double)};
    GIM_EACH_POINTER (gim_input, input, pass->inputs)
        gim_bindings_put(gpu_pass, input);
}

void gim_gpu_pass_clear(gim_gpu_pass *gpu_pass) {
    gim_texture_clear(&gpu_pass->targets[0]);
    gim_texture_clear(&gpu_pass->targets[1]);
    gim_texture_clear(&gpu_pass->map);
    gim_texture_clear(&gpu_pass->refined);
    gim_build_clear(&gpu_pass->build);
    gim_build_clear(&gpu_pass->expression.build);
    g_free(gpu_pass->expression.failure);
    g_hash_table_unref(gpu_pass->instrumented);
    gim_build_clear(&gpu_pass->idle_entry.build);
    g_hash_table_unref(gpu_pass->idle_entry.instrumented);
    g_hash_table_unref(gpu_pass->visits);
    g_ptr_array_unref(gpu_pass->bindings);
    g_array_unref(gpu_pass->drawn_from);
}

void gim_gpu_pass_note_discards(gim_gpu_pass *gpu_pass) {
    const gim_pass *pass = gpu_pass->pass;
    gpu_pass->keeps_picture = pass->kind == GIM_PASS_IMAGE && gpu_pass->scene->draws_image &&
                              !pass->vertex && gim_gpu_pass_translation(gpu_pass)->discards;
}

static bool suits(const gim_translated_pass *ready, const gim_variant *variant) {
    return ready && ready->assembly && ready->assembly->variant.guard == variant->guard &&
           gim_target_equal(ready->assembly->variant.target, variant->target);
}

bool gim_gpu_pass_build(gim_gpu_pass *gpu_pass, const gim_variant *variant,
                        gim_translated_pass *ready, gim_build *build, gim_error *err) {
    const gim_scene *scene = gpu_pass->scene;
    gim_variant wanted = gim_variant_for_driver(variant, &scene->gpu->quirks);
    wanted.calls_vr = gpu_pass->calls_vr;
    g_autoptr(gim_translation) translation = NULL;
    if (suits(ready, &wanted)) {
        build->assembly = g_steal_pointer(&ready->assembly);
        translation = g_steal_pointer(&ready->translation);
    } else {
        build->assembly = gim_assemble(gpu_pass->pass, &wanted, err);
    }
    if (build->assembly)
        build->program = gim_program_get(scene->gpu, build->assembly, &translation, err);
    if (build->program && gim_bindings_open(gpu_pass, build, err))
        return true;
    gim_build_clear(build);
    return false;
}

bool gim_gpu_pass_reuse(gim_gpu_pass *gpu_pass, const gim_variant *variant, gim_build *build,
                        gim_error *err) {
    gim_gpu *gpu = gpu_pass->scene->gpu;
    gim_variant wanted = gim_variant_for_driver(variant, &gpu->quirks);
    g_auto(gim_translated_pass) ready = {.assembly = gim_assemble(gpu_pass->pass, &wanted, err)};
    if (!ready.assembly)
        return false;
    if (!g_hash_table_contains(gpu->programs, ready.assembly->key))
        return gim_fail(err, GIM_CODE_ARGUMENT, "the pass '%s' needs a compile",
                        gpu_pass->pass->name);
    if (!gim_gpu_pass_build(gpu_pass, variant, &ready, build, err))
        return false;
    /* Other numbers can make its loops far longer. */
    if (build->program->translation->may_run_long)
        gim_draw_cost_forget(&build->program->cost);
    return true;
}

const gim_build *gim_gpu_pass_use_instrument(gim_gpu_pass *gpu_pass,
                                             const gim_instrument *instrument,
                                             const gim_playback *playback, gim_error *err) {
    gim_build *build = g_hash_table_lookup(gpu_pass->instrumented, instrument);
    if (!build) {
        gim_build made = {0};
        if (!gim_gpu_pass_build(gpu_pass, &(gim_variant){.instrument = instrument}, NULL, &made,
                                err))
            return NULL;
        build = g_memdup2(&made, sizeof made);
        g_hash_table_insert(gpu_pass->instrumented, (void *)instrument, build);
    }
    return gim_gpu_pass_use(gpu_pass, build->program, playback, err) ? build : NULL;
}

void gim_write_uniforms(gim_program *program, const gim_frame_inputs *frame, GArray *summary) {
    program->magnification = gim_whole_picture();
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        if (uniform->sampler || gim_uniform_is_private(uniform) ||
            !gim_program_uses(program, uniform))
            continue;
        g_autofree double *values = gim_uniform_new_values(uniform);
        gim_uniform_compute(uniform, frame, values);
        gim_program_write(program, uniform, values);
        if (summary)
            g_array_append_vals(summary, values, gim_type_components(uniform->type));
    }
    if (frame->pass->kind == GIM_PASS_SOUND) {
        GIM_SET(program, "gim_first_sample", frame->first_sample);
        GIM_SET(program, "gim_block_start", frame->first_sample / GIM_AUDIO_RATE);
    }
}

/* Only the picture is magnified. Buffers, and the cases of a test, are drawn whole. */
static void magnify(const gim_gpu_pass *gpu_pass, gim_program *program,
                    const gim_playback *playback, GArray *summary) {
    if (gpu_pass->pass->kind != GIM_PASS_IMAGE || !gpu_pass->scene->draws_image)
        return;
    const gim_magnification *part = &playback->camera.now.magnification;
    program->magnification = *part;
    double numbers[] = {part->factor, part->center[0], part->center[1]};
    if (summary)
        g_array_append_vals(summary, numbers, GIM_COUNT(numbers));
}

static bool use(gim_gpu_pass *gpu_pass, gim_program *program, const gim_playback *playback,
                GArray *summary, gim_error *err) {
    gim_frame_inputs frame = {
        .playback = playback, .pass = gpu_pass->pass, .first_sample = gpu_pass->first_sample};
    if (!gim_bindings_update(gpu_pass, &frame, err))
        return false;
    if (!gim_program_use(program, err)) {
        gim_error_prefix(err, gpu_pass->pass->name);
        return false;
    }
    program->gpu->policy = *gpu_pass->scene->policy;
    gim_write_uniforms(program, &frame, summary);
    magnify(gpu_pass, program, playback, summary);
    if (program == gpu_pass->build.program && gpu_pass->build.assembly->numbers)
        gim_program_write_numbers(program, gpu_pass->build.assembly);
    gim_bindings_bind(gpu_pass, program, summary);
    return true;
}

bool gim_gpu_pass_use(gim_gpu_pass *gpu_pass, gim_program *program, const gim_playback *playback,
                      gim_error *err) {
    return use(gpu_pass, program, playback, NULL, err);
}

bool gim_gpu_pass_use_noting(gim_gpu_pass *gpu_pass, const gim_playback *playback, GArray *summary,
                             gim_error *err) {
    return use(gpu_pass, gpu_pass->build.program, playback, summary, err);
}

unsigned gim_program_host_flags(const gim_program *program, const gim_pass *pass) {
    unsigned flags = 0;
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        const gim_host_uniform *fed =
            gim_program_uses(program, uniform) ? gim_pass_host_uniform(pass, uniform->name) : NULL;
        flags |= fed ? fed->flags : 0;
    }
    return flags;
}

gim_region gim_gpu_pass_frame(const gim_gpu_pass *gpu_pass, const gim_playback *playback,
                              int face) {
    gim_region region = {.face = face};
    gim_pass_pixels(gpu_pass->pass, playback, &region.frame_width, &region.frame_height);
    region.width = region.frame_width;
    region.height = region.frame_height;
    return region;
}

static bool holds_exactly(gim_gpu_pass *gpu_pass, bool as_floats) {
    const gim_texture *result = gim_gpu_pass_result(gpu_pass);
    if (!result->id || gpu_pass->pass->kind == GIM_PASS_SOUND)
        return false;
    if (gpu_pass->pass->format != GIM_FORMAT_DISPLAY || gim_gpu_pass_has_history(gpu_pass))
        return true;
    /* Bytes that are drawn can be rounded otherwise than bytes that are read from floats. */
    return !gpu_pass->is_stale && gpu_pass->drawn.coarseness == 0 &&
           as_floats == (result->format != GL_RGBA8);
}

bool gim_gpu_pass_read(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region region,
                       bool as_floats, void *rgba, gim_error *err) {
    gim_gpu *gpu = gpu_pass->scene->gpu;
    GLenum type = as_floats ? GL_FLOAT : GL_UNSIGNED_BYTE;
    int rectangle[4] = {region.x, region.y, region.width, region.height};
    if (!region.has_one_sample && holds_exactly(gpu_pass, as_floats)) {
        gim_texture_read(gpu, gim_gpu_pass_result(gpu_pass), region.face, rectangle, type, rgba);
        return gim_gpu_check(gpu, err);
    }

    /* The draw starts on an even pixel and covers whole 2x2 blocks, to keep the frame's
     * derivatives. */
    rectangle[0] %= 2;
    rectangle[1] %= 2;
    region.x -= rectangle[0];
    region.y -= rectangle[1];
    region.width = MAX(region.width + rectangle[0], 2);
    region.height = MAX(region.height + rectangle[1], 2);
    if (!gim_scene_check_size(gpu_pass, region.width, region.height, err) ||
        !gim_gpu_pass_use(gpu_pass, gpu_pass->build.program, playback, err))
        return false;
    gim_texture aside = {0};
    bool draws_floats = as_floats || gpu_pass->pass->kind == GIM_PASS_SOUND;
    gim_texture_shape(gpu, &aside, GL_TEXTURE_2D, draws_floats ? GL_RGBA32F : GL_RGBA8,
                      region.width, region.height, false);
    region.target = &aside;
    gim_draw(gpu_pass->build.program, gpu_pass->pass, &region);
    gim_texture_read(gpu, &aside, 0, rectangle, type, rgba);
    gim_texture_clear(&aside);
    return gim_gpu_check(gpu, err);
}

gim_image *gim_gpu_pass_download(gim_gpu_pass *gpu_pass, const gim_playback *playback,
                                 bool as_floats, gim_error *err) {
    gim_region frame = gim_gpu_pass_frame(gpu_pass, playback, 0);
    if (!gim_scene_check_size(gpu_pass, frame.width, frame.height, err))
        return NULL;
    g_autoptr(gim_image) image = gim_image_new(frame.width, frame.height, 1, 4, as_floats);
    return gim_gpu_pass_read(gpu_pass, playback, frame, as_floats, image->data, err)
               ? g_steal_pointer(&image)
               : NULL;
}
