/* A project in the forms that shadertoy.com takes. Needs no GL. */
#pragma once

#include "playback/playback.h"
#include "project/project.h"

/* GLSL for a project of one pass, or with `as_json` an export of any. Parameters and the host
 * camera are fixed at the playback's present values. */
char *gim_bundle(const gim_project *project, const gim_playback *playback, bool as_json,
                 gim_error *err);
