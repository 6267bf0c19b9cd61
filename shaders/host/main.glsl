// Comes after the user's code, whose names it reaches by their prefix, gimu_. It calls no built-in,
// because the user may have redefined one.
#ifdef GIM_VERTEX

// Maps the frame's clip space to that of the part being drawn: a scale, then an offset.
uniform vec4 gim_window;

void main() {
    gimu_main();
    gl_Position.xy = gl_Position.xy * gim_window.xy + gim_window.zw * gl_Position.w;
}

#else

#ifdef GIM_CALL_MAIN
vec4 gim_as_color(float c) { return vec4(c, 0, 0, 1); }
vec4 gim_as_color(vec2 c) { return vec4(c, 0, 1); }
vec4 gim_as_color(vec3 c) { return vec4(c, 1); }
vec4 gim_as_color(vec4 c) { return c; }
#endif

vec4 gim_shade() {
    vec4 color = vec4(0);
#if defined(GIM_CALL_IMAGE)
    gimu_mainImage(color, gim_frag_coord.xy);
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

// Only the SPIR-V passes call these helpers, and glslang drops what nothing calls.
void gim_keep() {
#ifdef GIM_LOOP_CAP
    gim_loop_turn(0u, 0u);
#endif
#if defined(GIM_TRACE) || defined(GIM_WATCH)
    gim_trace_result(0u, gim_trace_operand(0u, vec4(0)), vec4(0));
    gim_trace_check(0u, 0u, vec4(0), vec4(0), vec4(0));
#endif
#ifdef GIM_WATCH
    gim_trace_watch();
    gim_trace_show(0u, 0u, 0u, 0u, vec4(0), vec4(0), vec4(0), vec4(0));
#endif
}

#ifdef GIM_COLOR
out vec4 gim_output;
#else
out uvec4 gim_output;
#endif

void main() {
    gim_keep();
    vec4 color = gim_shade();
#if defined(GIM_COLOR)
    gim_output = color;
#elif defined(GIM_RECORDS)
    gim_output = gim_wanted_record < 0 ? uvec4(gim_record_count, 0, 0, 0) : gim_record;
#elif defined(GIM_VERDICT)
    gim_output = uvec4(gim_failures, gim_assertions, 1, 0);
#elif defined(GIM_COST)
    gim_output = uvec4(gim_loop_turns, gim_longest_loop, gim_loops_stopped, 0);
#elif defined(GIM_TRACE)
    gim_output = gim_trace_summary(color);
#endif
}

#endif
