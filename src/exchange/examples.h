/* The built-in examples. */
#pragma once

#include "base/base.h"

/* Writes the example of that name at `path`, with the files that it needs beside it. */
bool gim_example_write(const char *name, const char *path, gim_error *err);
/* Their names, between spaces. */
char *gim_example_names(void);
