/* An assembly as GLSL 4.10 for the driver, with what the host must know about it. */
#pragma once

#include "base/value.h"
#include "compile/assembly.h"

/* In the driver's GLSL, uniform number N of a translation is named "uN". */
typedef struct {
    char *name;
    gim_type type;
    bool is_sampler;
    bool referenced;
    GArray *initial; /* double; NULL without a default */
} gim_uniform;

/* Something traced by GIM_TRACE. They are numbered from 1. */
typedef struct {
    int token;
    char *name;
} gim_operation;

typedef struct {
    char *fragment;
    char *vertex;       /* NULL for a full-screen pass */
    GArray *uniforms;   /* gim_uniform, in order of declaration */
    GArray *operations; /* gim_operation */
    bool paired;        /* each invocation shades two pixels, into two outputs */
    bool discards;
    bool may_run_long; /* its loops have no bound, or one near a software driver's limit */
} gim_translation;

/* Where the vertex stage finds a mesh's attributes. */
enum { GIM_ATTRIBUTE_POSITION, GIM_ATTRIBUTE_NORMAL, GIM_ATTRIBUTE_UV };

/* Compiles, with no cache. Any thread. */
gim_translation *gim_translate(const gim_assembly *assembly, gim_error *err);
/* The same through the cache on disk. A cache that is damaged or cannot be written costs time. */
gim_translation *gim_translate_cached(const gim_assembly *assembly, gim_error *err);
char *gim_cache_folder(void);
/* Does the compiler's one-time set-up, so that the first real translation need not wait. */
void gim_translate_warm_up(void);

gim_translation *gim_translation_new(void);
void gim_translation_free(gim_translation *translation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_translation, gim_translation_free)
