/* Instruments: ways to run a pass that report on its code, in place of its colour.
 *
 * To add one, write its GLSL under shaders/host/instrument, fill in a gim_instrument in a file of
 * this folder, and declare it below. */
#pragma once

#include "base/base.h"

/* How a float's bits are judged, here and in the instruments' GLSL. */
enum {
    GIM_MAGNITUDE_BITS = 0x7fffffff,
    GIM_INFINITY_BITS = 0x7f800000,
    GIM_NAN_BITS = 0x7fc00000,
    GIM_MAX_TAG = 0x1fffff, /* the highest number of an operation that a NaN can carry */
};

/* Something in the user's code that a program reports by its number: a floating-point operation, or
 * a part of a printed value. */
typedef struct {
    int token;
    char *name;
} gim_site;

/* A statement that can run, and the counter of its runs. They are listed in order of counter. */
typedef struct {
    int statement, counter;
} gim_counted_statement;

enum { GIM_COUNTER_WORDS = 3 };

enum { GIM_MAX_WATCHED = 16 };

/* What one program asks of its instruments. */
typedef struct {
    bool asserts;                 /* it holds assertions, and its instrument runs them */
    bool has_meshes;              /* the pass draws those, and not the whole screen */
    bool visits;                  /* it calls gim_visit() */
    int watched[GIM_MAX_WATCHED]; /* checked operations whose values to record, up to a 0 */
} gim_instrument_options;

typedef struct gim_instrument_job gim_instrument_job;

typedef struct {
    const char *name;
    /* A file under shaders/host. It comes after the prologue, and before the user's code. */
    const char *glsl;
    /* A GLSL expression for the uvec4 that the program writes. `color` is the pass's own result. */
    const char *output;
    /* GLSL statements that call the functions that only `rewrite` uses, because glslang drops a
     * function that nothing calls. They never run. May be NULL. */
    const char *keep;
    bool runs_prints;       /* gim_print records its value */
    bool splits_prints;     /* it records through gim_put, as prints.h says, and has no gim_print */
    bool runs_assertions;   /* expect and its kin are the host's */
    bool marks_statements;  /* each calls its gim_step(const int), as compile/markers.h says */
    bool follows_variables; /* it fills in a step table, so locals have GIM_LOCAL_PREFIX */
    bool stops_loops;       /* it ends loops at their limit, and so needs no guard */
    bool keeps_depth;       /* calls of gim_report_depth go to its gim_keep_depth */
    bool repeats_block;     /* every block of the target shades the region's first block */
    /* Appends the macros that its GLSL needs, as "NAME" or "NAME=VALUE". May be NULL. */
    void (*define)(const gim_instrument_options *options, GPtrArray *defines);
    /* Its pass over the fragment stage's SPIR-V. */
    void (*rewrite)(const gim_instrument_job *job);
} gim_instrument;

/* A stream of prints and failed assertions. render/records.h reads it. */
extern const gim_instrument GIM_INSTRUMENT_RECORDS;
/* A stream of the statements that run and what they write. See step_table.h. */
extern const gim_instrument GIM_INSTRUMENT_STEPS;
/* A stream with a bit for each time that a visit's bool expression is computed. */
extern const gim_instrument GIM_INSTRUMENT_CONDITION;
/* Writes: the assertions that failed, the assertions that ran, and 1. */
extern const gim_instrument GIM_INSTRUMENT_VERDICT;
/* Writes: loop iterations; the token, plus 1, of the unbounded loop that ran longest; and whether
 * the loops were stopped. */
extern const gim_instrument GIM_INSTRUMENT_COST;
/* Writes: some counters of statements' runs, in GIM_COUNTER_WORDS words; and their sum.
 * render/statement_counts.h reads it. */
extern const gim_instrument GIM_INSTRUMENT_COUNTS;
/* Writes: the bits, without sign, of the colour's least finite component; 0; and the first
 * undefined call. It compiles about as quickly as the pass itself. */
extern const gim_instrument GIM_INSTRUMENT_UNDEFINED;
/* Writes: the same bits, and the first operation that overflowed. A NaN's bits are GIM_NAN_BITS
 * plus the number of the operation that made it, unless it was an input or the driver has lost its
 * payload. */
extern const gim_instrument GIM_INSTRUMENT_NAN;
/* Slower, and needs no payloads. Only its first word is of use, and a NaN that no operation has
 * touched shows there as infinity. */
extern const gim_instrument GIM_INSTRUMENT_FINITE_NAN;
/* A stream of the operands and result of each watched operation, whenever that is at fault. */
extern const gim_instrument GIM_INSTRUMENT_OPERANDS;
/* The same, but slower. The driver rounds in it as it does in GIM_INSTRUMENT_NAN. */
extern const gim_instrument GIM_INSTRUMENT_TAGGED_OPERANDS;
/* Writes a visit's first value, as value.h says, even if the pixel is discarded afterwards. */
extern const gim_instrument GIM_INSTRUMENT_VALUE;
/* The same, but a discarded fragment leaves the pixel to whatever is behind it. */
extern const gim_instrument GIM_INSTRUMENT_MESH_VALUE;
/* Writes, as floats' bits: the distance that the pixel reported, or 0; and its window depth. */
extern const gim_instrument GIM_INSTRUMENT_DEPTH;

/* Ends loops that run past the uniform gim_max_iterations. It has no output of its own, and goes
 * with the colour or with another instrument when a variant asks for a guard. */
extern const gim_instrument GIM_INSTRUMENT_GUARD;
