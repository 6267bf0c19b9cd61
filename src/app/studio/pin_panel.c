#include "studio/pin_panel.h"

enum { MIDDLE = GIM_MAGNIFIER_SIDE / 2, OUTSIDE_COLOR = 0x202020, UNUSED_INK = 0x6C7480 };
/* Before scaling. */
enum { CELL_SIDE = 9, MIN_WIDTH = 340, MAX_WIDTH = 720, MIN_LIST_HEIGHT = 60 };
enum { MARK_GAP = 4, MARK_LENGTH = 12, NUMBER_WIDTH = 36 };
/* A line takes at most this many rows until it is clicked. */
enum { CLOSED_ROWS = 2 };
/* Of the list's width. */
static const float SOURCE_SHARE = 0.54F;

void gim_pin_panel_clear(gim_pin_panel *panel) {
    g_clear_pointer(&panel->open_path, g_free);
}

/* In window units, the middle of the pixel that is so many right of and below the pinned one. */
static gim_point neighbor(const gim_pin_panel *panel, const gim_shader *shader, int right,
                          int down) {
    gim_area pixel = gim_viewer_pinned_pixel(panel->viewer, shader);
    gim_pass_info pass = gim_shader_pass(shader, pixel.pass);
    return (gim_point){.x = (pixel.x + right + 0.5) * panel->window->width / pass.width,
                       .y = (pass.height - pixel.y + down - 0.5) * panel->window->height /
                            pass.height};
}

static gim_point screen_pixel(const gim_pin_panel *panel, const gim_shader *shader, int right,
                              int down) {
    const gim_window *window = panel->window;
    gim_point at = gim_window_to_picture(window, neighbor(panel, shader, right, down),
                                         window->pixel_width, window->pixel_height);
    return (gim_point){.x = floor(at.x), .y = floor(at.y)};
}

bool gim_pin_panel_magnify(gim_pin_panel *panel, const gim_shader *shader, gim_error *err) {
    gim_point low = screen_pixel(panel, shader, -MIDDLE, MIDDLE);
    gim_point high = screen_pixel(panel, shader, MIDDLE, -MIDDLE);
    int left = (int)MAX(low.x, 0);
    int bottom = (int)MAX(low.y, 0);
    int width = (int)MIN(high.x + 1, panel->window->pixel_width) - left;
    int height = (int)MIN(high.y + 1, panel->window->pixel_height) - bottom;
    g_autofree uint8_t *rgba = g_malloc0((size_t)4 * width * height);
    if (!gim_context_read(panel->window->screen, (int[]){left, bottom, width, height}, rgba, err))
        return false;
    for (int i = 0; i < GIM_COUNT(panel->magnified); i++) {
        gim_point at = screen_pixel(panel, shader, i % GIM_MAGNIFIER_SIDE - MIDDLE,
                                    i / GIM_MAGNIFIER_SIDE - MIDDLE);
        int x = (int)at.x - left;
        int y = (int)at.y - bottom;
        panel->magnified[i] = OUTSIDE_COLOR;
        if (x < 0 || x >= width || y < 0 || y >= height)
            continue;
        const uint8_t *color = &rgba[4 * ((size_t)y * width + x)];
        panel->magnified[i] = (uint32_t)(color[0] << 16 | color[1] << 8 | color[2]);
    }
    return true;
}

void gim_pin_panel_request(const gim_pin_panel *panel, const gim_canvas *canvas,
                           const gim_shader *shader, gim_overlay_request *request) {
    int half = canvas->window.width / 2;
    int width = CLAMP(half - gim_canvas_length(canvas, 2 * GIM_OVERLAY_MARGIN),
                      gim_canvas_length(canvas, MIN_WIDTH), gim_canvas_length(canvas, MAX_WIDTH));
    request->wanted[GIM_OVERLAY_PIN] = gim_canvas_extent(canvas, GIM_OVERLAY_PIN, width);
    request->pin_is_on_left = neighbor(panel, shader, 0, 0).x > half;
}

static void draw_cross(const gim_canvas *canvas, gim_point at) {
    static const float DIRECTIONS[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    float inner = MARK_GAP * canvas->scale;
    float outer = MARK_LENGTH * canvas->scale;
    for (int i = 0; i < GIM_COUNT(DIRECTIONS); i++) {
        float x0 = (float)at.x + inner * DIRECTIONS[i][0];
        float y0 = (float)at.y + inner * DIRECTIONS[i][1];
        float x1 = (float)at.x + outer * DIRECTIONS[i][0];
        float y1 = (float)at.y + outer * DIRECTIONS[i][1];
        gim_ui_line(x0, y0, x1, y1, 0x000000, 3.5F * canvas->scale);
        gim_ui_line(x0, y0, x1, y1, GIM_ACCENT_INK, 1.5F * canvas->scale);
    }
}

static void draw_magnifier(const gim_pin_panel *panel, gim_canvas *canvas,
                           const gim_shader *shader) {
    float side = CELL_SIDE * canvas->scale;
    int clicked = gim_ui_swatches(panel->magnified, GIM_MAGNIFIER_SIDE, GIM_MAGNIFIER_SIDE, side,
                                  side, GIM_COUNT(panel->magnified) / 2);
    if (clicked < 0)
        return;
    gim_point point = neighbor(panel, shader, clicked % GIM_MAGNIFIER_SIDE - MIDDLE,
                               clicked / GIM_MAGNIFIER_SIDE - MIDDLE);
    canvas->action = (gim_action){.kind = GIM_ACTION_PIN, .point = point};
}

static void draw_summary(const gim_pin_panel *panel, gim_canvas *canvas, const gim_shader *shader,
                         float width) {
    const gim_inspector *inspector = panel->inspector;
    gim_area pixel = gim_viewer_pinned_pixel(panel->viewer, shader);
    gim_ui_begin_group();
    gim_widget_button(canvas, "Unpin", (gim_action){.kind = GIM_ACTION_UNPIN});
    gim_ui_same_line(0);
    gim_widget_text(GIM_INK, "%d,%d", pixel.x, pixel.y);
    if (gim_inspector_awaits_trace(inspector)) {
        gim_ui_text(GIM_ACCENT_INK, "Tracing...");
    } else {
        const gim_pixel_trace *trace = inspector->trace;
        g_autofree char *frame = g_strdup_printf("%s, frame %d", trace->pass, trace->frame);
        gim_widget_code(GIM_DIM_INK, frame, width, 0);
        if (trace->color)
            gim_widget_code(GIM_INK, trace->color, width, 0);
    }
    if (inspector->pinned_value)
        gim_widget_code(GIM_ACCENT_INK, inspector->pinned_value, width, 0);
    gim_ui_end_group();
}

static bool is_open(const gim_pin_panel *panel, const gim_traced_line *line) {
    return line->line == panel->open_line && g_strcmp0(line->path, panel->open_path) == 0;
}

static void toggle_line(gim_pin_panel *panel, const gim_traced_line *line) {
    bool was_open = is_open(panel, line);
    g_free(panel->open_path);
    panel->open_path = was_open ? NULL : g_strdup(line->path);
    panel->open_line = line->line;
}

/* Where the columns of the list start and end. */
typedef struct {
    float source, values, right;
} columns;

static void draw_detail(const char *label, const char *text, unsigned color, columns at) {
    gim_widget_text(GIM_DIM_INK, "%4s", label);
    gim_ui_same_line(at.source);
    gim_widget_code(color, text, at.right - at.source, 0);
}

/* All of a line, with every digit of each run that is kept. */
static void draw_open_line(const gim_traced_line *line, const char *source, columns at) {
    gim_widget_code(GIM_INK, source, at.right - at.source, 0);
    const GPtrArray *runs = line->values_by_run;
    for (guint run = 0; runs && run < runs->len; run++) {
        g_autofree char *label = g_strdup_printf("#%u", run + 1);
        draw_detail(label, ((const GString *)runs->pdata[run])->str, GIM_ACCENT_INK, at);
    }
    if (runs && (int)runs->len < line->runs)
        draw_detail("", "`gimbal trace` has the runs between", GIM_DIM_INK, at);
    if (line->values->len > 0)
        draw_detail(runs ? "last" : "", line->values->str, GIM_ACCENT_INK, at);
}

static void draw_closed_line(const gim_traced_line *line, const char *source, columns at) {
    g_autofree char *values = gim_traced_line_summary(line);
    float end = *values ? at.values - gim_ui_text_width(" ") : at.right;
    gim_widget_code(line->runs ? GIM_INK : UNUSED_INK, source, end - at.source, CLOSED_ROWS);
    if (!*values)
        return;
    gim_ui_same_line(at.values);
    gim_widget_code(GIM_ACCENT_INK, values, at.right - at.values, CLOSED_ROWS);
}

/* Indentation is halved, to leave room for the values. */
static char *narrowed_source(const char *source) {
    int indent = 0;
    for (; *source == ' ' || *source == '\t'; source++)
        indent += *source == '\t' ? 4 : 1;
    return g_strdelimit(g_strdup_printf("%*s%s", indent / 2, "", source), "\t", ' ');
}

static void draw_line(gim_pin_panel *panel, const gim_traced_line *line, columns at) {
    g_autofree char *source = narrowed_source(line->source);
    gim_ui_begin_group();
    gim_widget_text(UNUSED_INK, "%4d", line->line);
    gim_ui_same_line(at.source);
    if (is_open(panel, line))
        draw_open_line(line, source, at);
    else
        draw_closed_line(line, source, at);
    gim_ui_end_group();
    if (gim_ui_is_clicked())
        toggle_line(panel, line);
}

static void draw_trace(gim_pin_panel *panel, const gim_pixel_trace *trace, columns at) {
    GIM_EACH_POINTER (char, caveat, trace->caveats)
        gim_ui_wrapped_text(GIM_ERROR_INK, caveat, at.right);
    const char *path = "";
    GIM_EACH (gim_traced_line, line, trace->lines) {
        if (line->starts_function)
            gim_ui_separator();
        if (!gim_equal(path, line->path)) {
            g_autofree char *name = g_path_get_basename(line->path);
            gim_ui_wrapped_text(GIM_DIM_INK, name, at.right);
        }
        path = line->path;
        draw_line(panel, line, at);
    }
}

/* The list scrolls by itself, under the magnifier. Returns how much of its height is out of view.
 */
static int draw_list(gim_pin_panel *panel, const gim_canvas *canvas, gim_rect place) {
    float padding = GIM_PANEL_PADDING * canvas->scale;
    float room = (float)place.height - gim_ui_used_height() - gim_ui_bottom_padding();
    float height = CLAMP(panel->list_height, 1, MAX(room, MIN_LIST_HEIGHT * canvas->scale));
    float width = gim_panel_text_end(canvas, place.width) - padding;
    float right = width - GIM_SCROLL_BAR_WIDTH * canvas->scale;
    columns at = {
        .source = NUMBER_WIDTH * canvas->scale, .values = SOURCE_SHARE * right, .right = right};
    gim_ui_begin_list(height);
    draw_trace(panel, panel->inspector->trace, at);
    panel->list_height = ceilf(gim_ui_used_height());
    gim_ui_end_list();
    return (int)(panel->list_height - height);
}

void gim_pin_panel_draw(gim_pin_panel *panel, gim_canvas *canvas, const gim_shader *shader) {
    draw_cross(canvas, neighbor(panel, shader, 0, 0));
    if (!gim_panel_begin(canvas, GIM_OVERLAY_PIN,
                         (gim_panel_style){.background = GIM_PANEL_COLOR, .is_passive = false}))
        return;
    gim_rect place = canvas->layout.places[GIM_OVERLAY_PIN];
    draw_magnifier(panel, canvas, shader);
    gim_ui_same_line(0);
    float indent = (2 * GIM_PANEL_PADDING + GIM_MAGNIFIER_SIDE * CELL_SIDE) * canvas->scale;
    draw_summary(panel, canvas, shader, gim_panel_text_end(canvas, place.width) - indent);
    int hidden_height = panel->inspector->trace ? draw_list(panel, canvas, place) : 0;
    gim_panel_end(canvas, GIM_OVERLAY_PIN);
    canvas->needs[GIM_OVERLAY_PIN].height += hidden_height;
}
