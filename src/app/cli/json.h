/* What the JSON documents of the commands and the window have in common. */
#pragma once

#include "base/json.h"
#include "gimbal/gimbal.h"

/* Takes the document, and returns it as one line with no end. Release that with g_free. */
char *gim_json_dump(json_t *document);
/* Takes the document, and prints it on one line of standard output. */
void gim_json_print(json_t *document);

/* The severity, code, message with its advice and, if it has one, the place. */
json_t *gim_json_diagnostic(const gim_diagnostic *diagnostic);

/* Vectors are arrays, matrices arrays of columns, and non-finite numbers strings. */
json_t *gim_json_numbers(gim_type type, const double *data);

/* Each of these adds members to `object`, and returns it. */

/* "file" if there is one, and the lines, columns and "source" if they are known. */
json_t *gim_json_add_range(json_t *object, const gim_range *range);
/* "type", "value" and "text". */
json_t *gim_json_add_value(json_t *object, const gim_value *value);

/* An array of each print's place, "expression" and value. */
json_t *gim_json_prints(const gim_print *prints, size_t count);
