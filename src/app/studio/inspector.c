#include "studio/inspector.h"

enum { MAX_PRINT_RECORDS = 48 };
static const double SCAN_PERIOD = 0.5;

static void forget_findings(gim_inspector *inspector) {
    g_clear_pointer(&inspector->nan, gim_result_free);
    inspector->next_scan_at = 0;
}

void gim_inspector_reset(gim_inspector *inspector) {
    g_clear_pointer(&inspector->pixel, gim_result_free);
    forget_findings(inspector);
}

void gim_inspector_note_picture(gim_inspector *inspector) {
    inspector->has_new_picture = true;
}

void gim_inspector_read_pixel(gim_inspector *inspector, gim_shader *shader,
                              const gim_viewer *viewer, const gim_window *window,
                              const gim_point *cursor) {
    g_clear_pointer(&inspector->pixel, gim_result_free);
    if (!cursor || !viewer->shows[GIM_LAYER_PIXEL] || !viewer->shows[GIM_LAYER_OVERLAY])
        return;
    int number = gim_viewer_pass(viewer, shader);
    gim_pass_info pass = gim_shader_pass(shader, number);
    if (!pass.has_picture)
        return;

    /* The cursor's position is the top left corner of the pixel that it points at. */
    gim_point corner = gim_window_to_picture(window, *cursor, pass.width, pass.height);
    gim_area area = {.pass = number,
                     .x = (int)CLAMP(floor(corner.x), 0, pass.width - 1),
                     .y = (int)CLAMP(ceil(corner.y) - 1, 0, pass.height - 1),
                     .width = 1,
                     .height = 1};
    inspector->pixel = gim_shader_probe(shader, &area, MAX_PRINT_RECORDS, NULL);
}

/* The search compiles two more programs, so it runs once, when such pixels first appear. */
static bool scan_for_nan(gim_inspector *inspector, gim_shader *shader) {
    if (!gim_shader_has_non_finite(shader, inspector->pass)) {
        g_clear_pointer(&inspector->nan, gim_result_free);
        return false;
    }
    if (inspector->nan)
        return false;
    inspector->nan = gim_shader_find_nan(shader, &(gim_area){.pass = inspector->pass}, NULL);
    if (!inspector->nan)
        return false;
    gim_messages_report(inspector->messages,
                        &(gim_report){.kind = GIM_REPORT_NAN, .nan = inspector->nan});
    return true;
}

static void map_cost(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer) {
    gim_error problem;
    if (gim_shader_map_cost(shader, inspector->pass, &problem))
        return;
    if (problem.code == GIM_CODE_ABANDONED) {
        inspector->has_new_picture = true;
        return;
    }
    gim_messages_warn(inspector->messages, &problem);
    viewer->shows[GIM_LAYER_COST_MAP] = false;
}

bool gim_inspector_examine_picture(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer,
                                   bool is_paused) {
    int pass = gim_viewer_pass(viewer, shader);
    if (pass != inspector->pass || !viewer->shows[GIM_LAYER_NAN_MARKS])
        forget_findings(inspector);
    inspector->pass = pass;
    if (!inspector->has_new_picture || !gim_shader_pass(shader, pass).has_picture)
        return false;
    inspector->has_new_picture = false;

    if (viewer->shows[GIM_LAYER_COST_MAP])
        map_cost(inspector, shader, viewer);

    bool is_scan_due = is_paused || gim_now() >= inspector->next_scan_at;
    if (!viewer->shows[GIM_LAYER_NAN_MARKS] || !is_scan_due)
        return false;
    bool has_found = scan_for_nan(inspector, shader);
    inspector->next_scan_at = gim_now() + SCAN_PERIOD;
    return has_found;
}
