/* Conveniences over jansson. */
#pragma once

#include <jansson.h>

#include "base/base.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Parses whatever a browser would. What a C string or a double cannot hold is replaced: a lone
 * surrogate by U+FFFD, NUL by its symbol U+2400, and a number out of range by null. Every number
 * is a real. */
json_t *gim_json_parse(const char *text, json_error_t *problem);

/* A JSON string from text in any encoding. */
json_t *gim_json_text(const char *text);

/* A member of an object; "" or 0 if it is missing or of another type. */
static inline const char *gim_json_string(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline int gim_json_int(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}
