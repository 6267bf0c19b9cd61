#include "cli/commands.h"
#include "cli/documents.h"

static void print_catalog(const gim_catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) {
        const gim_catalog_entry *entry = &catalog->entries[i];
        gim_print_line(stdout, "%zu\t%s\t%s\t%s", i + 1, entry->id, entry->name, entry->author);
    }
}

static bool list_shaders(const char *path, bool as_json, gim_error *err) {
    gim_catalog *catalog = gim_catalog_read(path, err);
    if (!catalog)
        return false;
    if (as_json)
        gim_document_catalog(catalog);
    else
        print_catalog(catalog);
    gim_result_free(catalog);
    return true;
}

bool gim_command_import(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    const char *folder = arguments->output;
    gim_shader_desc desc = gim_cli_shader(arguments, gim_operand(arguments, 0));
    if (arguments->list)
        return list_shaders(desc.path, arguments->json, err);
    if (!folder || !*folder)
        return gim_fail(err, GIM_CODE_ARGUMENT, "import needs -o DIR, or --list");
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_load(&session, arguments, &desc, err))
        return false;
    if (!gim_shader_import(session.shader, folder, err))
        return false;
    g_autofree char *image = gim_path_join(folder, "image.glsl");
    gim_cli_report_written(arguments, image, "Imported. Watch it with");
    return true;
}
