/* The uniforms that glslViewer feeds beside the common ones. */
#pragma once

#include "project/host_uniforms.h"

/* What the uniforms say about the scene. */
typedef struct {
    double radius;  /* how far the model reaches from the origin; 0 if there is none */
    bool is_canvas; /* the pass fills the frame in place of a model, so it has no view */
} gim_viewer_view;

/* Gives the pass a row for each such uniform that it declares. One that has another type than
 * glslViewer's, or a default, stays a parameter. */
void gim_viewer_feed_uniforms(gim_project *project, gim_pass *pass, gim_viewer_view view);

typedef struct {
    const gim_token *name;
    const char *type;
    bool is_array, has_default, is_used;
} gim_viewer_uniform;

/* A gim_viewer_uniform for each declaration of a uniform in the pass's stages. A stage whose
 * brackets do not match has none. */
GArray *gim_viewer_list_uniforms(const gim_pass *pass);
