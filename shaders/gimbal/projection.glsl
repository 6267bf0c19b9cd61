/// Projection matrices, from eye space to OpenGL's clip space. `near` and `far` are distances in
/// front of the camera, and land on NDC depths −1 and 1. `aspect` is width over height.

#include <gimbal/vector.glsl>

/// The distance from the eye to an image plane that spans ±1 vertically: `1 / tan(fovy / 2)`.
float gim_focal_from_fovy(float fovy) {
    return cos(0.5 * fovy) * gim_reciprocal(sin(0.5 * fovy));
}

/// The vertical field of view of a focal length: 90° for 1, and about 53° for 2.
float gim_fovy_from_focal(float focal) {
    return 2.0 * atan(1.0, focal);
}

/// A perspective with its far plane at infinity.
mat4 gim_perspective_infinite(float fovy, float aspect, float near) {
    float focal = gim_focal_from_fovy(fovy);
    return mat4(vec4(focal * gim_reciprocal(aspect), 0, 0, 0), vec4(0, focal, 0, 0),
                vec4(0, 0, -1, -1), vec4(0, 0, -2.0 * near, 0));
}

/// A symmetric perspective, as `gluPerspective` and `glm_perspective` build it.
mat4 gim_perspective(float fovy, float aspect, float near, float far) {
    mat4 m = gim_perspective_infinite(fovy, aspect, near);
    float depth = gim_reciprocal(near - far);
    m[2].z = (far + near) * depth;
    m[3].z = 2.0 * far * near * depth;
    return m;
}

/// A parallel projection of the given box.
mat4 gim_orthographic(float left, float right, float bottom, float top, float near, float far) {
    vec3 k = vec3(gim_reciprocal(right - left), gim_reciprocal(top - bottom),
                  gim_reciprocal(far - near));
    return mat4(vec4(2.0 * k.x, 0, 0, 0), vec4(0, 2.0 * k.y, 0, 0), vec4(0, 0, -2.0 * k.z, 0),
                vec4(-k * vec3(right + left, top + bottom, far + near), 1));
}

/// An off-axis perspective through the given rectangle of the near plane, as `glFrustum`.
mat4 gim_frustum(float left, float right, float bottom, float top, float near, float far) {
    mat4 box = gim_orthographic(left, right, bottom, top, near, far);
    return mat4(near * box[0], near * box[1], vec4(-box[3].xy, box[3].z, -1), near * far * box[2]);
}
