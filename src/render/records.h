/* Running instrumented programs, and reading what they wrote. Each function takes a program that
 * is current, with its uniforms set and its inputs bound, and a region that needs no target. */
#pragma once

#include "compile/instrument/records.h"
#include "render/draw.h"

/* One value that GIM_INSTRUMENT_RECORDS recorded. */
typedef struct {
    int site;         /* see gim_role; for a print, the token before its argument */
    const char *part; /* of a printed value, as "" or "[2].t"; the translation owns it */
    gim_role role;
    gim_value value;
} gim_record;

typedef struct {
    uint32_t words[4];
} gim_texel;

/* One pixel of a frame. */
gim_region gim_region_pixel(gim_region frame, int x, int y);

/* What the program writes over the region, bottom row first. Release it with g_free. */
gim_texel *gim_instrument_draw(gim_program *program, const gim_pass *pass, gim_region region);

/* `count` records, from `first` on, of the stream that the program makes at the region's first
 * pixel. Release them with g_free. */
gim_texel *gim_stream_read(gim_program *program, const gim_pass *pass, gim_region pixel, int first,
                           int count);

/* An array of the gim_record that the program makes at the region's first pixel, from at most `max`
 * records of its stream. `*cut_short` says whether there was more, or something malformed.
 *
 * Each has a valid role and type, and its site is a token of the assembly or an operation of the
 * translation. Only the site of GIM_ROLE_INPUT is left for the caller to check against the test. */
GArray *gim_records_read(gim_program *program, const gim_pass *pass, gim_region pixel, int max,
                         bool *cut_short);
