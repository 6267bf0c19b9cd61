/* No input may leave the camera's uniforms other than finite. */
#pragma once

#include "project/host_uniforms.h"

static inline void assert_camera_is_finite(const gim_playback *playback) {
    static const char *const NAMES[] = {"iEye", "iView", "iProjection", "iModel"};
    for (int i = 0; i < GIM_COUNT(NAMES); i++) {
        double values[GIM_MAX_HOST_VALUES] = {0};
        g_assert(
            gim_host_uniform_value(NAMES[i], &(gim_frame_inputs){.playback = playback}, values));
        for (int k = 0; k < GIM_COUNT(values); k++)
            g_assert(isfinite(values[k]));
    }
}
