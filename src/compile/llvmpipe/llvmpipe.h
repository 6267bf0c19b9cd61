/* llvmpipe's workarounds and speed passes. Code outside this folder needs only this header. */
#pragma once

#include "compile/spirv/loop_survey.h"
#include "compile/target.h"

/* What the speed passes made. */
typedef struct {
    gim_module *module; /* the caller's to free; NULL if they have nothing to offer */
    bool paired;        /* it shades two pixels, and has GIM_SECOND_PLACEMENT */
} gim_tuned_module;

/* What a driver adds to a translation, in the order in which each applies. Any may be NULL. */
typedef struct {
    /* Takes the module as glslang made it. */
    void (*after_compiling)(gim_module *module);
    /* Follows gim_zero_variables. `pass_name` is for its message. */
    bool (*after_zeroing)(gim_module *module, const char *pass_name, gim_error *err);
    /* Follows the passes that every driver gets, and comes before any instrument's. */
    void (*after_survey)(gim_module *module, const gim_loop_survey *loops);
    /* Makes a faster copy of the finished fragment stage. */
    gim_tuned_module (*tune)(const gim_module *module, gim_tuning tuning);
} gim_driver_passes;

/* Only the passes that are asked for, so none at all for a GPU. */
gim_driver_passes gim_llvmpipe_passes(gim_target target, gim_tuning tuning);
