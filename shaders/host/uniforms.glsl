// Shadertoy's uniforms.
#ifndef GIM_SITE_SOUND
uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform int iFrame;
uniform float iFrameRate;
uniform vec4 iMouse;
#endif
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[GIM_CHANNELS];
uniform vec3 iChannelResolution[GIM_CHANNELS];
uniform GIM_SAMPLER0 iChannel0;
uniform GIM_SAMPLER1 iChannel1;
uniform GIM_SAMPLER2 iChannel2;
uniform GIM_SAMPLER3 iChannel3;
#ifdef GIM_SOUND_PASS
uniform float iTimeOffset;
uniform int iSampleOffset;
#endif
