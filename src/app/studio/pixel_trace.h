/* One pixel's trace as the window holds it: the source of each function that ran, with the values
 * that each line wrote or printed. */
#pragma once

#include "base/base.h"
#include "gimbal/gimbal.h"

/* A trace is followed for this many steps. Of each statement, the last run and this many first ones
 * are kept. */
enum { GIM_MAX_FOLLOWED_STEPS = 200000, GIM_MAX_KEPT_RUNS = 100 };

/* Ends a text that has been cut short. */
#define GIM_ELLIPSIS " ..."

typedef struct {
    char *path;
    int line;
    char *source;
    bool starts_function;
    int runs;                 /* of the statement that ran most often among those that start here */
    GString *values;          /* as its statements last left them; may be empty */
    GPtrArray *values_by_run; /* GString; NULL unless one of them ran more than once */
} gim_traced_line;

/* Every string is valid UTF-8. */
typedef struct {
    char *pass;
    int frame, x, y;
    char *color;        /* as text; NULL if there is no trace */
    GArray *lines;      /* gim_traced_line */
    GPtrArray *caveats; /* strings: what is missing or may be wrong, or why there is no trace */
} gim_pixel_trace;

/* Traces the area's bottom left pixel in the last frame drawn. Never NULL. `err` gets any failure,
 * which the caveats tell too; otherwise its status is GIM_OK. */
gim_pixel_trace *gim_pixel_trace_new(gim_shader *shader, const gim_area *area, gim_error *err);
void gim_pixel_trace_free(gim_pixel_trace *trace);

/* The line's values to five digits, after how often it ran if that was more than once. */
char *gim_traced_line_summary(const gim_traced_line *line);
