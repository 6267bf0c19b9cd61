#include "media/spectra.h"

#include <kiss_fftr.h>

/* Bonzomatic's defaults. */
static const float SMOOTHING = 0.9F;
static const float SLIGHT_SMOOTHING = 0.6F;
static const float MAX_INTEGRAL = 1024;

/* A longer jump starts from silence this many steps back, so that a seek takes bounded time. */
enum { MAX_CATCH_UP = 10 * 60 * GIM_SPECTRUM_RATE };

struct gim_spectra {
    kiss_fftr_cfg fft;
    float levels[GIM_SPECTRUM_COUNT][GIM_SPECTRUM_BINS];
    float slightly_smoothed[GIM_SPECTRUM_BINS]; /* what is integrated */
    int64_t next_step;
    GArray *beat; /* NULL until it is needed */
};

gim_spectra *gim_spectra_new(void) {
    gim_spectra *spectra = g_new0(gim_spectra, 1);
    spectra->fft = kiss_fftr_alloc(GIM_ANALYSER_WINDOW, false, NULL, NULL);
    return spectra;
}

void gim_spectra_free(gim_spectra *spectra) {
    if (!spectra)
        return;
    kiss_fftr_free(spectra->fft);
    g_clear_pointer(&spectra->beat, g_array_unref);
    g_free(spectra);
}

static void blend(float *level, float kept, float latest) {
    *level = kept * *level + (1 - kept) * latest;
}

void gim_spectra_push(gim_spectra *spectra, const gim_sample window[GIM_ANALYSER_WINDOW]) {
    float mono[GIM_ANALYSER_WINDOW];
    kiss_fft_cpx bins[GIM_SPECTRUM_BINS + 1];
    for (int n = 0; n < GIM_ANALYSER_WINDOW; n++)
        mono[n] = (float)(window[n].left + window[n].right) / 65536;
    kiss_fftr(spectra->fft, mono, bins);
    for (int k = 0; k < GIM_SPECTRUM_BINS; k++) {
        float level = 2 * hypotf(bins[k].r, bins[k].i) / GIM_SPECTRUM_BINS;
        spectra->levels[GIM_SPECTRUM_LATEST][k] = level;
        blend(&spectra->levels[GIM_SPECTRUM_SMOOTHED][k], SMOOTHING, level);
        blend(&spectra->slightly_smoothed[k], SLIGHT_SMOOTHING, level);
        float *integral = &spectra->levels[GIM_SPECTRUM_INTEGRATED][k];
        *integral = fmodf(*integral + spectra->slightly_smoothed[k], MAX_INTEGRAL);
    }
}

/* Half a second: a bass drum, a note with many overtones, and a hiss between the beats. */
static GArray *generate_beat(void) {
    const double length = 0.5;
    GArray *beat = GIM_ARRAY(gim_sample);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int n = 0; n < length * GIM_AUDIO_RATE; n++) {
        double t = (double)n / GIM_AUDIO_RATE;
        double drum = 0.45 * exp(-9 * t) * sin(2 * G_PI * (45 * t + 3 * (1 - exp(-30 * t))));
        double note = 0.4 * exp(-2 * t) * (fmod(110 * t, 1) - 0.5);
        double hiss =
            (0.05 + 0.25 * exp(-20 * fmod(t, length / 2))) * g_rand_double_range(random, -1, 1);
        int16_t level = (int16_t)(INT16_MAX * (drum + note + hiss));
        g_array_append_vals(beat, &(gim_sample){.left = level, .right = level}, 1);
    }
    return beat;
}

bool gim_spectra_seek(gim_spectra *spectra, const GArray *track, double seconds) {
    int64_t last = MAX(gim_sample_at(seconds), 0) * GIM_SPECTRUM_RATE / GIM_AUDIO_RATE;
    if (last + 1 == spectra->next_step)
        return false;
    if (last < spectra->next_step || last - spectra->next_step > MAX_CATCH_UP) {
        memset(spectra->levels, 0, sizeof spectra->levels);
        memset(spectra->slightly_smoothed, 0, sizeof spectra->slightly_smoothed);
        spectra->next_step = MAX(last - MAX_CATCH_UP, 0);
    }
    if (!track && !spectra->beat)
        spectra->beat = generate_beat();
    for (; spectra->next_step <= last; spectra->next_step++) {
        int64_t end = spectra->next_step * GIM_AUDIO_RATE / GIM_SPECTRUM_RATE;
        /* The beat is already playing at time 0, so that the first frame has something to show. */
        if (!track)
            end += GIM_ANALYSER_WINDOW;
        gim_sample window[GIM_ANALYSER_WINDOW];
        gim_audio_copy(track ? track : spectra->beat, end - GIM_ANALYSER_WINDOW, window,
                       GIM_ANALYSER_WINDOW);
        gim_spectra_push(spectra, window);
    }
    return true;
}

const float *gim_spectra_levels(const gim_spectra *spectra, gim_spectrum_kind kind) {
    return spectra->levels[kind];
}
