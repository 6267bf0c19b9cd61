/* Frames to an encoder. Each band is handed over one step late, so that its transfer from the GPU
 * overlaps the next draw. */
#include "export/encoder.h"
#include "export/export.h"
#include "export/job.h"
#include "inspect/cost.h"
#include "inspect/expression_picture.h"
#include "render/readback.h"
#include "render/sound.h"

/* A frame of more pixels than the first is drawn in bands of about the second. */
enum { MAX_WHOLE_PIXELS = 4096 * 4096, BAND_PIXELS = 4 << 20 };
enum { MAX_JPEG_SIDE = 65500 };

typedef struct {
    const gim_export *job;
    gim_shader *shader;
    gim_gpu_pass *gpu_pass;
    gim_destination destination;
    int width, height, band_height;
    bool accumulates; /* draws the Image pass itself, in tiles or samples, and not through the scene
                       */
    gim_accumulator accumulator;
    gim_readback readback;
    gim_encoder *encoder;
    gim_band pending; /* the band being transferred, without its rows */
    bool has_pending;
} exporter;

/* Whether the pass's map is written in place of its picture. */
static bool writes_map(const exporter *x) {
    return x->job->desc.cost || x->shader->expression;
}

static bool check_size(const exporter *x, bool is_whole, gim_error *err) {
    gim_image_format format = x->destination.image.format;
    if ((is_whole || format == GIM_EXR) &&
        !gim_image_check_size(x->destination.path, x->width, x->height, err))
        return false;
    if (format == GIM_JPEG && MAX(x->width, x->height) > MAX_JPEG_SIDE)
        return gim_fail(err, GIM_CODE_LIMIT, "JPEG has a limit of %d pixels a side", MAX_JPEG_SIDE);
    return true;
}

static bool check_sampling(const exporter *x, bool can_redraw, gim_error *err) {
    const gim_accumulation *accumulation = &x->job->accumulation;
    if (gim_accumulation_samples(accumulation) > 1 && !can_redraw)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' %s, so it cannot be supersampled or blurred",
                        x->gpu_pass->pass->name,
                        x->gpu_pass->keeps_picture ? "discards pixels, which keep the frame before"
                                                   : "is read back pixel by pixel");
    if (accumulation->motion_blur > 1 && gim_scene_has_state(x->shader->scene))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "this shader keeps state from frame to frame, so it has no moments between "
                        "frames for motion blur to draw");
    return true;
}

static bool plan(exporter *x, gim_error *err) {
    gim_region frame = gim_gpu_pass_frame(x->gpu_pass, x->shader->playback, 0);
    x->width = frame.width;
    x->height = frame.height;
    gim_destination_set_shape(&x->destination, x->width, x->height, x->shader->playback->fps);

    int max_side = x->shader->scene->gpu->max_size;
    bool is_large =
        (int64_t)x->width * x->height > MAX_WHOLE_PIXELS || MAX(x->width, x->height) > max_side;
    bool is_whole = x->destination.kind == GIM_TO_VIDEO || writes_map(x);
    x->band_height = x->height;
    if (is_large && !is_whole) {
        /* Bands start on even rows, so that derivatives are those of the whole frame. */
        int even_height = MAX(BAND_PIXELS / x->width & ~1, 2);
        x->band_height = MIN(even_height, MIN(max_side, x->height + x->height % 2));
    }
    bool can_redraw =
        x->gpu_pass->pass->kind == GIM_PASS_IMAGE && !gim_gpu_pass_has_history(x->gpu_pass);
    x->accumulates = can_redraw && !writes_map(x) &&
                     (is_large || gim_accumulation_samples(&x->job->accumulation) > 1);
    return check_size(x, is_whole, err) && check_sampling(x, can_redraw, err);
}

static bool transfer_band(exporter *x, int y, int height, gim_error *err) {
    gim_image shape = {.width = x->width,
                       .height = height,
                       .depth = 1,
                       .channels = 4,
                       .is_float = x->job->accumulation.as_floats};
    gim_readback_begin(&x->readback, &shape);
    if (!x->accumulates) {
        const gim_texture *source =
            writes_map(x) ? &x->gpu_pass->map : gim_gpu_pass_result(x->gpu_pass);
        gim_readback_add(&x->readback, source, x->job->desc.face, y, 0, x->width);
        return true;
    }
    gim_scene *scene = x->shader->scene;
    for (int left = 0; left < x->width; left += scene->gpu->max_size) {
        gim_region tile = {.frame_width = x->width,
                           .frame_height = x->height,
                           .x = left,
                           .y = y,
                           .width = MIN(scene->gpu->max_size, x->width - left),
                           .height = height};
        if (!gim_accumulator_draw(&x->accumulator, scene, x->shader->playback, tile, err))
            return false;
        gim_readback_add(&x->readback, &x->accumulator.tile, 0, 0, left, tile.width);
    }
    return true;
}

/* `is_previous` says that another transfer has begun since the pending band's. */
static bool submit_pending(exporter *x, bool is_previous, gim_error *err) {
    if (!x->has_pending)
        return true;
    gim_band *band = gim_encoder_take(x->encoder, err);
    if (!band)
        return false;
    x->pending.rows.data = band->rows.data;
    *band = x->pending;
    gim_readback_fetch(&x->readback, is_previous, &band->rows);
    /* A reset during the transfer leaves any pixels at all. */
    if (!gim_gpu_check_reset(x->readback.gpu, err))
        return false;
    gim_encoder_submit(x->encoder, band);
    return true;
}

static bool draw(exporter *x, int frame, gim_error *err) {
    const gim_export_desc *desc = &x->job->desc;
    gim_pass_kind kind = x->gpu_pass->pass->kind;
    gim_frame_desc frame_desc = {.skip_image =
                                     x->accumulates || writes_map(x) || kind != GIM_PASS_IMAGE,
                                 .keep_floats = x->job->accumulation.as_floats};
    if (!gim_session_draw_at(x->shader, frame, &frame_desc, err))
        return false;
    if (kind == GIM_PASS_SOUND && !gim_draw_sound(x->gpu_pass, x->shader->playback, 0, NULL, err))
        return false;
    if (x->shader->expression)
        return gim_map_raw_values(x->shader, x->shader->playback, desc->face, err);
    return !desc->cost || gim_map_cost(x->gpu_pass, x->shader->playback, desc->face, err);
}

/* `index` counts the job's frames from 0. */
static bool export_frame(exporter *x, int frame, int index, gim_error *err) {
    const gim_export_desc *desc = &x->job->desc;
    if (!draw(x, frame, err))
        return false;
    int bands = (x->height + x->band_height - 1) / x->band_height;
    for (int band = bands - 1; band >= 0; band--) {
        int y = band * x->band_height;
        if (!transfer_band(x, y, MIN(x->band_height, x->height - y), err) ||
            !gim_session_check_gpu(x->shader, err))
            return false;
        if (!submit_pending(x, true, err))
            return false;
        x->pending =
            (gim_band){.frame = frame, .is_first = band == bands - 1, .is_last = band == 0};
        x->has_pending = true;
        if (desc->progress)
            desc->progress(desc->self, index + (double)(bands - band) / bands, desc->frames);
    }
    return true;
}

/* All that any shard draws, with each sample counted as a frame. */
static double frames_in_job(const exporter *x, int first) {
    double frames = (double)x->job->desc.frames * gim_accumulation_samples(&x->job->accumulation);
    return gim_scene_has_state(x->shader->scene) ? frames + first : frames;
}

static bool export_all(exporter *x, int first, gim_error *err) {
    const gim_export_desc *desc = &x->job->desc;
    if (!plan(x, err))
        return false;
    gim_session_expect(x->shader, frames_in_job(x, first));
    x->encoder = gim_encoder_new(&x->destination, MIN(x->band_height, x->height), err);
    if (!x->encoder)
        return false;
    for (int i = 0; i < desc->frames; i++) {
        if (desc->shards && (i + 1) % desc->shards != desc->shard % desc->shards)
            continue;
        bool is_done = false;
        if (desc->resume && !gim_job_check_frame(&x->destination, first + i, &is_done, err))
            return false;
        if (!is_done && !export_frame(x, first + i, i, err))
            return false;
    }
    return submit_pending(x, false, err) && gim_encoder_finish(x->encoder, true, err);
}

bool gim_export_frames(const gim_export *job, gim_destination destination, gim_error *err) {
    gim_scene *scene = job->shader->scene;
    exporter x = {.job = job,
                  .shader = job->shader,
                  .gpu_pass = &scene->passes[job->pass->index],
                  .destination = destination,
                  .accumulator.desc = job->accumulation,
                  .readback.gpu = scene->gpu};
    /* Frame 0 has no picture before it for a discarded pixel to keep, so alone it can be tiled. */
    int first = gim_playback_first_frame(job->shader->playback);
    bool keeps_picture = x.gpu_pass->keeps_picture;
    if (first == 0 && job->desc.frames == 1)
        x.gpu_pass->keeps_picture = false;
    gim_history *history = g_steal_pointer(&job->shader->history);
    bool exported = export_all(&x, first, err);
    job->shader->history = history;
    x.gpu_pass->keeps_picture = keeps_picture;
    gim_session_forget_frame(job->shader);
    gim_encoder_free(x.encoder);
    gim_readback_clear(&x.readback);
    gim_accumulator_clear(&x.accumulator);
    return exported;
}
