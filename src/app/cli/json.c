#include "cli/json.h"

#include "advice.h"
#include "base/value.h"
#include "cli/print.h"

char *gim_json_dump(json_t *document) {
    /* Nine digits tell every float apart. */
    char *text = json_dumps(document, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    json_decref(document);
    return text;
}

void gim_json_print(json_t *document) {
    g_autofree char *text = gim_json_dump(document);
    puts(text);
    fflush(stdout);
}

json_t *gim_json_add_range(json_t *object, const gim_range *range) {
    if (*range->path)
        json_object_set_new(object, "file", gim_json_text(range->path));
    if (!range->line)
        return object;
    json_object_set_new(object, "line", json_integer(range->line));
    json_object_set_new(object, "column", json_integer(range->column));
    json_object_set_new(object, "end_line", json_integer(range->end_line));
    json_object_set_new(object, "end_column", json_integer(range->end_column));
    json_object_set_new(object, "source", gim_json_text(range->source_line));
    return object;
}

static json_t *fix_json(const gim_fix *fix) {
    json_t *object = json_object();
    json_object_set_new(object, "title", gim_json_text(fix->title));
    json_object_set_new(object, "text", gim_json_text(fix->text));
    return gim_json_add_range(object, &fix->range);
}

static json_t *remarks_json(const gim_diagnostic *diagnostic) {
    json_t *list = json_array();
    for (size_t i = 0; i < diagnostic->remark_count; i++) {
        json_t *object = json_object();
        json_object_set_new(object, "message", gim_json_text(diagnostic->remarks[i].message));
        json_array_append_new(list, gim_json_add_range(object, &diagnostic->remarks[i].range));
    }
    return list;
}

json_t *gim_json_diagnostic(const gim_diagnostic *diagnostic) {
    g_autofree char *message = gim_advised_message(diagnostic);
    json_t *object = json_object();
    json_object_set_new(object, "severity", json_string(gim_severity_name(diagnostic->severity)));
    json_object_set_new(object, "code", json_string(gim_code_name(diagnostic->code)));
    json_object_set_new(object, "message", gim_json_text(message));
    if (diagnostic->fix)
        json_object_set_new(object, "fix", fix_json(diagnostic->fix));
    if (diagnostic->remark_count)
        json_object_set_new(object, "notes", remarks_json(diagnostic));
    return gim_json_add_range(object, &diagnostic->range);
}

/* A float is written with the digits that its text has, and not with those of a double. */
static json_t *scalar_json(gim_scalar scalar, double number) {
    if (scalar == GIM_BOOL)
        return json_boolean(number != 0);
    if (scalar != GIM_FLOAT)
        return json_integer((json_int_t)number);
    g_autoptr(GString) text = g_string_new(NULL);
    gim_scalar_append(text, scalar, number);
    return isfinite(number) ? json_real(g_ascii_strtod(text->str, NULL)) : json_string(text->str);
}

json_t *gim_json_numbers(gim_type type, const double *data) {
    gim_type part = type;
    if (type.length)
        part.length = 0;
    else if (type.columns > 1)
        part.columns = 1;
    else if (type.rows > 1)
        part.rows = 1;
    else
        return scalar_json(type.scalar, *data);
    json_t *parts = json_array();
    for (int i = 0; i < gim_type_components(type); i += gim_type_components(part))
        json_array_append_new(parts, gim_json_numbers(part, data + i));
    return parts;
}

json_t *gim_json_add_value(json_t *object, const gim_value *value) {
    gim_type type = gim_value_type(value);
    g_autofree char *name = gim_type_name(type);
    g_autofree char *text = gim_format_value(value);
    json_object_set_new(object, "type", json_string(name));
    json_object_set_new(object, "value", gim_json_numbers(type, value->data));
    json_object_set_new(object, "text", json_string(text));
    return object;
}

json_t *gim_json_prints(const gim_print *prints, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *object = gim_json_add_range(json_object(), &prints[i].range);
        json_object_set_new(object, "expression", gim_json_text(prints[i].expression));
        json_array_append_new(array, gim_json_add_value(object, &prints[i].value));
    }
    return array;
}
