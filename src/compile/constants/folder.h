/* Reads the expressions of a stage, and replaces the constant ones with their values. glslang would
 * compute them in double precision, and does not know every built-in.
 *
 * Nothing here reports an error: code that is not valid is left for glslang to explain. */
#pragma once

#include "compile/constants/constant.h"

/* An expression that has been read. */
typedef struct {
    int first, end;               /* tokens */
    const gim_constant *constant; /* NULL unless its value is known */
    bool varies;                  /* otherwise glslang takes it as a constant, or as an error */
    bool has_effect;
    int length; /* of an array, where that is known; otherwise 0 */
} gim_expression_info;

typedef struct {
    gim_rewrite *rewrite;
    gim_constants pool;
    gim_expression_info *variables; /* what a use of each gives, by place among the declarations */
    int *sizes;                     /* by token: the constant in the brackets that open there */
    const char **unfolded;          /* by token: its text with only subscripts folded */
    int at;                         /* the next token */
    bool hides;                     /* constants must reach the GPU as run-time values */
} gim_folder;

/* Reads an expression with no comma at its top, or an initialiser in braces. Reads nothing if none
 * starts here. The caller must pass the result to gim_fold_write, unless it folds it further. */
gim_expression_info gim_fold_expression(gim_folder *folder);
/* Puts the value in place of the expression's tokens, if it is a scalar, vector or matrix. */
void gim_fold_write(gim_folder *folder, const gim_expression_info *expression);
/* Reads any array sizes, and returns how many there were. */
int gim_fold_dimensions(gim_folder *folder);

static inline gim_expression_info *gim_fold_variable(const gim_folder *folder,
                                                     const gim_declaration *d) {
    const GArray *all = folder->rewrite->outline->declarations;
    return &folder->variables[d - &g_array_index(all, gim_declaration, 0)];
}
