/* The stream that GIM_INSTRUMENT_RECORDS writes. A record is a uvec4. Each value takes a header,
 * then a record for each of its columns. The header holds the value's site, its gim_role, its
 * gim_scalar, and rows + GIM_COLUMN_FACTOR * columns. */
#pragma once

/* Why a value was recorded, which also says what its site is. */
typedef enum {
    /* The site is an index into the translation's `printed_parts`. */
    GIM_ROLE_PRINTED,
    /* The site is the token of an assertion that failed. */
    GIM_ROLE_ACTUAL,
    GIM_ROLE_EXPECTED,
    GIM_ROLE_TOLERANCE,
    /* The site is the index of a property test's parameter. */
    GIM_ROLE_INPUT,
    /* The site is the number of a checked operation. */
    GIM_ROLE_OPERAND,
    GIM_ROLE_RESULT,
} gim_role;

enum { GIM_COLUMN_FACTOR = 16 };

/* The rest holds for every stream of host/instrument/stream.glsl. */

enum { GIM_WORDS_PER_RECORD = 4, GIM_BITS_PER_RECORD = 32 * GIM_WORDS_PER_RECORD };

/* Each block of the target writes one record, and a row of the target has this many blocks. */
enum { GIM_RECORDS_PER_ROW = 128 };

/* For this gim_first_record the program writes the number of its records, and then 1. */
enum { GIM_ASK_FOR_LENGTH = -1 };
