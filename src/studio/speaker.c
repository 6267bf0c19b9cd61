#include "studio/speaker.h"

#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

#if GIM_HAVE_PORTAUDIO
#include <portaudio.h>
#endif

enum { OUTPUT, INPUT, MOST_DRIFT = GIM_AUDIO_RATE / 5 };

struct gim_speaker {
    gim_microphone microphone;
    void *streams[2];

    uv_mutex_t lock; /* for what follows, which the devices' threads share */
    gim_sample *blocks[2];
    int numbers[2]; /* of the blocks held, by parity; -1 for none */
    int64_t position;
    bool plays;
    gim_sample heard[GIM_ANALYSER_WINDOW];
};

#if GIM_HAVE_PORTAUDIO

static int exchange(const void *input, void *output, unsigned long count,
                    const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags, void *self) {
    gim_speaker *s = self;
    uv_mutex_lock(&s->lock);
    for (unsigned long i = 0; output && i < count; i++, s->position += s->plays) {
        int block = (int)(s->position / GIM_SOUND_BLOCK);
        bool ready = s->plays && s->numbers[block % 2] == block;
        ((gim_sample *)output)[i] =
            ready ? s->blocks[block % 2][s->position % GIM_SOUND_BLOCK] : (gim_sample){0};
    }
    size_t fresh = input ? MIN(count, GIM_ANALYSER_WINDOW) : 0, kept = GIM_ANALYSER_WINDOW - fresh;
    memmove(s->heard, s->heard + fresh, kept * sizeof(gim_sample));
    for (size_t i = 0; i < fresh; i++) {
        int16_t level = ((const int16_t *)input)[count - fresh + i];
        s->heard[kept + i] = (gim_sample){level, level};
    }
    uv_mutex_unlock(&s->lock);
    return paContinue;
}

static const char *open_stream(gim_speaker *s, int direction) {
    /* ALSA and JACK print a page of complaints about devices that nobody asked for. */
    int saved = dup(STDERR_FILENO), sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(sink, STDERR_FILENO);
    PaError started = Pa_Initialize();
    PaError status = started
                         ? started
                         : Pa_OpenDefaultStream(&s->streams[direction], direction == INPUT,
                                                2 * (direction == OUTPUT), paInt16, GIM_AUDIO_RATE,
                                                paFramesPerBufferUnspecified, exchange, s);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(sink);
    if (status && !started)
        Pa_Terminate();
    status = status ? status : Pa_StartStream(s->streams[direction]);
    return status ? Pa_GetErrorText(status) : NULL;
}

static void close_stream(void *stream) {
    Pa_CloseStream(stream);
    Pa_Terminate();
}

#else

static const char *open_stream(gim_speaker *s, int direction) {
    return "built without PortAudio";
}

static void close_stream(void *stream) {}

#endif

static bool listen_to(void *self, gim_sample *window, int count) {
    gim_speaker *s = self;
    uv_mutex_lock(&s->lock);
    memcpy(window, s->heard, count * sizeof *window);
    uv_mutex_unlock(&s->lock);
    return true;
}

gim_speaker *gim_speaker_new(void) {
    gim_speaker *s = g_new0(gim_speaker, 1);
    s->microphone = (gim_microphone){s, listen_to};
    s->numbers[0] = s->numbers[1] = -1;
    uv_mutex_init(&s->lock);
    return s;
}

void gim_speaker_free(gim_speaker *s) {
    if (!s)
        return;
    gim_speaker_configure(s, false, false, NULL);
    uv_mutex_destroy(&s->lock);
    g_free(s->blocks[0]);
    g_free(s->blocks[1]);
    g_free(s);
}

const gim_microphone *gim_speaker_microphone(gim_speaker *s) {
    return &s->microphone;
}

bool gim_speaker_configure(gim_speaker *s, bool output, bool input, gim_error *err) {
    uv_mutex_lock(&s->lock);
    s->numbers[0] = s->numbers[1] = -1;
    uv_mutex_unlock(&s->lock);
    bool opened = true;
    for (int direction = OUTPUT; direction <= INPUT; direction++) {
        bool wanted = direction == OUTPUT ? output : input;
        const char *problem = wanted && !s->streams[direction] ? open_stream(s, direction) : NULL;
        if (problem)
            opened = gim_fail(err, GIM_CODE_HELPER, "no %s (%s), so there is silence",
                              direction == OUTPUT ? "sound device" : "microphone", problem);
        if (!wanted || problem)
            g_clear_pointer(&s->streams[direction], close_stream);
    }
    return opened;
}

static void draw_block(gim_speaker *s, gim_scene *scene, const gim_playback *playback, int number) {
    gim_sample *block = g_new(gim_sample, GIM_SOUND_BLOCK);
    gim_scene_sound(scene, playback, number, block, NULL);
    uv_mutex_lock(&s->lock);
    g_free(s->blocks[number % 2]);
    s->blocks[number % 2] = block;
    s->numbers[number % 2] = number;
    uv_mutex_unlock(&s->lock);
}

bool gim_speaker_follow(gim_speaker *s, gim_scene *scene, const gim_playback *playback, double time,
                        bool plays) {
    if (!s->streams[OUTPUT])
        return false;
    int64_t position = gim_sample_at(time);
    for (int ahead = 0; plays && ahead < 2; ahead++) {
        int number = (int)((position + (int64_t)ahead * 2 * GIM_AUDIO_RATE) / GIM_SOUND_BLOCK);
        if (s->numbers[number % 2] != number)
            draw_block(s, scene, playback, number);
    }
    uv_mutex_lock(&s->lock);
    if (!s->plays || llabs(s->position - position) > MOST_DRIFT)
        s->position = position;
    s->plays = plays;
    uv_mutex_unlock(&s->lock);
    return true;
}
