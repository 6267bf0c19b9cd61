/* A device's thread must never wait, so all that it shares with other threads is atomic. */
#include "studio/speaker.h"

#include <stdatomic.h>

#include "base/os.h"
#include "gimbal/loop.h"

#if GIM_HAVE_PORTAUDIO
#include <portaudio.h>
#endif

enum {
    STEREO = 2,
    BLOCK_VALUES = STEREO * GIM_SOUND_BLOCK,
    BLOCK_SLOTS = 3, /* for the block that is playing, the next, and a loop's first */
    NO_BLOCK = -1,
    LOOK_AHEAD_SAMPLES = 2 * GIM_SOUND_RATE,
    MAX_DRIFT_SAMPLES = GIM_SOUND_RATE / 5,
    /* Room to spare, so that new samples do not overwrite those being listened to. */
    HEARD_SAMPLES = 4 * GIM_MICROPHONE_SAMPLES,
};
static const double FOLLOW_PERIOD = 0.5;

typedef enum { OUTPUT, INPUT } direction;

typedef struct {
    atomic_int block;        /* NO_BLOCK while `values` is not to be played */
    _Atomic int16_t *values; /* left and right alternately */
} block_slot;

struct gim_speaker {
    void *output, *input; /* PortAudio's streams; NULL when closed */

    block_slot slots[BLOCK_SLOTS];
    _Atomic int64_t position; /* the next sample to play */
    _Atomic int64_t loop;     /* the samples after which that wraps; 0 for never */
    atomic_bool plays;

    _Atomic int16_t heard[HEARD_SAMPLES]; /* a ring */
    atomic_size_t heard_count;
};

static int64_t wrap(const gim_speaker *speaker, int64_t sample) {
    int64_t loop = speaker->loop;
    return loop > 0 ? sample % loop : sample;
}

/* NULL if the block is not ready. */
static const block_slot *find_block(const gim_speaker *speaker, int block) {
    for (int i = 0; i < BLOCK_SLOTS; i++)
        if (speaker->slots[i].block == block)
            return &speaker->slots[i];
    return NULL;
}

#if GIM_HAVE_PORTAUDIO

static int16_t value_at(const gim_speaker *speaker, int64_t index) {
    int64_t sample = wrap(speaker, index / STEREO);
    const block_slot *slot = find_block(speaker, (int)(sample / GIM_SOUND_BLOCK));
    if (!slot)
        return 0;
    return slot->values[STEREO * (sample % GIM_SOUND_BLOCK) + index % STEREO];
}

static int play(const void *input, void *output, unsigned long count,
                const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags, void *self) {
    gim_speaker *speaker = self;
    int16_t *values = output;
    int64_t samples = (int64_t)count;
    if (!speaker->plays) {
        memset(values, 0, STEREO * count * sizeof *values);
        return paContinue;
    }
    int64_t start = atomic_fetch_add(&speaker->position, samples);
    for (int64_t i = 0; i < STEREO * samples; i++)
        values[i] = value_at(speaker, STEREO * start + i);
    return paContinue;
}

static int record(const void *input, void *output, unsigned long count,
                  const PaStreamCallbackTimeInfo *time, PaStreamCallbackFlags flags, void *self) {
    gim_speaker *speaker = self;
    const int16_t *levels = input;
    size_t start = speaker->heard_count;
    for (size_t i = 0; i < count; i++)
        speaker->heard[(start + i) % HEARD_SAMPLES] = levels[i];
    speaker->heard_count = start + count;
    return paContinue;
}

/* Each open stream holds one initialisation of PortAudio. */
static PaError open_default_stream(gim_speaker *speaker, direction way, PaStream **stream) {
    PaError status = Pa_Initialize();
    if (status != paNoError)
        return status;
    if (way == OUTPUT)
        status = Pa_OpenDefaultStream(stream, 0, STEREO, paInt16, GIM_SOUND_RATE,
                                      paFramesPerBufferUnspecified, play, speaker);
    else
        status = Pa_OpenDefaultStream(stream, 1, 0, paInt16, GIM_SOUND_RATE,
                                      paFramesPerBufferUnspecified, record, speaker);
    if (status != paNoError)
        Pa_Terminate();
    return status;
}

static void close_stream(void *stream) {
    Pa_CloseStream(stream);
    Pa_Terminate();
}

static void *start_stream(gim_speaker *speaker, direction way, const char **problem) {
    /* ALSA and JACK print a page of complaints about devices that nobody asked for. */
    int saved_stderr = gim_os_silence_stderr();
    PaStream *stream = NULL;
    PaError status = open_default_stream(speaker, way, &stream);
    gim_os_restore_stderr(saved_stderr);

    if (status == paNoError) {
        status = Pa_StartStream(stream);
        if (status == paNoError)
            return stream;
        close_stream(stream);
    }
    *problem = Pa_GetErrorText(status);
    return NULL;
}

#else

static void close_stream(void *stream) {}

static void *start_stream(gim_speaker *speaker, direction way, const char **problem) {
    *problem = "built without PortAudio";
    return NULL;
}

#endif

gim_speaker *gim_speaker_create(void) {
    gim_speaker *speaker = g_new0(gim_speaker, 1);
    for (int i = 0; i < BLOCK_SLOTS; i++) {
        speaker->slots[i].block = NO_BLOCK;
        speaker->slots[i].values = g_new0(_Atomic int16_t, BLOCK_VALUES);
    }
    return speaker;
}

void gim_speaker_destroy(gim_speaker **speaker) {
    if (!*speaker)
        return;
    gim_speaker_configure(*speaker, false, false, NULL);
    for (int i = 0; i < BLOCK_SLOTS; i++)
        g_free((void *)(*speaker)->slots[i].values);
    g_clear_pointer(speaker, g_free);
}

static void listen_to_ring(void *self, int16_t *stereo) {
    const gim_speaker *speaker = self;
    size_t start = speaker->heard_count + HEARD_SAMPLES - GIM_MICROPHONE_SAMPLES;
    for (size_t i = 0; i < GIM_MICROPHONE_SAMPLES; i++) {
        int16_t level = speaker->heard[(start + i) % HEARD_SAMPLES];
        stereo[STEREO * i] = level;
        stereo[STEREO * i + 1] = level;
    }
}

gim_microphone gim_speaker_microphone(gim_speaker *speaker) {
    return (gim_microphone){.listen = listen_to_ring, .self = speaker};
}

static bool configure_stream(gim_speaker *speaker, direction way, bool is_wanted, gim_error *err) {
    void **stream = way == OUTPUT ? &speaker->output : &speaker->input;
    if (!is_wanted) {
        g_clear_pointer(stream, close_stream);
        return true;
    }
    const char *problem = NULL;
    if (!*stream)
        *stream = start_stream(speaker, way, &problem);
    if (!*stream)
        return gim_fail(err, GIM_CODE_HELPER, "no %s (%s), so there is silence",
                        way == OUTPUT ? "sound device" : "microphone", problem);
    return true;
}

bool gim_speaker_configure(gim_speaker *speaker, bool wants_output, bool wants_input,
                           gim_error *err) {
    for (int i = 0; i < BLOCK_SLOTS; i++)
        speaker->slots[i].block = NO_BLOCK;
    bool has_output = configure_stream(speaker, OUTPUT, wants_output, err);
    bool has_input = configure_stream(speaker, INPUT, wants_input, err);
    return has_output && has_input;
}

/* A block that cannot be drawn is silent. */
static void fill_slot(block_slot *slot, gim_shader *shader, int block) {
    g_autofree int16_t *values = g_new0(int16_t, BLOCK_VALUES);
    gim_shader_read_sound(shader, block, values, NULL);
    slot->block = NO_BLOCK;
    for (int i = 0; i < BLOCK_VALUES; i++)
        atomic_store_explicit(&slot->values[i], values[i], memory_order_relaxed);
    slot->block = block;
}

static bool is_among(int block, const int wanted[BLOCK_SLOTS]) {
    for (int i = 0; i < BLOCK_SLOTS; i++)
        if (wanted[i] == block)
            return true;
    return false;
}

/* Makes sure that the sound is ready from this sample on. */
static void prepare_blocks(gim_speaker *speaker, gim_shader *shader, int64_t sample) {
    int64_t ahead = sample + LOOK_AHEAD_SAMPLES;
    int64_t last_before_wrap = speaker->loop > 0 ? MIN(ahead, speaker->loop - 1) : ahead;
    const int wanted[BLOCK_SLOTS] = {(int)(sample / GIM_SOUND_BLOCK),
                                     (int)(last_before_wrap / GIM_SOUND_BLOCK),
                                     (int)(wrap(speaker, ahead) / GIM_SOUND_BLOCK)};
    for (int i = 0; i < BLOCK_SLOTS; i++) {
        if (find_block(speaker, wanted[i]))
            continue;
        block_slot *slot = speaker->slots;
        while (is_among(slot->block, wanted))
            slot++;
        fill_slot(slot, shader, wanted[i]);
    }
}

/* How far the sound is from this sample, by the shorter way round any loop. */
static int64_t drift_from(const gim_speaker *speaker, int64_t sample) {
    int64_t drift = wrap(speaker, llabs(speaker->position - sample));
    return speaker->loop > 0 ? MIN(drift, speaker->loop - drift) : drift;
}

double gim_speaker_follow(gim_speaker *speaker, gim_shader *shader, double time, bool plays) {
    if (!speaker->output || !plays) {
        speaker->plays = false;
        return INFINITY;
    }
    int64_t position = llround(time * GIM_SOUND_RATE);
    speaker->loop = llround(gim_shader_loop(shader) * GIM_SOUND_RATE);
    prepare_blocks(speaker, shader, position);
    if (!speaker->plays || drift_from(speaker, position) > MAX_DRIFT_SAMPLES)
        speaker->position = position;
    speaker->plays = true;
    return FOLLOW_PERIOD;
}
