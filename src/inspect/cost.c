#include "inspect/cost.h"

#include "inspect/heat_map.h"
#include "render/loop_counts.h"
#include "session/session.h"

bool gim_map_cost(gim_gpu_pass *gpu_pass, const gim_playback *playback, int face, gim_error *err) {
    gim_region frame = gim_gpu_pass_frame(gpu_pass, playback, face);
    g_autofree uint32_t *iterations = gim_count_iterations(gpu_pass, playback, frame, err);
    if (!iterations)
        return false;
    g_autoptr(gim_image) map = gim_heat_map(iterations, frame.width, frame.height);
    gim_texture_upload(&gpu_pass->map, GL_TEXTURE_2D, 0, map, false);
    return true;
}

bool gim_shader_map_cost(gim_shader *shader, int pass, gim_error *err) {
    gim_gpu_pass *gpu_pass = gim_session_drawn_pass(shader, pass, err);
    return gpu_pass && gim_map_cost(gpu_pass, shader->drawn, 0, err);
}
