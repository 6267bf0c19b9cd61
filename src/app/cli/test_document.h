/* The JSON document of `gimbal test`, built up one result at a time. */
#pragma once

#include "base/json.h"
#include "gimbal/gimbal.h"

typedef struct gim_test_document gim_test_document;

gim_test_document *gim_test_document_new(void);
/* One result. `repeat` is the command that runs the failed case again, or NULL. */
json_t *gim_test_result_json(const gim_test_result *result, const char *repeat);
/* `result` is what that gives. */
void gim_test_document_add(gim_test_document *document, json_t *result);
/* A new object with the counts and the results so far. */
json_t *gim_test_document_json(const gim_test_document *document, int passed, int failed);
void gim_test_document_free(gim_test_document *document);
