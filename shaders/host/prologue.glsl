// Comes before the user's code. That code sees the globals here whose names do not start with gim_,
// unless it declares its own.

// Always 0, which the compiler cannot know.
uniform int gim_zero;

#ifdef GIM_MAX_NUMBERS
// The bits of the user's constants, in the adjustable variant.
uniform uvec4 gim_numbers[GIM_MAX_NUMBERS / 4];
#endif

#ifdef GIM_VERTEX

in vec3 iPosition;
in vec3 iNormal;
in vec2 iTexCoord;
in vec4 iColor;

// A draw may cover any run of a mesh's instances.
uniform int gim_first_instance;
int gim_instance_id = gl_InstanceID + gim_first_instance;

#else

// A draw may cover any part of the frame, at any place in its target. This maps the target's
// pixels to the frame's: a scale, then an offset.
uniform vec4 gim_placement;
#ifdef GIM_REPEAT_BLOCK
// Every block of the target stands for the first. At 1 a block is 2x2 pixels, and at 0 just one.
uniform int gim_block_shift;
#define GIM_TARGET_PIXEL (vec2(ivec2(gl_FragCoord.xy) & gim_block_shift) + 0.5)
#else
#define GIM_TARGET_PIXEL gl_FragCoord.xy
#endif
vec4 gim_frag_coord = vec4(GIM_TARGET_PIXEL * gim_placement.xy + gim_placement.zw, gl_FragCoord.zw);

uniform vec2 gim_frame_size;
vec2 gim_frag_uv = gim_frag_coord.xy / gim_frame_size;

vec4 gim_frag_data[1];

#ifdef GIM_INSTRUMENT_OUTPUT
// Set in place of a discard, for an instrument that must still write its result.
bool gim_is_discarded;
#endif

#ifdef GIM_BACKDROP
// What shows behind the meshes.
uniform sampler2D gim_backdrop;
vec4 gim_backdrop_color() { return textureLod(gim_backdrop, gim_frag_uv, 0.0); }
#endif

#ifdef GIM_CALL_CUBEMAP
// Takes (s, t, 1) on the face being drawn to a direction.
uniform mat3 gim_face;
vec3 gim_face_direction() { return normalize(gim_face * vec3(2.0 * gim_frag_uv - 1.0, 1)); }
#endif

#ifdef GIM_CALL_VR
// The camera's ray through this pixel.
void gim_vr_ray(mat4 view, mat4 projection, out vec3 origin, out vec3 direction) {
    vec2 place = (2.0 * gim_frag_uv - 1.0) / vec2(projection[0].x, projection[1].y);
    bool is_orthographic = projection[2].w == 0.0;
    mat3 world_from_camera = transpose(mat3(view));
    origin = world_from_camera * (vec3(is_orthographic ? place : vec2(0), 0) - view[3].xyz);
    direction = world_from_camera * normalize(vec3(is_orthographic ? vec2(0) : place, -1));
}
#endif

#ifdef GIM_CALL_SOUND
uniform float gim_block_start;
uniform int gim_first_sample;
#endif

#ifdef GIM_ST_ASSERT
// The rank of the worst failure, from 1: red, green, blue, yellow.
int gim_failed_assert;
void st_assert(bool holds, int code) {
    int rank = code < 0 || code > 3 ? 4 : code + 1;
    if (!holds && rank > gim_failed_assert) gim_failed_assert = rank;
}
void st_assert(bool holds) { st_assert(holds, 0); }
#endif

#ifdef GIM_CHANNEL_STRUCTS
// The token pass turns iChN.sampler into iChannelN.
struct gim_channel { vec3 gimu_size; float gimu_time; int gimu_loaded; };
#define GIM_DESCRIBE(n) \
    gim_channel(iChannelResolution[n], iChannelTime[n], int(iChannelResolution[n].x > 0.0))
gim_channel iCh0 = GIM_DESCRIBE(0), iCh1 = GIM_DESCRIBE(1),
            iCh2 = GIM_DESCRIBE(2), iCh3 = GIM_DESCRIBE(3);
#endif

#ifdef GIM_KEYBOARD
#include <host/keyboard.glsl>
#endif

#endif
