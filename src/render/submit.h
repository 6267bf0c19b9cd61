/* Gives a draw to the driver: whole if it is known to be quick, and otherwise in timed bands. */
#pragma once

#include "render/program.h"

typedef struct {
    gim_program *program; /* which is current */
    int pass;             /* for the monitor */
    int width, height;
    /* Draws one band, and may be asked to again. The scissor test is on. */
    void (*draw)(const void *self, const gim_draw_band *band);
    const void *self;
} gim_submission;

/* Stops at a failure, which it leaves as the context's. */
void gim_submit(const gim_submission *submission);
