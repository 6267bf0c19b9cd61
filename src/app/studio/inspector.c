#include "studio/inspector.h"

#include "base/value.h"

enum { MAX_PRINT_RECORDS = 48 };
static const double SCAN_PERIOD = 0.5;
/* Between traces of a moving picture there is a rest, of at least this many times what the last
 * took, within these seconds. */
static const double TRACE_REST_FACTOR = 4;
static const double MIN_TRACE_REST = 0.25;
static const double MAX_TRACE_REST = 2;

static void forget_findings(gim_inspector *inspector) {
    gim_examiner_cancel(&inspector->examiner, GIM_EXAMINE_NAN);
    g_clear_pointer(&inspector->nan, gim_result_free);
    inspector->search = GIM_SEARCH_NONE;
    inspector->next_scan_at = 0;
}

static void forget_pixel(gim_inspector *inspector) {
    g_clear_pointer(&inspector->pixel, gim_result_free);
    g_clear_pointer(&inspector->pixel_value, g_free);
}

static void owe_trace_now(gim_inspector *inspector) {
    inspector->owes_trace = true;
    inspector->next_trace_at = 0;
}

void gim_inspector_reset(gim_inspector *inspector) {
    forget_pixel(inspector);
    forget_findings(inspector);
    gim_examiner_forget_shader(&inspector->examiner);
    inspector->has_traced_shader = false;
    owe_trace_now(inspector);
}

bool gim_inspector_stop(gim_inspector *inspector, double seconds) {
    gim_inspector_reset(inspector);
    g_clear_pointer(&inspector->trace, gim_pixel_trace_free);
    g_clear_pointer(&inspector->pinned_value, g_free);
    g_clear_pointer(&inspector->expression_problem, g_free);
    return gim_examiner_stop(&inspector->examiner, seconds);
}

/* The overlay keeps the problem on show, so it is only reported, and only once. */
static void note_expression_problem(gim_inspector *inspector, const gim_error *problem) {
    g_autofree char *text = g_strconcat("cannot show the expression: ", problem->message, NULL);
    if (g_strcmp0(text, inspector->expression_problem) != 0)
        gim_messages_report(inspector->messages,
                            &(gim_report){.kind = GIM_REPORT_WARNING, .text = text});
    g_free(inspector->expression_problem);
    inspector->expression_problem = g_steal_pointer(&text);
}

void gim_inspector_follow_choice(gim_inspector *inspector, const gim_shader *shader,
                                 gim_viewer *viewer) {
    bool is_new;
    gim_error problem;
    bool is_taken = gim_expression_choice_check(inspector->choice, &is_new, &problem);
    const gim_expression_info *expression = gim_shader_expression(shader);
    viewer->has_expression_map = false;
    if (is_new)
        viewer->shows[GIM_LAYER_EXPRESSION] = true;
    if (is_new && expression)
        gim_viewer_choose_pass(viewer, shader, expression->pass);
    if (!is_taken)
        note_expression_problem(inspector, &problem);
    else if (!expression)
        g_clear_pointer(&inspector->expression_problem, g_free);
    viewer->has_expression = expression || !is_taken;
}

void gim_inspector_close_expression(gim_inspector *inspector, gim_viewer *viewer) {
    gim_expression_choice_set(inspector->choice, NULL);
    g_clear_pointer(&inspector->expression_problem, g_free);
    viewer->has_expression = false;
}

void gim_inspector_note_picture(gim_inspector *inspector) {
    inspector->has_new_picture = true;
}

/* NULL unless the expression is on show. */
static char *describe_expression_at(gim_shader *shader, const gim_viewer *viewer, gim_area pixel) {
    gim_expression_sample sample;
    if (!viewer->has_expression_map || !gim_shader_sample_expression(shader, &pixel, &sample, NULL))
        return NULL;
    const gim_expression_info *expression = gim_shader_expression(shader);
    if (!sample.is_reached)
        return g_strdup_printf("line %d did not run", expression->range.line);
    g_autofree char *value = gim_value_text(gim_value_type(&sample.value), sample.value.data);
    g_autofree char *text = g_utf8_make_valid(expression->text, -1);
    return g_strdup_printf("%s = %s", text, value);
}

void gim_inspector_read_pixel(gim_inspector *inspector, gim_shader *shader,
                              const gim_viewer *viewer, const gim_window *window,
                              const gim_point *cursor) {
    forget_pixel(inspector);
    if (!cursor || !gim_viewer_inspects_pixels(viewer))
        return;
    if (!gim_shader_pass(shader, gim_viewer_pass(viewer, shader)).has_picture)
        return;
    gim_area area = gim_viewer_pixel_at(viewer, window, shader, *cursor);
    inspector->pixel = gim_shader_probe(shader, &area, MAX_PRINT_RECORDS, NULL);
    inspector->pixel_value = describe_expression_at(shader, viewer, area);
}

/* The search compiles two more programs, so it runs once, when such pixels first appear. One that
 * has begun goes on, since they may last only a frame. */
static void scan_for_nan(gim_inspector *inspector, gim_shader *shader) {
    if (inspector->search == GIM_SEARCH_RUNNING)
        return;
    if (!gim_shader_has_non_finite(shader, inspector->pass))
        forget_findings(inspector);
    else if (inspector->search == GIM_SEARCH_NONE)
        inspector->search = GIM_SEARCH_OWED;
    inspector->next_scan_at = gim_now() + SCAN_PERIOD;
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

static bool wants_expression_map(const gim_shader *shader, const gim_viewer *viewer) {
    const gim_expression_info *expression = gim_shader_expression(shader);
    if (!expression || !gim_viewer_wants_expression(viewer) || viewer->shows[GIM_LAYER_COST_MAP])
        return false;
    return expression->pass == gim_viewer_pass(viewer, shader);
}

static void map_expression(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer) {
    gim_error problem;
    if (gim_shader_map_expression(shader, &inspector->legend, &problem)) {
        viewer->has_expression_map = true;
        g_clear_pointer(&inspector->expression_problem, g_free);
    } else if (problem.code == GIM_CODE_ABANDONED) {
        inspector->has_new_picture = true;
    } else {
        viewer->has_expression_map = false;
        note_expression_problem(inspector, &problem);
    }
}

static void look_at_new_picture(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer,
                                bool is_moving) {
    inspector->has_new_picture = false;
    inspector->owes_trace = true;
    if (viewer->shows[GIM_LAYER_COST_MAP])
        map_cost(inspector, shader, viewer);
    if (wants_expression_map(shader, viewer))
        map_expression(inspector, shader, viewer);
    else
        viewer->has_expression_map = false;
    bool is_scan_due = !is_moving || gim_now() >= inspector->next_scan_at;
    if (viewer->shows[GIM_LAYER_NAN_MARKS] && is_scan_due)
        scan_for_nan(inspector, shader);
}

static void report_trace(const gim_inspector *inspector) {
    gim_messages_report(inspector->messages,
                        &(gim_report){.kind = GIM_REPORT_PIN, .trace = inspector->trace});
}

static void follow_pin(gim_inspector *inspector, gim_shader *shader, const gim_viewer *viewer) {
    g_clear_pointer(&inspector->pinned_value, g_free);
    bool was_pinned = inspector->is_pinned;
    inspector->is_pinned = viewer->has_pin;
    if (!viewer->has_pin) {
        gim_examiner_cancel(&inspector->examiner, GIM_EXAMINE_PIXEL);
        g_clear_pointer(&inspector->trace, gim_pixel_trace_free);
        if (was_pinned)
            report_trace(inspector);
        return;
    }
    gim_area pixel = gim_viewer_pinned_pixel(viewer, shader);
    gim_area *last = &inspector->pinned;
    if (!was_pinned || pixel.pass != last->pass || pixel.x != last->x || pixel.y != last->y)
        owe_trace_now(inspector);
    *last = pixel;
    inspector->pinned_value = describe_expression_at(shader, viewer, pixel);
}

static void start_job(gim_inspector *inspector, const gim_shader *shader, bool is_moving) {
    gim_examiner *examiner = &inspector->examiner;
    bool is_trace_due = !is_moving || gim_now() >= inspector->next_trace_at;
    if (inspector->search == GIM_SEARCH_OWED) {
        gim_area whole = {.pass = inspector->pass};
        if (gim_examiner_start(examiner, shader, GIM_EXAMINE_NAN, whole))
            inspector->search = GIM_SEARCH_RUNNING;
    } else if (inspector->is_pinned && inspector->owes_trace && is_trace_due) {
        if (gim_examiner_start(examiner, shader, GIM_EXAMINE_PIXEL, inspector->pinned))
            inspector->owes_trace = false;
    }
}

void gim_inspector_examine_picture(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer,
                                   bool is_moving) {
    int pass = gim_viewer_pass(viewer, shader);
    if (pass != inspector->pass || !viewer->shows[GIM_LAYER_NAN_MARKS])
        forget_findings(inspector);
    if (pass != inspector->pass)
        gim_expression_choice_prefer(inspector->choice, pass);
    inspector->pass = pass;
    if (!gim_shader_pass(shader, pass).has_picture)
        return;
    if (inspector->has_new_picture)
        look_at_new_picture(inspector, shader, viewer, is_moving);
    follow_pin(inspector, shader, viewer);
    start_job(inspector, shader, is_moving);
}

static void collect_nan(gim_inspector *inspector, const gim_examination *result) {
    inspector->search = GIM_SEARCH_ENDED;
    inspector->nan = result->nan;
    if (!result->nan)
        gim_messages_warn(inspector->messages, &result->error);
    else if (result->nan->nan_pixels == 0 && result->nan->infinite_pixels == 0)
        forget_findings(inspector);
    else
        gim_messages_report(inspector->messages,
                            &(gim_report){.kind = GIM_REPORT_NAN, .nan = result->nan});
}

static void collect_trace(gim_inspector *inspector, const gim_examination *result) {
    double rest = CLAMP(TRACE_REST_FACTOR * result->seconds, MIN_TRACE_REST, MAX_TRACE_REST);
    gim_pixel_trace_free(inspector->trace);
    inspector->trace = result->trace;
    inspector->has_traced_shader = true;
    if (!result->trace) {
        inspector->owes_trace = false;
        inspector->next_trace_at = gim_now() + MAX_TRACE_REST;
        gim_messages_warn(inspector->messages, &result->error);
    } else if (!gim_inspector_awaits_trace(inspector)) {
        inspector->next_trace_at = gim_now() + rest;
    }
    report_trace(inspector);
}

bool gim_inspector_collect(gim_inspector *inspector) {
    gim_examination result;
    if (!gim_examiner_take(&inspector->examiner, &result))
        return false;
    switch (result.kind) {
    case GIM_EXAMINE_PIXEL: collect_trace(inspector, &result); break;
    case GIM_EXAMINE_NAN: collect_nan(inspector, &result); break;
    default: break;
    }
    return true;
}

bool gim_inspector_awaits_trace(const gim_inspector *inspector) {
    const gim_pixel_trace *trace = inspector->trace;
    if (!trace || !inspector->has_traced_shader)
        return true;
    return trace->x != inspector->pinned.x || trace->y != inspector->pinned.y;
}
