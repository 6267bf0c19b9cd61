/* Keeps the window's views into the shader up to date: the pixel under the pointer, the search for
 * NaN, and the map of loop iterations. */
#pragma once

#include "studio/messages.h"
#include "studio/viewer.h"

/* Zero but for `messages` to begin with. Others may read `pixel` and `nan`. */
typedef struct {
    gim_messages *messages; /* is told what it finds */
    gim_probe *pixel;       /* NULL unless it is on show */
    gim_nan_report *nan;    /* NULL unless such pixels are being marked */
    int pass;               /* that those are about */
    double next_scan_at;
    bool has_new_picture;
} gim_inspector;

/* Forgets what it has found, and releases it. */
void gim_inspector_reset(gim_inspector *inspector);
/* The shader has drawn, or has been replaced by a faster copy. */
void gim_inspector_note_picture(gim_inspector *inspector);

/* Each is for the pass on show. `cursor` is in window units, or NULL if not over the picture. */
void gim_inspector_read_pixel(gim_inspector *inspector, gim_shader *shader,
                              const gim_viewer *viewer, const gim_window *window,
                              const gim_point *cursor);
/* It turns the cost map off if that cannot be drawn. Returns whether it found NaN anew. */
bool gim_inspector_examine_picture(gim_inspector *inspector, gim_shader *shader, gim_viewer *viewer,
                                   bool is_paused);
