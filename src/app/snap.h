/* What the controls and remote knobs both do to a number. */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

/* The nearest value that the parameter's step and type allow. */
static inline double gim_parameter_snap(const gim_parameter *parameter, double value) {
    gim_scalar scalar = parameter->type.scalar;
    double step = scalar == GIM_FLOAT ? parameter->step : MAX(parameter->step, 1);
    if (step > 0)
        value = parameter->min + round((value - parameter->min) / step) * step;
    if (scalar == GIM_INT)
        return CLAMP(round(value), INT32_MIN, INT32_MAX);
    if (scalar == GIM_UINT)
        return CLAMP(round(value), 0, UINT32_MAX);
    return value;
}
