/* The camera that a shader states, as a list of options that can be edited and written back. */
#pragma once

#include "exchange/write_back/write_back.h"

typedef enum {
    GIM_OPTION_KEPT,
    GIM_OPTION_CHANGED,
    GIM_OPTION_REMOVED,
    GIM_OPTION_ADDED,
} gim_option_fate;

typedef struct {
    gim_event event;
    gim_option_fate fate;
    /* The rest is zero for one that is added, or that the format or a model gives. */
    const gim_directive *pragma;
    gim_event_kind stated_kind;
    int space, name, value, end; /* offsets: of the space before it, its "--", and its value */
} gim_stated_option;

/* An array of gim_stated_option, in the order in which they act. Only pragmas that are all in one
 * place count as such. */
GArray *gim_stated_options_read(gim_writer *writer, gim_error *err);
/* Added options must follow the last one that has a pragma, or be at the end if none has. */
bool gim_stated_options_write(gim_writer *writer, const GArray *options, gim_error *err);
