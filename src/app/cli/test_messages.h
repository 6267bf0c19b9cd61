/* What the runner of a test file tells whoever reports on it, who may be in another process. A
 * message is a JSON array of its kind and its content. */
#pragma once

#include "base/json.h"

typedef enum {
    GIM_TEST_STARTING,      /* the name of the test whose step begins */
    GIM_TEST_JUDGED,        /* an entry that stands only if the file stops early */
    GIM_TEST_FINISHED,      /* an entry */
    GIM_TEST_PASSED_GOLDEN, /* the path of a golden image that a test has passed with */
    GIM_TEST_COUNTED,       /* what gim_coverage_encode gives */
    GIM_TEST_UNCOUNTED,     /* an error: why some lines could not be counted */
    GIM_TEST_STOPPED,       /* an error that ends the file, and its runner too */
    GIM_TEST_DONE,          /* null, or an error that ends the whole run */
} gim_test_message_kind;

/* Takes the content. */
json_t *gim_test_message(gim_test_message_kind kind, json_t *content);

/* These keep every byte, which a JSON string would not. */
json_t *gim_encode_path(const char *path);
char *gim_decode_path(const json_t *encoded);

json_t *gim_encode_error(const gim_error *error);
gim_error gim_decode_error(const json_t *encoded);

/* Between processes, each JSON value has a line of its own. This takes the value. */
char *gim_encode_line(json_t *value);
/* Removes the first line from `input` and returns it, or returns NULL if it is not yet whole. */
char *gim_take_line(GString *input);
