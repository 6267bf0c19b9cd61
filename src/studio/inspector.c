/* Keeps the window's views into the shader up to date. */
#include "inspect/probe.h"
#include "studio/state.h"

enum { MOST_PRINT_RECORDS = 48 };
static const double SCAN_PERIOD = 0.5;

gim_stage *gim_inspector_stage(const gim_studio *s) {
    gim_stage *stage = s->inspector.pass < 0 ? NULL : &s->scene->stages[s->inspector.pass];
    return stage && gim_stage_result(stage)->id ? stage : gim_scene_image(s->scene);
}

void gim_inspector_reset(gim_inspector *inspector) {
    gim_build_clear(&inspector->printer);
    gim_build_clear(&inspector->counter);
    gim_texture_clear(&inspector->heat);
    g_clear_pointer(&inspector->pixel, json_decref);
    g_clear_pointer(&inspector->findings, json_decref);
    inspector->next_scan = 0;
}

static json_t *read_pixel(gim_studio *s, gim_stage *stage) {
    const gim_playback *p = s->playback;
    gim_region frame = gim_region_of_stage(stage, p, 0);
    int x = (int)floor(p->pointer[0] * frame.width / p->width),
        y = (int)ceil(p->pointer[1] * frame.height / p->height) - 1;
    gim_region pixel =
        gim_region_pixel(frame, CLAMP(x, 0, frame.width - 1), CLAMP(y, 0, frame.height - 1));
    return gim_probe_pixel(stage, &s->inspector.printer, p, pixel, MOST_PRINT_RECORDS, NULL);
}

static bool has_non_finite(gim_stage *stage) {
    g_autoptr(gim_image) image =
        gim_texture_download(stage->scene->gpu, gim_stage_result(stage), 0, true);
    for (size_t i = 0; i < (size_t)4 * image->width * image->height; i++)
        if (!isfinite(((float *)image->data)[i]))
            return true;
    return false;
}

/* The search compiles two more programs, so it runs once, when such pixels first appear. */
static void scan(gim_studio *s, gim_stage *stage) {
    gim_inspector *inspector = &s->inspector;
    if (gim_now() < inspector->next_scan && !s->clock.paused)
        return;
    if (!has_non_finite(stage)) {
        g_clear_pointer(&inspector->findings, json_decref);
    } else if (!inspector->findings) {
        inspector->findings = gim_probe_non_finite(
            stage, s->playback, gim_region_of_stage(stage, s->playback, 0), NULL);
        gim_studio_report(s, "nan", json_copy(inspector->findings));
        s->presents_owed = GIM_SETTLING_PRESENTS;
    }
    inspector->next_scan = gim_now() + SCAN_PERIOD;
}

static void map_cost(gim_studio *s, gim_stage *stage) {
    gim_error error;
    g_autoptr(gim_image) heat = gim_probe_cost(stage, &s->inspector.counter, s->playback, &error);
    if (heat)
        gim_texture_upload(&s->inspector.heat, GL_TEXTURE_2D, 0, heat, false);
    else
        gim_studio_tell(s, "warning", "%s", error.message);
    s->inspector.shows_cost = heat;
}

void gim_inspector_update(gim_studio *s, bool is_new_frame) {
    gim_inspector *inspector = &s->inspector;
    gim_stage *stage = gim_inspector_stage(s);
    if (inspector->subject != stage)
        gim_inspector_reset(inspector);
    inspector->subject = stage;
    g_clear_pointer(&inspector->pixel, json_decref);
    if (!gim_stage_result(stage)->id)
        return;
    if (inspector->shows_pixel && s->is_hovered && s->shows_overlay)
        inspector->pixel = read_pixel(s, stage);
    if (!inspector->marks_nan)
        g_clear_pointer(&inspector->findings, json_decref);
    else if (is_new_frame)
        scan(s, stage);
    if (inspector->shows_cost && is_new_frame)
        map_cost(s, stage);
}
