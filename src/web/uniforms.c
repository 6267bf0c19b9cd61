/* How the player feeds each uniform: from one of its own values, a parameter, or a constant. */
#include "compile/samplers.h"
#include "web/writer.h"

static const double NO_TRANSFORM[] = {1, 1, 0, 0};

/* Those that the renderer sets draw by draw. Any other private uniform stays zero. */
static const struct {
    const char *name;
    const char *in_page;
    const double *values; /* in place of `in_page`, in a pass that is not the Image pass */
} DRAW_UNIFORMS[] = {
    {.name = GIM_PLACEMENT, .in_page = "magnifiedPlacement", .values = NO_TRANSFORM},
    {.name = "gim_window", .in_page = "magnifiedWindow", .values = NO_TRANSFORM},
    {.name = "gim_frame_size", .in_page = "resolution"},
    {.name = "gim_face", .in_page = "faceMatrix"},
    {.name = "iMesh", .in_page = "mesh"},
};

static json_t *setter_json(gim_type type) {
    static const char *const SUFFIXES[] = {
        [GIM_FLOAT] = "f", [GIM_INT] = "i", [GIM_UINT] = "ui", [GIM_BOOL] = "i"};
    if (type.columns == 1)
        return json_sprintf("uniform%d%sv", type.rows, SUFFIXES[type.scalar]);
    if (type.columns == type.rows)
        return json_sprintf("uniformMatrix%dfv", type.rows);
    return json_sprintf("uniformMatrix%dx%dfv", type.columns, type.rows);
}

/* The player's name for the row's value, or NULL. */
static const char *name_in_page(const gim_host_uniform *row) {
    if (row->same_as)
        row = gim_host_uniform_find(row->same_as);
    if (row->in_page || !row->compute)
        return row->in_page;
    for (const gim_host_uniform *common = GIM_HOST_UNIFORMS; common->info.name; common++)
        if (common->compute == row->compute)
            return common->in_page;
    return NULL;
}

/* Says whether the uniform is one of DRAW_UNIFORMS. */
static bool feed_by_draw(json_t *json, const gim_uniform *uniform, const gim_pass *pass) {
    for (int i = 0; i < GIM_COUNT(DRAW_UNIFORMS); i++) {
        if (!uniform->is_host || !gim_equal(uniform->name, DRAW_UNIFORMS[i].name))
            continue;
        if (!DRAW_UNIFORMS[i].values || pass->kind == GIM_PASS_IMAGE)
            json_object_set_new(json, "host", json_string(DRAW_UNIFORMS[i].in_page));
        else
            json_object_set_new(
                json, "values",
                gim_page_numbers(DRAW_UNIFORMS[i].values, gim_type_components(uniform->type)));
        return true;
    }
    return gim_uniform_is_private(uniform);
}

static void name_input(json_t *json, const char *sampler, const gim_translation *translation,
                       GPtrArray *inputs) {
    int channel = gim_translation_channel(translation, sampler);
    guint index = 0;
    if (g_ptr_array_find(inputs, gim_inputs_find(inputs, sampler, channel), &index))
        json_object_set_new(json, "input", json_integer(index));
}

/* Passes may disagree on a parameter's type, and then only those that agree with the first have
 * its controls. */
static bool has_controls(const gim_page_writer *writer, const gim_uniform *uniform,
                         const gim_pass *pass) {
    const gim_parameter *parameter = gim_parameters_find(writer->parameters, uniform->name);
    return gim_uniform_is_parameter(uniform, pass) && parameter && parameter->is_used &&
           memcmp(&parameter->type, &uniform->type, sizeof uniform->type) == 0;
}

static void feed_as_set(json_t *json, const gim_page_writer *writer, const gim_uniform *uniform,
                        const gim_frame_inputs *frame) {
    g_autofree double *values = gim_uniform_new_values(uniform);
    gim_uniform_compute(uniform, frame, values);
    json_object_set_new(json, "values",
                        gim_page_numbers(values, gim_type_components(uniform->type)));
    if (has_controls(writer, uniform, frame->pass))
        json_object_set_new(json, "parameter", gim_json_text(uniform->name));
}

json_t *gim_page_uniforms(gim_page_writer *writer, const gim_pass *pass,
                          const gim_translation *translation, GPtrArray *inputs, gim_error *err) {
    const unsigned CHANGING = GIM_HOST_ANIMATED | GIM_HOST_CAMERA | GIM_HOST_HOVER;
    gim_frame_inputs frame = {.playback = writer->playback, .pass = pass};
    g_autoptr(json_t) list = json_array();
    GIM_EACH (gim_uniform, uniform, translation->uniforms) {
        if (uniform->sampler || !uniform->referenced)
            continue;
        json_t *json =
            json_pack("{s:s, s:o, s:i}", "symbol", uniform->symbol, "setter",
                      setter_json(uniform->type), "count", gim_type_components(uniform->type));
        json_array_append_new(list, json);
        if (feed_by_draw(json, uniform, pass))
            continue;
        const gim_host_uniform *row = gim_uniform_feeder(uniform, &frame);
        const char *name = row ? name_in_page(row) : NULL;
        if (!name && row && (row->flags & CHANGING))
            return gim_fail_null(err, GIM_CODE_UNPORTABLE, "a page cannot feed the uniform '%s'",
                                 uniform->name);
        if (!name) {
            feed_as_set(json, writer, uniform, &frame);
            continue;
        }
        writer->host_flags |= row->flags;
        json_object_set_new(json, "host", json_string(name));
        if (row->sampler)
            name_input(json, row->sampler, translation, inputs);
    }
    return g_steal_pointer(&list);
}

static json_t *parameter_json(const gim_parameter *parameter, const gim_playback *playback) {
    g_autofree double *values = g_new(double, parameter->count);
    gim_parameter_read(playback, parameter->name, parameter->type, parameter->defaults, values);
    g_autofree char *scalar =
        gim_type_name((gim_type){.scalar = parameter->type.scalar, .rows = 1, .columns = 1});
    json_t *json = json_object();
    json_object_set_new(json, "name", gim_json_text(parameter->name));
    json_object_set_new(json, "scalar", json_string(scalar));
    json_object_set_new(json, "rows", json_integer(parameter->type.rows));
    json_object_set_new(json, "values", gim_page_numbers(values, (int)parameter->count));
    json_object_set_new(json, "min", json_real(parameter->min));
    json_object_set_new(json, "max", json_real(parameter->max));
    json_object_set_new(json, "step", json_real(parameter->step));
    json_object_set_new(json, "isColor", json_boolean(parameter->hint == GIM_HINT_COLOR));
    return json;
}

json_t *gim_page_parameters(const gim_page_writer *writer) {
    json_t *list = json_array();
    for (size_t i = 0; gim_parameters_at(writer->parameters, i); i++) {
        const gim_parameter *parameter = gim_parameters_at(writer->parameters, i);
        if (parameter->is_used)
            json_array_append_new(list, parameter_json(parameter, writer->playback));
    }
    return list;
}
