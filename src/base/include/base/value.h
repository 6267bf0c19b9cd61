/* GLSL types, and numbers to and from text. Nothing here depends on the locale. */
#pragma once

#include "base/base.h"

static inline int gim_type_components(gim_type type) {
    return type.rows * type.columns * MAX(type.length, 1);
}

static inline gim_type gim_value_type(const gim_value *value) {
    return (gim_type){.scalar = value->scalar, .rows = value->rows, .columns = value->columns};
}

/* "vec3", "mat2x4", "int[4]". */
char *gim_type_name(gim_type type);
/* The reverse, for anything but an array. */
bool gim_type_from_name(const char *name, gim_type *type);

/* Whether a variable of this scalar type can hold `number`. */
bool gim_scalar_holds(gim_scalar scalar, double number);

/* One 32-bit word from the GPU as a number. */
double gim_scalar_from_bits(gim_scalar scalar, uint32_t bits);

/* Finite numbers, or true and false, between commas. Returns an array of double. */
GArray *gim_numbers_parse(const char *text, gim_error *err);
/* The same into `numbers`, which has room for `max_count`. Returns how many were read. That is at
 * least 1, so 0 means failure, and `numbers` is then unchanged. */
int gim_numbers_read(const char *text, double *numbers, int min_count, int max_count,
                     gim_error *err);
/* One number from `low` to `high` inclusive. */
bool gim_number_read(const char *text, double low, double high, double *number, gim_error *err);
bool gim_integer_read(const char *text, int low, int high, int *integer, gim_error *err);

/* A word that users may write, and the value of an enum that it stands for. A table of these ends
 * with a NULL name. */
typedef struct {
    const char *name;
    int value;
} gim_choice;

/* The value of the choice with exactly this name, or `otherwise`. */
int gim_choice_find(const gim_choice *choices, const char *name, int otherwise);
/* Takes any letter case. The error lists the choices. */
bool gim_choice_parse(const gim_choice *choices, const char *text, int *value, gim_error *err);
/* The first name that has this value, or NULL. */
const char *gim_choice_name(const gim_choice *choices, int value);

/* The shortest text that reads back as the same value. */
void gim_scalar_append(GString *text, gim_scalar scalar, double number);
/* "1,2,3": the form that options take. */
void gim_numbers_append(GString *text, gim_scalar scalar, const double *numbers, int count);
/* "vec3(1, 2, 3)"; a lone float is "1.5". Valid GLSL for finite values. */
char *gim_value_text(gim_type type, const double *data);

/* The value of the 16-bit float that has these bits. */
float gim_half_value(uint32_t half);
