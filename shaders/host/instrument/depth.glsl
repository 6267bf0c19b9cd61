// The token pass sends the user's calls of gim_report_depth here.

bool gim_has_depth;
float gim_kept_depth;

float gim_keep_depth(float t) {
    if (!gim_has_depth) gim_kept_depth = t;
    gim_has_depth = true;
    return t;
}

uvec4 gim_depth_output() {
#ifdef GIM_WRITES_DEPTH
    float window_depth = gl_FragDepth;
#else
    float window_depth = gl_FragCoord.z;
#endif
    return uvec4(floatBitsToUint(gim_kept_depth), floatBitsToUint(window_depth), 0, 0);
}
