#include "inspect/records.h"

enum { RECORDS_A_ROW = 128 };

gim_region gim_region_of_stage(const gim_stage *stage, const gim_playback *playback, int face) {
    gim_region region = {.face = face};
    gim_stage_size(stage, playback, &region.frame_width, &region.frame_height);
    region.width = region.frame_width;
    region.height = region.frame_height;
    return region;
}

gim_region gim_region_pixel(gim_region frame, int x, int y) {
    frame.x = x;
    frame.y = y;
    frame.width = frame.height = 1;
    return frame;
}

static gim_texel *read_and_clear(gim_gpu *gpu, gim_texture *target) {
    gim_texel *texels = g_new0(gim_texel, (size_t)target->width * target->height);
    gim_texture_read(gpu, target, 0, (int[]){0, 0, target->width, target->height}, GL_UNSIGNED_INT,
                     texels);
    gim_texture_clear(target);
    return texels;
}

gim_texel *gim_instrument_draw(gim_program *program, const gim_pass *pass, gim_region region) {
    gim_texture target = {0};
    gim_texture_shape(program->gpu, &target, GL_TEXTURE_2D, GL_RGBA32UI, region.width,
                      region.height, false);
    region.target = &target;
    region.target_x = region.target_y = 0;
    gim_draw(program, pass, &region);
    return read_and_clear(program->gpu, &target);
}

/* Draws the pixel once for each record from `first`, with its whole 2x2 block so that derivatives
 * are as in the frame. */
static gim_texel *draw_stream(gim_program *program, const gim_pass *pass, gim_region pixel,
                              int first, int count) {
    int columns = MIN(count, RECORDS_A_ROW), rows = (count + columns - 1) / columns;
    gim_texture target = {0};
    gim_texture_shape(program->gpu, &target, GL_TEXTURE_2D, GL_RGBA32UI, 2 * columns, 2 * rows,
                      false);
    gim_region block = {pixel.frame_width, pixel.frame_height, pixel.x & ~1, pixel.y & ~1, 2, 2,
                        &target,           pixel.face};
    for (int i = 0; i < count; i++) {
        block.target_x = 2 * (i % columns);
        block.target_y = 2 * (i / columns);
        GIM_SET(program, "gim_wanted_record", first + i);
        gim_draw(program, pass, &block);
    }
    g_autofree gim_texel *blocks = read_and_clear(program->gpu, &target);
    gim_texel *stream = g_new0(gim_texel, count);
    for (int i = 0; i < count; i++)
        stream[i] = blocks[(2 * (i / columns) + pixel.y % 2) * 2 * columns + 2 * (i % columns) +
                           pixel.x % 2];
    return stream;
}

GArray *gim_records_read(gim_program *program, const gim_pass *pass, gim_region pixel, int most,
                         bool *cut_short) {
    GArray *records = GIM_ARRAY(gim_record);
    g_autofree gim_texel *total = draw_stream(program, pass, pixel, -1, 1);
    int count = (int)MIN(total->words[0], (uint32_t)most);
    *cut_short = total->words[0] > (uint32_t)most;
    g_autofree gim_texel *stream = count ? draw_stream(program, pass, pixel, 0, count) : NULL;
    for (int at = 0; at < count;) {
        const uint32_t *header = stream[at++].words;
        gim_record record = {
            (int)header[0],
            header[1],
            {header[2] % 4, CLAMP(header[3] % 16, 1, 4), CLAMP(header[3] / 16, 1, 4), {0}}};
        gim_value *value = &record.value;
        if (at + value->columns > count)
            break;
        for (int i = 0; i < value->rows * value->columns; i++)
            value->data[i] = gim_scalar_from_bits(
                value->scalar, stream[at + i / value->rows].words[i % value->rows]);
        at += value->columns;
        g_array_append_val(records, record);
    }
    return records;
}

char *gim_site_text(const gim_assembly *assembly, int site, bool arguments_only) {
    const gim_outline *outline = assembly->fragment.outline;
    if (!gim_outline_is(outline, site + 1, "("))
        return g_strdup("");
    int first = arguments_only ? site + 2 : site,
        end = outline->partner[site + 1] + !arguments_only;
    return gim_tokens_text(outline->tokens + first, end - first);
}

json_t *gim_site_json(const gim_assembly *assembly, int site) {
    gim_error place = {0};
    gim_error_locate(&place, gim_stage_token(&assembly->fragment, site));
    json_t *object = gim_error_json(&place, "");
    json_object_del(object, "severity");
    json_object_del(object, "message");
    return object;
}

json_t *gim_value_describe(json_t *object, const gim_value *value) {
    gim_type type = gim_value_type(value);
    g_autofree char *name = gim_type_name(type);
    g_autofree char *text = gim_value_text(type, value->data);
    json_object_update_new(object, json_pack("{sssoss}", "type", name, "value",
                                             gim_value_json(type, value->data), "text", text));
    return object;
}

json_t *gim_print_json(const gim_assembly *assembly, const gim_record *record) {
    json_t *print = gim_site_json(assembly, record->site);
    g_autofree char *expression = gim_site_text(assembly, record->site, true);
    json_object_set_new(print, "expression", json_string(expression));
    return gim_value_describe(print, &record->value);
}
