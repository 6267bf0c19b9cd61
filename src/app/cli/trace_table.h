/* A loop as a table, with a row for each iteration and a column for each thing that a statement
 * writes. It holds the rows until they are printed, since they decide the columns. */
#pragma once

#include "base/base.h"
#include "gimbal/debug.h"

typedef struct gim_trace_table gim_trace_table;

gim_trace_table *gim_trace_table_new(const gim_statement *statements);
void gim_trace_table_free(gim_trace_table *table);

guint gim_trace_table_row_count(const gim_trace_table *table);
void gim_trace_table_add_row(gim_trace_table *table, int64_t iteration);
/* Puts a write in the last row. A struct takes a column for each member. */
void gim_trace_table_add_write(gim_trace_table *table, int statement, const gim_variable *write);

/* Prints the rows, each after `margin` spaces, and forgets them. With `ends_with_test`, the last is
 * no iteration, and only holds what the test that ended the loop wrote. */
void gim_trace_table_print(gim_trace_table *table, int margin, bool ends_with_test);
