/* A shader as a web page, through the public API. */
#include "project/shapes.h"
#include "session/session.h"
#include "web/writer.h"

void gim_page_add_file(gim_page_writer *writer, const char *path) {
    if (!g_ptr_array_find_with_equal_func(writer->files, path, g_str_equal, NULL))
        g_ptr_array_add(writer->files, (char *)path);
}

static json_t *number_json(double value) {
    if (isnan(value))
        return json_string("NaN");
    if (isinf(value))
        return json_string(value < 0 ? "-Infinity" : "Infinity");
    return json_real(value);
}

json_t *gim_page_numbers(const double *values, int count) {
    json_t *numbers = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(numbers, number_json(values[i]));
    return numbers;
}

static json_t *face_matrices_json(void) {
    json_t *faces = json_array();
    for (int face = 0; face < GIM_CUBE_FACES; face++)
        json_array_append_new(
            faces, gim_page_numbers(GIM_FACE_MATRICES[face], GIM_COUNT(GIM_FACE_MATRICES[face])));
    return faces;
}

static json_t *data_json(gim_page_writer *writer, gim_error *err) {
    g_autoptr(json_t) passes = gim_page_passes(writer, err);
    if (!passes)
        return NULL;
    if (writer->image_has_history && gim_is_magnified(&writer->playback->camera.now.magnification))
        return gim_fail_null(err, GIM_CODE_ARGUMENT, GIM_CANNOT_MAGNIFY);
    bool reads_camera = writer->host_flags & GIM_HOST_CAMERA;
    bool is_animated = writer->has_state || (writer->host_flags & GIM_HOST_ANIMATED);
    json_t *data = json_object();
    json_object_set_new(data, "start", gim_page_start(writer));
    json_object_set_new(data, "parameters", gim_page_parameters(writer));
    json_object_set_new(data, "hasState", json_boolean(writer->has_state));
    json_object_set_new(data, "isAnimated", json_boolean(is_animated));
    json_object_set_new(data, "readsCamera", json_boolean(reads_camera));
    json_object_set_new(data, "magnifies",
                        json_boolean(!reads_camera && !writer->image_has_history));
    json_object_set_new(data, "readsHover", json_boolean(writer->host_flags & GIM_HOST_HOVER));
    json_object_set_new(data, "readsKeys", json_boolean(writer->reads_keys));
    json_object_set_new(data, "attributes", gim_page_attributes());
    json_object_set_new(data, "faceMatrices", face_matrices_json());
    json_object_set_new(data, "show", gim_page_show_stages());
    json_object_set(data, "passes", passes);
    json_object_set(data, "meshes", writer->meshes);
    json_object_set(data, "textures", writer->textures);
    return data;
}

static void add_sources(gim_page_writer *writer) {
    const gim_project *project = writer->project;
    if (project->shader_count)
        gim_page_add_file(writer, project->path);
    GIM_EACH_POINTER (gim_source, source, project->store->sources)
        if (source->kind == GIM_SOURCE_FILE)
            gim_page_add_file(writer, source->path);
}

/* Takes `html`. */
static gim_page *new_page(char *html, const GPtrArray *paths) {
    gim_page *page = gim_result_new(sizeof *page);
    gim_arena *arena = gim_result_arena(page);
    const char **files = gim_arena_take(arena, g_new0(const char *, paths->len + 1));
    for (guint i = 0; i < paths->len; i++)
        files[i] = gim_arena_text(arena, paths->pdata[i]);
    page->files = files;
    page->size = strlen(html);
    page->html = gim_arena_take(arena, html);
    return page;
}

static bool check_shader(gim_shader *shader, gim_error *err) {
    if (!gim_shader_check(shader, err))
        return false;
    if (shader->textures->len)
        return gim_fail(err, GIM_CODE_UNPORTABLE, "a page cannot hold a texture from memory");
    if (shader->playback->script)
        return gim_fail(err, GIM_CODE_UNPORTABLE, "a page cannot replay the events in '%s'",
                        shader->playback->script->path);
    /* A file that passes the check only as a part of some other program has no parameters. */
    return !shader->parameters || gim_shader_check_parameters(shader, err);
}

gim_page *gim_shader_page(gim_shader *shader, const gim_page_desc *desc, gim_error *err) {
    if (!check_shader(shader, err))
        return NULL;
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    gim_playback_seek(playback, gim_playback_first_frame(playback));
    g_autoptr(json_t) textures = json_array();
    g_autoptr(json_t) meshes = json_array();
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    gim_page_writer writer = {.project = shader->project,
                              .playback = playback,
                              .parameters = shader->parameters,
                              .desc = desc ? *desc : (gim_page_desc){0},
                              .notes = shader->diagnostics,
                              .textures = textures,
                              .meshes = meshes,
                              .indices = indices,
                              .files = files};
    add_sources(&writer);
    g_autoptr(json_t) data = data_json(&writer, err);
    if (!data)
        return NULL;
    gim_session_note_missing_vr(shader);
    gim_parameters_note_unset(shader->parameters, playback, shader->diagnostics);
    return new_page(gim_page_html(&writer, data), files);
}
