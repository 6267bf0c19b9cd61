/* `gimbal lsp`: the loop that gives each message to its handler. */
#include "lsp/server.h"

#include "cli/commands.h"
#include "lsp/preview.h"
#include "lsp/preview_window.h"
#include "lsp/write_back.h"

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    SERVER_NOT_INITIALIZED = -32002,
    REQUEST_FAILED = -32803,
};

typedef struct {
    const char *name;
    gim_lsp_request *request;
    gim_lsp_notification *notification;
} method;

static const method METHODS[] = {
    {.name = "initialize", .request = gim_lsp_initialize},
    {.name = "initialized", .notification = gim_lsp_initialized},
    {.name = "shutdown", .request = gim_lsp_shutdown},
    {.name = "exit", .notification = gim_lsp_exit},
    {.name = "textDocument/didOpen", .notification = gim_lsp_did_open},
    {.name = "textDocument/didChange", .notification = gim_lsp_did_change},
    {.name = "textDocument/didSave", .notification = gim_lsp_files_changed},
    {.name = "textDocument/didClose", .notification = gim_lsp_did_close},
    {.name = "textDocument/codeAction", .request = gim_lsp_code_actions},
    {.name = "textDocument/completion", .request = gim_lsp_completion},
    {.name = "textDocument/hover", .request = gim_lsp_hover},
    {.name = "textDocument/signatureHelp", .request = gim_lsp_signature_help},
    {.name = "textDocument/definition", .request = gim_lsp_definition},
    {.name = "textDocument/references", .request = gim_lsp_references},
    {.name = "textDocument/documentHighlight", .request = gim_lsp_highlights},
    {.name = "textDocument/prepareRename", .request = gim_lsp_prepare_rename},
    {.name = "textDocument/rename", .request = gim_lsp_rename},
    {.name = "textDocument/documentSymbol", .request = gim_lsp_document_symbols},
    {.name = "textDocument/documentColor", .request = gim_lsp_colors},
    {.name = "textDocument/colorPresentation", .request = gim_lsp_color_presentations},
    {.name = "textDocument/inlayHint", .request = gim_lsp_inlay_hints},
    {.name = "workspace/executeCommand", .request = gim_lsp_execute_command},
    {.name = "workspace/symbol", .request = gim_lsp_workspace_symbols},
    {.name = "workspace/didChangeWatchedFiles", .notification = gim_lsp_files_changed},
    {.name = "workspace/didChangeWorkspaceFolders", .notification = gim_lsp_folders_changed},
    {.name = GIM_LSP_PREVIEW_EDIT, .notification = gim_lsp_preview_edit},
};

/* It has no handler if the name is unknown. */
static method find_method(const char *name) {
    for (int i = 0; i < GIM_COUNT(METHODS); i++)
        if (gim_equal(METHODS[i].name, name))
            return METHODS[i];
    return (method){.name = name};
}

/* A whole number was read as a real, and must go back as an integer. */
static json_t *copy_id(json_t *id) {
    double number = json_number_value(id);
    if (json_is_number(id) && number == floor(number) && fabs(number) < 0x1p63)
        return json_integer((json_int_t)number);
    return json_is_number(id) || json_is_string(id) ? json_incref(id) : json_null();
}

static void refuse(json_t *id, int code, const char *message) {
    gim_lsp_send(json_pack("{so s{si so}}", "id", copy_id(id), "error", "code", code, "message",
                           gim_json_text(message)));
}

/* Runs when no message is waiting, so that a burst of keystrokes is checked once. */
static void settle(gim_lsp_server *server) {
    if (!server->has_changes)
        return;
    server->has_changes = false;
    gim_lsp_update_previews(server);
    gim_lsp_publish_diagnostics(server);
}

static void answer(gim_lsp_server *server, method wanted, json_t *id, const json_t *params) {
    bool is_start = wanted.request == gim_lsp_initialize;
    if (server->state == GIM_LSP_STARTING && !is_start) {
        refuse(id, SERVER_NOT_INITIALIZED, "the server has not been initialised");
    } else if (server->state == GIM_LSP_SHUT_DOWN) {
        refuse(id, INVALID_REQUEST, "the server has been shut down");
    } else if (server->state == GIM_LSP_RUNNING && is_start) {
        refuse(id, INVALID_REQUEST, "the server has already been initialised");
    } else if (!wanted.request) {
        g_autofree char *message = g_strdup_printf("there is no request '%s'", wanted.name);
        refuse(id, METHOD_NOT_FOUND, message);
    } else {
        if (wanted.request == gim_lsp_shutdown)
            settle(server);
        gim_error error = {0};
        json_t *result = wanted.request(server, params, &error);
        int code = error.code == GIM_CODE_ARGUMENT ? INVALID_PARAMS : REQUEST_FAILED;
        if (result)
            gim_lsp_send(json_pack("{so so}", "id", copy_id(id), "result", result));
        else
            refuse(id, code, error.message);
    }
}

/* The protocol has a server drop those that it does not know, or that come at the wrong time. */
static void take_notification(gim_lsp_server *server, method wanted, const json_t *params) {
    bool is_timely = server->state == GIM_LSP_RUNNING || wanted.notification == gim_lsp_exit;
    gim_error error;
    if (wanted.notification && is_timely && !wanted.notification(server, params, &error))
        gim_lsp_log(GIM_LSP_ERROR, "%s: %s", wanted.name, error.message);
}

static void dispatch(gim_lsp_server *server, const json_t *message) {
    const char *name = json_string_value(json_object_get(message, "method"));
    json_t *id = json_object_get(message, "id");
    const json_t *params = json_object_get(message, "params");
    bool is_response = json_object_get(message, "result") || json_object_get(message, "error");
    if (name && id)
        answer(server, find_method(name), id, params);
    else if (name)
        take_notification(server, find_method(name), params);
    else if (is_response)
        gim_lsp_check_edit_answer(message);
    else
        refuse(id, INVALID_REQUEST, "a message must be an object with a method");
}

static void release_json(void *json) {
    json_decref(json);
}

static void release_lines(void *lines) {
    g_ptr_array_unref(lines);
}

static void clear_server(gim_lsp_server *server) {
    g_hash_table_unref(server->previews);
    g_hash_table_unref(server->line_cache);
    g_hash_table_unref(server->published);
    g_hash_table_unref(server->shaders);
    gim_lsp_workspace_free(server->workspace);
    g_ptr_array_unref(server->documents);
    json_decref(server->capabilities);
}

static GHashTable *new_table(GDestroyNotify release) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release);
}

bool gim_command_lsp(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (!gim_framing_start(err))
        return false;
    gim_shader_desc desc = gim_cli_shader(arguments, NULL);
    gim_lsp_server server = {.desc = desc,
                             .documents = g_ptr_array_new_with_free_func(gim_lsp_document_free),
                             .workspace = gim_lsp_workspace_new(desc.include_dirs),
                             .shaders = new_table(gim_lsp_shader_free),
                             .published = new_table(release_json),
                             .previews = new_table(gim_preview_window_free),
                             .line_cache = new_table(release_lines)};
    json_t *message;
    gim_error problem;
    while (!server.must_exit && gim_framing_receive(&message, &problem)) {
        if (message)
            dispatch(&server, message);
        else
            refuse(NULL, PARSE_ERROR, problem.message);
        json_decref(message);
        if (!server.must_exit && !gim_framing_has_input())
            settle(&server);
        g_hash_table_remove_all(server.line_cache);
    }
    if (server.state != GIM_LSP_SHUT_DOWN)
        *status = GIM_EXIT_FAILED;
    clear_server(&server);
    return true;
}
