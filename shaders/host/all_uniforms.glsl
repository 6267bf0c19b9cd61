#include <host/uniforms.glsl>

#if GIM_CHANNELS > 4
uniform GIM_SAMPLER4 iChannel4;
uniform GIM_SAMPLER5 iChannel5;
uniform GIM_SAMPLER6 iChannel6;
uniform GIM_SAMPLER7 iChannel7;
uniform GIM_SAMPLER8 iChannel8;
uniform GIM_SAMPLER9 iChannel9;
#endif

// Other hosts' names.
uniform float iGlobalTime;
uniform float u_time;
uniform vec2 u_resolution;
uniform vec2 u_mouse;

#ifdef GIM_VERTEX
uniform int iMesh;
#endif
