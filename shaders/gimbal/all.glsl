/// `#include <gimbal/all.glsl>` brings in the whole library; each file below can also be included
/// alone. It is GLSL ES 3.00, and every global name starts with `gim_` (`GIM_` for a macro).
///
/// ## Conventions
///
/// - Space is right-handed with +Y up. A camera looks along its own −Z, so its +Z is "back".
/// - Angles are radians. A positive angle is counter-clockwise seen from the tip of the axis.
/// - Vectors are columns: in `a * b * v`, `b` acts first. Storage is `m[column][row]`.
/// - Quaternions are `(x, y, z, w)`; `q` and `-q` are the same rotation.
/// - A *pose* is a rotation and a translation that takes local space to world space. The inverse
///   of a camera's pose is its *view* matrix.
/// - The model matrix takes local space to world space, the view matrix takes that to eye space,
///   and the projection takes that to clip space (±w). Dividing by w gives normalised device
///   coordinates (NDC, ±1 on all three axes), and the viewport gives window coordinates.
/// - The window's origin is bottom left, pixel centres are at +0.5, and depth runs from 0 to 1.
/// - A field of view is the full vertical angle.
/// - Degenerate input, such as a zero axis, a singular matrix or a ray in the face of a box, has a
///   finite answer. A quotient that would be infinite is 0 unless the function says otherwise.
///
/// ## How it is checked
///
/// `meson test -C build --suite parity` runs every function on the GPU. Each is compared with
/// cglm, or with C where cglm has no equivalent or is wrong, on 10,000 seeded inputs, and must
/// stay finite on 2,000 degenerate ones. The tolerance is 1e-5, relative for values above 1
/// (1e-4 for `gim_project`), times the device's [tolerance factor](commands.md#checking-a-device).
/// A new function needs a `///` comment, a row in
/// `tests/parity/table.inc` and a reference; `scripts/reference.py` then rewrites this page.

#include <gimbal/vector.glsl>
#include <gimbal/rotate.glsl>
#include <gimbal/euler.glsl>
#include <gimbal/quat.glsl>
#include <gimbal/transform.glsl>
#include <gimbal/pose.glsl>
#include <gimbal/handedness.glsl>
#include <gimbal/view.glsl>
#include <gimbal/projection.glsl>
#include <gimbal/viewport.glsl>
#include <gimbal/frustum.glsl>
#include <gimbal/ray.glsl>
#include <gimbal/lens.glsl>
#include <gimbal/host.glsl>
#include <gimbal/camera.glsl>
#include <gimbal/intersect.glsl>
#include <gimbal/sdf.glsl>
#include <gimbal/march.glsl>
