/* All the window's parts. Only studio.c, reloading.c and drawing.c, which join them, see this. */
#pragma once

#include <stdatomic.h>

#include "studio/fallback.h"
#include "studio/keeper.h"
#include "studio/navigator.h"
#include "studio/presenter.h"
#include "studio/refiner.h"
#include "studio/reloader.h"
#include "studio/speaker.h"
#include "studio/studio.h"

struct gim_studio {
    gim_studio_desc desc;
    atomic_bool must_quit;

    gim_window window;
    gim_context *contexts[GIM_CONTEXT_SLOTS];
    gim_window_input input;
    gim_presenter *presenter;
    gim_reloader *reloader;
    gim_speaker *speaker;     /* NULL when muted */
    gim_event_log *event_log; /* NULL unless events are recorded */
    gim_remote *remote;
    gim_player player;
    gim_pacing pacing;
    gim_viewer viewer;
    gim_inspector inspector;
    gim_navigator navigator;
    gim_refiner refiner;
    gim_capture capture;
    gim_keeper keeper;
    gim_messages messages;
    gim_fallback fallback;
    /* The player's shader while a number edit awaits its exact programs; otherwise NULL. Captures
     * and the inspector wait meanwhile. */
    gim_shader *adjusted;

    /* A save whose result is not yet on the screen. The path is NULL if there is none. */
    struct {
        char *path;
        bool is_good, is_compiled;
        double noticed_at;
    } save;

    /* Of the drawing in progress: */
    gim_draw_request request;
    double started_at;
    double image_started_at; /* when the last other pass was heard from */
};

/* reloading.c: adopts the reload if it can, answers it, and shows the result. */
bool gim_studio_show_reload(gim_studio *studio, const gim_reload *reload, gim_error *err);

/* drawing.c */

/* Draws and presents if that is due. Stores the seconds until it may next be. */
bool gim_studio_draw(gim_studio *studio, bool is_urgent, double *wait, gim_error *err);
/* Draws what is due, and shows nothing. False if that fails or takes too long. */
bool gim_studio_try_drawing(gim_studio *studio);
bool gim_studio_present(gim_studio *studio, gim_error *err);
/* Refines the picture if it is at rest. Returns the seconds within which to call it again. */
double gim_studio_refine(gim_studio *studio);
void gim_studio_take_screenshots(gim_studio *studio);
/* `self` is the studio. */
void gim_studio_perform(void *self, const gim_action *action);
/* Does nothing if that has been done. */
void gim_studio_report_save(gim_studio *studio);
bool gim_studio_wants_to_quit(const gim_studio *studio);
