/* Evaluating a GLSL expression on the GPU. */
#pragma once

#include "render/session.h"

typedef struct {
    gim_store *store;
    gim_unit *unit;
    gim_variant variant; /* of the Image pass */
} gim_expression;

/* The expression sees the Image pass's functions and macros, and the library. */
gim_expression *gim_expression_new(const gim_project *project, const char *text, gim_error *err);
void gim_expression_free(gim_expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_expression, gim_expression_free)

/* At the playback's first frame, which is drawn unless it `is_drawn` already. */
bool gim_expression_evaluate(const gim_expression *expression, gim_session *session, bool is_drawn,
                             gim_value *value, gim_error *err);
