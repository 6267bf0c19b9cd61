#include "studio/presenter.h"

#include "studio/font.h"
#include "studio/legend.h"
#include "studio/pin_panel.h"
#include "studio/readouts.h"
#include "studio/thumbnails.h"

enum { FONT_SIZE = 15 };
/* A new panel takes one to find its width, one for its height, and one to be drawn in its place. */
enum { MAX_LAYOUTS = 3 };

struct gim_presenter {
    gim_presenter_desc desc;
    gim_control_panel controls;
    gim_pin_panel pin;
    float scale, density;                      /* that the font was made for */
    gim_extent needed[GIM_OVERLAY_PART_COUNT]; /* by each panel, when it was last drawn */
    bool is_settled;
};

/* On a dense screen, Wayland and macOS give a window unit more pixels. X11 and Windows leave it to
 * us to draw larger. */
static void follow_scale(gim_presenter *presenter) {
    const gim_window *window = presenter->desc.window;
    float density = (float)window->pixel_width / (float)window->width;
    float scale = gim_overlay_scale((gim_extent){.width = window->width, .height = window->height},
                                    window->content_scale / density);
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

static bool has_pin(const gim_presenter_desc *shown) {
    return shown->viewer->has_pin && gim_player_has_shader(shown->player);
}

static gim_overlay_layout arrange(const gim_presenter *presenter, const gim_canvas *canvas) {
    const gim_presenter_desc *shown = &presenter->desc;
    const gim_shader *shader = shown->player->shader;
    const bool *shows = shown->viewer->shows;
    gim_overlay_request request = {.window = canvas->window, .scale = canvas->scale};
    gim_extent *wanted = request.wanted;
    gim_control_panel_request(&presenter->controls, canvas, &request);
    if (has_pin(shown))
        gim_pin_panel_request(&presenter->pin, canvas, shader, &request);
    wanted[GIM_OVERLAY_MESSAGES] =
        gim_readout_messages_extent(canvas, shown->messages, shown->inspector);
    wanted[GIM_OVERLAY_LEGEND] = gim_legend_extent(canvas, shown->inspector, shown->viewer, shader);
    if (shows[GIM_LAYER_HELP])
        wanted[GIM_OVERLAY_HELP] = gim_readout_help_extent(canvas);
    if (shows[GIM_LAYER_AXES])
        wanted[GIM_OVERLAY_AXES] = gim_readout_axes_extent(canvas);
    if (shows[GIM_LAYER_THUMBNAILS] && gim_player_has_shader(shown->player))
        wanted[GIM_OVERLAY_THUMBNAILS] = gim_thumbnails_extent(canvas, shader);
    return gim_overlay_arrange(&request);
}

/* A part that has no place in the layout draws nothing. */
static void draw_panels(gim_presenter *presenter, gim_canvas *canvas) {
    const gim_presenter_desc *shown = &presenter->desc;
    const gim_shader *shader = shown->player->shader;
    canvas->layout = arrange(presenter, canvas);
    gim_control_panel_draw(&presenter->controls, canvas);
    gim_readout_messages(canvas, shown->messages, shown->inspector);
    if (has_pin(shown))
        gim_pin_panel_draw(&presenter->pin, canvas, shader);
    gim_legend_draw(canvas, shown->inspector, shown->viewer, shader);
    gim_camera_info camera = gim_shader_camera(shader);
    gim_readout_axes(canvas, &camera);
    gim_readout_help(canvas, &shown->input->layout, gim_shader_get_traits(shader).reads_keyboard);
    if (shown->inspector->pixel)
        gim_readout_pixel(canvas, shown->inspector, shown->input->cursor);
}

static void keep_measurements(gim_presenter *presenter, const gim_canvas *canvas) {
    presenter->is_settled = true;
    for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++) {
        gim_extent before = presenter->needed[part];
        gim_extent now = canvas->needs[part];
        if (now.width != before.width || now.height != before.height)
            presenter->is_settled = false;
        presenter->needed[part] = now;
    }
}

/* Leaves the overlay's frame open. A frame in which the panels changed size is dropped and made
 * again, so that none is shown in a place that does not fit it. One that yields an action is kept.
 */
static gim_canvas lay_out_overlay(gim_presenter *presenter) {
    const gim_window *window = presenter->desc.window;
    for (int layouts = 1;; layouts++) {
        gim_canvas canvas = {.window = {.width = window->width, .height = window->height},
                             .scale = presenter->scale};
        memcpy(canvas.needed, presenter->needed, sizeof canvas.needed);
        gim_ui_begin_frame();
        if (presenter->desc.viewer->shows[GIM_LAYER_OVERLAY])
            draw_panels(presenter, &canvas);
        keep_measurements(presenter, &canvas);
        if (presenter->is_settled || canvas.action.kind != GIM_ACTION_NONE ||
            layouts == MAX_LAYOUTS)
            return canvas;
        gim_ui_drop_frame();
    }
}

bool gim_presenter_is_settled(const gim_presenter *presenter) {
    return presenter->is_settled;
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
    gim_canvas canvas = lay_out_overlay(presenter);
    bool is_drawn = !shader || gim_thumbnails_draw(&canvas, window, shader, err);
    gim_ui_end_frame();
    if (!is_drawn)
        return false;
    gim_window_swap(window);
    *action = canvas.action;
    return true;
}
