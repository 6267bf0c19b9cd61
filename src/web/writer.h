/* Turning a shader into a page's data, whose form player/page.d.ts gives. It uses GL's numbers,
 * which WebGL shares, and calls no GL. */
#pragma once

#include "base/json.h"
#include "compile/build.h"
#include "gimbal/page.h"

typedef struct {
    const gim_project *project;
    const gim_playback *playback; /* at the first frame */
    const gim_parameters *parameters;
    gim_page_desc desc;
    gim_diagnostics *notes;

    json_t *textures, *meshes;
    GHashTable *indices; /* a key for each of those, to its index */
    size_t packed_size;  /* of all their data */
    GPtrArray *files;    /* the paths of what has gone in */
    unsigned host_flags; /* the gim_host_flag of each uniform that is used */
    bool has_state, reads_keys;
    bool image_has_history; /* what the Image pass draws matters in the next frame */
} gim_page_writer;

/* page.c */

/* Lists a file, unless it is listed. */
void gim_page_add_file(gim_page_writer *writer, const char *path);
json_t *gim_page_numbers(const double *values, int count);

/* passes.c: the array of those that draw pictures. */
json_t *gim_page_passes(gim_page_writer *writer, gim_error *err);
/* The stages that copy the picture to the canvas. */
json_t *gim_page_show_stages(void);

/* uniforms.c: those of a pass that are not samplers. */
json_t *gim_page_uniforms(gim_page_writer *writer, const gim_pass *pass,
                          const gim_translation *translation, GPtrArray *inputs, gim_error *err);
json_t *gim_page_parameters(const gim_page_writer *writer);

/* media.c */

/* Each of these returns an index among the page's textures or meshes, or else -1. */
int gim_page_add_texture(gim_page_writer *writer, const gim_input *input, gim_error *err);
int gim_page_add_mesh(gim_page_writer *writer, gim_mesh_draw draw, bool has_textures,
                      gim_error *err);
/* An input that has no source yet. */
json_t *gim_page_sampling(gim_filter min_filter, gim_filter mag_filter, const gim_wrap wraps[2]);
json_t *gim_page_attributes(void);

/* start.c: the clock, the pointer and the camera. */
json_t *gim_page_start(const gim_page_writer *writer);

/* credits.c: a file's opening comments, and any others that speak of its licence or its copyright.
 * Empty if it has none. */
char *gim_page_credits(const gim_source *source);

/* html.c */
char *gim_page_html(const gim_page_writer *writer, const json_t *data);
