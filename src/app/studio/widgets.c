#include "studio/widgets.h"

/* Further left than any panel is wide. */
enum { OUT_OF_SIGHT = -100000 };

int gim_canvas_length(const gim_canvas *canvas, int length) {
    return (int)((float)length * canvas->scale);
}

gim_extent gim_canvas_extent(const gim_canvas *canvas, gim_overlay_part part, int width) {
    return (gim_extent){.width = MAX(width, 1), .height = MAX(canvas->needed[part].height, 1)};
}

bool gim_panel_begin(const gim_canvas *canvas, gim_overlay_part part, gim_panel_style style) {
    gim_rect place = canvas->layout.places[part];
    if (gim_rect_is_empty(place))
        return false;
    gim_extent needed = canvas->needed[part];
    bool is_too_wide = needed.width > place.width;
    bool scrolls = !style.never_scrolls && (is_too_wide || needed.height > place.height);
    char name[sizeof "part 00"];
    g_snprintf(name, sizeof name, "part %d", part);
    gim_ui_begin_panel(name, &(gim_ui_panel){.x = needed.height > 0 ? place.x : OUT_OF_SIGHT,
                                             .y = place.y,
                                             .width = place.width,
                                             .height = place.height,
                                             .background = style.background,
                                             .scrolls = scrolls,
                                             .scrolls_sideways = scrolls && is_too_wide,
                                             .is_passive = style.is_passive && !scrolls});
    return true;
}

void gim_panel_end(gim_canvas *canvas, gim_overlay_part part) {
    gim_ui_measure_panel(&canvas->needs[part].width, &canvas->needs[part].height);
    gim_ui_end_panel();
}

float gim_panel_text_end(const gim_canvas *canvas, int width) {
    return (float)(width - gim_canvas_length(canvas, GIM_PANEL_PADDING + GIM_SCROLL_BAR_WIDTH));
}

void gim_widget_text(unsigned color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gim_ui_text(color, text);
}

/* The end of the first row of a text that is longer than one. */
static const char *find_row_end(const char *text, int columns) {
    const char *limit = g_utf8_offset_to_pointer(text, columns);
    const char *first_word = text + strspn(text, " ");
    for (const char *at = limit; at > first_word; at--)
        if (*at == ' ' || at[-1] == '(')
            return at;
    return limit;
}

char *gim_wrap_code(const char *text, float width, int max_rows) {
    static const char MORE[] = " ...";
    enum { MIN_COLUMNS = 8 };
    int columns = MAX((int)(width / gim_ui_text_width("0123456789") * 10), MIN_COLUMNS);
    GString *rows = g_string_new(NULL);
    for (int row = 1; g_utf8_strlen(text, -1) > columns; row++) {
        bool is_last = row == max_rows;
        const char *end = find_row_end(text, is_last ? columns - (int)strlen(MORE) : columns);
        g_string_append_len(rows, text, end - text);
        g_string_append(rows, is_last ? MORE : "\n");
        text = is_last ? "" : end + strspn(end, " ");
    }
    g_string_append(rows, text);
    return g_string_free(rows, false);
}

void gim_widget_code(unsigned color, const char *text, float width, int max_rows) {
    g_autofree char *rows = gim_wrap_code(text, width, max_rows);
    gim_ui_text(color, rows);
}

void gim_widget_button(gim_canvas *canvas, const char *label, gim_action action) {
    if (gim_ui_button(label))
        canvas->action = action;
}

void gim_widget_checkbox(gim_canvas *canvas, const char *label, bool is_checked,
                         gim_action action) {
    if (gim_ui_checkbox(label, &is_checked))
        canvas->action = action;
}

void gim_widget_slider(gim_canvas *canvas, gim_slider slider) {
    gim_ui_next_width(GIM_SLIDER_WIDTH * canvas->scale);
    if (gim_ui_numbers(slider.label, &slider.value, 1, slider.min, slider.max, 0, slider.format))
        canvas->action = (gim_action){.kind = slider.action, .amount = slider.value};
}
