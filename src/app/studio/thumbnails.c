#include "studio/thumbnails.h"

/* A thumbnail is at most this part of the window's width and height. */
enum { MIN_ROWS = 6 };
/* Before scaling. */
enum { SPACING = 4, LABEL_INSET = 3 };

/* Cells of the window's shape. */
typedef struct {
    int columns;
    gim_extent cell;
} cell_grid;

static bool has_thumbnail(const gim_shader *shader, int pass) {
    return pass < gim_shader_pass_count(shader) - 1 && gim_shader_pass(shader, pass).has_picture;
}

static int count_thumbnails(const gim_shader *shader) {
    int count = 0;
    for (int pass = 0; pass < gim_shader_pass_count(shader); pass++)
        count += has_thumbnail(shader, pass);
    return count;
}

gim_extent gim_thumbnails_extent(const gim_canvas *canvas, const gim_shader *shader) {
    int count = count_thumbnails(shader);
    if (count == 0)
        return (gim_extent){.width = 0, .height = 0};
    int spacing = gim_canvas_length(canvas, SPACING);
    return (gim_extent){.width = canvas->window.width / MIN_ROWS,
                        .height = count * (canvas->window.height / MIN_ROWS + spacing) - spacing};
}

/* The largest extent of that shape within `room`. */
static gim_extent fit(gim_extent shape, gim_extent room) {
    double factor = MIN((double)room.width / shape.width, (double)room.height / shape.height);
    return (gim_extent){.width = MAX((int)lround(shape.width * factor), 1),
                        .height = MAX((int)lround(shape.height * factor), 1)};
}

/* The grid with the largest cells. It has no columns if there is no room for any. */
static cell_grid choose_grid(gim_extent shape, gim_rect place, int count, int spacing) {
    cell_grid best = {.columns = 0};
    for (int columns = 1; columns <= count; columns++) {
        int rows = (count + columns - 1) / columns;
        gim_extent room = {.width = (place.width + spacing) / columns - spacing,
                           .height = (place.height + spacing) / rows - spacing};
        if (room.width <= 0 || room.height <= 0)
            continue;
        gim_extent cell = fit(shape, room);
        if (cell.width > best.cell.width)
            best = (cell_grid){.columns = columns, .cell = cell};
    }
    return best;
}

static void draw_label(const gim_canvas *canvas, gim_rect cell, const char *name) {
    int inset = gim_canvas_length(canvas, LABEL_INSET);
    float letters = (float)(cell.width - 2 * inset) / gim_ui_text_width("0");
    if (letters < 1 || (float)(cell.height - inset) < gim_ui_text_height(name))
        return;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *start =
        g_utf8_substring(valid, 0, MIN((glong)letters, g_utf8_strlen(valid, -1)));
    gim_ui_label((float)(cell.x + inset), (float)(cell.y + inset), GIM_INK, start);
}

static bool draw_picture(const gim_window *window, const gim_shader *shader, int pass,
                         gim_rect cell, gim_error *err) {
    double density = (double)window->pixel_width / window->width;
    gim_pass_info info = gim_shader_pass(shader, pass);
    gim_extent size = fit(
        (gim_extent){.width = info.width, .height = info.height},
        (gim_extent){.width = (int)(cell.width * density), .height = (int)(cell.height * density)});
    gim_show_desc box = {.pass = pass,
                         .x = (int)(cell.x * density),
                         .y = window->pixel_height - (int)(cell.y * density) - size.height,
                         .width = size.width,
                         .height = size.height};
    return gim_context_show(window->screen, shader, &box, err);
}

bool gim_thumbnails_draw(const gim_canvas *canvas, const gim_window *window,
                         const gim_shader *shader, gim_error *err) {
    gim_rect place = canvas->layout.places[GIM_OVERLAY_THUMBNAILS];
    int spacing = gim_canvas_length(canvas, SPACING);
    cell_grid grid = choose_grid(canvas->window, place, count_thumbnails(shader), spacing);
    if (grid.columns == 0)
        return true;
    int left = place.x + place.width + spacing - grid.columns * (grid.cell.width + spacing);
    int drawn = 0;
    for (int pass = 0; pass < gim_shader_pass_count(shader); pass++) {
        if (!has_thumbnail(shader, pass))
            continue;
        gim_rect cell = {.x = left + drawn % grid.columns * (grid.cell.width + spacing),
                         .y = place.y + drawn / grid.columns * (grid.cell.height + spacing),
                         .width = grid.cell.width,
                         .height = grid.cell.height};
        if (!draw_picture(window, shader, pass, cell, err))
            return false;
        draw_label(canvas, cell, gim_shader_pass(shader, pass).name);
        drawn++;
    }
    return true;
}
