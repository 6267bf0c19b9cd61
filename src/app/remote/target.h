/* What a control sets: a parameter, one row of an array or a matrix, or one component. */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

/* Valid for as long as the shader's parameters are. */
typedef struct {
    const gim_parameter *parameter;
    size_t first, count; /* of its components */
} gim_remote_target;

/* By a name such as "tint", "tint.g", "light.power" or "points[2].x". */
bool gim_remote_target_find(const gim_shader *shader, const char *name, gim_remote_target *target,
                            gim_error *err);
/* The name that finds it. */
char *gim_remote_target_name(const gim_remote_target *target);
/* The name that an OSC address stands for: "/points/2/x" gives "points[2].x". */
char *gim_remote_name_of_address(const char *address);

/* The value of a knob that is turned this far, from 0 to 1, over the parameter's range. */
double gim_remote_knob_value(const gim_parameter *parameter, double position);
