/* Shadertoy JSON, and the files that an import would write. */
#include "exchange/import.h"
#include "formats/format.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_project) project = NULL;
    gim_error error = {0};
    if (!gim_project_load(&(gim_shader_desc){.path = "nowhere/a.json", .source = text}, NULL,
                          &project, &error)) {
        g_assert(error.status && *error.message);
        return 0;
    }
    g_autoptr(GHashTable) files = gim_import_files(project, "out", &error);
    g_autoptr(GList) paths = g_hash_table_get_keys(files);
    for (GList *path = paths; path; path = path->next)
        g_assert(g_str_has_prefix(path->data, "out/") && !strchr((char *)path->data + 4, '/'));
    return 0;
}
