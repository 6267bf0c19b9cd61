/* SPIR-V to GLSL 4.10, through SPIRV-Cross. */
#pragma once

#include "compile/interface.h"

const char *gim_cross_version(void);

/* The text starts after the #version line, which the caller supplies. With `spell_out` every value
 * gets a variable, which keeps the driver from turning selections back into branches. */
char *gim_cross_write(const gim_module *module, const gim_interface *interface, bool vertex,
                      bool spell_out, gim_error *err);
