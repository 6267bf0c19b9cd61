/* A pass's width or height as arithmetic on the frame's size and on parameters, as in
 * "floor($WIDTH * $quality)". */
#pragma once

#include "playback/playback.h"

typedef struct gim_size_formula gim_size_formula;

/* A parameter that a formula may name. It is a scalar. */
typedef struct {
    const char *name;
    gim_type type;
    double initial;
} gim_formula_parameter;

/* `parameters` holds gim_formula_parameter, whose names are borrowed. The result is in the arena.
 */
const gim_size_formula *gim_size_formula_parse(const char *text, const GArray *parameters,
                                               gim_arena *arena, gim_error *err);

/* Rounded down, and at least 1. */
int gim_size_formula_pixels(const gim_size_formula *formula, const gim_playback *playback);

/* Whether it depends on that parameter. False for NULL. */
bool gim_size_formula_reads(const gim_size_formula *formula, const char *parameter);

/* As it was written; "" for NULL. */
const char *gim_size_formula_text(const gim_size_formula *formula);

/* As a tree. A term is a number, a parameter's name, ["width"], ["height"], or an array of an
 * operator or a function's name and its operands. */
struct json_t *gim_size_formula_json(const gim_size_formula *formula);
