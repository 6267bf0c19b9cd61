/* The bar, and the panel of controls that opens from it. */
#include "imgui_bridge.h"
#include "studio/state.h"

/* In a smaller window the bar would hide too much of the picture. */
enum { LEAST_WIDTH_FOR_BAR = 480, LEAST_HEIGHT_FOR_BAR = 270, FONT_SIZE = 15 };

void gim_overlay_follow_scale(gim_studio *s) {
    static const char *const FONTS[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf",
        "/usr/share/fonts/TTF/DejaVuSansMono.ttf",
        "/usr/share/fonts/dejavu-sans-mono-fonts/DejaVuSansMono.ttf",
        "/System/Library/Fonts/Monaco.ttf", NULL};
    const char *const *font = FONTS;
    while (*font && !g_file_test(*font, G_FILE_TEST_IS_REGULAR))
        font++;
    int width;
    float content_scale;
    glfwGetWindowSize(s->window, &width, NULL);
    glfwGetWindowContentScale(s->window, &content_scale, NULL);
    /* X11 scales nothing, and macOS scales the window's units; between them they give the whole. */
    float density = (float)s->playback->width / (float)MAX(width, 1);
    s->scale = MAX(content_scale / density, 1);
    gim_gpu_bind(s->screen);
    gim_ui_set_font(*font, FONT_SIZE, s->scale, density);
}

void gim_overlay_line(unsigned color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gim_ui_text(color, text);
}

static void button(gim_studio *s, const char *label, int key, bool continues_line) {
    if (continues_line)
        gim_ui_same_line(0);
    if (gim_ui_button(label))
        s->clicked_key = key;
}

static void checkbox(gim_studio *s, const char *label, bool value, int key) {
    if (gim_ui_checkbox(label, &value))
        s->clicked_key = key;
}

static void draw_bar(gim_studio *s) {
    bool is_still = s->clock.paused || !s->scene || !gim_scene_is_animated(s->scene, s->playback);
    button(s, s->clock.paused ? "Play ###pause" : "Pause###pause", GLFW_KEY_SPACE, false);
    gim_ui_same_line(0);
    gim_overlay_line(GIM_INK, "%6.2fs", s->playback->time);
    gim_ui_same_line(0);
    if (is_still)
        gim_overlay_line(GIM_DIM_INK, "  still");
    else
        gim_overlay_line(GIM_DIM_INK, "%3.0f fps", s->clock.rate);
    button(s, s->shows_controls ? "Less###more" : "More###more", GLFW_KEY_K, true);
    button(s, "?", GLFW_KEY_H, true);
    if (s->recording.encoder)
        gim_overlay_line(0xFF6060, "Recording, %d frames", s->recording.frames);
    if (s->scene && s->inspector.pass >= 0)
        gim_overlay_line(GIM_ACCENT_INK, "Showing %s", gim_inspector_stage(s)->pass->name);
    if (s->scene && s->scene->notes->len)
        gim_overlay_line(GIM_ACCENT_INK, "%u note%s under Inspect", s->scene->notes->len,
                         s->scene->notes->len == 1 ? "" : "s");
}

static bool slider(const gim_studio *s, const char *label, double *value, double low, double high,
                   const char *format) {
    gim_ui_next_width(170 * s->scale);
    return gim_ui_numbers(label, value, 1, low, high, 0, format);
}

static void draw_time(gim_studio *s) {
    gim_clock *clock = &s->clock;
    double time = s->playback->time, speed = clock->speed;
    /* The range holds still while the slider is in the hand. */
    if (!gim_ui_is_active())
        s->scrub_range = clock->loop > 0 ? clock->loop : 30 * ceil((time + 1) / 30);
    button(s, "Step", GLFW_KEY_PERIOD, false);
    button(s, "Rewind", GLFW_KEY_R, true);
    gim_ui_same_line(0);
    gim_overlay_line(GIM_DIM_INK, "frame %d", s->playback->frame);
    if (slider(s, "time", &time, 0, s->scrub_range, "%.2f s"))
        gim_clock_seek(s, CLAMP(time, 0, 1e7));
    if (slider(s, "speed", &speed, 0.05, 4, "%.2fx"))
        gim_clock_set(s, clock->paused, speed);
    slider(s, "loop", &clock->loop, 0, 60, clock->loop > 0 ? "%.1f s" : "off");
    for (const gim_stage *stage = s->scene->stages; stage < s->scene->stages + s->scene->count;
         stage++)
        if (stage->pass->kind != GIM_PASS_SOUND)
            gim_overlay_line(GIM_DIM_INK, "%-18.18s %7.2f ms", stage->pass->name,
                             1000 * stage->seconds);
}

static void draw_camera(gim_studio *s) {
    const gim_camera *camera = &s->playback->camera;
    button(s, "Home", GLFW_KEY_0, false);
    button(s, "Front", GLFW_KEY_1, true);
    button(s, "Right", GLFW_KEY_3, true);
    button(s, "Top", GLFW_KEY_5, true);
    button(s, "Copy", GLFW_KEY_C, true);
    checkbox(s, "Orthographic", camera->now.view.orthographic, GLFW_KEY_O);
    checkbox(s, "Turntable", camera->now.turntable != 0, GLFW_KEY_T);
    checkbox(s, "Fly", camera->flies, GLFW_KEY_G);
    checkbox(s, "Axes", s->inspector.shows_gizmo, GLFW_KEY_X);
    gim_readouts_draw_camera(s);
}

static void draw_inspect(gim_studio *s) {
    gim_inspector *inspector = &s->inspector;
    checkbox(s, "Pixel under the pointer", inspector->shows_pixel, GLFW_KEY_I);
    checkbox(s, "Mark NaN and infinity", inspector->marks_nan, GLFW_KEY_N);
    checkbox(s, "Map of loop turns", inspector->shows_cost, GLFW_KEY_M);
    if (s->scene->count > 1)
        checkbox(s, "Thumbnails", inspector->shows_thumbnails, GLFW_KEY_U);
    for (int i = 0; s->scene->count > 1 && i < s->scene->count; i++) {
        g_autofree char *label = g_strdup_printf("%s##%d", s->scene->stages[i].pass->name, i);
        if (gim_ui_choice(label, gim_inspector_stage(s) == &s->scene->stages[i])) {
            inspector->pass = i + 1 < s->scene->count ? i : -1;
            s->needs_image = true;
        }
    }
    GIM_EACH_POINTER (char, note, s->scene->notes)
        gim_ui_wrapped_text(GIM_ACCENT_INK, note, 280 * s->scale);
}

static void draw_sections(gim_studio *s) {
    if (s->controls->len && gim_ui_section("Parameters", true))
        gim_controls_draw(s);
    if (gim_ui_section("Time", !s->controls->len))
        draw_time(s);
    if (gim_ui_section("Camera", false))
        draw_camera(s);
    if (gim_ui_section("Inspect", false))
        draw_inspect(s);
    button(s, "Screenshot", GLFW_KEY_P, false);
    button(s, s->recording.encoder ? "Stop###record" : "Record###record", GLFW_KEY_V, true);
    button(s, "Full screen", GLFW_KEY_F, true);
}

void gim_overlay_draw(gim_studio *s) {
    int width, height;
    glfwGetWindowSize(s->window, &width, &height);
    float margin = 8 * s->scale;
    if (s->shows_controls || (width >= LEAST_WIDTH_FOR_BAR && height >= LEAST_HEIGHT_FOR_BAR)) {
        gim_ui_begin_panel("bar", &(gim_ui_panel){margin, margin, .most_width = (float)width,
                                                  .most_height = (float)height - 2 * margin,
                                                  .background = GIM_PANEL});
        draw_bar(s);
        if (s->shows_controls && s->scene)
            draw_sections(s);
        gim_ui_end_panel();
    }
    gim_readouts_draw(s, (float)width, (float)height);
}
