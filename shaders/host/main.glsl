// Comes after the user's code, whose names it reaches by their prefix, gimu_. It calls no built-in,
// because the user may have redefined one.

// Keeps the functions that only the instruments' passes call, since glslang drops what nothing calls.
// The call of this one is removed before the program runs.
void gim_keep() { GIM_KEEP }

#ifdef GIM_VERTEX

// Maps the frame's clip space to that of the part being drawn: a scale, then an offset.
uniform vec4 gim_window;

#ifdef GIM_BACKDROP
uniform mat4 iProjection, iView, iModel;
#endif

// The first GIM_BACKDROP meshes show the backdrop. One covers the far plane, and any others give it
// depth.
void main() {
    gim_keep();
#ifdef GIM_BACKDROP
    if (iMesh == 0) gl_Position = vec4(iPosition.xy, 1, 1);
    else if (iMesh < GIM_BACKDROP) gl_Position = iProjection * iView * iModel * vec4(iPosition, 1);
    else gimu_main();
#else
    gimu_main();
#endif
    gl_Position.xy = gl_Position.xy * gim_window.xy + gim_window.zw * gl_Position.w;
#ifdef GIM_WEBGL
    // WebGL has no other way to set the size of a point.
    gl_PointSize = 1.0;
#endif
}

#else

#ifdef GIM_CALL_MAIN
vec4 gim_as_color(float c) { return vec4(c, 0, 0, 1); }
vec4 gim_as_color(vec2 c) { return vec4(c, 0, 1); }
vec4 gim_as_color(vec3 c) { return vec4(c, 1); }
vec4 gim_as_color(vec4 c) { return c; }
#endif

#ifdef GIM_BACKDROP
uniform int iMesh;
#endif

#ifdef GIM_CALL_VR
uniform mat4 iView, iProjection;
#endif

vec4 gim_shade() {
#ifdef GIM_BACKDROP
    if (iMesh < GIM_BACKDROP) return gim_backdrop_color();
#endif
    vec4 color = vec4(0);
#if defined(GIM_CALL_IMAGE)
    gimu_mainImage(color, gim_frag_coord.xy);
#elif defined(GIM_CALL_VR)
    vec3 origin, direction;
    gim_vr_ray(iView, iProjection, origin, direction);
    gimu_mainVR(color, gim_frag_coord.xy, origin, direction);
#elif defined(GIM_CALL_MAIN)
    gimu_main();
    color = gim_as_color(GIM_CALL_MAIN);
#elif defined(GIM_CALL_CUBEMAP)
    gimu_mainCubemap(color, gim_frag_coord.xy, vec3(0), gim_face_direction());
#elif defined(GIM_CALL_SOUND)
    int within = int(gim_frag_coord.x) + int(gim_frag_coord.y) * int(gim_frame_size.x);
    float seconds = gim_block_start + float(within) / iSampleRate;
#if GIM_CALL_SOUND == 2
    color.xy = gimu_mainSound(gim_first_sample + within, seconds);
#else
    color.xy = gimu_mainSound(seconds);
#endif
#elif defined(GIM_CALL_ENTRY)
    gim_entry();
#endif
#ifdef GIM_ST_ASSERT
    int rank = gim_failed_assert;
    if (rank > 0) color.rgb = vec3(rank == 1 || rank == 4, rank == 2 || rank == 4, rank == 3);
#endif
    return color;
}

#ifdef GIM_INSTRUMENT_OUTPUT
out uvec4 gim_output;
#else
out vec4 gim_output;
#endif

void main() {
    gim_keep();
    vec4 color = gim_shade();
#ifdef GIM_INSTRUMENT_OUTPUT
    gim_output = GIM_INSTRUMENT_OUTPUT;
#else
    gim_output = color;
#endif
}

#endif
