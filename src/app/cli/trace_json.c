/* `gimbal trace --json`: one document, with a step on each line. */
#include "base/value.h"
#include "cli/json.h"
#include "cli/trace.h"

static const gim_choice KINDS[] = {
    {.name = "statement", .value = GIM_STATEMENT_PLAIN},
    {.name = "loop", .value = GIM_STATEMENT_LOOP},
    {.name = "iteration", .value = GIM_STATEMENT_ITERATION},
    {.name = "entry", .value = GIM_STATEMENT_ENTRY},
    {.name = "global", .value = GIM_STATEMENT_GLOBAL},
    {.name = NULL},
};

typedef struct {
    const gim_statement *statements;
    gim_trace_filter *filter;
    const char *separator; /* before the next step */
} printer;

static json_t *value_json(const gim_value *value) {
    return gim_json_numbers(gim_value_type(value), value->data);
}

static json_t *variable_json(const gim_variable *variable);

static json_t *members_json(const gim_variable *members, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, members[i].name, variable_json(&members[i]));
    return object;
}

static json_t *variable_json(const gim_variable *variable) {
    if (!variable->parts)
        return value_json(&variable->value);
    if (!variable->is_array)
        return members_json(variable->parts, variable->part_count);
    json_t *array = json_array();
    for (size_t i = 0; i < variable->part_count; i++)
        json_array_append_new(array, variable_json(&variable->parts[i]));
    return array;
}

static bool print_step(void *self, const gim_step *whole) {
    printer *p = self;
    gim_step step;
    if (!gim_trace_filter_narrow(p->filter, whole, &step))
        return true;
    const gim_statement *statement = &p->statements[step.statement];
    json_t *object = json_object();
    json_object_set_new(object, "file", gim_json_text(statement->range.path));
    json_object_set_new(object, "line", json_integer(statement->range.line));
    json_object_set_new(object, "column", json_integer(statement->range.column));
    json_object_set_new(object, "function", gim_json_text(statement->function));
    json_object_set_new(object, "kind", json_string(gim_choice_name(KINDS, statement->kind)));
    json_object_set_new(object, "step", json_integer(step.step));
    json_object_set_new(object, "depth", json_integer(step.depth));
    json_object_set_new(object, "values", members_json(step.writes, step.write_count));
    if (step.discards)
        json_object_set_new(object, "discards", json_true());
    g_autofree char *text = gim_json_dump(object);
    printf("%s%s", p->separator, text);
    p->separator = ",\n";
    return !ferror(stdout);
}

static json_t *pixel_json(const gim_trace_target *target, const gim_trace_outcome *outcome) {
    const gim_shader *shader = target->session.shader;
    const gim_area *area = &target->area;
    json_t *object = json_object();
    json_object_set_new(object, "pass", gim_json_text(gim_cli_pass_name(shader, area->pass)));
    json_object_set_new(object, "frame", json_integer(gim_shader_playback(shader).frame));
    json_object_set_new(object, "pixel", json_pack("[ii]", area->x, area->y));
    json_object_set_new(object, "value", value_json(&outcome->color));
    json_object_set_new(object, "discarded", json_boolean(outcome->is_discarded));
    json_object_set_new(object, "frame_value", value_json(&outcome->frame_color));
    json_object_set_new(object, "differs", json_boolean(outcome->differs));
    return object;
}

static json_t *test_json(const gim_trace_target *target) {
    const gim_test_result *test = target->test;
    json_t *failures = json_array();
    for (size_t i = 0; i < test->failure_count; i++)
        json_array_append_new(failures, gim_json_diagnostic(&test->failures[i].diagnostic));
    return json_pack("{so si sb so}", "test", gim_json_text(test->name), "case", target->test_case,
                     "passed", test->failure_count == 0, "failures", failures);
}

bool gim_trace_print_json(const gim_trace_target *target, const gim_trace_outcome *outcome,
                          gim_trace_filter *filter, gim_error *err) {
    size_t count;
    printer p = {.statements = gim_trace_statements(target->trace, &count),
                 .filter = filter,
                 .separator = "\n"};
    fputs("{\"steps\": [", stdout);
    bool finished = gim_trace_list(target->trace, print_step, &p, err);
    json_t *rest = outcome ? pixel_json(target, outcome) : test_json(target);
    if (!finished) {
        gim_diagnostic failure = gim_error_diagnostic(err, GIM_SEVERITY_ERROR);
        json_object_set_new(rest, "error", gim_json_diagnostic(&failure));
    }
    /* Without its opening brace, this object goes on with the document. */
    g_autofree char *text = gim_json_dump(rest);
    printf("\n], %s\n", text + 1);
    return finished;
}
