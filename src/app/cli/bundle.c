#include "base/file.h"
#include "cli/commands.h"
#include "cli/documents.h"
#include "gimbal/page.h"

/* Bundling does not mend the dialect, so what Shadertoy would still reject is pointed out. */
static void warn_unportable(const char *path, const char *text) {
    gim_shader *bundle =
        gim_shader_open(NULL, &(gim_shader_desc){.path = path, .source = text}, NULL);
    gim_shader_check_portability(bundle);
    for (size_t i = 0; gim_shader_diagnostic(bundle, i); i++) {
        gim_diagnostic diagnostic = *gim_shader_diagnostic(bundle, i);
        diagnostic.severity = GIM_SEVERITY_WARNING;
        if (diagnostic.code == GIM_CODE_UNPORTABLE)
            gim_print_diagnostic(&diagnostic);
    }
    gim_shader_destroy(&bundle);
}

static bool check_output(const gim_shader *shader, const char *path, gim_error *err) {
    if (gim_equal(path, "-"))
        return true;
    if (gim_has_extension(path, "json"))
        return gim_shader_check_output(shader, path, GIM_FILE_SHADERTOY, err);
    if (gim_has_extension(path, GIM_GLSL_EXTENSIONS))
        return gim_shader_check_output(shader, path, GIM_FILE_SHADER, err);
    return gim_fail(err, GIM_CODE_ARGUMENT,
                    "bundle writes a web page, GLSL or Shadertoy JSON, so '%s' must end in .html, "
                    ".glsl or .json, or be -",
                    path);
}

static bool write_output(const gim_arguments *arguments, const char *text, gim_error *err) {
    const char *path = arguments->output;
    if (gim_equal(path, "-")) {
        g_autofree char *safe = gim_printable(text, true);
        fputs(safe, stdout);
        return true;
    }
    if (!gim_file_write(path, text, strlen(text), true, err))
        return false;
    gim_cli_report_written(arguments, path, NULL);
    return true;
}

static void report_page(const gim_arguments *arguments, const gim_page *page) {
    if (arguments->json) {
        gim_document_page(arguments->output, page->size, page->files);
        return;
    }
    g_autofree char *size = g_format_size(page->size);
    gim_print_line(stdout, "Wrote %s (%s), which embeds:", arguments->output, size);
    for (const char *const *file = page->files; *file; file++)
        gim_print_line(stdout, "  %s", *file);
}

static bool write_page(gim_shader *shader, const gim_arguments *arguments, gim_error *err) {
    if (!gim_shader_check_output(shader, arguments->output, GIM_FILE_PAGE, err))
        return false;
    gim_page_desc desc = {.keeps_size = gim_settings_has(arguments->settings, GIM_EVENT_SIZE),
                          .mute = arguments->mute};
    gim_page *page = gim_shader_page(shader, &desc, err);
    if (!page)
        return false;
    gim_cli_print_notes(shader);
    bool is_written = gim_file_write(arguments->output, page->html, page->size, true, err);
    if (is_written)
        report_page(arguments, page);
    gim_result_free(page);
    return is_written;
}

bool gim_command_bundle(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    const char *path = arguments->output;
    if (!path)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "bundle needs -o OUT.html, -o OUT.glsl, -o OUT.json or -o -");
    bool is_page = gim_has_extension(path, "html htm");
    if (arguments->mute && !is_page)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--mute is only for a web page, -o OUT.html");
    gim_shader_desc desc = gim_cli_shader(arguments, gim_operand(arguments, 0));
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_load(&session, arguments, &desc, err))
        return false;
    if (is_page)
        return write_page(session.shader, arguments, err);
    if (!check_output(session.shader, path, err))
        return false;
    char *text = gim_shader_bundle(session.shader, gim_has_extension(path, "json"), err);
    if (!text)
        return false;
    warn_unportable(path, text);
    gim_cli_print_notes(session.shader);
    bool written = write_output(arguments, text, err);
    gim_free(text);
    return written;
}
