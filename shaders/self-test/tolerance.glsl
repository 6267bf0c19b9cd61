// `gimbal info --check` measures the device, and defines this as gim_precision's tolerance_factor.
#ifndef TOLERANCE_FACTOR
#define TOLERANCE_FACTOR 1.0
#endif

// The tolerance for a result that goes through a sine, a cosine or an arc tangent.
float trig(float tolerance) { return tolerance * TOLERANCE_FACTOR; }
