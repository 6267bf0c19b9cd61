/* Replaces a picture that has stood still for a moment with a supersampled one.
 *
 * The samples are floats, for which a driver may compile the program again. So they are drawn on a
 * thread of their own, which gives way to the window's frames and to saves. */
#pragma once

#include "studio/examiner.h"
#include "studio/messages.h"

enum { GIM_DEFAULT_REFINEMENT = 3 }; /* samples along each side of a pixel */

/* Zero but for `messages` and the examiner's settings to begin with. */
typedef struct {
    gim_messages *messages;
    gim_examiner examiner;
    double still_since;
    bool has_failed; /* for the picture on show */
} gim_refiner;

/* Abandons any work, since the picture is about to be drawn, or is not at rest. */
void gim_refiner_interrupt(gim_refiner *refiner, double now);
/* Collects a result, and says whether the shader now has a refined picture to show. */
bool gim_refiner_collect(gim_refiner *refiner, gim_shader *shader);
/* For a picture at rest. Starts the work when it is due, and returns the seconds until then. */
double gim_refiner_go_on(gim_refiner *refiner, const gim_shader *shader, double now);
