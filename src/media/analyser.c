#include "media/analyser.h"

#include <kiss_fftr.h>

/* Web Audio's defaults. */
static const float SMOOTHING = 0.8F, LOWEST_DECIBELS = -100, HIGHEST_DECIBELS = -30;

struct gim_analyser {
    kiss_fftr_cfg fft;
    float blackman[GIM_ANALYSER_WINDOW];
    float waveform[GIM_ANALYSER_WINDOW];
    float magnitudes[GIM_ANALYSER_MEMORY][GIM_ANALYSER_COLUMNS];
    int oldest;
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
    if (analyser)
        kiss_fftr_free(analyser->fft);
    g_free(analyser);
}

void gim_analyser_push(gim_analyser *analyser, const gim_sample window[GIM_ANALYSER_WINDOW]) {
    float shaped[GIM_ANALYSER_WINDOW];
    kiss_fft_cpx bins[GIM_ANALYSER_WINDOW / 2 + 1];
    for (int n = 0; n < GIM_ANALYSER_WINDOW; n++) {
        analyser->waveform[n] = (float)(window[n].left + window[n].right) / 65536;
        shaped[n] = analyser->waveform[n] * analyser->blackman[n];
    }
    kiss_fftr(analyser->fft, shaped, bins);
    for (int k = 0; k < GIM_ANALYSER_COLUMNS; k++)
        analyser->magnitudes[analyser->oldest][k] =
            hypotf(bins[k].r, bins[k].i) / GIM_ANALYSER_WINDOW;
    analyser->oldest = (analyser->oldest + 1) % GIM_ANALYSER_MEMORY;
}

static uint8_t to_byte(float value) {
    return (uint8_t)fminf(fmaxf(value, 0), 255);
}

void gim_analyser_texture(const gim_analyser *analyser, uint8_t rows[2][GIM_ANALYSER_COLUMNS]) {
    for (int k = 0; k < GIM_ANALYSER_COLUMNS; k++) {
        float smooth = 0;
        for (int age = 0; age < GIM_ANALYSER_MEMORY; age++)
            smooth = SMOOTHING * smooth +
                     (1 - SMOOTHING) *
                         analyser->magnitudes[(analyser->oldest + age) % GIM_ANALYSER_MEMORY][k];
        rows[0][k] = to_byte(255 * (20 * log10f(smooth) - LOWEST_DECIBELS) /
                             (HIGHEST_DECIBELS - LOWEST_DECIBELS));
        rows[1][k] = to_byte(128 * (1 + analyser->waveform[k]));
    }
}
