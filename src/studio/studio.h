/* The live window. Main thread, except where stated. */
#pragma once

#include "base/value.h"
#include "gimbal/gimbal.h"

/* Borrowed for as long as the studio lives. */
typedef struct {
    gim_shader_desc shader;
    const char *const *options; /* playback options: names and values by turns */
    int frames;                 /* closes after this many; 0 for never */
    bool paused, hide_overlay, mute, allow_cut_loops, reports_rate;
    const char *events_path; /* where to write the input on closing, or NULL */
    /* Is told of each thing that happens, as an object with an "event" member. */
    void (*report)(void *self, const json_t *event);
    void *self;
} gim_studio_desc;

typedef struct gim_studio gim_studio;

gim_studio *gim_studio_open(const gim_studio_desc *desc, gim_error *err);
/* Returns when the window closes. */
bool gim_studio_run(gim_studio *studio, gim_error *err);
/* Any thread. */
void gim_studio_quit(void *studio);
/* GLFW stays started: stopping it unloads the driver, which a leak checker then blames. */
void gim_studio_free(gim_studio *studio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_studio, gim_studio_free)
