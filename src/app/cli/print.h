/* Output as text. Text from files is made harmless to a terminal on the way. */
#pragma once

#include "base/diagnostics.h"
#include <stdio.h>

#include "base/base.h"
#include "gimbal/gimbal.h"

/* Valid UTF-8 in which control characters other than tab and, if `keep_newlines`, newline are
 * spelt out. */
char *gim_printable(const char *text, bool keep_newlines);

/* One line; the newline is added. */
void gim_print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* "error", "warning" or "note". */
const char *gim_severity_name(gim_severity severity);

/* "path:line:column: severity: message" and the source line, or "gimbal: note: path:line: message".
 * The message gets its advice. */
void gim_append_diagnostic(GString *text, const gim_diagnostic *diagnostic);
/* Both print to standard error. */
void gim_print_diagnostic(const gim_diagnostic *diagnostic);
void gim_print_error(const gim_error *error, gim_severity severity);

/* The error that ends a command; `as_json`, it is also the command's document. */
void gim_print_failure(const gim_error *error, bool as_json);
void gim_print_errors(const gim_diagnostics *errors, bool as_json);

/* "path:line: expression = value". */
void gim_append_print(GString *text, const gim_print *print);

/* As GLSL: "vec2(1.0, 2.0)". */
char *gim_format_value(const gim_value *value);
