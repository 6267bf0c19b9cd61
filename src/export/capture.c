/* Screenshots and recordings of frames that the caller draws. */
#include "export/encoder.h"
#include "export/soundtrack.h"
#include "render/sound.h"

struct gim_recorder {
    gim_encoder *encoder; /* NULL once it has finished */
    char *path;
    int width, height;
    double fps;
    int frames;
    bool holds_sound; /* its format can */
    /* Both are NULL until a frame has sound. */
    gim_output *sound_file;
    gim_soundtrack *soundtrack;
};

static gim_gpu_pass *drawn_image(gim_shader *shader, gim_error *err) {
    return gim_session_drawn_pass(shader, gim_shader_pass_count(shader) - 1, err);
}

bool gim_shader_save_png(gim_shader *shader, const char *path, gim_error *err) {
    gim_gpu_pass *image = drawn_image(shader, err);
    g_autoptr(gim_image) picture =
        image ? gim_gpu_pass_download(image, shader->drawn, false, err) : NULL;
    return picture && gim_png_write(path, picture, false, err);
}

static void free_recorder(gim_recorder *recorder) {
    gim_encoder_free(recorder->encoder);
    gim_soundtrack_free(recorder->soundtrack);
    gim_output_free(recorder->sound_file);
    g_free(recorder->path);
    g_free(recorder);
}

gim_recorder *gim_recorder_start(const gim_shader *shader, const char *path, gim_error *err) {
    const gim_playback *playback = shader->playback;
    g_autofree char *own_path = g_strdup(path);
    gim_destination to;
    if (!gim_destination_parse(&to, own_path, err) ||
        !gim_image_check_size(path, playback->width, playback->height, err))
        return NULL;
    if (to.kind != GIM_TO_VIDEO)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "'%s' does not name a video", path);
    gim_destination_set_shape(&to, playback->width, playback->height, playback->fps);
    gim_encoder *encoder = gim_encoder_new(&to, playback->height, err);
    if (!encoder)
        return NULL;
    gim_recorder *recorder = g_new(gim_recorder, 1);
    *recorder = (gim_recorder){.encoder = encoder,
                               .path = g_steal_pointer(&own_path),
                               .width = playback->width,
                               .height = playback->height,
                               .fps = playback->fps,
                               .holds_sound = to.video.format != GIM_GIF};
    return recorder;
}

static bool check_running(const gim_recorder *recorder, gim_error *err) {
    return recorder->encoder || gim_fail(err, GIM_CODE_ARGUMENT, "the recording has finished");
}

/* The track is silent up to the present frame. */
static bool start_sound(gim_recorder *recorder, gim_error *err) {
    recorder->sound_file = gim_soundtrack_open_scratch(recorder->path, err);
    if (!recorder->sound_file)
        return false;
    /* The length is not known yet, and ffmpeg reads such a file to its end. */
    gim_wav_write_header(recorder->sound_file->stream, INT32_MAX);
    recorder->soundtrack = gim_soundtrack_new(recorder->sound_file);
    return gim_soundtrack_extend(recorder->soundtrack, &(gim_sound_span){.speed = 0},
                                 gim_sample_at(recorder->frames / recorder->fps), err);
}

static bool add_sound(gim_recorder *recorder, gim_shader *shader, double seconds, gim_error *err) {
    bool is_audible = recorder->holds_sound && gim_scene_has_sound(shader->scene);
    if (!recorder->soundtrack && !is_audible)
        return true;
    if (!recorder->soundtrack && !start_sound(recorder, err))
        return false;
    gim_sound_span span = {.shader = shader,
                           .playback = shader->drawn,
                           .start = shader->drawn->time,
                           .speed = is_audible ? seconds * recorder->fps : 0};
    /* The frame has been drawn, so the monitor is not asked whether to abandon it. */
    gim_monitor monitor = shader->policy.monitor;
    gim_shader_set_monitor(shader, (gim_monitor){.keep_drawing = NULL});
    bool is_added = gim_soundtrack_extend(
        recorder->soundtrack, &span, gim_sample_at((recorder->frames + 1) / recorder->fps), err);
    gim_shader_set_monitor(shader, monitor);
    return is_added;
}

bool gim_recorder_add_timed(gim_recorder *recorder, gim_shader *shader, double seconds,
                            gim_error *err) {
    if (!(seconds >= 0 && seconds <= INT32_MAX))
        return gim_fail(err, GIM_CODE_ARGUMENT, "%g is not the length of a frame", seconds);
    gim_gpu_pass *image = check_running(recorder, err) ? drawn_image(shader, err) : NULL;
    if (!image)
        return false;
    gim_region frame = gim_gpu_pass_frame(image, shader->drawn, 0);
    if (frame.width != recorder->width || frame.height != recorder->height)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the frame is %dx%d, but the recording is %dx%d",
                        frame.width, frame.height, recorder->width, recorder->height);
    if (!add_sound(recorder, shader, seconds, err))
        return false;
    gim_band *band = gim_encoder_take(recorder->encoder, err);
    if (!band || !gim_gpu_pass_read(image, shader->drawn, frame, false, band->rows.data, err))
        return false;
    gim_encoder_submit(recorder->encoder, band);
    recorder->frames++;
    return true;
}

bool gim_recorder_add(gim_recorder *recorder, gim_shader *shader, gim_error *err) {
    return gim_recorder_add_timed(recorder, shader, 1 / gim_playback_rate(shader->playback), err);
}

bool gim_recorder_finish(gim_recorder *recorder, gim_error *err) {
    if (!check_running(recorder, err))
        return false;
    g_autoptr(gim_encoder) encoder = g_steal_pointer(&recorder->encoder);
    gim_output *sound = recorder->sound_file;
    if (!sound)
        return gim_encoder_finish(encoder, false, err);
    return gim_encoder_finish_with_sound(encoder, sound->temporary, err);
}

void gim_recorder_destroy(gim_recorder **recorder) {
    g_clear_pointer(recorder, free_recorder);
}
