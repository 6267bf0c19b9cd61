#include "media/audio.h"

#include "media/ffmpeg.h"

/* Samples pass to and from ffmpeg and WAV files as they are in memory. */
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
    for (;;) {
        size_t count = fread(block, sizeof *block, GIM_COUNT(block), decoder->pipe);
        if (count == 0)
            break;
        g_array_append_vals(track, block, count);
        if (track->len > GIM_MAX_AUDIO_SECONDS * GIM_AUDIO_RATE)
            return gim_fail_null(err, GIM_CODE_LIMIT, "'%s' is over the audio limit of %d seconds",
                                 path, GIM_MAX_AUDIO_SECONDS);
    }
    if (!gim_ffmpeg_finish(decoder, GIM_CODE_BAD_FILE, err)) {
        gim_error_prefix(err, path);
        return NULL;
    }
    if (track->len == 0)
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' has no sound", path);
    return g_steal_pointer(&track);
}

void gim_audio_copy(const GArray *track, int64_t first, gim_sample *out, int count) {
    for (int i = 0; i < count; i++) {
        int64_t position = first + i;
        if (track && position >= 0)
            out[i] = g_array_index(track, gim_sample, position % track->len);
        else
            out[i] = (gim_sample){0};
    }
}

typedef struct {
    char riff_tag[4];
    uint32_t riff_size; /* of all that follows this member */
    char wave_tag[4];
    char format_tag[4];
    uint32_t format_size;
    uint16_t encoding;
    uint16_t channels;
    uint32_t sample_rate;
    uint32_t bytes_per_second;
    uint16_t bytes_per_sample;
    uint16_t bits_per_channel;
    char data_tag[4];
    uint32_t data_size;
} wav_header;
G_STATIC_ASSERT(sizeof(wav_header) == 44);

void gim_wav_write_header(FILE *stream, int64_t samples) {
    enum { PCM = 1, FORMAT_SIZE = 16 };
    const uint32_t overhead = sizeof(wav_header) - offsetof(wav_header, wave_tag);
    uint32_t data_size =
        (uint32_t)MIN(samples * (int64_t)sizeof(gim_sample), UINT32_MAX - overhead);
    wav_header header = {
        .riff_tag = "RIFF",
        .riff_size = overhead + data_size,
        .wave_tag = "WAVE",
        .format_tag = "fmt ",
        .format_size = FORMAT_SIZE,
        .encoding = PCM,
        .channels = 2,
        .sample_rate = GIM_AUDIO_RATE,
        .bytes_per_second = GIM_AUDIO_RATE * sizeof(gim_sample),
        .bytes_per_sample = sizeof(gim_sample),
        .bits_per_channel = 16,
        .data_tag = "data",
        .data_size = data_size,
    };
    fwrite(&header, sizeof header, 1, stream);
}
