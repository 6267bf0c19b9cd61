// A picture of each example. After a deliberate change: gimbal test --update tests/glsl
// The mean is what catches a change, since a pixel on an edge may go either way on another driver.
// OpenGL lets a driver draw a line one pixel to the side, so the examples with lines may shift.
#pragma gimbal golden "../../shaders/examples/template.glsl" "golden/template.png" --size 320x180 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/orbit.glsl" "golden/orbit.png" --size 320x180 --time 2 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/cameras.glsl" "golden/cameras.png" --size 320x180 --time 1 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/limbs.glsl" "golden/limbs.png" --size 320x180 --time 1 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/order.glsl" "golden/order.png" --size 320x180 --time 1 --mean 0.25 --max 255 --shift 1
#pragma gimbal golden "../../shaders/examples/turntable.glsl" "golden/turntable.png" --size 320x180 --time 1 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/spaces.glsl" "golden/spaces.png" --size 320x180 --time 12 --mean 0.25 --max 255 --shift 1
#pragma gimbal golden "../../shaders/examples/picking.glsl" "golden/picking.png" --size 320x180 --mouse 140,52,0,0 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/gimbal-lock.glsl" "golden/gimbal-lock.png" --size 320x180 --time 1.5 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/frustum.glsl" "golden/frustum.png" --size 320x180 --time 1.8 --mean 0.25 --max 255 --shift 1
#pragma gimbal golden "../../shaders/examples/folds.glsl" "golden/folds.png" --size 320x180 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/2d.glsl" "golden/2d.png" --size 160x90 --time 1 --mean 0.25 --max 255
#pragma gimbal golden "../../shaders/examples/feedback.glsl" "golden/feedback.png" --size 160x90 --time 1 --mean 0.25 --max 255
