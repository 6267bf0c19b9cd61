#include "inspect/probe.h"

bool gim_probe_prepare(gim_stage *stage, gim_build *build, const gim_variant *variant,
                       const gim_playback *playback, gim_error *err) {
    if (!build->program && !gim_stage_build(stage, variant, build, err)) {
        gim_build_clear(build);
        return false;
    }
    return gim_stage_feed(stage, build->program, playback, NULL, err);
}

static bool read_value(gim_stage *stage, const gim_playback *playback, gim_region pixel,
                       double rgba[4], gim_error *err) {
    gim_gpu *gpu = stage->scene->gpu;
    gim_texture block = {0}, *source = gim_stage_result(stage);
    int at[4] = {pixel.x, pixel.y, 1, 1};
    if (!source->id || source->format == GL_RGBA8 || source->width != pixel.frame_width) {
        if (!gim_stage_feed(stage, stage->build.program, playback, NULL, err))
            return false;
        gim_texture_shape(gpu, source = &block, GL_TEXTURE_2D, GL_RGBA32F, 2, 2, false);
        gim_draw(stage->build.program, stage->pass,
                 &(gim_region){pixel.frame_width, pixel.frame_height, pixel.x & ~1, pixel.y & ~1, 2,
                               2, &block});
        at[0] %= 2;
        at[1] %= 2;
    }
    float values[4] = {0};
    gim_texture_read(gpu, source, pixel.face, at, GL_FLOAT, values);
    gim_texture_clear(&block);
    for (int i = 0; i < 4; i++)
        rgba[i] = values[i];
    return true;
}

static json_t *read_prints(gim_stage *stage, gim_build *build, const gim_playback *playback,
                           gim_region pixel, int most, bool *cut_short, gim_error *err) {
    *cut_short = false;
    if (!build->program && !gim_unit_mentions(stage->pass->fragment, "gim_print"))
        return json_array();
    gim_variant variant = {&GIM_INSTRUMENT_RECORDS, .guard = stage->scene->desc.guard};
    if (!gim_probe_prepare(stage, build, &variant, playback, err))
        return NULL;
    g_autoptr(GArray) records =
        gim_records_read(build->program, stage->pass, pixel, most, cut_short);
    json_t *prints = json_array();
    GIM_EACH (gim_record, record, records)
        json_array_append_new(prints, gim_print_json(build->assembly, record));
    return prints;
}

json_t *gim_probe_pixel(gim_stage *stage, gim_build *build, const gim_playback *playback,
                        gim_region pixel, int most, gim_error *err) {
    gim_value color = {GIM_FLOAT, 4, 1, {0}};
    bool cut_short, finite = true;
    json_t *prints = read_value(stage, playback, pixel, color.data, err)
                         ? read_prints(stage, build, playback, pixel, most, &cut_short, err)
                         : NULL;
    if (!prints)
        return NULL;
    for (int i = 0; i < 4; i++)
        finite &= isfinite(color.data[i]) != 0;
    json_t *report = gim_value_describe(json_pack("{s[ii]}", "pixel", pixel.x, pixel.y), &color);
    json_object_update_new(report, json_pack("{sbsosb}", "finite", finite, "prints", prints,
                                             "more_prints", cut_short));
    return report;
}
