/* Shaders to and from shadertoy.com, through the public API. */
#include "base/file.h"
#include "exchange/bundle.h"
#include "exchange/import.h"
#include "formats/shadertoy_json.h"
#include "session/session.h"

char *gim_shader_bundle(gim_shader *shader, bool as_json, gim_error *err) {
    if (!gim_shader_check(shader, err))
        return NULL;
    if (shader->textures->len)
        return gim_fail_null(err, GIM_CODE_UNPORTABLE, "a texture from memory cannot be bundled");
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->playback);
    gim_playback_seek(playback, gim_playback_first_frame(playback));
    if (gim_camera_is_animated(&playback->camera))
        gim_diagnostics_note(shader->diagnostics, GIM_CODE_FIXED_CAMERA,
                             "the host camera's motion is not bundled");
    if (playback->loop > 0)
        gim_diagnostics_note(shader->diagnostics, GIM_CODE_NO_EFFECT,
                             "the loop is not bundled, so the time does not wrap on Shadertoy");
    return gim_bundle(shader->project, playback, as_json, err);
}

bool gim_shader_import(const gim_shader *shader, const char *folder, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err))
        return false;
    if (!shader->project->shader_count)
        return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' is not Shadertoy JSON",
                        shader->project->path);
    g_autoptr(GHashTable) files = gim_import_files(shader->project, folder, err);
    return files && gim_file_set_write(files, false, err);
}

gim_catalog *gim_catalog_read(const char *path, gim_error *err) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    g_autoptr(json_t) shaders = text ? gim_shadertoy_parse(path, text, err) : NULL;
    if (!shaders)
        return NULL;
    gim_catalog *catalog = gim_result_new(sizeof *catalog);
    gim_arena *arena = gim_result_arena(catalog);
    GArray *entries = GIM_ARRAY(gim_catalog_entry);
    for (size_t i = 0; i < json_array_size(shaders); i++) {
        const json_t *shader = json_array_get(shaders, i);
        gim_catalog_entry entry = {
            .id = gim_arena_text(arena, gim_shadertoy_info(shader, "id")),
            .name = gim_arena_text(arena, gim_shadertoy_info(shader, "name")),
            .author = gim_arena_text(arena, gim_shadertoy_info(shader, "username"))};
        g_array_append_val(entries, entry);
    }
    catalog->entries = gim_arena_take_array(arena, entries, &catalog->count);
    return catalog;
}
