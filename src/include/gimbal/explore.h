/* libgimbal: finding one's way about a picture or a scene. The results become events:
 * GIM_EVENT_PIVOT, GIM_EVENT_ZOOM, GIM_EVENT_FIT, GIM_EVENT_MAGNIFY and GIM_EVENT_VR. */
#ifndef GIMBAL_EXPLORE_H
#define GIMBAL_EXPLORE_H

#include "shader.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a compiled shader can be explored, with its present playback. */
typedef struct {
    bool uses_camera; /* the picture follows the host's camera */
    bool awaits_vr;   /* it does not yet, but has a mainVR that GIM_EVENT_VR would turn on */
    bool has_depth;   /* it uses the camera, and draws meshes or calls gim_report_depth */
    bool can_magnify; /* its Image pass does not keep its picture for the next frame */
    gim_magnification magnification;
} gim_navigation_info;

GIM_API gim_navigation_info gim_shader_navigation(const gim_shader *shader);

typedef struct {
    bool is_surface;
    double point[3]; /* in the world. With no surface, it is as deep as the camera's target */
} gim_pick;

/* Both look at the last frame drawn, and change nothing. Their first call compiles a program. */

/* What shows at a pixel of the frame, counted from its bottom left. */
GIM_API bool gim_shader_pick(gim_shader *shader, int x, int y, gim_pick *pick, gim_error *err);
/* Stores the sphere, as GIM_EVENT_FIT takes it, with which the scene fills the frame from the
 * present direction. The scene is the surfaces that show from around the present view and the home
 * view. A level floor that runs out of sight does not count, and of an endless scene only the
 * nearer part does. Fails with GIM_CODE_NO_VALUE if there is none. */
GIM_API bool gim_shader_find_framing(gim_shader *shader, double sphere[4], gim_error *err);

#ifdef __cplusplus
}
#endif

#endif
