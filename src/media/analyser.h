/* The spectrum and waveform that Shadertoy's audio texture holds. */
#pragma once

#include "media/audio.h"

enum {
    GIM_ANALYSER_WINDOW = 2048,
    GIM_ANALYSER_COLUMNS = 512,
    /* Smoothing looks back this many windows and no further, so that a frame is the same whether
     * or not the ones before it were drawn. Older windows would contribute less than -110 dB. */
    GIM_ANALYSER_MEMORY = 64,
};

typedef struct gim_analyser gim_analyser;

gim_analyser *gim_analyser_new(void);
void gim_analyser_free(gim_analyser *analyser);

/* Adds the spectrum of the latest samples, and forgets the oldest spectrum. */
void gim_analyser_push(gim_analyser *analyser, const gim_sample window[GIM_ANALYSER_WINDOW]);
/* Fills the first row with the smoothed spectrum, and the second with the latest waveform. */
void gim_analyser_texture(const gim_analyser *analyser, uint8_t rows[2][GIM_ANALYSER_COLUMNS]);
