#include "media/audio.h"

#include "media/ffmpeg.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

GArray *gim_audio_read(const char *path, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    if (!gim_ffmpeg_add_input(command, path, err))
        return NULL;
    /* This mix, unlike -ac 2, leaves the level of a mono file as it is. */
    gim_ffmpeg_add(command, "-vn -af pan=stereo|FL<FL+FC+BL+SL|FR<FR+FC+BR+SR -ar %d -f s16le -",
                   GIM_AUDIO_RATE);
    g_autoptr(gim_ffmpeg) decoder = gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, err);
    if (!decoder)
        return NULL;
    g_autoptr(GArray) track = g_array_new(false, false, sizeof(gim_sample));
    gim_sample block[16384];
    for (size_t count; (count = fread(block, sizeof *block, GIM_COUNT(block), decoder->pipe));) {
        g_array_append_vals(track, block, count);
        if (track->len > GIM_MAX_AUDIO_SECONDS * GIM_AUDIO_RATE)
            return gim_fail_null(err, GIM_CODE_LIMIT, "'%s' is over the audio limit of %d seconds",
                                 path, GIM_MAX_AUDIO_SECONDS);
    }
    if (!gim_ffmpeg_finish(decoder, GIM_CODE_BAD_FILE, err)) {
        gim_error_prefix(err, path);
        return NULL;
    }
    return track->len ? g_steal_pointer(&track)
                      : gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' has no sound", path);
}

void gim_audio_copy(const GArray *track, int64_t first, gim_sample *out, int count) {
    for (int i = 0; i < count; i++)
        out[i] = track && first + i >= 0
                     ? g_array_index(track, gim_sample, (first + i) % track->len)
                     : (gim_sample){0};
}

void gim_wav_write_header(FILE *stream, int64_t samples) {
    uint32_t size = (uint32_t)MIN(samples * (int64_t)sizeof(gim_sample), UINT32_MAX - 36);
    struct {
        char riff[4];
        uint32_t file_size;
        char wave_format[8];
        uint32_t format_size;
        uint16_t encoding, channels;
        uint32_t rate, bytes_a_second;
        uint16_t sample_size, bits;
        char data[4];
        uint32_t data_size;
    } header = {"RIFF",
                size + 36,
                "WAVEfmt ",
                16,
                1,
                2,
                GIM_AUDIO_RATE,
                GIM_AUDIO_RATE * sizeof(gim_sample),
                sizeof(gim_sample),
                16,
                "data",
                size};
    fwrite(&header, sizeof header, 1, stream);
}
