#include "export/export.h"

#include "base/file.h"
#include "export/job.h"
#include "export/readback.h"
#include "export/soundtrack.h"
#include "inspect/probe.h"
#include "render/sound.h"

/* A frame of more pixels than the first is drawn in bands of about the second. */
enum { MOST_WHOLE_PIXELS = 4096 * 4096, BAND_PIXELS = 4 << 20 };

typedef struct {
    gim_session *session;
    const gim_export_desc *desc;
    gim_destination destination;
    gim_stage *stage;
    int width, height, band_height;
    bool composes; /* draws the Image pass itself, in tiles or samples, and not through the scene */
    gim_readback readback;
    gim_sampler sampler;
    gim_texture tile;
    gim_build cost;
} exporter;

static void report(const exporter *x, double done) {
    if (x->desc->progress)
        x->desc->progress(x->desc->self, done, x->desc->frames);
}

static bool plan(exporter *x, gim_error *err) {
    const gim_export_desc *desc = x->desc;
    gim_destination *to = &x->destination;
    gim_stage_size(x->stage, x->session->playback, &x->width, &x->height);
    to->image.width = to->video.width = x->width;
    to->image.height = to->video.height = x->height;
    to->video.fps = x->session->playback->fps;

    int most = x->session->gpu->max_size;
    bool is_large =
        (int64_t)x->width * x->height > MOST_WHOLE_PIXELS || MAX(x->width, x->height) > most;
    bool is_whole = to->kind == GIM_TO_VIDEO || desc->cost;
    if ((is_whole || to->image.format == GIM_EXR) &&
        !gim_image_check_size(to->path, x->width, x->height, err))
        return false;
    if (to->image.format == GIM_JPEG && MAX(x->width, x->height) > 65500)
        return gim_fail(err, GIM_CODE_LIMIT, "JPEG has a limit of 65500 pixels a side");
    /* Bands start on even rows, so that derivatives are those of the whole frame. */
    x->band_height = is_large && !is_whole ? MIN(MAX(BAND_PIXELS / x->width & ~1, 2),
                                                 MIN(most, x->height + x->height % 2))
                                           : x->height;
    /* Frame 0 has no picture before it for a discarded pixel to keep. */
    if (gim_playback_first_frame(x->session->playback) == 0 && desc->frames == 1)
        x->stage->keeps_picture = false;
    bool is_free = x->stage->pass->kind == GIM_PASS_IMAGE && !gim_stage_has_history(x->stage);
    bool samples = !gim_sampling_is_plain(&desc->sampling);
    x->composes = is_free && !desc->cost && (is_large || samples);
    if (samples && !is_free)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' %s, so it cannot be supersampled or blurred",
                        x->stage->pass->name,
                        x->stage->keeps_picture ? "discards pixels, which keep the frame before"
                                                : "is read back pixel by pixel");
    return desc->sampling.motion_blur <= 1 || !gim_scene_has_state(x->session->scene) ||
           gim_fail(err, GIM_CODE_ARGUMENT,
                    "this shader keeps state from frame to frame, so it has no moments between "
                    "frames for --motion-blur to draw");
}

static bool read_band(exporter *x, int y, int height, gim_error *err) {
    gim_session *session = x->session;
    if (!x->composes) {
        const gim_texture *source = x->desc->cost ? &x->tile : gim_stage_result(x->stage);
        gim_readback_add(&x->readback, source, x->desc->face, y, 0, x->width);
        return true;
    }
    int tile_width = MIN(x->width, session->gpu->max_size);
    gim_texture_shape(session->gpu, &x->tile, GL_TEXTURE_2D,
                      gim_image_wants_floats(&x->destination.image) ? GL_RGBA32F : GL_RGBA8,
                      tile_width, x->band_height, false);
    for (int left = 0; left < x->width; left += tile_width) {
        gim_region region = {x->width, x->height,         left, y, MIN(tile_width, x->width - left),
                             height,   .target = &x->tile};
        if (!gim_sampler_draw(&x->sampler, session->scene, session->playback, region, err))
            return false;
        gim_readback_add(&x->readback, &x->tile, 0, 0, left, region.width);
    }
    return true;
}

static bool draw(exporter *x, int frame, gim_error *err) {
    gim_session *session = x->session;
    bool skip_image = x->composes || x->desc->cost || x->stage->pass->kind != GIM_PASS_IMAGE;
    if (!gim_session_draw(session, frame, skip_image, err) ||
        (x->stage->pass->kind == GIM_PASS_SOUND &&
         !gim_stage_draw_sound(x->stage, session->playback, 0, err)))
        return false;
    if (!x->desc->cost)
        return true;
    g_autoptr(gim_image) heat = gim_probe_cost(x->stage, &x->cost, session->playback, err);
    if (heat)
        gim_texture_upload(&x->tile, GL_TEXTURE_2D, 0, heat, false);
    return heat;
}

static bool export_frame(exporter *x, int frame, int index, gim_error *err) {
    if (!draw(x, frame, err))
        return false;
    int bands = (x->height + x->band_height - 1) / x->band_height;
    for (int band = bands - 1; band >= 0; band--) {
        int y = band * x->band_height, height = MIN(x->band_height, x->height - y);
        gim_image rows = {x->width, height, 1, 4, gim_image_wants_floats(&x->destination.image),
                          NULL};
        gim_readback_begin(&x->readback, &(gim_band){frame, band == bands - 1, band == 0, rows});
        if (!read_band(x, y, height, err) ||
            !gim_gpu_check(x->session->gpu, x->session->allow_cut_loops, err) ||
            !gim_readback_end(&x->readback, err))
            return false;
        report(x, index + (double)(bands - band) / bands);
    }
    return true;
}

static bool export_frames(exporter *x, gim_error *err) {
    const gim_export_desc *desc = x->desc;
    g_autoptr(gim_encoder) encoder =
        gim_encoder_new(&x->destination, MIN(x->band_height, x->height), err);
    x->readback = (gim_readback){.gpu = x->session->gpu, .encoder = encoder};
    int first = gim_playback_first_frame(x->session->playback);
    for (int i = 0; encoder && i < desc->frames; i++) {
        if (desc->shards && (i + 1) % desc->shards != desc->shard % desc->shards)
            continue;
        bool is_done = false;
        if (desc->resume && !gim_job_check_frame(&x->destination, first + i, &is_done, err))
            return false;
        if (!is_done && !export_frame(x, first + i, i, err))
            return false;
    }
    return encoder && gim_readback_flush(&x->readback, err) &&
           gim_encoder_finish(encoder, true, err);
}

static bool export_wav(exporter *x, gim_error *err) {
    if (!gim_scene_has_sound(x->session->scene))
        return gim_fail(err, GIM_CODE_ARGUMENT, "this shader has no Sound pass and no audio input");
    g_autoptr(gim_output) output = gim_output_open(x->destination.path, err);
    return output && gim_soundtrack_write(x->session, x->desc->frames, output, err) &&
           gim_output_commit(output, true, err);
}

/* ffmpeg takes the sound from a scratch file, on the disk that must have room for the video. */
static bool export_with_sound(exporter *x, gim_error *err) {
    gim_destination *to = &x->destination;
    g_autofree char *resolved = gim_file_resolve(to->path);
    g_autofree char *folder =
        gim_file_is_special(to->path) ? g_strdup(g_get_tmp_dir()) : g_path_get_dirname(resolved);
    g_autoptr(gim_output) sound = gim_output_open_scratch(folder, to->path, err);
    if (!sound || !gim_soundtrack_write(x->session, x->desc->frames, sound, err))
        return false;
    to->video.wav_path = sound->temporary;
    return export_frames(x, err);
}

/* All that any shard draws, with each sample counted as a frame. */
static double frames_in_job(const exporter *x) {
    const gim_sampling_desc *sampling = &x->desc->sampling;
    double side = MAX(sampling->supersample, 1);
    double frames = x->desc->frames * side * side * MAX(sampling->motion_blur, 1);
    bool runs_up = gim_scene_has_state(x->session->scene);
    return frames + (runs_up ? gim_playback_first_frame(x->session->playback) : 0);
}

static bool run(exporter *x, gim_error *err) {
    const gim_destination *to = &x->destination;
    if (to->kind == GIM_TO_WAV)
        return export_wav(x, err);
    if (!plan(x, err))
        return false;
    gim_session_expect(x->session, frames_in_job(x));
    bool holds_sound = to->kind == GIM_TO_VIDEO && to->video.format != GIM_GIF;
    return holds_sound && gim_scene_has_sound(x->session->scene) ? export_with_sound(x, err)
                                                                 : export_frames(x, err);
}

/* Other shards' frames are checked too, so that all shards of a job refuse alike. So, to resume,
 * are frames outside the range: they are part of the same sequence. */
static bool check_sequence(const gim_export_desc *desc, int first, const gim_inputs *inputs,
                           gim_error *err) {
    const gim_destination *to = &desc->destination;
    g_autoptr(GArray) present = gim_destination_find_frames(to, err);
    if (!present)
        return false;
    GIM_EACH (int, frame, present) {
        g_autofree char *path = gim_destination_path(to, *frame);
        bool is_wanted = *frame >= first && *frame - first < desc->frames;
        if (is_wanted && !gim_overwrite_check(path, to->file_kind, inputs, err))
            return false;
        bool is_done;
        if (desc->resume && !gim_job_check_frame(to, *frame, &is_done, err))
            return false;
    }
    return true;
}

bool gim_export_prepare(const gim_session *session, gim_export_desc *desc, gim_error *err) {
    gim_destination *to = &desc->destination;
    if (to->kind == GIM_TO_STREAM)
        return true;
    g_autoptr(gim_inputs) inputs = gim_inputs_new();
    gim_inputs_add_project(inputs, session->project);
    gim_inputs_add_events(inputs, desc->options);
    int first = gim_playback_first_frame(session->playback);
    g_autofree char *path = gim_destination_path(to, first);
    if (!gim_overwrite_rehearse(path, to->file_kind, inputs, err))
        return false;
    if (to->kind != GIM_TO_STILL && to->kind != GIM_TO_SEQUENCE)
        return true;

    g_autofree char *fingerprint = gim_job_fingerprint(session, desc);
    g_strlcpy(to->job, fingerprint, sizeof to->job);
    if (to->kind == GIM_TO_SEQUENCE)
        return check_sequence(desc, first, inputs, err);
    bool is_done;
    return !desc->resume || gim_job_check_frame(to, first, &is_done, err);
}

bool gim_export(gim_session *session, const gim_export_desc *desc, gim_error *err) {
    exporter x = {session, desc, desc->destination, gim_session_stage(session, desc->pass, err),
                  .sampler.desc = desc->sampling};
    bool exported = x.stage && run(&x, err);
    gim_readback_clear(&x.readback);
    gim_sampler_clear(&x.sampler);
    gim_texture_clear(&x.tile);
    gim_build_clear(&x.cost);
    return exported;
}
