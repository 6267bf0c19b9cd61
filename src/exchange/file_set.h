/* New files that are written all together or not at all, and never over anything. */
#pragma once

#include "base/base.h"

/* A table from path to GBytes. */
GHashTable *gim_file_set_new(void);
void gim_file_set_add_text(GHashTable *files, const char *path, const char *text);

/* Makes folders as needed. With `tolerate_equal`, a file that already holds the same bytes is
 * left alone, where otherwise it would be an error. */
bool gim_file_set_write(GHashTable *files, bool tolerate_equal, gim_error *err);
