/* SPIR-V to GLSL 4.10, or to GLSL ES 3.00 for WebGL, through SPIRV-Cross. */
#pragma once

#include "compile/interface.h"

const char *gim_cross_version(void);

typedef struct {
    bool vertex; /* otherwise it is the fragment stage */
    /* Gives every value a variable, which keeps the driver from turning selections back into
     * branches. */
    bool spell_out;
    bool wraps_main; /* adds host/driver/wrapper_head.glsl and its tail */
    bool is_webgl;
} gim_cross_options;

/* The text starts after the #version line, which the caller supplies. `linkage` names the uniforms
 * and varyings. */
char *gim_cross_write(const gim_module *module, const gim_interface *linkage,
                      const gim_cross_options *options, gim_error *err);
