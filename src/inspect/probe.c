/* One pixel's colour and prints. */
#include "inspect/area.h"
#include "inspect/prints.h"

static bool read_color(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region pixel,
                       gim_probe *probe, gim_error *err) {
    float rgba[4] = {0};
    if (!gim_gpu_pass_read(gpu_pass, playback, pixel, true, rgba, err))
        return false;
    probe->color = (gim_value){.scalar = GIM_FLOAT, .rows = 4, .columns = 1};
    probe->is_finite = true;
    for (int i = 0; i < GIM_COUNT(rgba); i++) {
        probe->color.data[i] = rgba[i];
        probe->is_finite &= isfinite(rgba[i]) != 0;
    }
    return true;
}

static bool read_prints(gim_gpu_pass *gpu_pass, const gim_playback *playback, gim_region pixel,
                        int max_records, gim_probe *probe, gim_error *err) {
    if (!gim_unit_mentions(gpu_pass->pass->fragment, "gim_print"))
        return true;
    const gim_build *build =
        gim_gpu_pass_use_instrument(gpu_pass, &GIM_INSTRUMENT_RECORDS, playback, err);
    if (!build)
        return false;
    g_autoptr(GArray) records = gim_records_read(build->program, gpu_pass->pass, pixel, max_records,
                                                 &probe->has_more_prints);
    gim_arena *arena = gim_result_arena(probe);
    GArray *prints = GIM_ARRAY(gim_print);
    GIM_EACH (gim_record, record, records)
        if (record->role == GIM_ROLE_PRINTED) {
            gim_print print = gim_print_of(build->assembly, record, arena);
            g_array_append_val(prints, print);
        }
    probe->prints = gim_arena_take_array(arena, prints, &probe->print_count);
    return true;
}

gim_probe *gim_shader_probe(gim_shader *shader, const gim_area *area, int max_records,
                            gim_error *err) {
    gim_area corner = *area;
    corner.width = 1;
    corner.height = 1;
    gim_region pixel;
    gim_gpu_pass *gpu_pass = gim_area_resolve(shader, &corner, &pixel, err);
    if (!gpu_pass)
        return NULL;
    gim_probe *probe = gim_result_new(sizeof *probe);
    probe->x = pixel.x;
    probe->y = pixel.y;
    if (read_color(gpu_pass, shader->drawn, pixel, probe, err) &&
        read_prints(gpu_pass, shader->drawn, pixel, CLAMP(max_records, 0, GIM_MAX_RECORDS), probe,
                    err) &&
        gim_session_check_gpu(shader, err))
        return probe;
    gim_result_free(probe);
    return NULL;
}
