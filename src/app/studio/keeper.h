/* Keeps what the user has tuned: in the source, in a preset, or else as options that are printed
 * when it would be lost. */
#pragma once

#include "studio/messages.h"
#include "studio/player.h"

/* Set the first three fields, and leave the rest zero. It borrows the pointers. */
typedef struct {
    gim_player *player;
    gim_messages *messages;
    bool has_editor; /* which is given the edits, in place of the disk */

    /* The looks that can be had again. Each is a set of options as text. */
    GHashTable *start;   /* the command line's; NULL until a file is on show */
    GHashTable *written; /* into the source last, which may not have been loaded yet; or NULL */
    GPtrArray *presets;  /* that were saved or recalled */
} gim_keeper;

void gim_keeper_clear(gim_keeper *keeper);
/* Call it when a file is first on show. */
void gim_keeper_start(gim_keeper *keeper);

/* These three do nothing until there is a shader. */
void gim_keeper_write_back(gim_keeper *keeper);
void gim_keeper_save_preset(gim_keeper *keeper);
void gim_keeper_recall_preset(gim_keeper *keeper, const char *path);

/* Tuning that is kept nowhere. It is zero if there is none. */
typedef struct {
    char *path;
    gim_settings *options;
} gim_unsaved_tuning;

gim_unsaved_tuning gim_keeper_find_unsaved(const gim_keeper *keeper);
/* Prints the tuning if the shader on show has lost any of it since, and releases it. */
void gim_keeper_report_if_lost(const gim_keeper *keeper, gim_unsaved_tuning *tuning);
/* Prints any that there is now. */
void gim_keeper_report_unsaved(const gim_keeper *keeper);
