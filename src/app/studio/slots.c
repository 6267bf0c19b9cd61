#include "studio/slots.h"

#include <string.h>

gim_slots gim_slots_make(gim_context *const *contexts, gim_shader *on_show) {
    int shown = on_show ? 0 : GIM_NO_SLOT;
    gim_slots slots = {.shaders = {on_show},
                       .shown = shown,
                       .busy = GIM_NO_SLOT,
                       .exact = shown,
                       .adjustable = GIM_NO_SLOT};
    memcpy(slots.contexts, contexts, sizeof slots.contexts);
    return slots;
}

void gim_slots_clear(gim_slots *slots) {
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++)
        gim_shader_destroy(&slots->shaders[slot]);
}

/* How much of an exact compile the slot's programs are likely to save. An adjustable shader would
 * be lost instead. */
static int use_for_exact(const gim_slots *slots, int slot) {
    if (slot == slots->adjustable)
        return -1;
    if (slot == slots->exact)
        return 2;
    return slots->shaders[slot] ? 1 : 0;
}

/* The free slot for which that is highest, once multiplied by `sign`. */
static int choose(const gim_slots *slots, int sign) {
    int best = GIM_NO_SLOT;
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++) {
        if (slot == slots->shown || slot == slots->busy)
            continue;
        if (best == GIM_NO_SLOT ||
            sign * use_for_exact(slots, slot) > sign * use_for_exact(slots, best))
            best = slot;
    }
    return best;
}

int gim_slots_for_exact(const gim_slots *slots) {
    return choose(slots, 1);
}

int gim_slots_for_adjustable(const gim_slots *slots) {
    return choose(slots, -1);
}

gim_shader *gim_slots_keep_or_destroy(gim_slots *slots, int slot, gim_shader *shader,
                                      bool is_good) {
    if (is_good) {
        gim_shader_destroy(&slots->shaders[slot]);
        slots->shaders[slot] = shader;
        if (slots->adjustable == slot)
            slots->adjustable = GIM_NO_SLOT;
    } else {
        gim_shader_destroy(&shader);
    }
    gim_context_release(slots->contexts[slot]);
    return shader;
}
