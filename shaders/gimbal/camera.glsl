/// Everything about cameras in one include: `view.glsl`, `projection.glsl`, `viewport.glsl`,
/// `lens.glsl` and `host.glsl`.

#include <gimbal/view.glsl>
#include <gimbal/projection.glsl>
#include <gimbal/viewport.glsl>
#include <gimbal/lens.glsl>
#include <gimbal/host.glsl>
