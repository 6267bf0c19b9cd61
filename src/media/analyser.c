#include "media/analyser.h"

#include <kiss_fftr.h>

/* Web Audio's defaults. */
static const float SMOOTHING = 0.8F;
static const float MIN_DECIBELS = -100;
static const float MAX_DECIBELS = -30;

struct gim_analyser {
    kiss_fftr_cfg fft;
    float blackman[GIM_ANALYSER_WINDOW];
    float waveform[GIM_ANALYSER_WINDOW];
    float magnitudes[GIM_ANALYSER_MEMORY][GIM_ANALYSER_COLUMNS]; /* a ring of spectra */
    int oldest;                                                  /* index into `magnitudes` */
};

gim_analyser *gim_analyser_new(void) {
    gim_analyser *analyser = g_new0(gim_analyser, 1);
    analyser->fft = kiss_fftr_alloc(GIM_ANALYSER_WINDOW, false, NULL, NULL);
    for (int n = 0; n < GIM_ANALYSER_WINDOW; n++) {
        double phase = 2 * G_PI * n / GIM_ANALYSER_WINDOW;
        analyser->blackman[n] = (float)(0.42 - 0.5 * cos(phase) + 0.08 * cos(2 * phase));
    }
    return analyser;
}

void gim_analyser_free(gim_analyser *analyser) {
    if (!analyser)
        return;
    kiss_fftr_free(analyser->fft);
    g_free(analyser);
}

void gim_analyser_push(gim_analyser *analyser, const gim_sample window[GIM_ANALYSER_WINDOW]) {
    float windowed[GIM_ANALYSER_WINDOW];
    kiss_fft_cpx bins[GIM_ANALYSER_WINDOW / 2 + 1];
    for (int n = 0; n < GIM_ANALYSER_WINDOW; n++) {
        analyser->waveform[n] = (float)(window[n].left + window[n].right) / 65536;
        windowed[n] = analyser->waveform[n] * analyser->blackman[n];
    }
    kiss_fftr(analyser->fft, windowed, bins);
    for (int k = 0; k < GIM_ANALYSER_COLUMNS; k++)
        analyser->magnitudes[analyser->oldest][k] =
            hypotf(bins[k].r, bins[k].i) / GIM_ANALYSER_WINDOW;
    analyser->oldest = (analyser->oldest + 1) % GIM_ANALYSER_MEMORY;
}

static uint8_t to_byte(float value) {
    return (uint8_t)fminf(fmaxf(value, 0), 255);
}

static float smoothed_magnitude(const gim_analyser *analyser, int column) {
    float smoothed = 0;
    for (int i = 0; i < GIM_ANALYSER_MEMORY; i++) {
        int spectrum = (analyser->oldest + i) % GIM_ANALYSER_MEMORY;
        smoothed = SMOOTHING * smoothed + (1 - SMOOTHING) * analyser->magnitudes[spectrum][column];
    }
    return smoothed;
}

void gim_analyser_texture(const gim_analyser *analyser, uint8_t rows[2][GIM_ANALYSER_COLUMNS]) {
    for (int column = 0; column < GIM_ANALYSER_COLUMNS; column++) {
        float decibels = 20 * log10f(smoothed_magnitude(analyser, column));
        rows[0][column] = to_byte(255 * (decibels - MIN_DECIBELS) / (MAX_DECIBELS - MIN_DECIBELS));
        rows[1][column] = to_byte(128 * (1 + analyser->waveform[column]));
    }
}
