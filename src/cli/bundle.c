#include "exchange/bundle.h"
#include "base/file.h"
#include "cli/commands.h"
#include "compile/portable.h"
#include "export/overwrite.h"
#include "formats/format.h"

/* Bundling does not mend the dialect, so what the site would still reject is pointed out. */
static void warn_unportable(const char *path, const char *text) {
    g_autoptr(gim_project) project = gim_project_new(&(gim_shader_desc){.path = path}, NULL);
    g_autoptr(GArray) findings = GIM_ARRAY(gim_error);
    if (gim_project_load(project, &(gim_shader_desc){.path = path, .source = text}, NULL))
        GIM_EACH_POINTER (gim_pass, pass, project->passes)
            gim_check_portable(pass, findings);
    GIM_EACH (gim_error, finding, findings)
        gim_print_error(finding, "warning");
}

static bool check_output(const gim_arguments *arguments, const gim_project *project,
                         const char *path, gim_error *err) {
    if (gim_equal(path, "-"))
        return true;
    if (!gim_has_extension(path, GIM_GLSL_EXTENSIONS " json"))
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "bundle writes GLSL or Shadertoy JSON, so '%s' must end in .glsl or .json, "
                        "or be -",
                        path);
    g_autoptr(gim_inputs) inputs = gim_inputs_new();
    gim_inputs_add_project(inputs, project);
    gim_inputs_add_events(inputs, gim_playback_arguments(arguments));
    gim_file_kind kind = gim_has_extension(path, "json") ? GIM_FILE_SHADERTOY : GIM_FILE_SHADER;
    return gim_overwrite_rehearse(path, kind, inputs, err);
}

int gim_command_bundle(const gim_arguments *arguments, gim_error *err) {
    const char *path = gim_argument(arguments, "output");
    if (!path) {
        gim_error_set(err, GIM_CODE_ARGUMENT, "bundle needs -o OUT.glsl, -o OUT.json or -o -");
        return -1;
    }
    gim_shader_desc shader = gim_cli_shader(arguments, gim_operand(arguments, 0));
    g_autoptr(gim_session) session = gim_cli_load(arguments, &shader, err);
    if (!session || !check_output(arguments, session->project, path, err))
        return -1;
    gim_playback_seek(session->playback, gim_playback_first_frame(session->playback));
    g_autofree char *text =
        gim_bundle(session->project, session->playback, gim_has_extension(path, "json"), err);
    if (!text)
        return -1;
    warn_unportable(path, text);
    if (gim_camera_is_animated(&session->playback->camera))
        gim_print_line(
            stderr,
            "gimbal: note: the host camera's motion is not bundled; it is fixed as at --time");
    if (gim_equal(path, "-")) {
        g_autofree char *safe = gim_printable(text, true);
        return fputs(safe, stdout) < 0;
    }
    return gim_file_write(path, text, strlen(text), true, err)
               ? gim_cli_report_written(arguments, path, NULL)
               : -1;
}
