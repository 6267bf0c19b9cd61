/* The JSON comment that starts an ISF file. */
#pragma once

#include "project/project.h"

typedef enum {
    GIM_ISF_VALUE,
    GIM_ISF_IMAGE,
    GIM_ISF_WAVEFORM,
    GIM_ISF_SPECTRUM,
    GIM_ISF_IMPORTED,
} gim_isf_input_kind;

typedef struct {
    gim_isf_input_kind kind;
    const char *name; /* a GLSL name */
    int offset;       /* of the name in the file */
    gim_type type;    /* of a value */
    double initial[4];
    gim_parameter_hints hints;
    int columns;      /* of audio */
    const char *path; /* of an imported picture */
} gim_isf_input;

typedef struct {
    const char *target; /* a GLSL name, or NULL */
    int offset;
    bool is_persistent, is_float;
    gim_pass_size size;
} gim_isf_pass;

/* Its strings are in the store. */
typedef struct {
    GArray *inputs; /* gim_isf_input, then the imported pictures */
    GArray *passes; /* gim_isf_pass; there is at least one */
} gim_isf_header;

/* The text between the marks of the first comment, if no code is before that and it starts as a
 * JSON object does; otherwise NULL. `offset`, which may be NULL, gets where that text starts. */
char *gim_isf_header_text(const char *text, int *offset);

/* Clear the header afterwards, even on failure. */
bool gim_isf_header_read(gim_store *store, const gim_source *source, gim_isf_header *header,
                         gim_error *err);
void gim_isf_header_clear(gim_isf_header *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_isf_header, gim_isf_header_clear)
