/* An assembly as GLSL 4.10 for the driver, with what the host must know about it. */
#pragma once

#include "base/value.h"
#include "compile/assembly.h"
#include "compile/instrument/step_table.h"
#include "compile/spirv/host_names.h"

typedef enum {
    GIM_NOT_A_SAMPLER,
    GIM_SAMPLER_1D,
    GIM_SAMPLER_2D,
    GIM_SAMPLER_3D,
    GIM_SAMPLER_CUBE,
    GIM_SAMPLER_OTHER, /* one that no input suits */
    GIM_SAMPLER_KIND_COUNT,
} gim_sampler_kind;

/* A sampler, or a scalar, vector or matrix, or an array of those. A struct has one for each member.
 * The host and the user may each have one of the same name. */
typedef struct {
    char *name;   /* "speed" or "lights[1].power" */
    char *symbol; /* its name in the driver's GLSL */
    gim_type type;
    gim_sampler_kind sampler;
    int channel;  /* that a sampler reads */
    bool is_host; /* declared by the host's GLSL */
    bool referenced;
    GArray *initial; /* double; NULL without a default */
} gim_uniform;

/* Whether it serves only the host's own GLSL. Whoever draws sets it. */
static inline bool gim_uniform_is_private(const gim_uniform *uniform) {
    return uniform->is_host && g_str_has_prefix(uniform->name, "gim_");
}

typedef struct {
    char *fragment;
    char *vertex;          /* NULL for a full-screen pass */
    GArray *uniforms;      /* gim_uniform, in order of declaration */
    GArray *operations;    /* gim_site: those that the NaN instrument checks, numbered from 1 */
    GArray *printed_parts; /* gim_site, as compile/instrument/prints.h says */
    GArray *counted;       /* gim_counted_statement */
    gim_step_table *steps; /* NULL unless its instrument follows variables */
    bool tuned;            /* the speed passes changed it */
    bool paired;           /* each invocation shades two pixels, into two outputs */
    bool discards, has_loops;
    bool takes_derivatives; /* if only to choose a texture's level */
    bool may_run_long;      /* its loops have no bound, or one near a software driver's limit */
    /* If a stage may run long, the token of the loop that may run longest; otherwise 0. */
    int long_loop, long_vertex_loop;
    bool guards_fragment, guards_vertex; /* the guard can stop a loop of that stage */
} gim_translation;

/* Where the vertex stage finds a mesh's attributes. */
enum { GIM_ATTRIBUTE_POSITION, GIM_ATTRIBUTE_NORMAL, GIM_ATTRIBUTE_UV, GIM_ATTRIBUTE_COLOR };

/* Compiles, with no cache. Any thread. */
gim_translation *gim_translate(const gim_assembly *assembly, gim_error *err);
/* Receives the SPIR-V as each pass leaves it, as an array of uint32_t. */
typedef void (*gim_pass_observer)(const char *pass, const GArray *words);
gim_translation *gim_translate_observed(const gim_assembly *assembly, gim_pass_observer observer,
                                        gim_error *err);
/* As gim_translate, through the cache on disk. A cache that is damaged or cannot be written costs
 * time. */
gim_translation *gim_translate_cached(const gim_assembly *assembly, gim_error *err);
/* Finds the uniforms, and all errors but those of writing the driver's GLSL, which it leaves out.
 */
gim_translation *gim_translate_interface(const gim_assembly *assembly, gim_error *err);
/* Does the compiler's one-time set-up, so that the first real translation need not wait. */
void gim_translate_warm_up(void);

gim_translation *gim_translation_new(void);
void gim_translation_free(gim_translation *translation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_translation, gim_translation_free)
