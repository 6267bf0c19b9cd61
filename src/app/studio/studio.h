/* The live window. Main thread, except where stated. */
#pragma once

#include "studio/remote.h"
#include "studio/report.h"
#include "studio/unsaved.h"

/* The studio borrows the pointers. */
typedef struct {
    gim_shader_desc shader;
    gim_unsaved *unsaved; /* text to show in place of files, or NULL */
    gim_expression_choice *expression;
    const gim_settings *settings;
    gim_context_desc context; /* for each of its contexts, which get their own surfaces */
    int frames;               /* it closes after this many; 0 for never */
    int supersample;          /* for a still picture; 0 for the default, and 1 for none */
    bool starts_paused, hides_overlay, is_muted, allow_cut_loops;
    int max_iterations;
    const char *events_path; /* where to write the input on closing, or NULL */
    gim_remote_desc remote;
    gim_reporter reporter;
} gim_studio_desc;

typedef struct gim_studio gim_studio;

gim_studio *gim_studio_open(const gim_studio_desc *desc, gim_error *err);
/* Returns once the window is closed and its recordings are written. */
bool gim_studio_run(gim_studio *studio, gim_error *err);
/* Any thread. */
void gim_studio_quit(void *studio);
/* Fails if a long compile is still running, since that cannot be interrupted. Nothing is released
 * then, and the process must end without running its exit handlers. */
bool gim_studio_close(gim_studio **studio);
