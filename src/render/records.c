#include "render/records.h"

gim_region gim_region_pixel(gim_region frame, int x, int y) {
    frame.x = x;
    frame.y = y;
    frame.width = 1;
    frame.height = 1;
    return frame;
}

static gim_texture new_target(gim_gpu *gpu, int width, int height) {
    gim_texture target = {0};
    gim_texture_shape(gpu, &target, GL_TEXTURE_2D, GL_RGBA32UI, width, height, false);
    return target;
}

static gim_texel *read_and_clear(gim_gpu *gpu, gim_texture *target) {
    gim_texel *texels = g_new0(gim_texel, (size_t)target->width * target->height);
    gim_texture_read(gpu, target, 0, (int[]){0, 0, target->width, target->height}, GL_UNSIGNED_INT,
                     texels);
    gim_texture_clear(target);
    return texels;
}

gim_texel *gim_instrument_draw(gim_program *program, const gim_pass *pass, gim_region region) {
    gim_texture target = new_target(program->gpu, region.width, region.height);
    region.target = &target;
    region.target_x = 0;
    region.target_y = 0;
    gim_draw(program, pass, &region);
    return read_and_clear(program->gpu, &target);
}

/* Derivatives are taken across 2x2 pixels, so a program that has any must shade the pixel's whole
 * block for each record. Varyings are interpolated across a block too. */
static int block_side(const gim_program *program) {
    return program->translation->takes_derivatives || program->translation->vertex ? 2 : 1;
}

/* Makes `count` blocks of the target each shade the pixel's block. */
static void draw_blocks(gim_program *program, const gim_pass *pass, gim_region pixel,
                        gim_texture *target, int count) {
    int side = block_side(program);
    GIM_SET(program, "gim_block_shift", side - 1);
    gim_region region = {.frame_width = pixel.frame_width,
                         .frame_height = pixel.frame_height,
                         .x = pixel.x - pixel.x % side,
                         .y = pixel.y - pixel.y % side,
                         .width = target->width,
                         .height = target->height,
                         .target = target,
                         .face = pixel.face};
    if (!program->translation->vertex) {
        gim_draw(program, pass, &region);
        return;
    }
    /* Varyings come from the rasteriser, so the meshes must be drawn again over each block. */
    region.width = side;
    region.height = side;
    for (int i = 0; i < count; i++) {
        region.target_x = side * (i % GIM_RECORDS_PER_ROW);
        region.target_y = side * (i / GIM_RECORDS_PER_ROW);
        gim_draw(program, pass, &region);
    }
}

gim_texel *gim_stream_read(gim_program *program, const gim_pass *pass, gim_region pixel, int first,
                           int count) {
    int side = block_side(program);
    int width = side * MIN(count, GIM_RECORDS_PER_ROW);
    int height = side * ((count - 1) / GIM_RECORDS_PER_ROW + 1);
    gim_texture target = new_target(program->gpu, width, height);
    GIM_SET(program, "gim_first_record", first);
    draw_blocks(program, pass, pixel, &target, count);
    g_autofree gim_texel *texels = read_and_clear(program->gpu, &target);

    gim_texel *stream = g_new(gim_texel, count);
    for (int i = 0; i < count; i++) {
        int x = side * (i % GIM_RECORDS_PER_ROW) + pixel.x % side;
        int y = side * (i / GIM_RECORDS_PER_ROW) + pixel.y % side;
        stream[i] = texels[y * width + x];
    }
    return stream;
}

static bool is_valid_site(const gim_program *program, uint32_t role, uint32_t site) {
    switch (role) {
    case GIM_ROLE_PRINTED: return site < program->translation->printed_parts->len;
    case GIM_ROLE_ACTUAL:
    case GIM_ROLE_EXPECTED:
    case GIM_ROLE_TOLERANCE:
    case GIM_ROLE_INPUT: return site < (uint32_t)program->token_count;
    case GIM_ROLE_OPERAND:
    case GIM_ROLE_RESULT: return site >= 1 && site <= program->translation->operations->len;
    default: return false;
    }
}

static bool is_valid_type(uint32_t scalar, uint32_t rows, uint32_t columns) {
    if (rows < 1 || rows > 4 || columns < 1 || columns > 4)
        return false;
    if (columns > 1)
        return scalar == GIM_FLOAT && rows > 1;
    return scalar == GIM_FLOAT || scalar == GIM_INT || scalar == GIM_UINT || scalar == GIM_BOOL;
}

/* Reads the value that starts at `stream`, which has `length` records left. A driver that cuts
 * loops short, or is at fault, can write anything, so this checks every field. */
static bool decode(const gim_program *program, const gim_texel *stream, int length,
                   gim_record *record) {
    uint32_t site = stream->words[0];
    uint32_t role = stream->words[1];
    uint32_t scalar = stream->words[2];
    uint32_t rows = stream->words[3] % GIM_COLUMN_FACTOR;
    uint32_t columns = stream->words[3] / GIM_COLUMN_FACTOR;
    if (!is_valid_site(program, role, site) || !is_valid_type(scalar, rows, columns) ||
        1 + (int)columns > length)
        return false;
    *record = (gim_record){.site = (int)site,
                           .role = role,
                           .value = {.scalar = scalar, .rows = (int)rows, .columns = (int)columns}};
    if (role == GIM_ROLE_PRINTED) {
        const gim_site *part = &g_array_index(program->translation->printed_parts, gim_site, site);
        record->site = part->token;
        record->part = part->name;
    }
    for (uint32_t column = 0; column < columns; column++)
        for (uint32_t row = 0; row < rows; row++)
            record->value.data[column * rows + row] =
                gim_scalar_from_bits(scalar, stream[1 + column].words[row]);
    return true;
}

GArray *gim_records_read(gim_program *program, const gim_pass *pass, gim_region pixel, int max,
                         bool *cut_short) {
    GArray *records = GIM_ARRAY(gim_record);
    g_autofree gim_texel *answer = gim_stream_read(program, pass, pixel, GIM_ASK_FOR_LENGTH, 1);
    uint32_t length = answer->words[0];
    int count = (int)MIN(length, (uint32_t)max);
    g_autofree gim_texel *stream = count ? gim_stream_read(program, pass, pixel, 0, count) : NULL;
    int at = 0;
    gim_record record;
    while (at < count && decode(program, stream + at, count - at, &record)) {
        g_array_append_val(records, record);
        at += 1 + record.value.columns;
    }
    *cut_short = (uint32_t)at < length;
    return records;
}
