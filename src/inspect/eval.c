#include "inspect/eval.h"

#include "inspect/probe.h"

gim_expression *gim_expression_new(const gim_project *project, const char *text, gim_error *err) {
    g_autoptr(gim_expression) expression = g_new0(gim_expression, 1);
    gim_store *store = expression->store = gim_store_new();
    gim_preprocess_desc desc = {
        .include_dirs = (const char *const *)project->include_dirs,
        .defines = (const char *const *)project->defines,
        .expression = gim_store_add(store, GIM_SOURCE_JSON, "<expression>", text, err),
    };
    if (!desc.expression)
        return NULL;
    /* The library costs time to compile, and declares the camera's uniforms. */
    if (g_regex_match_simple("\\b(gim_|i(Eye|Model|View|Projection)\\b)", desc.expression->text, 0,
                             0))
        desc.roots[0] = gim_store_add(store, GIM_SOURCE_LIBRARY, "<library>",
                                      "#include <gimbal/all.glsl>", NULL);
    const GPtrArray *roots = gim_project_image(project)->fragment->roots;
    for (guint i = 0; i < roots->len; i++)
        desc.roots[1 + i] = roots->pdata[i];
    expression->unit = gim_preprocess(store, &desc, err);
    expression->variant = (gim_variant){&GIM_INSTRUMENT_RECORDS, .unit = expression->unit};
    return expression->unit ? g_steal_pointer(&expression) : NULL;
}

void gim_expression_free(gim_expression *expression) {
    if (!expression)
        return;
    gim_unit_free(expression->unit);
    gim_store_free(expression->store);
    g_free(expression);
}

/* A frame that is drawn stays as it is. The expression may have opened more of its inputs. */
static bool bring_to_frame(gim_session *session, bool is_drawn, gim_error *err) {
    if (!is_drawn)
        return gim_session_draw(session, gim_playback_first_frame(session->playback), true, err);
    gim_stage *stage = gim_scene_image(session->scene);
    return stage->is_read || gim_stage_select_inputs(stage, session->playback, err);
}

bool gim_expression_evaluate(const gim_expression *expression, gim_session *session, bool is_drawn,
                             gim_value *value, gim_error *err) {
    gim_stage *stage = gim_scene_image(session->scene);
    g_auto(gim_build) build = {0};
    if (!gim_stage_build(stage, &expression->variant, &build, err) ||
        !bring_to_frame(session, is_drawn, err) ||
        !gim_stage_feed(stage, build.program, session->playback, NULL, err))
        return false;
    bool cut_short;
    gim_region pixel = gim_region_pixel(gim_region_of_stage(stage, session->playback, 0), 0, 0);
    g_autoptr(GArray) records =
        gim_records_read(build.program, stage->pass, pixel, GIM_MAX_RECORDS, &cut_short);
    if (!gim_gpu_check(session->gpu, session->allow_cut_loops, err))
        return false;
    if (!records->len || cut_short)
        return gim_fail(err, GIM_CODE_NO_VALUE,
                        "the expression has no value: it discards the fragment");
    *value = g_array_index(records, gim_record, records->len - 1).value;
    return true;
}
