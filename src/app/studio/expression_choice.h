/* The expression that the user wants to see. It outlasts saves, and follows its line through them.
 *
 * Any thread may call these. */
#pragma once

#include "base/base.h"
#include "gimbal/expression.h"

/* Zero is no expression. It is never released, since the thread that reads an editor's requests
 * lasts as long as the process. */
typedef struct {
    GMutex lock;
    char *text, *path; /* the path is NULL for the Image pass's file */
    int line, column;
    bool is_after;
    char *source;       /* the text of that file in which `line` counts; NULL until it is known */
    int preferred_pass; /* plus 1; 0 for none */
    bool is_unapplied, is_unseen;
    gim_error problem; /* why the last shader did not take it, unless its status is GIM_OK */
} gim_expression_choice;

/* NULL is none. Its pass is not used. */
void gim_expression_choice_set(gim_expression_choice *choice, const gim_expression *expression);
/* For a line that several passes have. -1 is none. */
void gim_expression_choice_prefer(gim_expression_choice *choice, int pass);

/* Gives it to a shader that has just been read. Returns whether the user has changed it since the
 * last call. */
bool gim_expression_choice_apply(gim_expression_choice *choice, gim_shader *shader);

/* Fails if the last shader did not take it. `*is_new` is true once for each that the user sets. */
bool gim_expression_choice_check(gim_expression_choice *choice, bool *is_new, gim_error *err);
