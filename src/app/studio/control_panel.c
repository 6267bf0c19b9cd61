/* In a label, what follows "###" is a name that lets a widget keep its state when its text changes.
 */
#include "studio/control_panel.h"

enum { RECORDING_INK = 0xFF6060 };
/* Before scaling. Long names widen the controls, up to the maximum. */
enum { MIN_WIDTH = 300, MAX_WIDTH = 440 };
/* The time slider grows by this much whenever the time nears its end. */
static const double TIME_SLIDER_SECONDS = 30;

void gim_control_panel_clear(gim_control_panel *panel) {
    gim_parameter_panel_clear(&panel->parameters);
}

static gim_action plain(gim_action_kind kind) {
    return (gim_action){.kind = kind};
}

static gim_action toggle(gim_layer layer) {
    return (gim_action){.kind = GIM_ACTION_TOGGLE_LAYER, .layer = layer};
}

static void button_beside(gim_canvas *canvas, const char *label, gim_action action) {
    gim_ui_same_line(0);
    gim_widget_button(canvas, label, action);
}

static void layer_checkbox(const gim_control_panel *panel, gim_canvas *canvas, const char *label,
                           gim_layer layer) {
    gim_widget_checkbox(canvas, label, panel->viewer->shows[layer], toggle(layer));
}

static void draw_bar(const gim_control_panel *panel, gim_canvas *canvas) {
    const gim_shader *shader = panel->player->shader;
    const gim_clock *clock = &panel->player->clock;
    gim_widget_button(canvas, clock->is_paused ? "Play ###pause" : "Pause###pause",
                      plain(GIM_ACTION_TOGGLE_PAUSE));
    gim_ui_same_line(0);
    gim_widget_text(GIM_INK, "%6.2fs", clock->last.time);
    gim_ui_same_line(0);
    if (clock->is_paused || !gim_shader_get_traits(shader).is_animated)
        gim_ui_text(GIM_DIM_INK, "  still");
    else
        gim_widget_text(GIM_DIM_INK, "%3.0f fps", clock->rate);
    bool is_open = panel->viewer->shows[GIM_LAYER_CONTROLS];
    button_beside(canvas, is_open ? "Collapse###controls" : "Controls###controls",
                  toggle(GIM_LAYER_CONTROLS));
    button_beside(canvas, "?", toggle(GIM_LAYER_HELP));
}

static void draw_status(const gim_control_panel *panel) {
    const gim_shader *shader = panel->player->shader;
    if (panel->player->is_catching_up) {
        gim_playback_info playback = gim_shader_playback(shader);
        gim_widget_text(GIM_ACCENT_INK, "Catching up, frame %d of %d", playback.frame,
                        playback.first_frame);
    }
    if (gim_player_is_seeking(panel->player))
        gim_widget_text(GIM_ACCENT_INK, "Seeking, frame %d", gim_shader_playback(shader).frame);
    if (panel->player->is_in_slow_draw) {
        gim_progress progress = panel->player->progress;
        gim_widget_text(GIM_ACCENT_INK, "Drawing %s, %.0f%%",
                        gim_shader_pass(shader, progress.pass).name, 100 * progress.share);
    }
    if (gim_capture_is_recording(panel->capture))
        gim_widget_text(RECORDING_INK, "Recording, %d frames", panel->capture->frames);
    if (panel->viewer->has_chosen_pass) {
        gim_pass_info pass = gim_shader_pass(shader, gim_viewer_pass(panel->viewer, shader));
        gim_widget_text(GIM_ACCENT_INK, "Showing %s", pass.name);
    }
    guint notes = panel->messages->notes->len;
    if (notes > 0)
        gim_widget_text(GIM_ACCENT_INK, "%u note%s under Inspect", notes, notes == 1 ? "" : "s");
}

static void draw_time(gim_control_panel *panel, gim_canvas *canvas) {
    const gim_shader *shader = panel->player->shader;
    const gim_clock *clock = &panel->player->clock;
    gim_playback_info playback = gim_shader_playback(shader);
    gim_widget_button(canvas, "Back", plain(GIM_ACTION_STEP_BACK));
    button_beside(canvas, "Step", plain(GIM_ACTION_STEP));
    button_beside(canvas, "Rewind", plain(GIM_ACTION_REWIND));
    gim_ui_same_line(0);
    gim_widget_text(GIM_DIM_INK, "frame %d", playback.frame);

    /* The range must hold still while the slider is being dragged. */
    if (!gim_ui_is_active()) {
        double end = TIME_SLIDER_SECONDS * ceil((playback.time + 1) / TIME_SLIDER_SECONDS);
        panel->time_slider_end = clock->loop > 0 ? clock->loop : end;
    }
    gim_widget_slider(canvas, (gim_slider){.label = "time",
                                           .format = "%.2f s",
                                           .value = playback.time,
                                           .max = panel->time_slider_end,
                                           .action = GIM_ACTION_SEEK});
    gim_widget_slider(canvas, (gim_slider){.label = "speed",
                                           .format = "%.2fx",
                                           .value = clock->speed,
                                           .min = 0.05,
                                           .max = 4,
                                           .action = GIM_ACTION_SET_SPEED});
    gim_widget_slider(canvas, (gim_slider){.label = "loop",
                                           .format = clock->loop > 0 ? "%.1f s" : "off",
                                           .value = clock->loop,
                                           .max = 60,
                                           .action = GIM_ACTION_SET_LOOP});

    for (int i = 0; i < gim_shader_pass_count(shader); i++) {
        gim_pass_info pass = gim_shader_pass(shader, i);
        if (pass.kind != GIM_PASS_SOUND)
            gim_widget_text(GIM_DIM_INK, "%-18.18s %7.2f ms", pass.name, 1000 * pass.seconds);
    }
}

static void draw_pass_choices(const gim_control_panel *panel, gim_canvas *canvas) {
    const gim_shader *shader = panel->player->shader;
    int on_show = gim_viewer_pass(panel->viewer, shader);
    for (int i = 0; i < gim_shader_pass_count(shader); i++) {
        g_autofree char *label = g_strdup_printf("%s##%d", gim_shader_pass(shader, i).name, i);
        if (gim_ui_choice(label, i == on_show))
            canvas->action = (gim_action){.kind = GIM_ACTION_SHOW_PASS, .pass = i};
    }
}

static void draw_inspect(const gim_control_panel *panel, gim_canvas *canvas) {
    layer_checkbox(panel, canvas, "Pixel under the pointer", GIM_LAYER_PIXEL);
    layer_checkbox(panel, canvas, "Mark NaN and infinity", GIM_LAYER_NAN_MARKS);
    layer_checkbox(panel, canvas, "Map of loop turns", GIM_LAYER_COST_MAP);
    layer_checkbox(panel, canvas, "Refine stills", GIM_LAYER_REFINEMENT);
    if (panel->viewer->has_expression)
        layer_checkbox(panel, canvas, "Expression", GIM_LAYER_EXPRESSION);
    if (gim_shader_pass_count(panel->player->shader) > 1) {
        layer_checkbox(panel, canvas, "Thumbnails", GIM_LAYER_THUMBNAILS);
        draw_pass_choices(panel, canvas);
    }
    GIM_EACH_POINTER (char, note, panel->messages->notes)
        gim_ui_wrapped_text(GIM_ACCENT_INK, note,
                            gim_panel_text_end(canvas, gim_canvas_length(canvas, MIN_WIDTH)));
}

static void draw_sections(gim_control_panel *panel, gim_canvas *canvas) {
    const gim_shader *shader = panel->player->shader;
    bool has_parameters = gim_parameter_panel_has_controls(shader);
    if (has_parameters && gim_ui_section("Parameters", true))
        gim_parameter_panel_draw(&panel->parameters, canvas, shader);
    gim_parameter_panel_draw_keeping(&panel->parameters, canvas, shader);
    if (gim_ui_section("Time", !has_parameters))
        draw_time(panel, canvas);
    if (gim_ui_section("Camera", false))
        gim_camera_panel_draw(&panel->camera, canvas, shader, panel->viewer);
    if (gim_ui_section("Inspect", false))
        draw_inspect(panel, canvas);

    bool is_recording = gim_capture_is_recording(panel->capture);
    gim_widget_button(canvas, "Screenshot", plain(GIM_ACTION_SCREENSHOT));
    button_beside(canvas, is_recording ? "Stop###record" : "Record###record",
                  plain(GIM_ACTION_TOGGLE_RECORDING));
    button_beside(canvas, "Full screen", plain(GIM_ACTION_TOGGLE_FULL_SCREEN));
}

/* In a smaller window the bar would hide too much of the picture. */
static bool has_room_for_bar(const gim_canvas *canvas) {
    return canvas->window.width >= gim_canvas_length(canvas, GIM_FULL_OVERLAY_WIDTH) &&
           canvas->window.height >= gim_canvas_length(canvas, GIM_FULL_OVERLAY_HEIGHT);
}

void gim_control_panel_request(const gim_control_panel *panel, const gim_canvas *canvas,
                               gim_overlay_request *request) {
    bool is_open = panel->viewer->shows[GIM_LAYER_CONTROLS];
    if (!is_open && !has_room_for_bar(canvas) && !panel->player->is_catching_up)
        return;
    int width = canvas->needed[GIM_OVERLAY_BAR].width;
    if (is_open && gim_player_has_shader(panel->player)) {
        int needed = canvas->needed[GIM_OVERLAY_CONTROLS].width +
                     gim_canvas_length(canvas, GIM_SCROLL_BAR_WIDTH);
        width = MAX(width, CLAMP(needed, gim_canvas_length(canvas, MIN_WIDTH),
                                 gim_canvas_length(canvas, MAX_WIDTH)));
        request->wanted[GIM_OVERLAY_CONTROLS] =
            gim_canvas_extent(canvas, GIM_OVERLAY_CONTROLS, width);
    }
    request->wanted[GIM_OVERLAY_BAR] = gim_canvas_extent(canvas, GIM_OVERLAY_BAR, width);
}

void gim_control_panel_draw(gim_control_panel *panel, gim_canvas *canvas) {
    gim_panel_style style = {.background = GIM_PANEL_COLOR, .is_passive = false};
    if (gim_panel_begin(canvas, GIM_OVERLAY_BAR, style)) {
        draw_bar(panel, canvas);
        draw_status(panel);
        gim_panel_end(canvas, GIM_OVERLAY_BAR);
    }
    if (gim_panel_begin(canvas, GIM_OVERLAY_CONTROLS, style)) {
        draw_sections(panel, canvas);
        gim_panel_end(canvas, GIM_OVERLAY_CONTROLS);
    }
}
