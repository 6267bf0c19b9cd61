/* A host's conventions. Each is one file in this folder, which defines `gim_format_NAME` and is
 * named in meson.build. All of them fill the same model. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *name;
    /* Whether the root file is of this format. The formats are asked in the order of their list. */
    bool (*recognizes)(const char *path, const char *text);
    /* Adds the passes, with exactly one Image pass, and their inputs, hints and camera. */
    bool (*read)(gim_project *project, const char *text, const gim_shader_desc *desc,
                 gim_error *err);
} gim_format;

/* Reads the files that `desc` names. `provider` may be NULL. `*project` is set even on failure,
 * when it lists the files that were looked at, and all the errors. `err` gets the first. */
bool gim_project_load(const gim_shader_desc *desc, const gim_provider *provider,
                      gim_project **project, gim_error *err);
