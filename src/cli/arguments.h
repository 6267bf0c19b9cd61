/* The command line. One table drives parsing, help and shell completion. */
#pragma once

#include "base/base.h"

typedef struct gim_arguments gim_arguments;

typedef struct {
    const char *name, *operands, *summary;
    int least, most; /* operands */
    /* Returns the exit status, or -1 to have `err` reported. */
    int (*run)(const gim_arguments *arguments, gim_error *err);
} gim_command;

/* Ended by a NULL name. */
extern const gim_command GIM_COMMANDS[];

struct gim_arguments {
    const gim_command *command;
    GPtrArray *operands; /* NULL-terminated, like the lists below */
    GPtrArray *playback; /* the playback options' names and values by turns */
    GHashTable *values;  /* any option's name to a GPtrArray of what it was given */
};

/* `argv` starts at the command's name. Sets `*helped` if it printed the help instead. */
bool gim_arguments_parse(gim_arguments *arguments, const gim_command *command, int argc,
                         const char **argv, bool *helped, gim_error *err);
void gim_arguments_clear(gim_arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gim_arguments, gim_arguments_clear)

/* The last value given, "" for a flag, or NULL. */
const char *gim_argument(const gim_arguments *arguments, const char *name);
const char *const *gim_argument_list(const gim_arguments *arguments, const char *name);
/* Both leave the value as it is if the option was not given. */
bool gim_argument_integer(const gim_arguments *arguments, const char *name, int low, int high,
                          int *value, gim_error *err);
bool gim_argument_number(const gim_arguments *arguments, const char *name, double low, double high,
                         double *value, gim_error *err);

static inline const char *gim_operand(const gim_arguments *arguments, guint index) {
    return index < arguments->operands->len ? arguments->operands->pdata[index] : NULL;
}

static inline const char *const *gim_playback_arguments(const gim_arguments *arguments) {
    return (const char *const *)arguments->playback->pdata;
}
