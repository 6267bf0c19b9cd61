#include "cli/commands.h"

#include "base/embedded.h"
#include "base/value.h"
#include "cli/documents.h"
#include "cli/driver_settings.h"
#include "error_list.h"

gim_exit_status gim_exit_status_of(gim_code code) {
    switch (gim_code_status(code)) {
    case GIM_OK: return GIM_EXIT_SUCCESS;
    case GIM_ERR_SHADER:
    case GIM_ERR_LOOP_LIMIT: return GIM_EXIT_FAILED;
    case GIM_ERR_GL:
    case GIM_ERR_HELPER: return GIM_EXIT_UNAVAILABLE;
    default: return GIM_EXIT_BAD_INPUT;
    }
}

void gim_cli_raise_status(gim_exit_status *status, gim_code code) {
    *status = MAX(*status, gim_exit_status_of(code));
}

gim_shader_desc gim_cli_shader(const gim_arguments *arguments, const char *path) {
    return (gim_shader_desc){
        .path = path,
        .include_dirs = (const char *const *)arguments->include->pdata,
        .defines = (const char *const *)arguments->define->pdata,
        .channels = (const char *const *)arguments->channel->pdata,
        .media_dir = arguments->media,
        .pick = arguments->pick,
        .stand_ins = arguments->stand_ins,
        .no_optimize = arguments->no_optimize,
    };
}

gim_shader_desc gim_cli_shader_or_template(const gim_arguments *arguments, const char *path) {
    gim_shader_desc desc = gim_cli_shader(arguments, path);
    if (!path && arguments->mesh) {
        desc.path = arguments->mesh;
    } else if (!path) {
        desc.path = "template";
        desc.source = gim_embedded_text("examples/template.glsl");
    }
    return desc;
}

gim_test_desc gim_cli_tests(const gim_arguments *arguments) {
    return (gim_test_desc){
        .shader = gim_cli_shader(arguments, NULL),
        .settings = arguments->settings,
        .filter = arguments->filter,
        .seed = arguments->seed.value,
        .cases = arguments->cases.value,
        .has_only_case = arguments->only_case.is_given,
        .only_case = arguments->only_case.value,
        .update = arguments->update,
        .max_iterations = arguments->max_iterations.value,
    };
}

bool gim_cli_frames(const gim_arguments *arguments, double fps, int *frames, gim_error *err) {
    if (arguments->frames.is_given)
        *frames = arguments->frames.value;
    if (!arguments->duration.is_given)
        return true;
    double seconds = arguments->duration.value;
    double max_seconds = GIM_MAX_FRAME / fps;
    if (seconds > max_seconds)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--duration: %.10g is outside the limit of %.10g",
                        seconds, max_seconds);
    *frames = MAX((int)lround(seconds * fps), 1);
    return true;
}

bool gim_cli_expression(const gim_arguments *arguments, gim_expression *expression,
                        gim_error *err) {
    enum { PATH = 1, LINE, TEXT };
    /* A path and an expression may both hold colons, so the first number between two is the line.
     */
    g_autoptr(GRegex) form =
        g_regex_new("^(?:(.+?):)?\?([0-9]+):(.*\\S.*)$", G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(form, arguments->show, 0);
    if (g_strv_length(parts) <= TEXT)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "--show: expected LINE:EXPR or PATH:LINE:EXPR, such as 12:normal");
    *expression = (gim_expression){.text = g_string_chunk_insert(arguments->strings, parts[TEXT]),
                                   .pass = arguments->pass};
    if (*parts[PATH])
        expression->path = g_string_chunk_insert(arguments->strings, parts[PATH]);
    if (gim_integer_read(parts[LINE], 1, INT_MAX, &expression->line, err))
        return true;
    gim_error_prefix(err, "--show");
    return false;
}

static bool choose_expression(gim_shader *shader, const gim_arguments *arguments, gim_error *err) {
    gim_expression expression;
    if (!gim_cli_expression(arguments, &expression, err))
        return false;
    if (gim_shader_set_expression(shader, &expression, err))
        return true;
    gim_error_prefix(err, "--show");
    return false;
}

gim_context *gim_cli_context(const gim_arguments *arguments, gim_error *err) {
    gim_context_desc desc = {.has_device = arguments->device.is_given,
                             .device = arguments->device.value,
                             .is_deferred = true,
                             .opened = gim_driver_opened};
    return gim_context_open(&desc, err);
}

bool gim_cli_load(gim_cli_session *session, const gim_arguments *arguments,
                  const gim_shader_desc *desc, gim_error *err) {
    session->errors = arguments->shader_errors;
    session->context = gim_cli_context(arguments, err);
    if (!session->context)
        return false;
    gim_shader_options options = {.settings = arguments->settings,
                                  .allow_cut_loops = arguments->allow_cut_loops,
                                  .max_iterations = arguments->max_iterations.value};
    session->shader = gim_shader_open(session->context, desc, &options);
    if (!gim_shader_is_loaded(session->shader, err))
        return false;
    int count = gim_shader_files(session->shader)->shader_count;
    if (count > 1 && !desc->pick)
        gim_print_line(
            stderr, "gimbal: note: taking the first of %d shaders; --pick chooses another", count);
    return !arguments->show || choose_expression(session->shader, arguments, err);
}

bool gim_cli_compile(gim_shader *shader, gim_error *err) {
    if (!gim_shader_compile(shader, err))
        return false;
    gim_cli_print_notes(shader);
    return true;
}

bool gim_cli_open(gim_cli_session *session, const gim_arguments *arguments, gim_error *err) {
    gim_shader_desc desc = gim_cli_shader(arguments, gim_operand(arguments, 0));
    if (!gim_cli_load(session, arguments, &desc, err))
        return false;
    return gim_cli_compile(session->shader, err);
}

void gim_cli_session_clear(gim_cli_session *session) {
    if (session->shader)
        gim_collect_errors(session->shader, session->errors);
    gim_shader_destroy(&session->shader);
    gim_context_destroy(&session->context);
}

bool gim_cli_narrow_to_pixel(const gim_shader *shader, const gim_pixel_argument *pixel,
                             gim_area *area, gim_error *err) {
    gim_pass_info info = gim_shader_pass(shader, area->pass);
    if (pixel->x < 0 || pixel->y < 0 || pixel->x >= info.width || pixel->y >= info.height)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--pixel: %s is outside the %dx%d frame",
                        pixel->text, info.width, info.height);
    area->x = (int)pixel->x;
    area->y = (int)pixel->y;
    area->width = 1;
    area->height = 1;
    return true;
}

bool gim_cli_draw_for_inspection(gim_shader *shader, int pass, gim_error *err) {
    gim_frame_desc desc = {.skip_image = true,
                           .every_pass = gim_shader_pass(shader, pass).kind == GIM_PASS_SOUND};
    if (!gim_shader_seek(shader, gim_shader_playback(shader).first_frame, err))
        return false;
    return gim_shader_draw_frame(shader, &desc, err);
}

void gim_cli_print_notes(const gim_shader *shader) {
    for (size_t i = 0; gim_shader_diagnostic(shader, i); i++) {
        const gim_diagnostic *diagnostic = gim_shader_diagnostic(shader, i);
        if (diagnostic->severity != GIM_SEVERITY_ERROR)
            gim_print_diagnostic(diagnostic);
    }
}

const char *gim_cli_pass_name(const gim_shader *shader, int pass) {
    gim_pass_info info = gim_shader_pass(shader, pass);
    return info.kind == GIM_PASS_IMAGE ? "Image" : info.name;
}

void gim_cli_report_written(const gim_arguments *arguments, const char *path,
                            const char *introduction) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "./_-";
    if (arguments->json) {
        gim_document_written(path);
    } else if (introduction) {
        g_autofree char *quoted = g_shell_quote(path);
        bool is_plain = strspn(path, PLAIN) == strlen(path);
        const char *command = gim_is_test_file(path) ? "test" : "run";
        gim_print_line(stdout, "%s: gimbal %s %s", introduction, command, is_plain ? path : quoted);
    }
}
