/* The #iChannelN directives of the Shader Toy extension for VS Code, read and written. */
#pragma once

#include "base/value.h"
#include "project/project.h"

/* What may follow #iChannelN. */
typedef enum {
    GIM_CHANNEL_SOURCE, /* nothing, so the value names the input */
    GIM_CHANNEL_MIN_FILTER,
    GIM_CHANNEL_MAG_FILTER,
    GIM_CHANNEL_WRAP,
    GIM_CHANNEL_FLIP,
    GIM_CHANNEL_IS_CUBE,
    GIM_CHANNEL_SETTING_COUNT,
} gim_channel_setting;

/* The settings' names, the values that each takes (NULL for the source), and the devices. */
extern const gim_choice GIM_CHANNEL_SETTINGS[];
extern const gim_choice *const GIM_CHANNEL_CHOICES[GIM_CHANNEL_SETTING_COUNT];
extern const gim_choice GIM_CHANNEL_DEVICES[];

/* What the directives of one pass say about one channel. Zero is nothing. */
typedef struct {
    struct {
        const gim_directive *directive; /* NULL if there is none */
        const char *text;
        int choice;
    } stated[GIM_CHANNEL_SETTING_COUNT];
} gim_channel_statement;

bool gim_channel_read_directive(gim_project *project, const gim_directive *directive,
                                gim_channel_statement channels[GIM_CHANNELS], gim_error *err);

/* The stated choice, or `otherwise`. */
int gim_channel_choice(const gim_channel_statement *channel, gim_channel_setting setting,
                       int otherwise);
gim_sampling gim_channel_sampling(const gim_channel_statement *channel);

/* The device that a source such as "keyboard" names, or GIM_INPUT_NONE. */
gim_input_kind gim_channel_device(const char *source);

/* Appends the directives for an input. `file` is what it reads, or NULL for a device. */
void gim_channel_write(const gim_input *input, const char *file, GString *text);

/* The text between the quotes that end a directive, without "file://". */
const char *gim_directive_quoted(gim_store *store, const gim_directive *directive, gim_error *err);
/* What comes before those quotes. */
char *gim_directive_before_quotes(const gim_directive *directive);
