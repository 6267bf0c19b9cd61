/* A user's GLSL expression, read with the macros of a pass. */
#pragma once

#include "compile/markers.h"
#include "project/project.h"

/* The pass's fragment stage, and then the expression. With `adds_library`, the library comes first.
 * The unit borrows from `store`. */
gim_unit *gim_expression_preprocess(gim_store *store, const gim_project *project,
                                    const gim_pass *pass, const char *text, bool adds_library,
                                    gim_error *err);

/* Gives the visit the expression's tokens, which `store` owns. Fails unless it is one expression
 * that assigns nothing. */
bool gim_expression_read(gim_store *store, const gim_project *project, const gim_pass *pass,
                         const char *text, gim_visit *visit, gim_error *err);
