/* The table of options, which drives parsing and the help. The manuals are made from the help. */
#pragma once

#include "cli/arguments.h"

/* Each comment gives the type of the field in gim_arguments. */
typedef enum {
    GIM_ARGUMENT_FLAG,     /* bool */
    GIM_ARGUMENT_STRING,   /* const char * */
    GIM_ARGUMENT_LIST,     /* GPtrArray *, of every value given */
    GIM_ARGUMENT_INTEGER,  /* gim_integer_argument */
    GIM_ARGUMENT_NUMBER,   /* gim_number_argument */
    GIM_ARGUMENT_SHARD,    /* gim_shard_argument */
    GIM_ARGUMENT_PIXEL,    /* gim_pixel_argument */
    GIM_ARGUMENT_PLAYBACK, /* none: it goes into the settings */
} gim_argument_type;

typedef struct {
    const char *name;
    char letter;      /* or 0 */
    const char *form; /* of the value, for the help; NULL for a flag */
    const char *help;
    struct {
        gim_argument_type type;
        size_t offset;
    } field;                /* in gim_arguments */
    bool is_value_optional; /* without one, it is empty */
    double min, max;
    const char *default_value; /* as a user would type it, or NULL; the help shows it */
    unsigned commands;         /* the gim_command_flag of each that takes it */
} gim_cli_option;

/* The gim_cli_option that a command takes, in the order of its help. */
GArray *gim_cli_options(const gim_command *command);

void gim_print_help(const gim_command *command);
