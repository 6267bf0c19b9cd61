#include "studio/legend.h"

#include "base/value.h"

enum { NAN_COLOR = 0xFF00FF, INFINITY_COLOR = 0x00FFFF };
/* Before scaling. */
enum { LEGEND_WIDTH = 282, SWATCH_SIDE = 13 };

static void draw_title(const gim_expression_info *expression, gim_type type, float width) {
    g_autofree char *type_name = type.rows ? gim_type_name(type) : NULL;
    g_autofree char *file = g_path_get_basename(expression->range.path);
    g_autofree char *place =
        g_strdup_printf("%s%s%s %s:%d", type_name ? type_name : "", type_name ? ", " : "",
                        expression->is_after ? "after" : "before", file, expression->range.line);
    g_autofree char *valid_title = g_utf8_make_valid(expression->text, -1);
    g_autofree char *valid_place = g_utf8_make_valid(place, -1);
    gim_ui_wrapped_text(GIM_ACCENT_INK, valid_title, width);
    gim_ui_wrapped_text(GIM_DIM_INK, valid_place, width);
}

static void draw_ramp(const gim_canvas *canvas, const gim_legend *legend, float width) {
    float left = GIM_PANEL_PADDING * canvas->scale;
    gim_ui_swatches(legend->ramp, GIM_RAMP_COLORS, 1, (width - left) / GIM_RAMP_COLORS,
                    SWATCH_SIDE * canvas->scale, -1);
    gim_widget_text(GIM_INK, "%.4g", legend->low);
    if (legend->low < 0 && legend->high > 0) {
        gim_ui_same_line((left + width - gim_ui_text_width("0")) / 2);
        gim_ui_text(GIM_INK, "0");
    }
    g_autofree char *high = g_strdup_printf("%.4g", legend->high);
    gim_ui_same_line(width - gim_ui_text_width(high));
    gim_ui_text(GIM_INK, high);

    if (legend->min < legend->low || legend->max > legend->high)
        gim_widget_text(GIM_DIM_INK, "in all, %.4g to %.4g", legend->min, legend->max);
    else if (legend->min == legend->max)
        gim_widget_text(GIM_DIM_INK, "all are %.9g", legend->min);
    if (legend->type.rows == 2)
        gim_ui_text(GIM_DIM_INK, "x is red, y is green");
    else if (legend->type.rows > 2)
        gim_ui_text(GIM_DIM_INK, legend->type.rows == 3 ? "xyz as RGB" : "xyz as RGB, without w");
}

static void draw_mark(const gim_canvas *canvas, uint32_t left, uint32_t right, const char *text) {
    float side = SWATCH_SIDE * canvas->scale;
    gim_ui_swatches((uint32_t[]){left, right}, 2, 1, side / 2, side, -1);
    gim_ui_same_line(0);
    gim_ui_text(GIM_INK, text);
}

static void draw_colors(const gim_canvas *canvas, const gim_legend *legend, float width) {
    if (legend->type.rows)
        draw_ramp(canvas, legend, width);
    if (legend->unreached_pixels)
        draw_mark(canvas, legend->stripe_colors[0], legend->stripe_colors[1],
                  "the line did not run");
    if (legend->nan_pixels)
        draw_mark(canvas, NAN_COLOR, NAN_COLOR, "NaN");
    if (legend->infinite_pixels)
        draw_mark(canvas, INFINITY_COLOR, INFINITY_COLOR, "infinity");
}

static bool has_map(const gim_viewer *viewer, const gim_shader *shader) {
    return viewer->has_expression_map && gim_shader_expression(shader);
}

gim_extent gim_legend_extent(const gim_canvas *canvas, const gim_inspector *inspector,
                             const gim_viewer *viewer, const gim_shader *shader) {
    bool has_contents = has_map(viewer, shader) || inspector->expression_problem;
    if (!gim_viewer_wants_expression(viewer) || !has_contents)
        return (gim_extent){.width = 0, .height = 0};
    return gim_canvas_extent(canvas, GIM_OVERLAY_LEGEND, gim_canvas_length(canvas, LEGEND_WIDTH));
}

void gim_legend_draw(gim_canvas *canvas, const gim_inspector *inspector, const gim_viewer *viewer,
                     const gim_shader *shader) {
    bool is_mapped = has_map(viewer, shader);
    gim_panel_style style = {.background = is_mapped ? GIM_PANEL_COLOR : GIM_ERROR_PANEL_COLOR,
                             .is_passive = true};
    if (!gim_panel_begin(canvas, GIM_OVERLAY_LEGEND, style))
        return;
    float width = gim_panel_text_end(canvas, canvas->layout.places[GIM_OVERLAY_LEGEND].width);
    if (is_mapped) {
        draw_title(gim_shader_expression(shader), inspector->legend.type, width);
        draw_colors(canvas, &inspector->legend, width);
    } else {
        gim_ui_wrapped_text(GIM_INK, inspector->expression_problem, width);
    }
    gim_panel_end(canvas, GIM_OVERLAY_LEGEND);
}
