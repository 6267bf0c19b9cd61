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

/* At the playback's first frame. */
bool gim_expression_evaluate(const gim_expression *expression, gim_session *session,
                             gim_value *value, gim_error *err);
