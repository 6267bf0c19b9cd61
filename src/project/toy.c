#include "project/toy.h"

#include "base/json.h"

const gim_toy_output GIM_TOY_OUTPUT[] = {
    {"Buffer A", "4dXGR8", 257, "buffer00.png"}, {"Buffer B", "XsXGR8", 258, "buffer01.png"},
    {"Buffer C", "4sXGR8", 259, "buffer02.png"}, {"Buffer D", "XdfGR8", 260, "buffer03.png"},
    {"Cube A", "4dX3Rr", 41, "cubemap00.png"},
};

const char *const GIM_TOY_INPUT_TYPES[] = {"",      "buffer", "texture",  "cubemap", "volume",
                                           "music", "video",  "keyboard", "mic",     "webcam"};
const char *const GIM_TOY_PASS_TYPES[] = {"sound", "buffer", "cubemap", "image"};

bool gim_toy_is_json(const char *path, const char *text) {
    char first = text[strspn(text, " \t\n")];
    return first == '{' || first == '[' || gim_has_extension(path, "json");
}

const char *gim_toy_info(const json_t *shader, const char *key) {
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

json_t *gim_toy_parse(const char *path, const char *text, gim_error *err) {
    json_error_t problem;
    g_autoptr(json_t) document = gim_json_parse(text, &problem);
    if (!document) {
        gim_error_set(err, GIM_CODE_BAD_FILE, "not valid JSON: %s", problem.text);
        if (err) {
            gim_copy_text(err->path, sizeof err->path, path);
            err->line = MAX(problem.line, 1);
            err->column = MAX(problem.column, 0);
        }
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

json_t *gim_toy_pick(const json_t *shaders, const char *pick, gim_error *err) {
    int count = (int)json_array_size(shaders), number = 1;
    for (int i = 0; pick && i < count; i++) {
        json_t *shader = json_array_get(shaders, i);
        if (gim_equal(pick, gim_toy_info(shader, "id")) ||
            gim_equal(pick, gim_toy_info(shader, "name")))
            return shader;
    }
    if (pick && !gim_integer_read(pick, 1, count, &number, NULL))
        return gim_fail_null(
            err, GIM_CODE_UNKNOWN_SHADER,
            "none of the %d shaders is '%s'; `gimbal import FILE --list` shows them", count, pick);
    return json_array_get(shaders, number - 1);
}
