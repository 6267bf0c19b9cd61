#include "lsp/preview.h"

#include "lsp/preview_window.h"
#include "lsp/show.h"
#include "own_path.h"

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
    if (value)
        g_strv_builder_add_many(words, name, value, NULL);
}

/* `values` may be NULL. */
static void add_options(GStrvBuilder *words, const char *name, const char *const *values) {
    for (; values && *values; values++)
        add_option(words, name, *values);
}

/* The window loads the shader as the server does. */
static void add_loading_options(GStrvBuilder *words, const gim_shader_desc *desc) {
    add_options(words, "--include", desc->include_dirs);
    add_options(words, "--define", desc->defines);
    add_options(words, "--channel", desc->channels);
    add_option(words, "--media", desc->media_dir);
    add_option(words, "--pick", desc->pick);
    if (desc->no_optimize)
        g_strv_builder_add(words, "--no-optimize");
}

static GStrv make_command_line(const gim_lsp_server *server, const char *path,
                               const json_t *arguments, gim_error *err) {
    g_autofree char *program = gim_own_path(err);
    if (!program)
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program, "run", path, "--unsaved", "--json", NULL);
    add_loading_options(words, &server->desc);
    for (size_t i = 1; i < json_array_size(arguments); i++)
        g_strv_builder_add(words, json_string_value(json_array_get(arguments, i)));
    return g_strv_builder_end(words);
}

/* The shader that the document is part of. A test may include it too, but has no picture. */
static char *choose_shader(gim_lsp_server *server, const gim_lsp_document *document) {
    g_autoptr(GPtrArray) shaders = gim_lsp_shaders_for(server, document->path);
    GIM_EACH_POINTER (gim_lsp_shader, shader, shaders)
        if (!gim_is_test_file(shader->path))
            return g_strdup(shader->path);
    return g_strdup(document->path);
}

/* NULL if the shader has none. */
static gim_preview_window *find_window(const gim_lsp_server *server, const char *path) {
    gim_preview_window *window = g_hash_table_lookup(server->previews, path);
    return window && !gim_preview_window_has_ended(window) ? window : NULL;
}

/* It waits for gim_lsp_update_previews. `arguments` may be NULL. */
static gim_preview_window *open_window(gim_lsp_server *server, const char *path,
                                       const json_t *arguments, gim_error *err) {
    g_auto(GStrv) command_line = make_command_line(server, path, arguments, err);
    if (!command_line)
        return NULL;
    bool refreshes_hints = gim_lsp_can(server, "workspace.inlayHint.refreshSupport");
    gim_preview_window *window = gim_preview_window_start(command_line, refreshes_hints, err);
    if (window)
        g_hash_table_insert(server->previews, g_strdup(path), window);
    return window;
}

static bool holds_only_strings(const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!json_is_string(json_array_get(array, i)))
            return false;
    return true;
}

static bool preview(gim_lsp_server *server, const json_t *arguments, gim_error *err) {
    const char *uri = json_string_value(json_array_get(arguments, 0));
    if (!uri || !holds_only_strings(arguments))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "%s takes strings: a document's URI, then options of `gimbal run`",
                        GIM_LSP_PREVIEW_COMMAND);
    const gim_lsp_document *document = gim_lsp_document_for(server, uri, err);
    if (!document)
        return false;
    g_autofree char *path = choose_shader(server, document);
    if (!find_window(server, path))
        return open_window(server, path, arguments, err) != NULL;
    g_autofree char *name = g_path_get_basename(path);
    gim_lsp_show(GIM_LSP_INFO, "The preview of %s is already open", name);
    return true;
}

/* The file may be part of several shaders, of which one has a window already. */
static char *choose_previewed_shader(gim_lsp_server *server, const gim_lsp_document *document) {
    g_autoptr(GPtrArray) shaders = gim_lsp_shaders_for(server, document->path);
    GIM_EACH_POINTER (gim_lsp_shader, shader, shaders)
        if (find_window(server, shader->path))
            return g_strdup(shader->path);
    return choose_shader(server, document);
}

static bool show(gim_lsp_server *server, const json_t *arguments, gim_error *err) {
    const char *uri = json_string_value(json_array_get(arguments, 0));
    if (!uri)
        return gim_fail(err, GIM_CODE_ARGUMENT, "%s takes a document's URI, then a range",
                        GIM_LSP_SHOW_COMMAND);
    const gim_lsp_document *document = gim_lsp_document_for(server, uri, err);
    if (!document)
        return false;
    g_autofree char *path = choose_previewed_shader(server, document);
    g_autoptr(json_t) request =
        gim_lsp_show_request(server, document, path, json_array_get(arguments, 1), err);
    if (!request)
        return false;
    gim_preview_window *window = find_window(server, path);
    if (!window)
        window = open_window(server, path, NULL, err);
    if (!window)
        return false;
    /* The request's line counts in the latest text. */
    gim_lsp_update_previews(server);
    window = find_window(server, path);
    if (window)
        gim_preview_window_request(window, "show", g_steal_pointer(&request));
    return true;
}

json_t *gim_lsp_execute_command(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const char *command = gim_json_string(params, "command");
    const json_t *arguments = json_object_get(params, "arguments");
    if (gim_equal(command, GIM_LSP_SHOW_COMMAND))
        return show(server, arguments, err) ? json_null() : NULL;
    if (!gim_equal(command, GIM_LSP_PREVIEW_COMMAND))
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "there is no command '%s'", command);
    if (!preview(server, arguments, err))
        return NULL;
    gim_lsp_update_previews(server);
    return json_null();
}

json_t *gim_lsp_preview_action(const gim_lsp_document *document) {
    static const char TITLE[] = "Open the preview";
    return json_pack("{s:s, s:s, s:{s:s, s:s, s:[s]}}", "title", TITLE, "kind",
                     GIM_LSP_PREVIEW_KIND, "command", "title", TITLE, "command",
                     GIM_LSP_PREVIEW_COMMAND, "arguments", document->uri);
}

static gboolean has_ended(void *path, void *window, void *unused) {
    return gim_preview_window_has_ended(window);
}

static void show_texts(void *path, void *window, void *texts) {
    gim_preview_window_show(window, texts);
}

void gim_lsp_update_previews(gim_lsp_server *server) {
    g_hash_table_foreach_remove(server->previews, has_ended, NULL);
    if (g_hash_table_size(server->previews) == 0)
        return;
    g_autoptr(json_t) texts = json_object();
    GIM_EACH_POINTER (gim_lsp_document, document, server->documents)
        json_object_set_new(texts, document->path, gim_json_text(document->text));
    g_hash_table_foreach(server->previews, show_texts, texts);
}
