/* The three spectra that Bonzomatic gives a shader. */
#pragma once

#include "media/analyser.h"

enum {
    GIM_SPECTRUM_BINS = GIM_ANALYSER_WINDOW / 2,
    /* Bonzomatic analyses once a frame. A track is analysed at this rate whatever the frame rate.
     */
    GIM_SPECTRUM_RATE = 60,
};

typedef enum {
    GIM_SPECTRUM_NONE,
    GIM_SPECTRUM_LATEST,
    GIM_SPECTRUM_SMOOTHED,
    GIM_SPECTRUM_INTEGRATED,
    GIM_SPECTRUM_COUNT,
} gim_spectrum_kind;

typedef struct gim_spectra gim_spectra;

gim_spectra *gim_spectra_new(void);
void gim_spectra_free(gim_spectra *spectra);

/* Takes one step, with the latest samples. */
void gim_spectra_push(gim_spectra *spectra, const gim_sample window[GIM_ANALYSER_WINDOW]);
/* Makes them what playing the track from its start up to that time would, and says whether that
 * changed them. A NULL track is a generated beat. */
bool gim_spectra_seek(gim_spectra *spectra, const GArray *track, double seconds);

/* GIM_SPECTRUM_BINS levels, from the bass up. */
const float *gim_spectra_levels(const gim_spectra *spectra, gim_spectrum_kind kind);
