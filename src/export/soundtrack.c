#include "export/soundtrack.h"

#include "render/sound.h"

/* A WAV file counts its bytes in 32 bits, and mainSound its samples. */
enum { MAX_SAMPLES = 1 << 29 };

bool gim_soundtrack_write(gim_shader *shader, int frames, gim_output *output, gim_error *err) {
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    double start = gim_playback_first_time(playback);
    int64_t first = gim_sample_at(start);
    int64_t end = gim_sample_at(start + frames / playback->fps);
    if (end > INT32_MAX || end - first > MAX_SAMPLES)
        return gim_fail(err, GIM_CODE_LIMIT,
                        "sound is over the limit of 3 hours, ending within the first 13");
    g_autofree gim_sample *samples = g_new(gim_sample, GIM_SOUND_BLOCK);
    gim_wav_write_header(output->stream, end - first);
    gim_playback_seek(playback, 0);
    for (int64_t at = first; at < end;) {
        int64_t offset = at % GIM_SOUND_BLOCK;
        int64_t count = MIN(GIM_SOUND_BLOCK - offset, end - at);
        if (!gim_scene_mix_sound(shader->scene, playback, (int)(at / GIM_SOUND_BLOCK), samples,
                                 err) ||
            !gim_session_check_gpu(shader, err))
            return false;
        if (fwrite(samples + offset, sizeof *samples, count, output->stream) != (size_t)count)
            return gim_output_failed(output, err);
        at += count;
    }
    return fflush(output->stream) == 0 || gim_output_failed(output, err);
}
