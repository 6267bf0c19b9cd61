/* libgimbal: any expression of a shader's code as a picture.
 *
 * A pixel's value is the one that the expression had just before a line first ran there. Frames are
 * drawn by the shader's own programs as ever, so buffers evolve as they would.
 */
#ifndef GIMBAL_EXPRESSION_H
#define GIMBAL_EXPRESSION_H

#include "inspect.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is the default for all but `text` and `line`. */
typedef struct {
    const char *text; /* a scalar or a vector, which may not assign */
    const char *path; /* NULL for the pass's own file */
    const char *pass; /* NULL for the last one that has the line; with no path, the Image pass */
    int line;
    int column;    /* chooses among the line's statements */
    bool is_after; /* just after the statement, unless that is the header of a branch or a loop */
} gim_expression;

/* Chooses the expression, or none for NULL. Needs no OpenGL, so a wrong name or type is found only
 * when it is drawn. Exact clones keep the choice, so no other thread may be making one.
 *
 * An export then writes its values: a scalar as grey, a vector with 0 for a missing blue and 1 for
 * a missing alpha, and all zero where the line did not run. gim_shader_warm_up prepares it too. */
GIM_API bool gim_shader_set_expression(gim_shader *shader, const gim_expression *expression,
                                       gim_error *err);

typedef struct {
    const char *text;
    int pass;
    gim_range range; /* of the statement */
    bool is_after;
} gim_expression_info;

/* NULL if there is none. It lasts until the next choice. */
GIM_API const gim_expression_info *gim_shader_expression(const gim_shader *shader);

typedef struct {
    bool is_reached; /* the line ran in this pixel */
    gim_value value; /* if so */
    gim_value color; /* as an export has it */
} gim_expression_sample;

/* At the area's bottom left pixel, in the last frame drawn. The area's pass must be its own. */
GIM_API bool gim_shader_sample_expression(gim_shader *shader, const gim_area *area,
                                          gim_expression_sample *sample, gim_error *err);

enum { GIM_RAMP_COLORS = 33 };

/* How to read a map of an expression. A vector's first three components are red, green and blue,
 * and share one range. NaN is magenta, infinity is cyan, and stripes mark where the line did not
 * run. */
typedef struct {
    gim_type type;    /* with no rows if the line ran nowhere */
    double min, max;  /* of the finite values */
    double low, high; /* the ends of the ramp, which leave out a few far values */
    /* From `low` to `high`, as 0xRRGGBB. If those differ in sign, the middle one is for zero. */
    uint32_t ramp[GIM_RAMP_COLORS];
    uint32_t stripe_colors[2];
    int unreached_pixels, nan_pixels, infinite_pixels;
} gim_legend;

/* Draws the last frame's values in a range that suits them. gim_context_show shows that in place of
 * a map of the pass's cost. */
GIM_API bool gim_shader_map_expression(gim_shader *shader, gim_legend *legend, gim_error *err);

/* The text of a source file as the shader read it, or NULL. `path` is any name of the file, or NULL
 * for the Image pass's. It lasts as long as the shader. */
GIM_API const char *gim_shader_source(const gim_shader *shader, const char *path);

#ifdef __cplusplus
}
#endif

#endif
