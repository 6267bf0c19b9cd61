/* A pass wrapped in the host's GLSL, ready for glslang. Building one is cheap and needs no
 * compiler, so its key can be looked up first. */
#pragma once

#include "compile/host_declarations.h"
#include "compile/instrument/instrument.h"
#include "compile/markers.h"
#include "compile/target.h"
#include "glsl/outline.h"

/* Which program to make of a pass. Zero is an ordinary frame with no workarounds and no speed
 * passes. */
typedef struct {
    const gim_instrument *instrument; /* NULL to write the colour */
    gim_target target;
    gim_tuning tuning;
    bool guard;             /* end loops that run too long */
    bool is_adjustable;     /* read the user's constants from a uniform */
    bool calls_vr;          /* call mainVR in place of mainImage */
    const gim_unit *unit;   /* instead of the pass's own fragment stage */
    const char *entry;      /* GLSL that defines gim_entry(), to run instead of the pass's entry */
    const gim_visit *visit; /* needs an instrument that runs prints and defines gim_visit() */
    int watched[GIM_MAX_WATCHED]; /* checked operations for the records to hold, up to a 0 */
} gim_variant;

static inline bool gim_variant_follows_variables(const gim_variant *variant) {
    return variant->instrument && variant->instrument->follows_variables;
}

/* One shader stage of an assembly. Token N is on line N + 1 of its text. */
typedef struct {
    GArray *tokens; /* gim_token: the host's and the user's */
    gim_outline *outline;
    GString *text;
    GPtrArray *uniforms;    /* gim_declaration, in order, without repeats */
    GPtrArray *instruments; /* gim_instrument: the guard and the variant's own, if any */
    GArray *statements;     /* gim_marked_statement; NULL unless they are marked or visited */
} gim_assembled_stage;

typedef struct {
    const gim_pass *pass;
    gim_variant variant;                  /* without its unit, entry and visit */
    gim_store *store;                     /* of the host's sources */
    gim_assembled_stage fragment, vertex; /* the second is all NULL for a full-screen pass */
    gim_instrument_options instrument_options;
    unsigned named_channels; /* a bit for each that the code names, as iChannelN or u_texN */
    GArray *numbers;         /* uint32_t: that uniform's value; NULL unless it is adjustable */
    char *key;               /* equal keys give equal translations */
} gim_assembly;

/* Borrows the pass and the variant's unit. */
gim_assembly *gim_assemble(const gim_pass *pass, const gim_variant *variant, gim_error *err);
void gim_assembly_free(gim_assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_assembly, gim_assembly_free)

/* The token at `index`, or the nearest one. */
static inline const gim_token *gim_stage_token(const gim_assembled_stage *stage, int index) {
    return &g_array_index(stage->tokens, gim_token, CLAMP(index, 0, (int)stage->tokens->len - 1));
}

/* Where the user declares the variable that a uniform is, or is a member of; or NULL. For a
 * uniform block, that is the block's member. */
const gim_token *gim_assembly_uniform(const gim_assembly *assembly, const char *name);

/* Appends the tokens of a file under shaders/host. `defines` is as gim_pass_defines left it. */
void gim_append_host_file(gim_store *store, const char *name, GPtrArray *defines, GArray *tokens);
