/* Constant folding: reads the expressions of a stage, and replaces the constant ones with their
 * values. glslang would compute them in double precision, and does not know every built-in.
 *
 * Only the largest constant expressions are written. Whoever reads an operand either makes it part
 * of a larger constant or writes it.
 *
 * Nothing here reports an error: code that is not valid is left for glslang to explain. */
#pragma once

#include "compile/constants/constant.h"

/* An expression that has been read. */
typedef struct {
    int first, end;               /* its tokens; they are equal if nothing could be read */
    const gim_constant *constant; /* NULL unless its value is known */
    bool varies;                  /* it is known not to be a constant expression */
    bool has_effect;              /* it may change a variable */
    int length;                   /* of an array, where that is known; otherwise 0 */
} gim_operand;

typedef struct {
    gim_rewrite *rewrite;
    const gim_outline *outline; /* the rewrite's */
    gim_constants pool;
    gim_operand *variables; /* by declaration: what a use of the variable gives */
    int *sizes;             /* by token: the constant in the square brackets that open there */
    const char **unfolded;  /* by token: its text with only subscripts folded */
    int at;                 /* the next token */
    bool opaque;            /* constants are written so that the driver cannot fold them further */
    bool needs_constant;    /* they stay constant even in the adjustable variant */
    int loop_limits_end;    /* the second ';' of the latest "for", if that may be unrolled */
} gim_folder;

/* The value of an operand that is a constant scalar, vector or matrix; otherwise NULL. */
static inline const gim_value *gim_operand_value(const gim_operand *operand) {
    const gim_constant *constant = operand->constant;
    return constant && constant->kind == GIM_CONSTANT_BASIC ? &constant->value : NULL;
}

static inline gim_operand *gim_fold_variable(const gim_folder *folder,
                                             const gim_declaration *declaration) {
    const gim_declaration *first =
        &g_array_index(folder->outline->declarations, gim_declaration, 0);
    return &folder->variables[declaration - first];
}

static inline bool gim_fold_is_next(const gim_folder *folder, const char *text) {
    return gim_outline_is(folder->outline, folder->at, text);
}

/* operands.c. Each gim_fold_finish function describes the expression from the token `first` up to
 * the folder's position. */

/* Puts the value in place of the operand's tokens, if it is a scalar, vector or matrix. */
void gim_fold_write(gim_folder *folder, const gim_operand *operand, bool opaque);
/* `constant` is the expression's value, or NULL. Unless that is a scalar, vector or matrix, the
 * expression stays in the text, and so its operands are written. */
gim_operand gim_fold_finish(gim_folder *folder, int first, const gim_constant *constant,
                            const gim_operand *operands, int count);
/* The same with the operands in a GArray. */
gim_operand gim_fold_finish_list(gim_folder *folder, int first, const gim_constant *constant,
                                 const GArray *operands);
/* For an expression that has this value. */
gim_operand gim_fold_finish_value(gim_folder *folder, int first, gim_value value);
/* For an operator or a built-in function, which gave `value` if the outcome is GIM_COMPUTED. */
gim_operand gim_fold_finish_arithmetic(gim_folder *folder, int first, gim_outcome outcome,
                                       const gim_value *value, const gim_operand *operands,
                                       int count);
/* The values of a GArray of operands as a GIM_CONSTANT_LIST, or NULL if one is not known. */
const gim_constant *gim_fold_constant_list(gim_folder *folder, const GArray *operands);

/* expression.c */

/* Reads an expression up to a comma, or an initialiser in braces. Reads nothing if none starts
 * here. */
gim_operand gim_fold_expression(gim_folder *folder);
/* Reads the expressions between the next token, which opens a bracket, and its partner. Returns an
 * array of gim_operand. Meanwhile the folder's `opaque` is as given. */
GArray *gim_fold_list(gim_folder *folder, bool opaque);
/* Reads and writes any array sizes, and returns how many there were. */
int gim_fold_dimensions(gim_folder *folder);

/* calls.c */

/* Reads a constructor, starting at the name of its type. */
gim_operand gim_fold_constructor(gim_folder *folder);
/* Reads a call, starting at the name of its function. */
gim_operand gim_fold_call(gim_folder *folder);
/* Finishes "array.length()", all of which has been read. */
gim_operand gim_fold_length(gim_folder *folder, const gim_operand *array);

/* adjustable.c. In any other variant these change nothing, and give false or NULL. */

/* Call it at the keyword of each "for" loop. */
void gim_fold_note_for(gim_folder *folder, int keyword);
/* Whether a constant that starts at the token may be read from the uniform. */
bool gim_fold_is_adjustable_at(const gim_folder *folder, int at);
/* Adds the operand's value to the dialect's numbers, and returns the GLSL that reads it, to be
 * released with g_free. NULL if the operand must stay as it is. */
char *gim_fold_adjustable_text(gim_folder *folder, const gim_operand *operand);
/* Turns "x - c" into "x + -c", so that a change of that sign is a change of number. */
void gim_fold_add_negation(gim_folder *folder, gim_operand *subtrahend);
