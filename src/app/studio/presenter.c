#include "studio/presenter.h"

#include "studio/font.h"
#include "studio/legend.h"
#include "studio/pin_panel.h"
#include "studio/readouts.h"

enum { FONT_SIZE = 15 };

struct gim_presenter {
    gim_presenter_desc desc;
    gim_control_panel controls;
    gim_pin_panel pin;
    float scale, density; /* that the font was made for */
};

/* On a dense screen, Wayland and macOS give a window unit more pixels. X11 and Windows leave it to
 * us to draw larger. */
static void follow_scale(gim_presenter *presenter) {
    const gim_window *window = presenter->desc.window;
    float density = (float)window->pixel_width / (float)window->width;
    float scale = MAX(window->content_scale / density, 1);
    /* Sizes are rounded, so a fractional density wavers as the window is resized. */
    if (fabsf(density - presenter->density) < 0.02F && fabsf(scale - presenter->scale) < 0.02F)
        return;
    presenter->density = density;
    presenter->scale = scale;
    /* With no font, ImGui uses a small one of its own. */
    g_autofree char *font = gim_font_find();
    gim_ui_set_font(font, FONT_SIZE, scale, density);
}

gim_presenter *gim_presenter_create(const gim_presenter_desc *desc, gim_error *err) {
    if (!gim_context_bind(desc->window->screen, err))
        return NULL;
    gim_ui_start(desc->window->handle);

    gim_presenter *presenter = g_new(gim_presenter, 1);
    *presenter = (gim_presenter){
        .desc = *desc,
        .controls = {.player = desc->player,
                     .viewer = desc->viewer,
                     .capture = desc->capture,
                     .messages = desc->messages},
        .pin = {.window = desc->window, .viewer = desc->viewer, .inspector = desc->inspector}};
    return presenter;
}

void gim_presenter_destroy(gim_presenter **presenter) {
    if (!*presenter)
        return;
    /* ImGui deletes its objects in the current context. After a reset this fails, and they are
     * gone. */
    gim_context_bind((*presenter)->desc.window->screen, NULL);
    gim_ui_stop();
    gim_control_panel_clear(&(*presenter)->controls);
    gim_pin_panel_clear(&(*presenter)->pin);
    g_clear_pointer(presenter, g_free);
}

static void draw_overlay(gim_presenter *presenter, gim_canvas *canvas) {
    const gim_presenter_desc *shown = &presenter->desc;
    const gim_shader *shader = shown->player->shader;
    gim_control_panel_draw(&presenter->controls, canvas);
    gim_readout_messages(canvas, shown->messages, shown->inspector);
    bool has_pin = shown->viewer->has_pin && gim_player_has_shader(shown->player);
    if (has_pin)
        gim_pin_panel_draw(&presenter->pin, canvas, shader);
    gim_legend_draw(canvas, shown->inspector, shown->viewer, shader,
                    has_pin && gim_pin_panel_is_on_left(&presenter->pin, shader));
    if (shown->viewer->shows[GIM_LAYER_AXES]) {
        gim_camera_info camera = gim_shader_camera(shader);
        gim_readout_axes(canvas, &camera);
    }
    if (shown->inspector->pixel)
        gim_readout_pixel(canvas, shown->inspector, shown->input->cursor);
    if (shown->viewer->shows[GIM_LAYER_HELP])
        gim_readout_help(canvas, &shown->input->layout,
                         gim_shader_get_traits(shader).reads_keyboard);
}

bool gim_presenter_present(gim_presenter *presenter, gim_action *action, gim_error *err) {
    gim_window *window = presenter->desc.window;
    const gim_viewer *viewer = presenter->desc.viewer;
    const gim_player *player = presenter->desc.player;
    const gim_shader *shader = gim_player_has_shader(player) ? player->shader : NULL;
    /* This leaves the window's context current, which all that follows needs. */
    if (!gim_viewer_draw_picture(viewer, window, shader, err))
        return false;
    if (shader && viewer->has_pin && !gim_pin_panel_magnify(&presenter->pin, shader, err))
        return false;

    follow_scale(presenter);
    gim_canvas canvas = {.width = (float)window->width,
                         .height = (float)window->height,
                         .free_height = (float)window->height,
                         .scale = presenter->scale};
    gim_ui_begin_frame();
    if (!gim_viewer_draw_thumbnails(viewer, window, shader, err))
        return false;
    if (viewer->shows[GIM_LAYER_OVERLAY])
        draw_overlay(presenter, &canvas);
    gim_ui_end_frame();
    gim_window_swap(window);
    *action = canvas.action;
    return true;
}
