/* libgimbal: looking inside a frame.
 *
 * Unless stated, these look at the last frame drawn, with the inputs that it had, and change
 * nothing. `pass` is a number, as gim_shader_find_pass gives. Release each result with
 * gim_result_free. */
#ifndef GIMBAL_INSPECT_H
#define GIMBAL_INSPECT_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Computes a GLSL expression on the GPU, with the library and the shader's functions in scope. It
 * sees the last frame drawn or, if a setting has changed since, the frame that is set. Buffers that
 * it reads are then run from frame 0 aside, so draw first if they take long. */
GIM_API bool gim_shader_eval(gim_shader *shader, const char *expression, gim_value *value,
                             gim_error *err);

/* A scalar, vector or matrix within a value. */
typedef struct {
    const char *path; /* such as ".t" or "[2].p"; "" if it is the whole value */
    gim_value value;
} gim_part;

typedef struct {
    const gim_part *parts;
    size_t count;
} gim_evaluation;

/* As gim_shader_eval, but the value may also be a struct or an array. */
GIM_API gim_evaluation *gim_shader_eval_parts(gim_shader *shader, const char *expression,
                                              gim_error *err);

/* One scalar, vector or matrix that gim_print was given. For a part of a struct or an array, the
 * expression leads to that part, as "hit.t" does. */
typedef struct {
    gim_range range;
    const char *expression;
    gim_value value;
} gim_print;

/* A rectangle of a pass, from its bottom left. A width of 0 means all of it. */
typedef struct {
    int pass;
    int face; /* of a cube pass: 0 to 5 are +X, -X, +Y, -Y, +Z, -Z */
    int x, y, width, height;
} gim_area;

typedef struct {
    int x, y;
    gim_value color; /* unclamped */
    bool is_finite;
    const gim_print *prints;
    size_t print_count;
    bool has_more_prints;
} gim_probe;

/* The area's bottom left pixel. A printed value takes a record, and one more for each column. */
GIM_API gim_probe *gim_shader_probe(gim_shader *shader, const gim_area *area, int max_records,
                                    gim_error *err);

/* An operation that made NaN or infinity (an error), or whose result is undefined (a warning). */
typedef struct {
    gim_diagnostic diagnostic;
    const char *operation; /* NULL, with no range, where a constant or an input is to blame */
    int pixels;            /* how many it affects */
    int x, y;              /* the first of them, which the values below are from */
    const gim_value *operands;
    size_t operand_count;
    const gim_value *result; /* NULL if it could not be recorded */
} gim_finding;

typedef struct {
    int nan_pixels, infinite_pixels;
    const gim_finding *findings;
    size_t finding_count;
} gim_nan_report;

/* Whether any pixel of the pass is NaN or infinite. Much quicker than the search. */
GIM_API bool gim_shader_has_non_finite(gim_shader *shader, int pass);
GIM_API gim_nan_report *gim_shader_find_nan(gim_shader *shader, const gim_area *area,
                                            gim_error *err);

/* How often one line of one function ran, which is as often as its busiest statement did. */
typedef struct {
    const char *path;
    int line;
    const char *source_line, *function;
    bool is_in_file; /* and not in gimbal's library or a pass of a JSON file */
    int64_t runs;
} gim_line_count;

typedef struct {
    const gim_line_count *lines; /* on which a statement or a function starts, in source order */
    size_t line_count;
    const gim_line_count *functions; /* the first line of each, with the number of its calls */
    size_t function_count;
    int64_t pixels; /* of the frame; 0 for a test function */
} gim_line_report;

/* Counts over all the pixels of a pass's fragment stage, by drawing it again several times. With a
 * vertex stage, only the fragment that ends up in each pixel counts. */
GIM_API gim_line_report *gim_shader_count_lines(gim_shader *shader, int pass, int face,
                                                gim_error *err);

typedef struct {
    const char *name;
    gim_type type;
    size_t count;         /* of components */
    const double *values; /* as GL holds them; NULL if the pass never uses it */
} gim_uniform_value;

typedef struct {
    const gim_uniform_value *uniforms;
    size_t count;
} gim_uniform_report;

/* The host's uniforms and the parameters, in order of declaration. */
GIM_API gim_uniform_report *gim_shader_read_uniforms(gim_shader *shader, int pass, gim_error *err);
/* A report of the one uniform of that name. Fails if there is none, or if it is never used. */
GIM_API gim_uniform_report *gim_shader_find_uniform(gim_shader *shader, int pass, const char *name,
                                                    gim_error *err);

/* Translates a compiled pass again without the cache, and returns the seconds that took. */
GIM_API double gim_shader_time_translation(const gim_shader *shader, int pass);

#ifdef __cplusplus
}
#endif

#endif
