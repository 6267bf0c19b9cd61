/* The options that set playback state. One table serves the command line, pragmas, events files
 * and the C API. */
#pragma once

#include "playback/playback.h"

typedef enum {
    GIM_OPTION_RUN,    /* fixed for a whole run */
    GIM_OPTION_INPUT,  /* may also change from frame to frame */
    GIM_OPTION_CAMERA, /* likewise, and a shader may state it */
} gim_option_scope;

typedef struct {
    const char *name, *form, *help;
    gim_option_scope scope;
    bool (*apply)(gim_playback *playback, const char *value, gim_error *err);
} gim_option;

/* Ended by a NULL name. */
extern const gim_option GIM_OPTIONS[];

/* `name` has no dashes. */
const gim_option *gim_option_find(const char *name);
bool gim_option_apply(gim_playback *playback, const char *name, const char *value, gim_error *err);

/* Splits "--name value" and "--name=value" words into a new list of names and values by turns. */
char **gim_options_pair(char **words, gim_error *err);

/* Applies a list of names and values, which may be NULL, over what earlier lists set. A list that
 * places the camera replaces their path and turntable. The camera's new setting becomes its home.
 */
bool gim_options_apply(gim_playback *playback, const char *const *pairs, gim_error *err);

/* describe.c: the options that reproduce the present frame's inputs, or only its parameters. */
char *gim_options_describe(const gim_playback *playback);
char *gim_options_describe_parameters(const gim_playback *playback);
