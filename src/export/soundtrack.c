#include "export/soundtrack.h"

#include "render/sound.h"

enum {
    /* A WAV file counts its bytes in 32 bits, and mainSound its samples. */
    MAX_SAMPLES = 1 << 29,
    /* A level between two samples may need two blocks. */
    BLOCK_SLOTS = 2,
    NO_BLOCK = -1,
    CHUNK_SAMPLES = 4096,
};
/* A span that starts within this many of the track's samples of where the last one ended carries on
 * from it. */
static const double MAX_ROUNDING = 2;

typedef struct {
    int number;
    gim_sample samples[GIM_SOUND_BLOCK];
} block;

struct gim_soundtrack {
    gim_output *output;
    int64_t length;
    double position; /* of the next sample, in the shader's samples */

    /* What the blocks were mixed from. */
    gim_project *project;
    char *parameters;
    block blocks[BLOCK_SLOTS];
};

gim_soundtrack *gim_soundtrack_new(gim_output *output) {
    gim_soundtrack *track = g_new0(gim_soundtrack, 1);
    track->output = output;
    track->position = -INFINITY;
    return track;
}

void gim_soundtrack_free(gim_soundtrack *track) {
    if (!track)
        return;
    g_clear_pointer(&track->project, gim_project_unref);
    g_free(track->parameters);
    g_free(track);
}

static bool fail_too_long(gim_error *err) {
    return gim_fail(err, GIM_CODE_LIMIT,
                    "sound is over the limit of 3 hours, ending within the first 13");
}

static void drop_outdated_blocks(gim_soundtrack *track, const gim_sound_span *span) {
    g_autofree char *parameters = gim_playback_describe_parameters(span->playback);
    if (track->project == span->shader->project && g_strcmp0(track->parameters, parameters) == 0)
        return;
    g_clear_pointer(&track->project, gim_project_unref);
    track->project = gim_project_ref(span->shader->project);
    g_free(track->parameters);
    track->parameters = g_steal_pointer(&parameters);
    for (int i = 0; i < BLOCK_SLOTS; i++)
        track->blocks[i].number = NO_BLOCK;
}

static bool read_sample(gim_soundtrack *track, const gim_sound_span *span, int64_t index,
                        gim_sample *sample, gim_error *err) {
    int64_t loop = gim_sample_at(span->playback->loop);
    if (loop > 0)
        index %= loop;
    if (index > INT32_MAX)
        return fail_too_long(err);
    int number = (int)(index / GIM_SOUND_BLOCK);
    block *slot = &track->blocks[number % BLOCK_SLOTS];
    if (slot->number != number) {
        slot->number = NO_BLOCK;
        if (!gim_scene_mix_sound(span->shader->scene, span->playback, number, slot->samples, err))
            return false;
        if (!gim_session_check_gpu(span->shader, err))
            return false;
        slot->number = number;
    }
    *sample = slot->samples[index % GIM_SOUND_BLOCK];
    return true;
}

static int16_t blend(int16_t from, int16_t to, double share) {
    return (int16_t)lround(from + (to - from) * share);
}

static bool take_sample(gim_soundtrack *track, const gim_sound_span *span, gim_sample *sample,
                        gim_error *err) {
    int64_t index = (int64_t)track->position;
    double share = track->position - (double)index;
    track->position += span->speed;
    if (!read_sample(track, span, index, sample, err))
        return false;
    if (share == 0)
        return true;
    gim_sample next;
    if (!read_sample(track, span, index + 1, &next, err))
        return false;
    *sample = (gim_sample){.left = blend(sample->left, next.left, share),
                           .right = blend(sample->right, next.right, share)};
    return true;
}

bool gim_soundtrack_extend(gim_soundtrack *track, const gim_sound_span *span, int64_t length,
                           gim_error *err) {
    if (length > MAX_SAMPLES)
        return fail_too_long(err);
    bool is_audible = span->speed > 0;
    if (is_audible) {
        drop_outdated_blocks(track, span);
        if (fabs(track->position - span->start * GIM_AUDIO_RATE) >
            MAX_ROUNDING * fmax(span->speed, 1))
            track->position = (double)gim_sample_at(fmax(span->start, 0));
    }
    while (track->length < length) {
        gim_sample chunk[CHUNK_SAMPLES] = {0};
        size_t count = MIN(length - track->length, CHUNK_SAMPLES);
        for (size_t i = 0; is_audible && i < count; i++)
            if (!take_sample(track, span, &chunk[i], err))
                return false;
        if (fwrite(chunk, sizeof *chunk, count, track->output->stream) != count)
            return gim_output_failed(track->output, err);
        track->length += (int64_t)count;
    }
    return fflush(track->output->stream) == 0 || gim_output_failed(track->output, err);
}

gim_output *gim_soundtrack_open_scratch(const char *video_path, gim_error *err) {
    g_autofree char *resolved = gim_file_resolve(video_path);
    g_autofree char *folder =
        gim_file_is_special(video_path) ? g_strdup(g_get_tmp_dir()) : g_path_get_dirname(resolved);
    return gim_output_open_scratch(folder, video_path, err);
}

bool gim_soundtrack_write(gim_shader *shader, int frames, gim_output *output, gim_error *err) {
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    gim_sound_span span = {.shader = shader,
                           .playback = playback,
                           .start = gim_playback_first_time(playback),
                           .speed = playback->fps / gim_playback_rate(playback)};
    int64_t end = gim_sample_at(span.start + frames / playback->fps);
    if (end > INT32_MAX)
        return fail_too_long(err);
    int64_t length = end - gim_sample_at(span.start);
    gim_wav_write_header(output->stream, length);
    gim_playback_seek(playback, 0);
    g_autoptr(gim_soundtrack) track = gim_soundtrack_new(output);
    return gim_soundtrack_extend(track, &span, length, err);
}
