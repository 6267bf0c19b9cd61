/* Finds the edits that make a shader's present parameters and camera those of its source.
 *
 * Edits are made to the tokens as they are spelt in a file, so all around them stays. A function
 * that fails gives the reason why the change cannot be written. */
#pragma once

#include "glsl/outline.h"
#include "session/session.h"

typedef struct {
    const gim_source *source;
    int start, end;
    const char *text;
} gim_edit;

typedef struct {
    const gim_shader *shader;
    gim_store *store; /* owns the edits' texts and the tokens that are read here */
    GArray *edits;    /* gim_edit */
} gim_writer;

/* write_back.c */

/* Fails unless the source is a GLSL file. An edit that changes nothing is left out. */
bool gim_writer_replace(gim_writer *writer, const gim_source *source, int start, int end,
                        const char *text, gim_error *err);

/* value.c */

/* A value as a constructor of its parts, down to scalars. */
typedef struct {
    char *constructor; /* NULL for a scalar */
    GPtrArray *parts;  /* gim_value_tree */
    gim_type type;     /* zero for a struct, and for an array of them */
    double number;     /* of a scalar */
    bool is_changed;   /* it is not what the source gives */
} gim_value_tree;

/* Takes `constructor`. */
gim_value_tree *gim_value_tree_new(char *constructor);
/* The parameter's present value. */
gim_value_tree *gim_value_tree_of(const gim_shader *shader, const gim_parameter *parameter);
/* Takes the part. */
void gim_value_tree_add(gim_value_tree *tree, gim_value_tree *part);
void gim_value_tree_free(gim_value_tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_value_tree, gim_value_tree_free)

static inline const gim_value_tree *gim_value_tree_part(const gim_value_tree *tree, guint index) {
    return tree->parts->pdata[index];
}

/* As GLSL. */
char *gim_value_tree_text(const gim_value_tree *tree);

/* expression.c */

/* A declaration of a uniform, in a stage that has it. */
typedef struct {
    const gim_unit *unit;
    const gim_outline *outline;
    const gim_declaration *declaration;
} gim_declared_uniform;

static inline const gim_token *gim_declared_token(const gim_declared_uniform *uniform, int at) {
    return &uniform->outline->tokens[at];
}

/* 1 for a bracket that opens, -1 for one that closes, and otherwise 0. */
int gim_bracket_step(const gim_token *token);

/* Changes as little as it can of an expression, so that it gives the value. The tokens are as they
 * are spelt, with no macro expanded. */
bool gim_write_expression(gim_writer *writer, const gim_unit *unit, const gim_token *tokens,
                          int count, const gim_value_tree *value, gim_error *err);

/* parameter.c: writes a uniform variable's default, wherever it is declared. */
bool gim_write_uniform(gim_writer *writer, const char *name, gim_error *err);

/* isf.c: for an input of the header. */
bool gim_write_isf_default(gim_writer *writer, const gim_declared_uniform *uniform,
                           const gim_value_tree *value, gim_error *err);

/* transition.c: gl-transitions states defaults in comments. */
bool gim_transition_takes_default(const gim_declared_uniform *uniform, const gim_value_tree *value);
bool gim_write_transition_default(gim_writer *writer, const gim_declared_uniform *uniform,
                                  gim_error *err);

/* camera.c */
bool gim_write_camera(gim_writer *writer, gim_error *err);
