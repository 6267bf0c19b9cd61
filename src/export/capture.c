/* Screenshots and recordings of frames that the caller draws. */
#include "export/encoder.h"
#include "session/session.h"

struct gim_recorder {
    gim_encoder *encoder; /* NULL once it has finished */
    char *path;
    int width, height;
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
                               .height = playback->height};
    return recorder;
}

static bool check_running(const gim_recorder *recorder, gim_error *err) {
    return recorder->encoder || gim_fail(err, GIM_CODE_ARGUMENT, "the recording has finished");
}

bool gim_recorder_add(gim_recorder *recorder, gim_shader *shader, gim_error *err) {
    gim_gpu_pass *image = check_running(recorder, err) ? drawn_image(shader, err) : NULL;
    if (!image)
        return false;
    gim_region frame = gim_gpu_pass_frame(image, shader->drawn, 0);
    if (frame.width != recorder->width || frame.height != recorder->height)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the frame is %dx%d, but the recording is %dx%d",
                        frame.width, frame.height, recorder->width, recorder->height);
    gim_band *band = gim_encoder_take(recorder->encoder, err);
    if (!band || !gim_gpu_pass_read(image, shader->drawn, frame, false, band->rows.data, err))
        return false;
    gim_encoder_submit(recorder->encoder, band);
    return true;
}

bool gim_recorder_finish(gim_recorder *recorder, gim_error *err) {
    if (!check_running(recorder, err))
        return false;
    g_autoptr(gim_encoder) encoder = g_steal_pointer(&recorder->encoder);
    return gim_encoder_finish(encoder, false, err);
}

void gim_recorder_destroy(gim_recorder **recorder) {
    g_clear_pointer(recorder, free_recorder);
}
