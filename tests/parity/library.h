/* Reads the library's source, so that the suite follows it without a list to keep up. */
#pragma once

#include <glib.h>

/* The paths of the files in gimbal/, sorted. */
GStrv library_files(void);
char *library_read(const char *path);
/* The names of the functions and function-like macros that `source` defines. */
GStrv library_functions(const char *source);
