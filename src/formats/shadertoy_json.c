#include "formats/shadertoy_json.h"

const gim_shadertoy_slot GIM_SHADERTOY_SLOTS[] = {
    {.kind = GIM_PASS_BUFFER,
     .name = "Buffer A",
     .id = "4dXGR8",
     .number = 257,
     .icon = "buffer00.png"},
    {.kind = GIM_PASS_BUFFER,
     .name = "Buffer B",
     .id = "XsXGR8",
     .number = 258,
     .icon = "buffer01.png"},
    {.kind = GIM_PASS_BUFFER,
     .name = "Buffer C",
     .id = "4sXGR8",
     .number = 259,
     .icon = "buffer02.png"},
    {.kind = GIM_PASS_BUFFER,
     .name = "Buffer D",
     .id = "XdfGR8",
     .number = 260,
     .icon = "buffer03.png"},
    {.kind = GIM_PASS_CUBE,
     .name = "Cube A",
     .id = "4dX3Rr",
     .number = 41,
     .icon = "cubemap00.png"},
};

const gim_choice GIM_SHADERTOY_INPUT_TYPES[] = {
    {.name = "buffer", .value = GIM_INPUT_PASS},
    {.name = "texture", .value = GIM_INPUT_IMAGE},
    {.name = "cubemap", .value = GIM_INPUT_CUBEMAP},
    {.name = "volume", .value = GIM_INPUT_VOLUME},
    {.name = "music", .value = GIM_INPUT_AUDIO},
    {.name = "musicstream", .value = GIM_INPUT_AUDIO},
    {.name = "video", .value = GIM_INPUT_VIDEO},
    {.name = "keyboard", .value = GIM_INPUT_KEYBOARD},
    {.name = "mic", .value = GIM_INPUT_MICROPHONE},
    {.name = "webcam", .value = GIM_INPUT_WEBCAM},
    {0},
};

const gim_choice GIM_SHADERTOY_PASS_TYPES[] = {
    {.name = "sound", .value = GIM_PASS_SOUND},
    {.name = "buffer", .value = GIM_PASS_BUFFER},
    {.name = "cubemap", .value = GIM_PASS_CUBE},
    {.name = "image", .value = GIM_PASS_IMAGE},
    {0},
};

const gim_choice GIM_SHADERTOY_FILTERS[] = {
    {.name = "nearest", .value = GIM_NEAREST},
    {.name = "linear", .value = GIM_LINEAR},
    {.name = "mipmap", .value = GIM_LINEAR_MIPMAP_LINEAR},
    {0},
};

const char *gim_shadertoy_info(const json_t *shader, const char *key) {
    return gim_json_string(json_object_get(shader, "info"), key);
}

static bool add_shader(json_t *shaders, json_t *shader, const char *path, gim_error *err) {
    if (json_object_get(shader, "Shader"))
        shader = json_object_get(shader, "Shader");
    if (json_object_get(shader, "Error"))
        return gim_fail(err, GIM_CODE_BAD_FILE,
                        "'%s' holds an error from Shadertoy, not a shader: %s", path,
                        gim_json_string(shader, "Error"));
    if (!json_is_array(json_object_get(shader, "renderpass")))
        return gim_fail(err, GIM_CODE_BAD_FILE,
                        "'%s' is not Shadertoy JSON: it has no \"renderpass\" array", path);
    json_array_append(shaders, shader);
    return true;
}

json_t *gim_shadertoy_parse(const char *path, const char *text, gim_error *err) {
    json_error_t problem;
    g_autoptr(json_t) document = gim_json_parse(text, &problem);
    if (!document) {
        gim_error_set(err, GIM_CODE_BAD_FILE, "not valid JSON: %s", problem.text);
        gim_error_set_range(err, &(gim_range){.path = path,
                                              .line = MAX(problem.line, 1),
                                              .column = MAX(problem.column, 0),
                                              .source_line = ""});
        return NULL;
    }
    g_autoptr(json_t) shaders = json_array();
    json_t *list = json_is_array(document) ? document : json_object_get(document, "shaders");
    if (!json_is_array(list) && !add_shader(shaders, document, path, err))
        return NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_shader(shaders, json_array_get(list, i), path, err))
            return NULL;
    if (!json_array_size(shaders))
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' holds no shader", path);
    return g_steal_pointer(&shaders);
}

json_t *gim_shadertoy_pick(const json_t *shaders, const char *pick, gim_error *err) {
    int count = (int)json_array_size(shaders), number = 1;
    for (int i = 0; pick && i < count; i++) {
        json_t *shader = json_array_get(shaders, i);
        if (gim_equal(pick, gim_shadertoy_info(shader, "id")) ||
            gim_equal(pick, gim_shadertoy_info(shader, "name")))
            return shader;
    }
    if (pick && !gim_integer_read(pick, 1, count, &number, NULL))
        return gim_fail_null(err, GIM_CODE_UNKNOWN_SHADER, "none of the %d shaders is '%s'", count,
                             pick);
    return json_array_get(shaders, number - 1);
}
