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

/* Fills a new project from the files that `desc` names. On failure its store still lists the files
 * that were looked at. */
bool gim_project_load(gim_project *project, const gim_shader_desc *desc, gim_error *err);
