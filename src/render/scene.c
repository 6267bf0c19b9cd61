#include "render/scene.h"

gim_variant gim_scene_variant(const gim_scene_desc *desc, const gim_pass *pass) {
    if (desc->image_variant && pass->kind == GIM_PASS_IMAGE)
        return *desc->image_variant;
    return (gim_variant){.guard = desc->guard};
}

/* The site keeps one wrap mode for each buffer; we honour each channel's own. */
static void note_readers(gim_scene *scene, gim_stage *stage) {
    unsigned wraps = 0;
    GIM_EACH_POINTER (gim_pass, reader, scene->project->passes)
        GIM_EACH_POINTER (gim_input, input, reader->inputs) {
            if (input->kind != GIM_INPUT_PASS || input->pass != stage->pass)
                continue;
            stage->is_read = true;
            stage->needs_mipmaps |= gim_filter_needs_mipmaps(input->sampling.min_filter);
            wraps |= 1U << input->sampling.wrap;
        }
    const gim_source *source = stage->pass->fragment->roots->pdata[0];
    if ((wraps & (wraps - 1)) && source->kind == GIM_SOURCE_JSON &&
        stage->pass->kind == GIM_PASS_BUFFER)
        g_ptr_array_add(scene->notes,
                        g_strdup_printf("%s is read with different wrap modes; shadertoy.com "
                                        "may apply one of them to every reader",
                                        stage->pass->name));
}

gim_scene *gim_scene_new(gim_gpu *gpu, const gim_project *project, const gim_scene_desc *desc,
                         gim_error *err) {
    g_autoptr(gim_scene) scene = g_new(gim_scene, 1);
    *scene = (gim_scene){gpu,
                         project,
                         *desc,
                         g_new0(gim_stage, project->passes->len),
                         (int)project->passes->len,
                         g_ptr_array_new_with_free_func(g_free),
                         g_ptr_array_new(),
                         gim_parameters_new(),
                         false};
    gim_notes_append(scene->notes, project->notes);
    for (int i = 0; i < scene->count; i++)
        scene->stages[i] =
            (gim_stage){scene, project->passes->pdata[i], .drawn_from = GIM_ARRAY(double)};
    for (gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        gim_variant variant = gim_scene_variant(desc, stage->pass);
        gim_build *begun = desc->begun ? &desc->begun[stage->pass->index] : NULL;
        if (begun && begun->assembly) {
            stage->build = *begun;
            *begun = (gim_build){0};
        }
        note_readers(scene, stage);
        if (!gim_stage_build(stage, &variant, &stage->build, err))
            return NULL;
        stage->keeps_picture = stage->pass->kind == GIM_PASS_IMAGE && !desc->image_variant &&
                               !stage->pass->vertex && stage->build.program->translation->discards;
        g_ptr_array_add(scene->translations, stage->build.program->translation);
    }
    for (int i = scene->count - 1; i >= 0; i--)
        gim_collect_parameters(project, scene->stages[i].build.assembly,
                               scene->translations->pdata[i], scene->parameters);
    return g_steal_pointer(&scene);
}

void gim_scene_free(gim_scene *scene) {
    if (!scene)
        return;
    gim_scene_rewind(scene);
    for (gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        for (int channel = 0; channel < GIM_INPUTS; channel++)
            gim_feed_unref(stage->feeds[channel]);
        glDeleteSamplers(GIM_INPUTS, stage->samplers);
        gim_build_clear(&stage->build);
        g_array_unref(stage->drawn_from);
    }
    g_ptr_array_unref(scene->notes);
    g_ptr_array_unref(scene->translations);
    gim_parameters_free(scene->parameters);
    g_free(scene->stages);
    g_free(scene);
}

bool gim_scene_has_state(const gim_scene *scene) {
    for (const gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        if (stage->pass->kind == GIM_PASS_SOUND)
            continue;
        if (gim_stage_has_history(stage) && stage->build.program->translation->discards &&
            !stage->pass->vertex)
            return true;
        for (int channel = 0; channel < GIM_CHANNELS; channel++) {
            const gim_input *input = gim_pass_input(stage->pass, channel);
            if (input->kind == GIM_INPUT_PASS && input->pass->index >= stage->pass->index &&
                gim_stage_reads(stage, channel))
                return true;
        }
    }
    return false;
}

void gim_notes_append(GPtrArray *notes, const gim_diagnostics *diagnostics) {
    for (size_t i = 0; gim_diagnostics_at(diagnostics, i); i++) {
        const gim_diagnostic *note = gim_diagnostics_at(diagnostics, i);
        g_ptr_array_add(notes, note->range.line ? g_strdup_printf("%s:%d: %s", note->range.path,
                                                                  note->range.line, note->message)
                                                : g_strdup(note->message));
    }
}

void gim_scene_note_unset(gim_scene *scene, const gim_playback *playback) {
    g_autoptr(gim_diagnostics) notes = gim_diagnostics_new();
    gim_parameters_note_unset(scene->parameters, playback, notes);
    gim_notes_append(scene->notes, notes);
}

static bool is_animated(const gim_playback *playback, const char *name) {
    const gim_host_uniform *uniform = gim_host_uniform_find(name);
    unsigned flags = uniform ? uniform->flags : 0;
    return (flags & GIM_HOST_ANIMATED) ||
           ((flags & GIM_HOST_CAMERA) && gim_camera_is_animated(&playback->camera));
}

bool gim_scene_is_animated(const gim_scene *scene, const gim_playback *playback) {
    for (const gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        const gim_program *program = stage->build.program;
        if (stage->pass->kind == GIM_PASS_SOUND)
            continue;
        bool reads_position =
            gim_program_uses(program, gim_program_uniform(program, "iChannelTime"));
        GIM_EACH (gim_uniform, uniform, program->translation->uniforms)
            if (gim_program_uses(program, uniform) && is_animated(playback, uniform->name))
                return true;
        for (int channel = 0; channel < GIM_CHANNELS; channel++) {
            const gim_feed *feed = stage->feeds[channel];
            if (feed &&
                (gim_feed_is_animated(feed) || (reads_position && (feed->kind == GIM_INPUT_AUDIO ||
                                                                   feed->kind == GIM_INPUT_VIDEO))))
                return true;
        }
    }
    return gim_scene_has_state(scene);
}

static bool shape_targets(gim_stage *stage, const gim_playback *playback, int coarseness,
                          gim_error *err) {
    gim_gpu *gpu = stage->scene->gpu;
    bool cube = stage->pass->kind == GIM_PASS_CUBE;
    bool bytes = stage->pass->kind == GIM_PASS_IMAGE && !gim_stage_has_history(stage) &&
                 !stage->scene->desc.float_image;
    int width, height;
    gim_stage_size(stage, playback, &width, &height);
    if (MAX(width, height) > gpu->max_size || (int64_t)width * height > GIM_MAX_IMAGE_PIXELS)
        return gim_fail(
            err, GIM_CODE_LIMIT,
            "the pass '%s' must be whole in one texture, so it cannot be drawn in tiles, and "
            "%dx%d is over the limit of %d a side and %d pixels",
            stage->pass->name, width, height, gpu->max_size, GIM_MAX_IMAGE_PIXELS);
    for (int i = 0; i <= stage->is_read; i++) {
        gim_texture *target = &stage->targets[(stage->latest + i) % 2];
        uint64_t version = target->version;
        gim_texture_shape(gpu, target, cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                          cube    ? GL_RGBA16F
                          : bytes ? GL_RGBA8
                                  : GL_RGBA32F,
                          (width + coarseness) / (coarseness + 1),
                          (height + coarseness) / (coarseness + 1), gim_stage_has_history(stage));
        if (target->version == version)
            continue;
        g_array_set_size(stage->drawn_from, 0);
        if (stage->needs_mipmaps)
            gim_texture_make_mipmaps(target);
    }
    return true;
}

/* Remembers `inputs`, and says whether they differ from those of the last draw. */
static bool inputs_changed(gim_stage *stage, const GArray *inputs) {
    GArray *last = stage->drawn_from;
    if (last->len == inputs->len &&
        memcmp(last->data, inputs->data, inputs->len * sizeof(double)) == 0)
        return stage->is_read && stage->build.program->translation->discards;
    g_array_append_vals(g_array_set_size(last, 0), inputs->data, inputs->len);
    return true;
}

static bool draw_stage(gim_stage *stage, const gim_playback *playback, const gim_frame_desc *desc,
                       int coarseness, gim_error *err) {
    gim_program *program = stage->build.program;
    g_autoptr(GArray) inputs = GIM_ARRAY(double);
    g_array_append_vals(inputs, &(double){coarseness}, 1);
    if (!gim_stage_feed(stage, program, playback, inputs, err))
        return false;
    stage->seconds = 0;
    if (!inputs_changed(stage, inputs))
        return true;

    double start = gim_now();
    int next = (stage->latest + stage->is_read) % 2;
    gim_texture *target = &stage->targets[next];
    /* On the site, Image draws on one canvas, where a buffer alternates between two textures. */
    if (stage->keeps_picture && stage->is_read)
        gim_texture_copy(stage->scene->gpu, gim_stage_result(stage), target);
    for (int face = 0; face < gim_texture_faces(target); face++) {
        gim_region region = gim_region_whole(target, face);
        region.coarseness = coarseness;
        region.keeps_discarded = gim_stage_has_history(stage);
        gim_stage_size(stage, playback, &region.frame_width, &region.frame_height);
        if (!desc->draw)
            gim_draw(program, stage->pass, &region);
        else if (!desc->draw(desc->self, stage, &region, err))
            return false;
    }
    stage->latest = next;
    if (stage->needs_mipmaps)
        gim_texture_make_mipmaps(target);
    if (stage->scene->timed) {
        glFinish();
        stage->seconds = gim_now() - start;
    }
    return true;
}

static bool is_drawn(const gim_stage *stage, const gim_frame_desc *desc) {
    if (desc->only_image)
        return stage->pass->kind == GIM_PASS_IMAGE && !gim_stage_has_history(stage);
    if (stage->pass->kind == GIM_PASS_IMAGE)
        return !stage->scene->desc.image_variant &&
               (!desc->skip_image || gim_stage_has_history(stage));
    return stage->pass->kind != GIM_PASS_SOUND;
}

static int coarseness_of(const gim_stage *stage, const gim_frame_desc *desc) {
    return stage->pass->kind == GIM_PASS_IMAGE && !gim_stage_has_history(stage) ? desc->coarseness
                                                                                : 0;
}

bool gim_scene_draw(gim_scene *scene, const gim_playback *playback, const gim_frame_desc *desc,
                    gim_error *err) {
    gim_stage *end = scene->stages + scene->count;
    for (gim_stage *stage = scene->stages; stage < end; stage++)
        if (is_drawn(stage, desc) &&
            !shape_targets(stage, playback, coarseness_of(stage, desc), err))
            return false;
    for (gim_stage *stage = scene->stages; stage < end; stage++)
        if ((!desc->only_image && !gim_stage_select_inputs(stage, playback, err)) ||
            (is_drawn(stage, desc) &&
             !draw_stage(stage, playback, desc, coarseness_of(stage, desc), err)))
            return false;
    return true;
}

void gim_scene_rewind(gim_scene *scene) {
    for (gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        gim_texture_clear(&stage->targets[0]);
        gim_texture_clear(&stage->targets[1]);
    }
}

/* `from` may be NULL, which leaves the stage with nothing drawn. */
static void take_targets(gim_stage *stage, gim_stage *from) {
    g_array_set_size(stage->drawn_from, 0);
    for (int i = 0; i < 2; i++) {
        gim_texture_clear(&stage->targets[i]);
        if (!from)
            continue;
        stage->targets[i] = from->targets[i];
        from->targets[i] = (gim_texture){0};
        stage->latest = from->latest;
        if (stage->needs_mipmaps && stage->targets[i].id)
            gim_texture_make_mipmaps(&stage->targets[i]);
    }
}

void gim_scene_inherit(gim_scene *scene, gim_scene *old) {
    if (!gim_scene_has_state(scene))
        return;
    for (gim_stage *stage = scene->stages; stage < scene->stages + scene->count; stage++) {
        const gim_pass *pass = gim_project_find_pass(old->project, stage->pass->name, NULL);
        gim_stage *before = pass ? &old->stages[pass->index] : NULL;
        bool matches = before && pass->kind == stage->pass->kind && gim_stage_has_history(before);
        if (gim_stage_has_history(stage))
            take_targets(stage, matches ? before : NULL);
    }
}

bool gim_scene_succeed(gim_scene *scene, gim_scene *old, const gim_playback *playback,
                       gim_error *err) {
    for (int i = 0; i < scene->count; i++)
        take_targets(&scene->stages[i], &old->stages[i]);
    for (int i = 0; i < scene->count; i++)
        if (!gim_stage_select_inputs(&scene->stages[i], playback, err))
            return false;
    return true;
}
