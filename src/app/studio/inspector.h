/* Keeps the window's views into the shader up to date: the pixel under the pointer, the pinned
 * pixel's trace, the search for NaN, and the maps of loop iterations and of an expression. */
#pragma once

#include "studio/examiner.h"
#include "studio/expression_choice.h"
#include "studio/messages.h"
#include "studio/viewer.h"

typedef enum {
    GIM_SEARCH_NONE,
    GIM_SEARCH_OWED,
    GIM_SEARCH_RUNNING,
    GIM_SEARCH_ENDED,
} gim_search_state;

/* Zero but for the first three fields to begin with. Others may read the second group. */
typedef struct {
    gim_messages *messages; /* is told what it finds */
    gim_expression_choice *choice;
    gim_examiner examiner;

    gim_probe *pixel;       /* NULL unless it is on show */
    gim_pixel_trace *trace; /* of the pinned pixel, perhaps in an earlier frame; may be NULL */
    gim_nan_report *nan;    /* NULL unless such pixels are being marked */
    gim_search_state search;
    gim_legend legend;        /* while the viewer has a map of the expression */
    char *expression_problem; /* why there is no such map; otherwise NULL */
    /* The expression at the pixel under the pointer and at the pinned one, as text; or NULL. */
    char *pixel_value, *pinned_value;

    int pass; /* that those are about */
    bool has_new_picture;
    double next_scan_at, next_trace_at;
    bool is_pinned, owes_trace;
    bool has_traced_shader; /* the trace is of the shader on show */
    gim_area pinned;
} gim_inspector;

/* Releases all that it holds. Fails as gim_examiner_stop does. */
bool gim_inspector_stop(gim_inspector *inspector, double seconds);
/* The shader has been replaced by one that may draw something else. */
void gim_inspector_reset(gim_inspector *inspector);
/* After a save: turns the viewer to any expression that the user has just chosen. */
void gim_inspector_follow_choice(gim_inspector *inspector, const gim_shader *shader,
                                 gim_viewer *viewer);
/* Stops showing the expression, and forgets it. */
void gim_inspector_close_expression(gim_inspector *inspector, gim_viewer *viewer);
/* The shader has drawn, or has been replaced by a faster copy. */
void gim_inspector_note_picture(gim_inspector *inspector);

/* Each is for the pass on show. `cursor` is in window units, or NULL if not over the picture. */
void gim_inspector_read_pixel(gim_inspector *inspector, gim_shader *shader,
                              const gim_viewer *viewer, const gim_window *window,
                              const gim_point *cursor);
/* It turns the cost map off if that cannot be drawn. While the picture `is_moving`, the slower
 * views are renewed only now and then. */
void gim_inspector_examine_picture(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer,
                                   bool is_moving);

/* Takes any result of the examiner's, and says whether there was one. */
bool gim_inspector_collect(gim_inspector *inspector);
/* Whether the trace is missing, or is of another pixel or an earlier save. */
bool gim_inspector_awaits_trace(const gim_inspector *inspector);
