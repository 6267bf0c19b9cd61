/* Starting and stopping, and what the server and the editor can each do. */
#include "base/file.h"
#include "base/value.h"
#include "lsp/places.h"
#include "lsp/preview.h"
#include "lsp/show.h"

enum { INCREMENTAL_SYNC = 2 };

static const gim_choice ENCODINGS[] = {{.name = "utf-16", .value = GIM_LSP_UTF16},
                                       {.name = "utf-8", .value = GIM_LSP_UTF8},
                                       {.name = "utf-32", .value = GIM_LSP_UTF32},
                                       {0}};

const json_t *gim_lsp_capability(const gim_lsp_server *server, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    const json_t *value = server->capabilities;
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    return value;
}

bool gim_lsp_can(const gim_lsp_server *server, const char *path) {
    return json_is_true(gim_lsp_capability(server, path));
}

/* The editor lists those that it has, its favourite first. */
static gim_lsp_encoding choose_encoding(const gim_lsp_server *server) {
    const json_t *offered = gim_lsp_capability(server, "general.positionEncodings");
    for (size_t i = 0; i < json_array_size(offered); i++) {
        const char *name = json_string_value(json_array_get(offered, i));
        int encoding = name ? gim_choice_find(ENCODINGS, name, -1) : -1;
        if (encoding >= 0)
            return encoding;
    }
    return GIM_LSP_UTF16;
}

static json_t *describe_capabilities(const gim_lsp_server *server) {
    static const char *const PLAIN[] = {"hoverProvider",           "definitionProvider",
                                        "referencesProvider",      "documentSymbolProvider",
                                        "workspaceSymbolProvider", "documentHighlightProvider",
                                        "codeActionProvider",      "colorProvider",
                                        "renameProvider",          "inlayHintProvider"};
    json_t *can = json_object();
    for (int i = 0; i < GIM_COUNT(PLAIN); i++)
        json_object_set_new(can, PLAIN[i], json_true());
    if (gim_lsp_can(server, "textDocument.rename.prepareSupport"))
        json_object_set_new(can, "renameProvider", json_pack("{sb}", "prepareProvider", true));
    json_object_set_new(can, "positionEncoding",
                        json_string(gim_choice_name(ENCODINGS, (int)server->encoding)));
    json_object_set_new(
        can, "textDocumentSync",
        json_pack("{sb si sb}", "openClose", true, "change", INCREMENTAL_SYNC, "save", true));
    json_object_set_new(
        can, "completionProvider",
        json_pack("{s[sssssss]}", "triggerCharacters", ".", "#", "<", "\"", "/", ":", "-"));
    json_object_set_new(can, "signatureHelpProvider",
                        json_pack("{s[ss]}", "triggerCharacters", "(", ","));
    json_object_set_new(
        can, "executeCommandProvider",
        json_pack("{s[ss]}", "commands", GIM_LSP_PREVIEW_COMMAND, GIM_LSP_SHOW_COMMAND));
    json_object_set_new(can, "workspace",
                        json_pack("{s{sb sb}}", "workspaceFolders", "supported", true,
                                  "changeNotifications", true));
    return can;
}

static void set_folder(gim_lsp_server *server, const char *uri, bool is_present) {
    g_autofree char *path = gim_lsp_file_path(uri);
    if (path)
        gim_lsp_workspace_set_folder(server->workspace, path, is_present);
}

static void set_folders(gim_lsp_server *server, const json_t *folders, bool are_present) {
    for (size_t i = 0; i < json_array_size(folders); i++)
        set_folder(server, gim_json_string(json_array_get(folders, i), "uri"), are_present);
}

json_t *gim_lsp_initialize(gim_lsp_server *server, const json_t *params, gim_error *err) {
    server->state = GIM_LSP_RUNNING;
    server->capabilities = json_incref(json_object_get(params, "capabilities"));
    server->encoding = choose_encoding(server);
    set_folder(server, gim_json_string(params, "rootUri"), true);
    set_folders(server, json_object_get(params, "workspaceFolders"), true);
    return json_pack("{so s{ss ss}}", "capabilities", describe_capabilities(server), "serverInfo",
                     "name", "gimbal", "version", gim_version());
}

static void ask_to_watch_files(void) {
    g_autofree char *extensions = g_strdelimit(g_strdup(GIM_SOURCE_EXTENSIONS), " ", ',');
    g_autofree char *pattern = g_strdup_printf("**/*.{%s}", extensions);
    json_t *registration =
        json_pack("{ss ss s{s[{ss}]}}", "id", "files", "method", "workspace/didChangeWatchedFiles",
                  "registerOptions", "watchers", "globPattern", pattern);
    gim_lsp_send(json_pack("{ss ss s{s[o]}}", "id", "watch", "method", "client/registerCapability",
                           "params", "registrations", registration));
}

bool gim_lsp_initialized(gim_lsp_server *server, const json_t *params, gim_error *err) {
    if (gim_lsp_can(server, "workspace.didChangeWatchedFiles.dynamicRegistration"))
        ask_to_watch_files();
    gim_compiler_warm_up();
    return true;
}

bool gim_lsp_folders_changed(gim_lsp_server *server, const json_t *params, gim_error *err) {
    const json_t *event = json_object_get(params, "event");
    set_folders(server, json_object_get(event, "removed"), false);
    set_folders(server, json_object_get(event, "added"), true);
    return gim_lsp_files_changed(server, params, err);
}

json_t *gim_lsp_shutdown(gim_lsp_server *server, const json_t *params, gim_error *err) {
    server->state = GIM_LSP_SHUT_DOWN;
    return json_null();
}

bool gim_lsp_exit(gim_lsp_server *server, const json_t *params, gim_error *err) {
    server->must_exit = true;
    return true;
}
