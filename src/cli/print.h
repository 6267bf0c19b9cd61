/* Output. Text from files is made harmless to a terminal on the way. */
#pragma once

#include <stdio.h>

#include "base/value.h"

/* Valid UTF-8 in which control characters other than tab and, if `keep_newlines`, newline are
 * spelt out. */
char *gim_printable(const char *text, bool keep_newlines);

/* One line; the newline is added. */
void gim_print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "path:line:column: severity: message", then the source line. Takes what gim_error_json makes. */
void gim_append_diagnostic(GString *text, const json_t *diagnostic);
void gim_print_diagnostic(const json_t *diagnostic);
void gim_print_error(const gim_error *error, const char *severity);

/* On one line of standard output. */
void gim_print_document(const json_t *document);

/* The error that ends a command; `as_json`, it is also the command's document. */
void gim_print_failure(const gim_error *error, bool as_json);

/* "path:line: expression = value". */
void gim_append_print(GString *text, const json_t *print);
