#include "inspect/expression_picture.h"

#include "inspect/area.h"
#include "inspect/value_map.h"

static bool refuse_type(const gim_shader *shader, const char *type, const char *advice,
                        gim_error *err) {
    return gim_fail(err, GIM_CODE_SEMANTIC, "'%s' is %s, and so is no picture; show %s",
                    shader->expression->info.text, type, advice);
}

/* The type has no rows if no pixel has a value. */
static bool read_type(const gim_shader *shader, gim_values *values, gim_error *err) {
    uint32_t word = 0;
    for (size_t i = 0; i < gim_values_count(values) && !word; i++)
        word = values->texels[i].words[GIM_TYPE_WORD];
    values->type = (gim_type){.scalar = (gim_scalar)(word / GIM_TYPE_BASE / GIM_TYPE_BASE),
                              .columns = (int)(word / GIM_TYPE_BASE % GIM_TYPE_BASE),
                              .rows = (int)(word % GIM_TYPE_BASE)};
    if (values->type.columns <= 1)
        return true;
    g_autofree char *name = gim_type_name(values->type);
    g_autofree char *type = g_strconcat("a ", name, NULL);
    return refuse_type(shader, type, "one of its columns", err);
}

static gim_gpu_pass *pass_of(const gim_shader *shader) {
    return &shader->scene->passes[shader->expression->info.pass];
}

/* The caller clears `values`, also after a failure. */
static bool draw_values(gim_shader *shader, const gim_playback *playback, gim_region region,
                        bool wants_fourth, gim_values *values, gim_error *err) {
    gim_error problem;
    *values = (gim_values){.width = region.width, .height = region.height};
    values->texels = gim_draw_values(pass_of(shader), playback, region, false, &problem);
    if (!values->texels) {
        /* The instrument has no gim_print for these. */
        if (problem.status == GIM_ERR_SHADER && strstr(problem.message, "gim_print"))
            return refuse_type(shader, "a struct, an array, a sampler or void",
                               "a scalar or a vector", err);
        if (err)
            *err = problem;
        return false;
    }
    if (!read_type(shader, values, err))
        return false;
    if (!wants_fourth || values->type.rows < 4)
        return true;
    values->fourths = gim_draw_values(pass_of(shader), playback, region, true, err);
    return values->fourths != NULL;
}

static gim_expression_sample sample_at(const gim_values *values, size_t pixel) {
    gim_expression_sample sample = {.is_reached = gim_values_has(values, pixel),
                                    .color = {.scalar = GIM_FLOAT, .rows = 4, .columns = 1}};
    if (!sample.is_reached)
        return sample;
    gim_type type = values->type;
    sample.value = (gim_value){.scalar = type.scalar, .rows = type.rows, .columns = 1};
    sample.color.data[3] = 1;
    for (int i = 0; i < type.rows; i++) {
        sample.value.data[i] = gim_values_at(values, pixel, i);
        sample.color.data[i] = (float)sample.value.data[i];
    }
    if (type.rows == 1) {
        sample.color.data[1] = sample.color.data[0];
        sample.color.data[2] = sample.color.data[0];
    }
    return sample;
}

static bool check_chosen(const gim_shader *shader, gim_error *err) {
    if (!shader->expression)
        return gim_fail(err, GIM_CODE_ARGUMENT, "no expression has been chosen");
    return true;
}

bool gim_shader_sample_expression(gim_shader *shader, const gim_area *area,
                                  gim_expression_sample *sample, gim_error *err) {
    if (!check_chosen(shader, err))
        return false;
    if (area->pass != shader->expression->info.pass)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the expression is in another pass");
    gim_area pixel = *area;
    pixel.width = 1;
    pixel.height = 1;
    gim_region block;
    if (!gim_area_resolve(shader, &pixel, &block, err))
        return false;
    /* The pixel's whole 2x2 block is drawn, to keep the frame's derivatives. */
    block.x -= pixel.x % 2;
    block.y -= pixel.y % 2;
    block.width = 2;
    block.height = 2;
    g_auto(gim_values) values = {0};
    if (!draw_values(shader, shader->drawn, block, true, &values, err))
        return false;
    *sample = sample_at(&values, pixel.y % 2 * 2 + pixel.x % 2);
    return true;
}

bool gim_map_raw_values(gim_shader *shader, const gim_playback *playback, int face,
                        gim_error *err) {
    gim_region frame = gim_gpu_pass_frame(pass_of(shader), playback, face);
    g_auto(gim_values) values = {0};
    if (!draw_values(shader, playback, frame, true, &values, err))
        return false;
    g_autoptr(gim_image) image = gim_image_new(frame.width, frame.height, 1, 4, true);
    for (size_t pixel = 0; pixel < gim_values_count(&values); pixel++) {
        gim_value color = sample_at(&values, pixel).color;
        for (int i = 0; i < 4; i++)
            gim_image_set(image, 4 * pixel + i, color.data[i]);
    }
    gim_texture_upload(&pass_of(shader)->map, GL_TEXTURE_2D, 0, image, false);
    return true;
}

bool gim_shader_map_expression(gim_shader *shader, gim_legend *legend, gim_error *err) {
    if (!check_chosen(shader, err))
        return false;
    gim_gpu_pass *gpu_pass = gim_session_drawn_pass(shader, shader->expression->info.pass, err);
    if (!gpu_pass)
        return false;
    bool is_coarse = gpu_pass->drawn.coarseness > 0 && !gpu_pass->is_stale;
    gim_region region =
        is_coarse ? gpu_pass->drawn : gim_gpu_pass_frame(gpu_pass, shader->drawn, 0);
    g_auto(gim_values) values = {0};
    if (!draw_values(shader, shader->drawn, region, false, &values, err))
        return false;
    g_autoptr(gim_image) map = gim_value_map(&values, region.coarseness + 1, legend);
    gim_texture_upload(&gpu_pass->map, GL_TEXTURE_2D, 0, map, false);
    return true;
}
