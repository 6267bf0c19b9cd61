/* A translation as a GL program. */
#pragma once

#include "compile/translation.h"
#include "playback/magnification.h"
#include "render/bands.h"
#include "render/gpu.h"

struct gim_program {
    gim_gpu *gpu;
    GPtrArray *assemblies; /* those that share it, oldest first */
    char *key;
    gim_translation *translation;
    GLuint id;        /* 0 until linked */
    GLint *locations; /* by uniform; -1 for one that the driver found unused */
    int *units;       /* by uniform; see gim_program_unit */
    GHashTable *by_name, *private_by_name;
    const gim_instrument *instrument; /* NULL if it writes the colour */
    int token_count;                  /* of the assembly's fragment stage */
    GLint reporting_location;         /* for loop_reports.c */
    int max_iterations;               /* in its last draw */
    gim_magnification magnification;  /* of its next draw; set with its uniforms */
    gim_draw_cost cost;
    double timed_at; /* when `cost` was last measured, by gim_now */
};

/* Shares a live program with the same key, and otherwise translates, unless it can take
 * `*ready`, which is the assembly's translation or NULL. The driver sees nothing until the program
 * is linked. The program borrows the assembly until that is released. */
gim_program *gim_program_get(gim_gpu *gpu, const gim_assembly *assembly, gim_translation **ready,
                             gim_error *err);
void gim_program_release(gim_program *program, const gim_assembly *assembly);

/* An edit can move the code and leave the key as it was, so places come from the latest. */
static inline const gim_assembly *gim_program_assembly(const gim_program *program) {
    return program->assemblies->pdata[program->assemblies->len - 1];
}

/* Links if need be, and makes the program current. */
bool gim_program_use(gim_program *program, gim_error *err);

/* NULL if there is none of that name. Private uniforms are not found. */
const gim_uniform *gim_program_uniform(const gim_program *program, const char *name);
/* Before linking this may be true of a uniform that the driver will drop. */
bool gim_program_uses(const gim_program *program, const gim_uniform *uniform);
/* The texture unit of a sampler in a linked program. Each sampler that the program uses has its
 * own; any other uniform gives -1. */
int gim_program_unit(const gim_program *program, const gim_uniform *uniform);

/* For the current program. Both take all the uniform's components. */
void gim_program_write(const gim_program *program, const gim_uniform *uniform,
                       const double *values);
void gim_program_read(const gim_program *program, const gim_uniform *uniform, double *values);
/* Gives an adjustable program the constants of an assembly that has its key. */
void gim_program_write_numbers(const gim_program *program, const gim_assembly *assembly);
/* By name, if the program has it. A name that starts with "gim_" means the host's own. */
void gim_program_set(const gim_program *program, const char *name, const double *values);
#define GIM_SET(program, name, ...) gim_program_set(program, name, (double[16]){__VA_ARGS__})

/* GLSL 4.10 that lacks its #version line, and any lines to put after that. */
typedef struct {
    const char *defines, *text;
} gim_driver_source;

/* A vertex stage with no text is the full-screen one. Returns 0 on failure. */
GLuint gim_program_link(gim_driver_source vertex, gim_driver_source fragment, gim_error *err);
