// Runs one expression on many inputs. Each case takes four pixels, which hold its result.
// gpu.c adds the definition of run().
uniform vec4 inputs[INPUT_VECTORS];
uniform int expression;
uniform int stride; // how many vectors of `inputs` each case takes
uniform float one = 1.0; // multiplies literals, so that the compiler cannot fold them

// This case's inputs. They are fetched once, as a software renderer is slow to index uniforms.
vec4 own[CASE_VECTORS];
float get_float(int at) { return own[at / 4][at % 4]; }
int get_int(int at) { return int(get_float(at)); }
vec2 get_vec2(int at) { return vec2(get_float(at), get_float(at + 1)); }
vec3 get_vec3(int at) { return vec3(get_vec2(at), get_float(at + 2)); }
vec4 get_vec4(int at) { return vec4(get_vec3(at), get_float(at + 3)); }
mat3 get_mat3(int at) { return mat3(get_vec3(at), get_vec3(at + 3), get_vec3(at + 6)); }
mat4 get_mat4(int at) {
    return mat4(get_vec4(at), get_vec4(at + 4), get_vec4(at + 8), get_vec4(at + 12));
}
gim_ray get_gim_ray(int at) { return gim_ray(get_vec3(at), get_vec3(at + 3)); }

// Any result as sixteen floats, in the layout of value.h.
const vec4 none = vec4(0);
mat4 pack(mat4 m) { return m; }
mat4 pack(vec4 v) { return mat4(v, none, none, none); }
mat4 pack(vec3 v) { return pack(vec4(v, 0)); }
mat4 pack(vec2 v) { return pack(vec3(v, 0)); }
mat4 pack(float f) { return pack(vec2(f, 0)); }
mat4 pack(bool b) { return pack(float(b)); }
mat4 pack(mat2 m) { return pack(vec4(m[0], m[1])); }
mat4 pack(mat3 m) { return mat4(m[0], m[1], m[2], none.xyz, none); }
mat4 pack(gim_ray r) { return pack(mat3(r.origin, r.direction, none.xyz)); }
mat4 pack(gim_hit h) { return pack(mat3(h.hit, h.t, h.normal, h.span, h.barycentric)); }
mat4 pack(gim_march m) {
    return mat4(m.hit, m.t, m.position, m.ray.origin, m.ray.direction, m.far, m.tolerance,
                m.steps_left, none.xy);
}

// For the functions that cannot be called with numbers alone.
gim_hit hit_at(float t) {
    return gim_hit(t >= 0.0, max(t, 0.0), none.xyz, none.xy, none.xy);
}

vec2 march_to_sphere(gim_ray ray, float radius, float far, int steps) {
    ray.direction = gim_normalize(ray.direction, none.xyz);
    gim_march march = gim_march_begin(ray, far, 1e-6, steps);
    while (gim_march_step(march, gim_sdf_sphere(march.position, radius))) {}
    return march.hit ? vec2(1, march.t) : none.xy;
}

vec3 bowl_center;
float bowl(vec3 p) { return dot((p - bowl_center) * (p - bowl_center), vec3(1, 2, 3)); }
vec3 normal_of_bowl(vec3 p, vec3 center) {
    bowl_center = center;
    return GIM_NORMAL(bowl, p, 0.25);
}

// For the traps.
gim_ray down_z(vec3 origin) { return gim_ray(origin, vec3(0, 0, -one)); }
vec3 span_of(gim_hit h) { return vec3(h.hit, h.span); }
vec3 in_cube(gim_ray ray) { return span_of(gim_ray_box(ray, vec3(-one), vec3(one))); }

mat4 run();

void mainImage(out vec4 color, in vec2 pixel) {
    // Never true, but a shader that can discard takes llvmpipe half as long to compile.
    if (expression < 0)
        discard;
    int index = int(pixel.x) + int(pixel.y) * int(iResolution.x);
    for (int i = 0; i < stride; i++)
        own[i] = inputs[min(index / 4 * stride + i, INPUT_VECTORS - 1)];
    color = run()[index & 3];
}
