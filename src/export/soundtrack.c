#include "export/soundtrack.h"

#include "render/sound.h"

bool gim_soundtrack_write(gim_session *session, int frames, gim_output *output, gim_error *err) {
    gim_playback *playback = session->playback;
    double start = gim_playback_first_time(playback);
    int64_t first = gim_sample_at(start), end = gim_sample_at(start + frames / playback->fps);
    if (end > INT32_MAX || end - first > 1 << 29)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "sound is over the limit of 3 hours, ending within the first 13");
    g_autofree gim_sample *samples = g_new(gim_sample, GIM_SOUND_BLOCK);
    gim_wav_write_header(output->stream, end - first);
    gim_playback_seek(playback, 0);
    for (int64_t at = first, count; at < end; at += count) {
        count = MIN(GIM_SOUND_BLOCK - at % GIM_SOUND_BLOCK, end - at);
        if (!gim_scene_sound(session->scene, playback, (int)(at / GIM_SOUND_BLOCK), samples, err) ||
            !gim_gpu_check(session->gpu, session->allow_cut_loops, err))
            return false;
        if (fwrite(samples + at % GIM_SOUND_BLOCK, sizeof *samples, count, output->stream) !=
            (size_t)count)
            return gim_output_failed(output, err);
    }
    return fflush(output->stream) == 0 || gim_output_failed(output, err);
}
