/* The library is built in, so an editor is shown copies of its files. They are kept in the cache.
 */
#pragma once

#include "base/base.h"

/* Whether it is like "<gimbal/ray.glsl>". */
bool gim_is_library_name(const char *path);
/* The text of such a file, or NULL. */
const char *gim_library_text(const char *name);
/* Writes the copy if need be, and returns its path. */
char *gim_library_copy(const char *name, gim_error *err);
/* The name of the file that this is the copy of, or NULL. `path` is resolved. */
char *gim_library_name(const char *path);
