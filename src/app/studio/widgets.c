#include "studio/widgets.h"

/* In a smaller window the bar would hide too much of the picture. */
enum { MIN_WIDTH_FOR_BAR = 480, MIN_HEIGHT_FOR_BAR = 270 };

bool gim_canvas_has_room_for_bar(const gim_canvas *canvas) {
    return canvas->width >= MIN_WIDTH_FOR_BAR * canvas->scale &&
           canvas->height >= MIN_HEIGHT_FOR_BAR * canvas->scale;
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

void gim_widget_code(unsigned color, const char *text, float width, int max_rows) {
    static const char MORE[] = " ...";
    enum { MIN_COLUMNS = 8 };
    int columns = MAX((int)(width / gim_ui_text_width("0123456789") * 10), MIN_COLUMNS);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int row = 1; g_utf8_strlen(text, -1) > columns; row++) {
        bool is_last = row == max_rows;
        const char *end = find_row_end(text, is_last ? columns - (int)strlen(MORE) : columns);
        g_string_append_len(rows, text, end - text);
        g_string_append(rows, is_last ? MORE : "\n");
        text = is_last ? "" : end + strspn(end, " ");
    }
    g_string_append(rows, text);
    gim_ui_text(color, rows->str);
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
