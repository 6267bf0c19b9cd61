/* No input may leave the camera's uniforms other than finite. */
#pragma once

#include "playback/playback.h"

static inline void assert_camera_is_finite(const gim_playback *playback) {
    static const char *const NAMES[] = {"iEye", "iView", "iProjection", "iModel"};
    for (int i = 0; i < GIM_COUNT(NAMES); i++) {
        double values[16];
        int count = gim_playback_uniform(playback, NAMES[i], values);
        while (count--)
            g_assert(isfinite(values[count]));
    }
}
