/* The files of a trace's statements, as an editor names them. The library's are shown as the copies
 * that the language server shows. What has no file, such as a pass of Shadertoy JSON, has a number,
 * which is its place in `numbered` counted from 1. That array owns its strings. */
#pragma once

#include "base/json.h"

/* A string that is equal for all names of one source, be they a statement's or an editor's. */
char *gim_source_key(const char *path);

/* The protocol's Source for a statement's path. */
json_t *gim_source_json(GPtrArray *numbered, const char *path);
/* The reverse. It is NULL if the Source names nothing. */
const char *gim_source_path(const GPtrArray *numbered, const json_t *source);
