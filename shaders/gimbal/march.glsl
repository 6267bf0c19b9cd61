/// Sphere tracing. GLSL cannot pass a function, so the loop is yours and hands each distance in:
///
/// ```glsl
/// gim_march march = gim_march_begin(ray, 50.0, 1e-3, 100);
/// while (gim_march_step(march, scene(march.position))) {}
/// if (march.hit) {
///     vec3 normal = GIM_NORMAL(scene, march.position, 1e-3);
/// }
/// ```

#include <gimbal/ray.glsl>
#include <gimbal/vector.glsl>

/// A march in progress, or its result.
struct gim_march {
    bool hit;      // false after passing `far`, and also after running out of steps
    float t;       // the distance travelled
    vec3 position; // the point at `t`
    gim_ray ray;
    float far, tolerance;
    int steps_left;
};

/// Starts along a ray with a unit direction. The march hits where the field falls below
/// `tolerance`, so at once if it starts inside a shape. It takes at least one step.
gim_march gim_march_begin(gim_ray ray, float far, float tolerance, int steps) {
    return gim_march(false, 0.0, ray.origin, ray, far, tolerance, steps);
}

/// Advances by `d`, the field's value at `march.position`. Returns whether to go on.
bool gim_march_step(inout gim_march march, float d) {
    march.hit = d < march.tolerance;
    march.t += march.hit ? 0.0 : d;
    march.position = gim_ray_at(march.ray, march.t);
    march.steps_left--;
    return !march.hit && march.t <= march.far && march.steps_left > 0;
}

/// The unit normal of `float field(vec3)` at `p`, by central differences over `±h`. +Y where the
/// field is level. It evaluates `p` and `h` six times.
#define GIM_NORMAL(field, p, h)                                                 \
    gim_normalize(vec3(field((p) + vec3(h, 0, 0)) - field((p) - vec3(h, 0, 0)), \
                       field((p) + vec3(0, h, 0)) - field((p) - vec3(0, h, 0)), \
                       field((p) + vec3(0, 0, h)) - field((p) - vec3(0, 0, h))), vec3(0, 1, 0))
