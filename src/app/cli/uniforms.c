#include "base/value.h"
#include "cli/commands.h"
#include "cli/documents.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_uniform_report, gim_result_free)

/* Allows for a float typed with six digits. */
static const double TOLERANCE = 1e-5;

static bool has_values(const gim_uniform_value *uniform, const GArray *expected) {
    if (uniform->count != expected->len)
        return false;
    for (size_t i = 0; i < uniform->count; i++) {
        double wanted = g_array_index(expected, double, i);
        double allowed = uniform->type.scalar == GIM_FLOAT ? TOLERANCE * fmax(1, fabs(wanted)) : 0;
        if (isnan(uniform->values[i]) || fabs(uniform->values[i] - wanted) > allowed)
            return false;
    }
    return true;
}

static bool check_expectation(gim_shader *shader, int pass, const char *expectation,
                              gim_error *err) {
    g_auto(GStrv) sides = g_strsplit(expectation, "=", 2);
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected NAME=V[,V...], got '%s'", expectation);
    g_autoptr(GArray) expected = gim_numbers_parse(sides[1], err);
    if (!expected)
        return false;
    g_autoptr(gim_uniform_report) report = gim_shader_find_uniform(shader, pass, sides[0], err);
    if (!report)
        return false;
    const gim_uniform_value *uniform = &report->uniforms[0];
    if (has_values(uniform, expected))
        return true;
    g_autoptr(GString) actual = g_string_new(NULL);
    gim_numbers_append(actual, uniform->type.scalar, uniform->values, (int)uniform->count);
    return gim_fail(err, GIM_CODE_ASSERTION, "%s is %s on frame %d, not %s", sides[0], actual->str,
                    gim_shader_playback(shader).frame, sides[1]);
}

static gim_uniform_report *read_frame(gim_shader *shader, int pass, int frame, gim_error *err) {
    if (!gim_shader_seek(shader, frame, err))
        return NULL;
    if (!gim_shader_draw_frame(shader, &(gim_frame_desc){.skip_image = true}, err))
        return NULL;
    return gim_shader_read_uniforms(shader, pass, err);
}

static void print_uniforms(const gim_uniform_report *report) {
    g_autoptr(GString) unused = g_string_new(NULL);
    for (size_t i = 0; i < report->count; i++) {
        const gim_uniform_value *uniform = &report->uniforms[i];
        if (uniform->values) {
            g_autofree char *text = gim_value_text(uniform->type, uniform->values);
            printf("%s = %s\n", uniform->name, text);
        } else {
            g_string_append_printf(unused, " %s", uniform->name);
        }
    }
    if (unused->len)
        printf("unused:%s\n", unused->str);
}

/* Text is printed frame by frame. For JSON, the reports are added to `frames`. */
static bool read_frames(const gim_arguments *arguments, gim_shader *shader, int pass,
                        GPtrArray *frames, gim_error *err) {
    gim_playback_info playback = gim_shader_playback(shader);
    int count = 1;
    if (!gim_cli_frames(arguments, playback.fps, &count, err))
        return false;
    for (int i = 0; i < count; i++) {
        int frame = playback.first_frame + i;
        g_autoptr(gim_uniform_report) report = read_frame(shader, pass, frame, err);
        if (!report)
            return false;
        if (arguments->json) {
            g_ptr_array_add(frames, g_steal_pointer(&report));
            continue;
        }
        if (count > 1)
            printf("%sframe %d\n", i ? "\n" : "", frame);
        print_uniforms(report);
    }
    return true;
}

bool gim_command_uniforms(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_open(&session, arguments, err))
        return false;
    gim_shader *shader = session.shader;
    int pass = gim_shader_find_pass(shader, arguments->pass, err);
    if (pass < 0)
        return false;
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(gim_result_free);
    if (!read_frames(arguments, shader, pass, frames, err))
        return false;

    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    GIM_EACH_POINTER (char, expectation, arguments->expect) {
        gim_error failure;
        if (check_expectation(shader, pass, expectation, &failure))
            continue;
        gim_error_prefix(&failure, "--expect");
        gim_print_error(&failure, GIM_SEVERITY_ERROR);
        g_ptr_array_add(failures, g_strdup(failure.message));
        gim_cli_raise_status(status, failure.code);
    }
    gim_uniforms_summary summary = {.pass = gim_cli_pass_name(shader, pass),
                                    .first_frame = gim_shader_playback(shader).first_frame,
                                    .frames = frames,
                                    .failures = failures};
    if (arguments->json)
        gim_document_uniforms(&summary);
    return true;
}
