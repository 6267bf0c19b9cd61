/// Conversion between right- and left-handed space by mirroring Z. Each function is its own
/// inverse. Mirroring also reverses the winding of triangles.

/// A point or a direction in the other handedness.
vec3 gim_flip_vector(vec3 v) {
    return vec3(v.xy, -v.z);
}

/// The matrix that does to flipped points what `m` does to the originals.
mat4 gim_flip_matrix(mat4 m) {
    const vec4 mirror = vec4(1, 1, -1, 1);
    return matrixCompMult(m, outerProduct(mirror, mirror));
}

/// The quaternion that does to flipped vectors what `q` does to the originals.
vec4 gim_flip_quat(vec4 q) {
    return vec4(-q.xy, q.zw);
}
