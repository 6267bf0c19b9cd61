// One sphere twice. Red is its rasterised mesh, and green is a march over the whole frame.
#include <gimbal/all.glsl>

#iVertex "outline.vert.glsl"
#pragma gimbal mesh triangle
#pragma gimbal mesh sphere

flat in int mesh;

float sphere(vec3 p) {
    vec3 local = gim_transform_point(gim_affine_inverse(iModel), p);
    return length(iModel[0]) * gim_sdf_sphere(local, 1.0);
}

void mainImage(out vec4 color, in vec2 pixel) {
    gim_march march = gim_march_begin(gim_camera_ray(pixel), 50.0, 1e-4, 500);
    while (gim_march_step(march, sphere(march.position))) {}
    color = vec4(mesh, march.hit, 0, 1);
}
