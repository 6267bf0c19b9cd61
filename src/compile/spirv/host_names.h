/* Variables of the host's GLSL that the passes, or whoever draws, must know by name. */
#pragma once

/* Declared in host/prologue.glsl and host/main.glsl. */
#define GIM_ZERO_UNIFORM "gim_zero"
#define GIM_PLACEMENT "gim_placement"
#define GIM_OUTPUT "gim_output"

/* What a paired program has in their place for its second pixel. */
#define GIM_SECOND_PLACEMENT "gim_second_placement"
#define GIM_SECOND_OUTPUT "gim_second_output"
