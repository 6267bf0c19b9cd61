// The declarations that Shadertoy puts before a pass. `check --portable` compiles a pass after
// them, to see whether Shadertoy would accept it. The result is never run.
precision highp float;
precision highp int;
precision highp sampler3D;

out vec4 webgl_output;

#if defined(GIM_SOUND_PASS)
vec2 mainSound(int index, float seconds);
void main() { webgl_output = mainSound(0, 0.0).xyxy; }
#elif defined(GIM_CUBE_PASS)
void mainCubemap(out vec4 color, vec2 pixel, vec3 origin, vec3 direction);
void main() { mainCubemap(webgl_output, gl_FragCoord.xy, vec3(0), vec3(1)); }
#else
void mainImage(out vec4 color, vec2 pixel);
void main() { mainImage(webgl_output, gl_FragCoord.xy); }
#endif

#ifdef GIM_IMAGE_PASS
#define GIM_DECLARE_CHANNEL(type, name) uniform struct { type sampler; vec3 size; float time; int loaded; } name;
GIM_DECLARE_CHANNEL(GIM_SAMPLER0, iCh0)
GIM_DECLARE_CHANNEL(GIM_SAMPLER1, iCh1)
GIM_DECLARE_CHANNEL(GIM_SAMPLER2, iCh2)
GIM_DECLARE_CHANNEL(GIM_SAMPLER3, iCh3)
void st_assert(bool holds, int code) {}
void st_assert(bool holds) {}
#endif
