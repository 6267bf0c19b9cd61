/* The lines that are meant for gimbal and not for a GLSL compiler. */
#pragma once

#include "glsl/source.h"

typedef enum {
    GIM_DIRECTIVE_UNKNOWN,
    GIM_DIRECTIVE_INCLUDE,
    GIM_DIRECTIVE_VERSION,
    GIM_DIRECTIVE_UNIFORM,      /* #iUniform */
    GIM_DIRECTIVE_CHANNEL,      /* #iChannelN */
    GIM_DIRECTIVE_KEYBOARD,     /* #iKeyboard */
    GIM_DIRECTIVE_VERTEX,       /* #iVertex */
    GIM_DIRECTIVE_FIRST_PERSON, /* #iFirstPersonControls */
    GIM_DIRECTIVE_STRICT,       /* #StrictCompatibility */

    /* "#pragma gimbal", by the word after that: */
    GIM_PRAGMA_MALFORMED,
    GIM_PRAGMA_SOUND,
    GIM_PRAGMA_BUFFER,
    GIM_PRAGMA_CUBEMAP,
    GIM_PRAGMA_MESH,
    GIM_PRAGMA_CAMERA,
    GIM_PRAGMA_LOOP,
    GIM_PRAGMA_TEST,
    GIM_PRAGMA_GOLDEN,
} gim_directive_kind;

/* What a source says about how to edit a parameter. Zero is nothing. */
typedef struct {
    double min, max, step;
    gim_hint hint;
} gim_parameter_hints;

/* Its pointers are into the store. */
typedef struct {
    gim_directive_kind kind;
    gim_token at;               /* its '#' */
    int end;                    /* the offset after its last token */
    const char *name;           /* "include", "iChannel0", "pragma" and so on */
    const char *argument;       /* the rest of the line; of a pragma, what follows "gimbal" */
    const gim_source *named;    /* by an #include; NULL if it was not found */
    const gim_source *included; /* the same, if this was the first to name the file */
    struct {
        const char *topic;  /* as it was spelt */
        char *const *words; /* after the topic, without their quotes; NULL-terminated */
        int count;
        const char *problem; /* why it is malformed */
    } pragma;
    struct {
        const char *name;
        gim_parameter_hints hints;
    } uniform;
} gim_directive;

/* The tokens of a line that starts with '#'. */
typedef struct {
    gim_token hash;
    const gim_token *tokens; /* from the directive's name */
    int count;
    int end; /* the offset after the last */
} gim_directive_line;

/* Of the pragmas, give it only "#pragma gimbal". */
gim_directive gim_directive_parse(gim_store *store, const gim_directive_line *line);

/* "#iUniform T name = value in {a, b} step s" declares "uniform T name = value;". Appends the
 * tokens of that declaration. */
void gim_directive_declare_uniform(const gim_directive_line *line, GArray *tokens);

/* Gives `err` the directive's range. */
void gim_directive_locate(gim_error *err, const gim_directive *directive);
