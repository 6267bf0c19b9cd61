/* The shaders that the documents are part of. */
#include "lsp/places.h"

/* It stands for the root of the shader that every file of the library is part of. */
#define LIBRARY_ROOT "<library>"

void gim_lsp_shader_free(void *pointer) {
    gim_lsp_shader *shader = pointer;
    gim_index_destroy(&shader->index);
    gim_shader_destroy(&shader->shader);
    g_free(shader->path);
    g_free(shader);
}

static gim_lsp_shader *load(gim_lsp_server *server, const char *root) {
    gim_lsp_shader *shader = g_hash_table_lookup(server->shaders, root);
    if (shader)
        return shader;
    gim_shader_desc desc = server->desc;
    desc.path = root;
    if (gim_equal(root, LIBRARY_ROOT))
        desc.source = "#include <gimbal/all.glsl>";
    shader = g_new0(gim_lsp_shader, 1);
    shader->path = g_strdup(root);
    shader->shader =
        gim_shader_open(NULL, &desc, &(gim_shader_options){.provider = gim_lsp_provider(server)});
    shader->index = gim_index_create(shader->shader);
    g_hash_table_insert(server->shaders, g_strdup(root), shader);
    return shader;
}

static bool is_part_of_any(const GPtrArray *shaders, const char *path) {
    GIM_EACH_POINTER (gim_lsp_shader, shader, shaders)
        if (gim_index_has_file(shader->index, path))
            return true;
    return false;
}

static GPtrArray *find_shaders(gim_lsp_server *server, const char *path, guint limit) {
    GPtrArray *shaders = g_ptr_array_new();
    g_autofree char *copied = gim_library_name(path);
    if (copied || gim_is_library_name(path)) {
        g_ptr_array_add(shaders, load(server, LIBRARY_ROOT));
        return shaders;
    }
    g_autoptr(GPtrArray) roots = gim_lsp_workspace_roots(server->workspace, path);
    for (guint i = 0; i < roots->len && shaders->len < limit; i++) {
        const char *root = roots->pdata[i];
        if (is_part_of_any(shaders, root))
            continue;
        gim_lsp_shader *shader = load(server, root);
        if (gim_equal(root, path) || gim_index_has_file(shader->index, path))
            g_ptr_array_add(shaders, shader);
    }
    return shaders;
}

gim_lsp_shader *gim_lsp_shader_for(gim_lsp_server *server, const char *path) {
    g_autoptr(GPtrArray) shaders = find_shaders(server, path, 1);
    return shaders->pdata[0];
}

GPtrArray *gim_lsp_shaders_for(gim_lsp_server *server, const char *path) {
    return find_shaders(server, path, G_MAXUINT);
}

static gboolean has_file(void *root, void *shader, void *path) {
    return !path || gim_equal(root, path) ||
           gim_index_has_file(((gim_lsp_shader *)shader)->index, path);
}

void gim_lsp_forget_shaders(gim_lsp_server *server, const char *path) {
    g_hash_table_foreach_remove(server->shaders, has_file, (void *)path);
}

bool gim_lsp_read_query(gim_lsp_server *server, const json_t *params, gim_lsp_query *query,
                        gim_error *err) {
    const gim_lsp_document *document = gim_lsp_requested_document(server, params, err);
    if (!document)
        return false;
    query->document = document;
    query->index = gim_lsp_shader_for(server, document->path)->index;
    return gim_lsp_read_position(server, document, json_object_get(params, "position"), &query->at,
                                 err);
}
