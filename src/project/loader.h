/* What the project's loaders share. Private to this folder. */
#pragma once

#include "project/project.h"

/* Preprocesses `source`, after `common` if there is one, as a new last pass. */
gim_pass *gim_project_add_pass(gim_project *project, gim_pass_kind kind, const char *name,
                               const gim_source *common, const gim_source *source, gim_error *err);
gim_unit *gim_project_preprocess(gim_project *project, const gim_source *common,
                                 const gim_source *source, gim_error *err);

/* Loads a root file and every pass that its directives reach. */
bool gim_load_glsl(gim_project *project, const gim_source *root, gim_error *err);
bool gim_load_json(gim_project *project, const char *text, const char *pick, gim_error *err);

/* override.c: applies one "[PASS:]N=PATH". */
bool gim_override_channel(gim_project *project, const char *assignment, gim_error *err);
