#iChannel0 "counter.glsl"
#iChannel1 "counter.glsl"
#iChannel1::MinFilter "LinearMipMapLinear"
#iChannel0::MagFilter "Linear"

#pragma gimbal test --size 8x4
void test_a_buffer_has_the_frames_size_and_starts_at_zero() {
    expect_eq(textureSize(iChannel0, 0), ivec2(8, 4));
    expect_eq(texelFetch(iChannel0, ivec2(7, 2), 0), vec4(7, 2, -1, 524289));
}

#pragma gimbal test --size 8x4 --frame 30
void test_a_buffer_keeps_whole_floats_from_frame_to_frame() {
    expect_eq(texelFetch(iChannel0, ivec2(5, 3), 0), 31.0 * vec4(5, 3, -1, 524289));
}

#pragma gimbal test --size 8x4
void test_a_buffer_is_filtered() {
    expect_near(textureLod(iChannel0, vec2(0.5), 0.0).xy, vec2(3.5, 1.5), 0.01);
}

#pragma gimbal test --size 8x8
void test_a_buffers_last_mipmap_is_its_mean() {
    expect_near(textureLod(iChannel1, vec2(0.1), 3.0).xy, vec2(3.5), 0.01);
}

#pragma gimbal test --size 8x4
void test_a_texel_outside_a_buffer_is_zero() {
    expect_eq(texelFetch(iChannel0, ivec2(8, 0), 0), vec4(0));
}
