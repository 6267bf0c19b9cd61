/* A project in the forms that shadertoy.com takes. Needs no GL. */
#pragma once

#include "compile/translation.h"
#include "playback/playback.h"

/* GLSL for a project of one pass, or with `as_json` an export of any. Parameters and the host
 * camera are fixed at the playback's present values. */
char *gim_bundle(const gim_project *project, const gim_playback *playback, bool as_json,
                 gim_error *err);

/* flatten.c */
typedef struct {
    const gim_pass *pass;
    const gim_translation *translation;
    const gim_playback *playback;
    char **defines;
    const gim_source *common; /* left out of the pass's text, to stand alone; may be NULL */
} gim_flatten_desc;

/* The pass's text with its comments and macros, and nothing that the site lacks. With
 * `only_common`, that of `common` instead. */
char *gim_flatten_source(const gim_flatten_desc *desc, bool only_common, gim_error *err);
