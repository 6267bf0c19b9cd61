/* Drawing one program over part of a frame. Tiles, probes, jittered samples and the window's coarse
 * frames all go through here, and the shader cannot tell. */
#pragma once

#include "render/program.h"
#include "render/texture.h"

typedef struct {
    int frame_width, frame_height;
    int x, y;          /* the frame's pixel at the region's bottom left */
    int width, height; /* in the target's pixels */
    gim_texture *target;
    int face;
    int target_x, target_y;
    int coarseness;       /* the target's pixels stand for this many more a side */
    double jitter[2];     /* added to fragCoord */
    bool keeps_discarded; /* a discarded pixel keeps what the target held, and is not zeroed */
    bool
        has_one_sample; /* a model's edges are not antialiased, as they never are for instruments */
} gim_region;

static inline void gim_region_scissor(const gim_region *region, const gim_draw_band *band) {
    glScissor(region->target_x + band->x, region->target_y + band->y, band->width, band->height);
}

/* The program must be current, with its other uniforms set and its inputs bound. A slow draw is
 * made in bands. gim_gpu_check says whether it succeeded. */
void gim_draw(gim_program *program, const gim_pass *pass, const gim_region *region);

/* One of our own full-screen programs, from a file under shaders/host/driver. It is current on
 * return, and lives as long as the context. */
GLuint gim_program_builtin(gim_gpu *gpu, const char *file);
/* Draws the current program over a whole 2D texture, with `source` on unit 0. */
void gim_draw_filter(gim_gpu *gpu, const gim_texture *source, gim_texture *target);
