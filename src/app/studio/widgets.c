#include "studio/widgets.h"

void gim_widget_text(unsigned color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gim_ui_text(color, text);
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
