#include "inspect/area.h"

static bool is_within(int start, int length, int side) {
    return start >= 0 && length >= 1 && start < side && length <= side - start;
}

gim_gpu_pass *gim_area_resolve(gim_shader *shader, const gim_area *area, gim_region *region,
                               gim_error *err) {
    gim_gpu_pass *gpu_pass = gim_session_drawn_pass(shader, area->pass, err);
    if (!gpu_pass)
        return NULL;
    if (area->face < 0 || area->face >= GIM_CUBE_FACES)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "a cube has no face %d", area->face);
    *region = gim_gpu_pass_frame(gpu_pass, shader->drawn, area->face);
    if (!area->width)
        return gpu_pass;
    if (!is_within(area->x, area->width, region->width) ||
        !is_within(area->y, area->height, region->height))
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "%dx%d at %d,%d is outside the %dx%d frame",
                             area->width, area->height, area->x, area->y, region->width,
                             region->height);
    region->x = area->x;
    region->y = area->y;
    region->width = area->width;
    region->height = area->height;
    return gpu_pass;
}
