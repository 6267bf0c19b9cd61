#include <gimbal/intersect.glsl>
#include <gimbal/sdf.glsl>

#pragma gimbal test --range -2,2
void test_a_box_is_hit_on_its_surface(vec3 origin, vec3 direction) {
    const vec3 size = vec3(1, 0.5, 1.5);
    gim_ray ray = gim_ray(origin, gim_normalize(direction, vec3(0, 1, 0)));
    gim_hit found = gim_ray_box(ray, -size, size);
    expect(found.hit || gim_sdf_box(origin, size) > 0.0);
    if (found.hit) {
        vec3 p = gim_ray_at(ray, found.t);
        expect_near(gim_sdf_box(p, size), 0.0, 1e-5);
        expect_near(gim_sdf_box(p + found.normal, size), 1.0, 1e-5);
    }
}

void test_a_ray_aimed_at_a_sphere_travels_its_distance(vec3 origin, vec3 center) {
    gim_ray ray = gim_ray(origin, gim_normalize(center - origin, vec3(1, 0, 0)));
    gim_hit found = gim_ray_sphere(ray, center, 3.0);
    float gap = gim_sdf_sphere(origin - center, 3.0);
    expect(found.hit);
    expect_near(found.t, found.span.x < 0.0 ? found.span.y : gap, 1e-4);
}

// A field that changes faster than distance would let a march step through the surface.
#pragma gimbal test --range -3,3
void test_bounds_never_change_faster_than_distance(vec3 p, vec3 q, vec3 radii) {
    float limit = distance(p, q) + 1e-5;
    expect_near(gim_sdf_ellipsoid(p, radii), gim_sdf_ellipsoid(q, radii), limit);
    expect_near(gim_sdf_smooth_union(gim_sdf_box(p, vec3(1)), gim_sdf_torus(p, 2.0, 0.5), radii.x),
                gim_sdf_smooth_union(gim_sdf_box(q, vec3(1)), gim_sdf_torus(q, 2.0, 0.5), radii.x),
                limit);
}
