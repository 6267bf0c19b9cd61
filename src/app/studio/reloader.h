/* Watches a shader's files, and compiles each save on a thread of its own.
 *
 * A save is shown with its plain programs. Once saves pause, idle jobs make adjustable programs and
 * try the speed passes. A save that only changes numbers is then drawn with the adjustable
 * programs, and its exact ones are left to an idle job.
 *
 * The functions here are for the main thread. */
#pragma once

#include "base/diagnostics.h"
#include "gimbal/gimbal.h"
#include "studio/slots.h"
#include "studio/unsaved.h"

/* The reloader borrows the pointers. */
typedef struct {
    gim_shader_desc shader;
    gim_unsaved *unsaved;              /* may be NULL */
    gim_expression_choice *expression; /* is given to each shader that is read */
    gim_microphone microphone;
    bool allow_cut_loops;
    int max_iterations;
    gim_context *contexts[GIM_CONTEXT_SLOTS]; /* they share textures, and none may be current */
    void (*wake)(void);                       /* called from the thread when a reload is ready */
} gim_reloader_desc;

typedef enum {
    GIM_RELOAD_SAVE,
    /* A save whose shader is not compiled, and is only lent until the answer. It is adopted by
     * showing what gim_shader_adjust makes of it. If it is not, it comes again as a compiled save.
     */
    GIM_RELOAD_NUMBERS,
    /* Replaces that adjusted shader. If its exact programs failed, this is an earlier shader. */
    GIM_RELOAD_EXACT,
    GIM_RELOAD_TUNED,
} gim_reload_kind;

typedef struct {
    gim_reload_kind kind;
    gim_context *context; /* that has the adjustable programs, for GIM_RELOAD_NUMBERS */
    /* Compiled and warmed up, or NULL if the save was bad. The reloader owns it, and keeps it until
     * another has been adopted. */
    gim_shader *shader;
    gim_inheritance inheritance;
    gim_error error;               /* why there is no shader */
    const gim_diagnostics *errors; /* all of the shader's; may be NULL */
    gim_error watch_error; /* why later saves may go unnoticed, unless its status is GIM_OK */
    const char *path;
    double noticed_at; /* by gim_now */
} gim_reload;

typedef struct gim_reloader gim_reloader;

/* Starts on the first load. It takes `playback`, as gim_reloader_set_playback does. */
gim_reloader *gim_reloader_create(const gim_reloader_desc *desc, gim_playback *playback,
                                  gim_error *err);
/* Has the thread end. A compile cannot be interrupted, so this fails if the thread is still busy
 * after `seconds`. The reloader and all that it borrows must then never be released. */
bool gim_reloader_stop(gim_reloader *reloader, double seconds);
/* Only once it has stopped. Destroys the shaders too. */
void gim_reloader_destroy(gim_reloader **reloader);

/* Only once it has stopped. Destroys the shaders, so that the contexts can be replaced. */
void gim_reloader_forget_contexts(gim_reloader *reloader);
/* Starts again with new contexts. Takes `on_show`, which is in the first of them or is NULL. The
 * files are not loaded again until they change, since they may be what cost the old
 * contexts. */
bool gim_reloader_restart(gim_reloader *reloader, gim_context *const *contexts, gim_shader *on_show,
                          gim_error *err);
/* These two are only for while it is stopped. */
const char *gim_reloader_path(const gim_reloader *reloader);
/* Whether the shader was made from the files as they were last compiled. */
bool gim_reloader_is_latest(const gim_reloader *reloader, const gim_shader *shader);

/* The reload that is ready, or NULL. It stays valid, and the thread waits, until it is answered. */
const gim_reload *gim_reloader_peek(gim_reloader *reloader);
/* If the reload's shader `is_adopted`, the one before it and its context go back to the thread.
 * Otherwise the reload's own do. That context must not be current. */
void gim_reloader_answer(gim_reloader *reloader, bool is_adopted);

/* Changes to another file. */
void gim_reloader_open(gim_reloader *reloader, const char *path);
/* Takes a copy of the present inputs, with which to try each save. */
void gim_reloader_set_playback(gim_reloader *reloader, gim_playback *playback);
/* True for the moments in which other threads time draws of their own. */
bool gim_reloader_is_timing(const gim_reloader *reloader);
/* The same, and also from noticing a save until that has been answered. Any thread may ask. */
bool gim_reloader_is_busy(const gim_reloader *reloader);
/* True once after each time that adjustable programs have been made. */
bool gim_reloader_take_adjustable_news(gim_reloader *reloader);
