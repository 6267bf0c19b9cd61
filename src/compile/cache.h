/* JSON values on disk, each under a key of hexadecimal digits. Any thread may call these. A cache
 * that is damaged or cannot be written only costs time. */
#pragma once

#include "base/json.h"

char *gim_cache_folder(void);
/* NULL if nothing is there. */
json_t *gim_cache_load(const char *key);
void gim_cache_save(const char *key, const json_t *value);
