/* Shadertoy JSON to editable files. */
#pragma once

#include "exchange/file_set.h"
#include "project/project.h"

/* A file set that puts the project, which was loaded from JSON, in `folder`. */
GHashTable *gim_import_files(const gim_project *project, const char *folder, gim_error *err);
