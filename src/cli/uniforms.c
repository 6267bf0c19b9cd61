#include "cli/commands.h"
#include "inspect/probe.h"

/* Allows for a value typed with six digits. */
static const double TOLERANCE = 1e-5;

static bool meets(const gim_uniform *uniform, const GArray *actual, const GArray *expected) {
    for (guint i = 0; i < actual->len && i < expected->len; i++) {
        double got = g_array_index(actual, double, i), wanted = g_array_index(expected, double, i);
        if (!(fabs(got - wanted) <=
              (uniform->type.scalar == GIM_FLOAT ? TOLERANCE * fmax(1, fabs(wanted)) : 0)))
            return false;
    }
    return actual->len == expected->len;
}

static bool check_expectation(gim_stage *stage, const gim_playback *playback,
                              const char *expectation, gim_error *err) {
    g_auto(GStrv) sides = g_strsplit(expectation, "=", 2);
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected NAME=V[,V...], got '%s'", expectation);
    g_autoptr(GArray) expected = gim_numbers_parse(sides[1], err);
    g_autoptr(GArray) actual =
        expected ? gim_uniform_read_named(stage, playback, sides[0], err) : NULL;
    if (!actual)
        return false;
    const gim_uniform *uniform = gim_program_uniform(stage->build.program, sides[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    gim_numbers_append(text, uniform->type.scalar, (double *)(void *)actual->data,
                       (int)actual->len);
    return meets(uniform, actual, expected) ||
           gim_fail(err, GIM_CODE_ASSERTION, "%s is %s on frame %d, not %s", sides[0], text->str,
                    playback->frame, sides[1]);
}

static json_t *read_frame(const gim_program *program, int frame, bool print) {
    json_t *uniforms = json_object(), *unused = json_array();
    g_autoptr(GString) unused_names = g_string_new(NULL);
    GIM_EACH (gim_uniform, uniform, program->translation->uniforms) {
        if (!gim_uniform_is_public(uniform))
            continue;
        g_autoptr(GArray) values = gim_uniform_read(program, uniform);
        if (!values) {
            json_array_append_new(unused, json_string(uniform->name));
            g_string_append_printf(unused_names, " %s", uniform->name);
            continue;
        }
        g_autofree char *text = gim_value_text(uniform->type, (double *)(void *)values->data);
        json_object_set_new(uniforms, uniform->name,
                            gim_value_json(uniform->type, (double *)(void *)values->data));
        if (print)
            printf("%s = %s\n", uniform->name, text);
    }
    if (print && unused_names->len)
        printf("unused:%s\n", unused_names->str);
    return json_pack("{sisoso}", "frame", frame, "uniforms", uniforms, "unused", unused);
}

int gim_command_uniforms(const gim_arguments *arguments, gim_error *err) {
    g_autoptr(gim_session) session = gim_cli_open(arguments, err);
    gim_stage *stage =
        session ? gim_session_stage(session, gim_argument(arguments, "pass"), err) : NULL;
    int count = 1, status = 0;
    if (!stage || !gim_cli_frames(arguments, session->playback, &count, err))
        return -1;

    bool as_json = gim_argument(arguments, "json");
    g_autoptr(json_t) frames = json_array();
    for (int i = 0, first = gim_playback_first_frame(session->playback); i < count; i++) {
        if (!gim_session_draw(session, first + i, true, err) ||
            !gim_stage_feed(stage, stage->build.program, session->playback, NULL, err))
            return -1;
        if (!as_json && count > 1)
            printf("%sframe %d\n", i ? "\n" : "", first + i);
        if (!as_json)
            json_array_clear(frames);
        json_array_append_new(frames, read_frame(stage->build.program, first + i, !as_json));
    }

    g_autoptr(json_t) document = json_copy(json_array_get(frames, json_array_size(frames) - 1));
    json_t *failures = json_array();
    json_object_update_new(document,
                           json_pack("{sosO*so}", "pass", gim_cli_pass_name(stage->pass), "frames",
                                     count > 1 ? frames : NULL, "failures", failures));
    for (const char *const *each = gim_argument_list(arguments, "expect"); each && *each; each++) {
        if (check_expectation(stage, session->playback, *each, err))
            continue;
        gim_error_prefix(err, "--expect");
        gim_print_error(err, "error");
        json_array_append_new(failures, json_string(err->message));
        status = MAX(status, gim_exit_status(err->status));
    }
    if (as_json)
        gim_print_document(document);
    return status;
}
