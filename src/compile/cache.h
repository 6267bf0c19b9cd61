/* JSON values on disk, each under a key of hexadecimal digits. Any thread may call these. A cache
 * that is damaged or cannot be written only costs time. */
#pragma once

#include "base/json.h"

/* The folder may not exist yet. Release the path with g_free. */
char *gim_cache_folder(void);
/* Returns a new reference, or NULL if the cache has no sound entry for the key. */
json_t *gim_cache_load(const char *key);
/* May evict another key's entry. */
void gim_cache_save(const char *key, const json_t *value);
