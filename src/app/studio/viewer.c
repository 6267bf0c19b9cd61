#include "studio/viewer.h"

#include "base/base.h"

static const float BACKGROUND[3] = {0.08F, 0.08F, 0.09F};

void gim_viewer_toggle(gim_viewer *viewer, gim_layer layer) {
    viewer->shows[layer] = !viewer->shows[layer];
    bool is_in_overlay = layer != GIM_LAYER_NAN_MARKS && layer != GIM_LAYER_COST_MAP &&
                         layer != GIM_LAYER_EXPRESSION && layer != GIM_LAYER_REFINEMENT;
    if (viewer->shows[layer] && is_in_overlay)
        viewer->shows[GIM_LAYER_OVERLAY] = true;
    if (!viewer->shows[GIM_LAYER_PIXEL])
        viewer->has_pin = false;
}

static int image_pass(const gim_shader *shader) {
    return gim_shader_pass_count(shader) - 1;
}

void gim_viewer_choose_pass(gim_viewer *viewer, const gim_shader *shader, int pass) {
    viewer->has_chosen_pass = pass >= 0 && pass < image_pass(shader);
    viewer->chosen_pass = pass;
}

void gim_viewer_choose_next_pass(gim_viewer *viewer, const gim_shader *shader) {
    gim_viewer_choose_pass(viewer, shader, viewer->has_chosen_pass ? viewer->chosen_pass + 1 : 0);
}

int gim_viewer_pass(const gim_viewer *viewer, const gim_shader *shader) {
    if (viewer->has_chosen_pass && gim_shader_pass(shader, viewer->chosen_pass).has_picture)
        return viewer->chosen_pass;
    return image_pass(shader);
}

static gim_area nearest_pixel(const gim_shader *shader, int pass, double x, double y) {
    gim_pass_info info = gim_shader_pass(shader, pass);
    return (gim_area){.pass = pass,
                      .x = (int)CLAMP(x, 0, info.width - 1),
                      .y = (int)CLAMP(y, 0, info.height - 1),
                      .width = 1,
                      .height = 1};
}

gim_area gim_viewer_pixel_at(const gim_viewer *viewer, const gim_window *window,
                             const gim_shader *shader, gim_point point) {
    int pass = gim_viewer_pass(viewer, shader);
    gim_pass_info info = gim_shader_pass(shader, pass);
    /* The cursor's position is the top left corner of the pixel that it points at. */
    gim_point corner = gim_window_to_picture(window, point, info.width, info.height);
    return nearest_pixel(shader, pass, floor(corner.x), ceil(corner.y) - 1);
}

gim_area gim_viewer_pinned_pixel(const gim_viewer *viewer, const gim_shader *shader) {
    return nearest_pixel(shader, gim_viewer_pass(viewer, shader), viewer->pin_x, viewer->pin_y);
}

bool gim_viewer_draw_picture(const gim_viewer *viewer, const gim_window *window,
                             const gim_shader *shader, gim_error *err) {
    if (!shader)
        return gim_context_clear(window->screen, BACKGROUND, err);
    gim_show_desc desc = {.pass = gim_viewer_pass(viewer, shader),
                          .shows_cost =
                              viewer->shows[GIM_LAYER_COST_MAP] || viewer->has_expression_map,
                          .marks_non_finite = viewer->shows[GIM_LAYER_NAN_MARKS],
                          .width = window->pixel_width,
                          .height = window->pixel_height};
    return gim_context_show(window->screen, shader, &desc, err);
}
