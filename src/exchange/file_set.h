/* New files that are written all together or not at all, and never over anything. */
#pragma once

#include "project/project.h"

/* A table from path to GBytes. */
GHashTable *gim_file_set_new(void);
void gim_file_set_add_text(GHashTable *files, const char *path, const char *text);

/* Makes folders as needed. With `tolerate_equal`, a file that already holds the same is left. */
bool gim_file_set_write(GHashTable *files, bool tolerate_equal, gim_error *err);

/* import.c: a project that was loaded from JSON, as editable files in `folder`. */
GHashTable *gim_import_files(const gim_project *project, const char *folder, gim_error *err);

/* examples.c: the built-in example of that name at `path`, with the files that it needs beside it.
 */
bool gim_example_write(const char *name, const char *path, gim_error *err);
/* The examples' names, between spaces. */
char *gim_example_names(void);
