/* Whether to pair a function. The thresholds come from timing public ray marchers. */
#pragma once

#include "compile/assembly.h"
#include "compile/spirv/estimate.h"

/* Whether the function can be paired, and is likely to run faster for it. */
bool gim_pairing_pays(const gim_flow *flow);
