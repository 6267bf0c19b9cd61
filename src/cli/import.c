#include "exchange/import.h"
#include "base/file.h"
#include "cli/commands.h"
#include "formats/shadertoy_json.h"

static int list_shaders(const char *path, bool as_json, gim_error *err) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, err);
    g_autoptr(json_t) shaders = text ? gim_shadertoy_parse(path, text, err) : NULL;
    if (!shaders)
        return -1;
    g_autoptr(json_t) document = json_pack("{s[]}", "shaders");
    for (int i = 0; i < (int)json_array_size(shaders); i++) {
        const json_t *shader = json_array_get(shaders, i);
        const char *id = gim_shadertoy_info(shader, "id"),
                   *name = gim_shadertoy_info(shader, "name"),
                   *author = gim_shadertoy_info(shader, "username");
        json_array_append_new(
            json_object_get(document, "shaders"),
            json_pack("{sissssss}", "number", i + 1, "id", id, "name", name, "author", author));
        if (!as_json)
            gim_print_line(stdout, "%d\t%s\t%s\t%s", i + 1, id, name, author);
    }
    if (as_json)
        gim_print_document(document);
    return 0;
}

int gim_command_import(const gim_arguments *arguments, gim_error *err) {
    const char *folder = gim_argument(arguments, "output");
    gim_shader_desc shader = gim_cli_shader(arguments, gim_operand(arguments, 0));
    if (gim_argument(arguments, "list"))
        return list_shaders(shader.path, gim_argument(arguments, "json"), err);
    if (!folder || !*folder) {
        gim_error_set(err, GIM_CODE_ARGUMENT, "import needs -o DIR, or --list");
        return -1;
    }
    g_autoptr(gim_session) session = gim_cli_load(arguments, &shader, err);
    if (session && !session->project->shader_count)
        gim_error_set(err, GIM_CODE_BAD_FILE, "'%s' is not Shadertoy JSON", shader.path);
    g_autoptr(GHashTable) files = session && session->project->shader_count
                                      ? gim_import_files(session->project, folder, err)
                                      : NULL;
    if (!files || !gim_file_set_write(files, false, err))
        return -1;
    g_autofree char *image = g_build_filename(folder, "image.glsl", NULL);
    return gim_cli_report_written(arguments, image, "Imported. Watch it with");
}
