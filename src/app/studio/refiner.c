#include "studio/refiner.h"

#include "gimbal/refine.h"

/* Longer than the pauses in a run of saves, steps or turns of the wheel. */
static const double STILL_SECONDS = 0.5;

void gim_refiner_interrupt(gim_refiner *refiner, double now) {
    gim_examiner_cancel(&refiner->examiner, GIM_EXAMINE_REFINEMENT);
    refiner->still_since = now;
    refiner->has_failed = false;
}

bool gim_refiner_collect(gim_refiner *refiner, gim_shader *shader) {
    gim_examination result;
    if (!gim_examiner_take(&refiner->examiner, &result) || result.kind != GIM_EXAMINE_REFINEMENT)
        return false;
    if (result.error.status == GIM_OK)
        return gim_shader_take_refined(shader, refiner->examiner.clone);
    refiner->has_failed = true;
    gim_error_prefix(&result.error, "the picture was not refined");
    gim_messages_warn(refiner->messages, &result.error);
    return false;
}

double gim_refiner_go_on(gim_refiner *refiner, const gim_shader *shader, double now) {
    if (refiner->has_failed || !gim_shader_may_refine(shader))
        return INFINITY;
    double wait = refiner->still_since + STILL_SECONDS - now;
    if (wait > 0)
        return wait;
    gim_examiner_start(&refiner->examiner, shader, GIM_EXAMINE_REFINEMENT, (gim_area){0});
    return INFINITY;
}
