/* A pass's source as one text, with its comments and macros, and nothing that Shadertoy lacks. */
#pragma once

#include "compile/build.h"

typedef struct {
    const gim_pass *pass;
    const gim_translation *translation;
    const gim_playback *playback;
    const gim_source *common; /* left out of the pass's text, to stand alone; may be NULL */
    const GArray *unused;     /* gim_unused_text, which is left out */
} gim_bundle_source_desc;

/* With `only_common`, the text of `common` instead. */
char *gim_bundle_source(const gim_bundle_source_desc *desc, bool only_common, gim_error *err);
