#include "cli/test_document.h"

#include "base/value.h"
#include "cli/json.h"

struct gim_test_document {
    json_t *tests;
};

gim_test_document *gim_test_document_new(void) {
    gim_test_document *document = g_new(gim_test_document, 1);
    document->tests = json_array();
    return document;
}

void gim_test_document_free(gim_test_document *document) {
    json_decref(document->tests);
    g_free(document);
}

static void add_if_known(json_t *object, const char *key, const gim_value *value) {
    if (value)
        json_object_set_new(object, key, gim_json_numbers(gim_value_type(value), value->data));
}

static json_t *failures_json(const gim_test_result *result) {
    json_t *array = json_array();
    for (size_t i = 0; i < result->failure_count; i++) {
        const gim_test_failure *failure = &result->failures[i];
        json_t *object = gim_json_diagnostic(&failure->diagnostic);
        if (failure->expression)
            json_object_set_new(object, "expression", gim_json_text(failure->expression));
        add_if_known(object, "actual", failure->actual);
        add_if_known(object, "expected", failure->expected);
        add_if_known(object, "tolerance", failure->tolerance);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *inputs_json(const gim_test_result *result) {
    json_t *array = json_array();
    for (size_t i = 0; i < result->input_count; i++) {
        json_t *object = json_object();
        json_object_set_new(object, "name", gim_json_text(result->inputs[i].name));
        json_array_append_new(array, gim_json_add_value(object, &result->inputs[i].value));
    }
    return array;
}

static void add_cases(json_t *object, const gim_test_result *result, const char *repeat) {
    json_object_set_new(object, "cases", json_integer(result->cases));
    json_object_set_new(object, "assertions", json_integer(result->assertions));
    if (result->failed_cases) {
        json_object_set_new(object, "inputs", inputs_json(result));
        json_object_set_new(object, "prints", gim_json_prints(result->prints, result->print_count));
    }
    if (repeat) {
        json_object_set_new(object, "failed_cases", json_integer(result->failed_cases));
        json_object_set_new(object, "case", json_integer(result->first_failed_case));
        json_object_set_new(object, "repeat", gim_json_text(repeat));
    }
}

json_t *gim_test_result_json(const gim_test_result *result, const char *repeat) {
    json_t *object = json_object();
    json_object_set_new(object, "file", gim_json_text(result->file));
    json_object_set_new(object, "name", gim_json_text(result->name));
    if (result->line)
        json_object_set_new(object, "line", json_integer(result->line));
    json_object_set_new(object, "seconds", json_real(result->seconds));
    json_object_set_new(object, "failures", failures_json(result));
    if (result->kind == GIM_TEST_FUNCTION)
        add_cases(object, result, repeat);
    if (result->kind == GIM_TEST_GOLDEN)
        json_object_set_new(object, "updated", json_boolean(result->was_updated));
    json_object_set_new(object, "passed", json_boolean(result->failure_count == 0));
    return object;
}

void gim_test_document_add(gim_test_document *document, json_t *result) {
    json_array_append(document->tests, result);
}

json_t *gim_test_document_json(const gim_test_document *document, int passed, int failed) {
    json_t *object = json_object();
    json_object_set_new(object, "passed", json_integer(passed));
    json_object_set_new(object, "failed", json_integer(failed));
    json_object_set(object, "tests", document->tests);
    return object;
}
