#include "formats/channel_directives.h"

#include "base/value.h"
#include "formats/directives.h"

const gim_choice GIM_CHANNEL_SETTINGS[] = {
    {.name = "::MinFilter", .value = GIM_CHANNEL_MIN_FILTER},
    {.name = "::MagFilter", .value = GIM_CHANNEL_MAG_FILTER},
    {.name = "::WrapMode", .value = GIM_CHANNEL_WRAP},
    {.name = "::VFlip", .value = GIM_CHANNEL_FLIP},
    {.name = "::Type", .value = GIM_CHANNEL_IS_CUBE},
    {0},
};
static const gim_choice MIN_FILTERS[] = {
    {.name = "Nearest", .value = GIM_NEAREST},
    {.name = "Linear", .value = GIM_LINEAR},
    {.name = "NearestMipMapNearest", .value = GIM_NEAREST_MIPMAP_NEAREST},
    {.name = "LinearMipMapNearest", .value = GIM_LINEAR_MIPMAP_NEAREST},
    {.name = "NearestMipMapLinear", .value = GIM_NEAREST_MIPMAP_LINEAR},
    {.name = "LinearMipMapLinear", .value = GIM_LINEAR_MIPMAP_LINEAR},
    {0},
};
static const gim_choice MAG_FILTERS[] = {
    {.name = "Nearest", .value = GIM_NEAREST}, {.name = "Linear", .value = GIM_LINEAR}, {0}};
static const gim_choice WRAPS[] = {{.name = "Repeat", .value = GIM_REPEAT},
                                   {.name = "Clamp", .value = GIM_CLAMP},
                                   {.name = "Mirror", .value = GIM_MIRROR},
                                   {0}};
static const gim_choice FLIPS[] = {
    {.name = "false", .value = false}, {.name = "true", .value = true}, {0}};
static const gim_choice TYPES[] = {
    {.name = "Texture2D", .value = false}, {.name = "CubeMap", .value = true}, {0}};
const gim_choice GIM_CHANNEL_DEVICES[] = {
    {.name = "keyboard", .value = GIM_INPUT_KEYBOARD},
    {.name = "microphone", .value = GIM_INPUT_MICROPHONE},
    {.name = "webcam", .value = GIM_INPUT_WEBCAM},
    {0},
};

const gim_choice *const GIM_CHANNEL_CHOICES[GIM_CHANNEL_SETTING_COUNT] = {
    [GIM_CHANNEL_MIN_FILTER] = MIN_FILTERS,
    [GIM_CHANNEL_MAG_FILTER] = MAG_FILTERS,
    [GIM_CHANNEL_WRAP] = WRAPS,
    [GIM_CHANNEL_FLIP] = FLIPS,
    [GIM_CHANNEL_IS_CUBE] = TYPES,
};

static const char FILE_SCHEME[] = "file://";

char *gim_directive_before_quotes(const gim_directive *directive) {
    return g_strchomp(g_strndup(directive->argument, strcspn(directive->argument, "\"'")));
}

const char *gim_directive_quoted(gim_store *store, const gim_directive *directive, gim_error *err) {
    const char *open = strpbrk(directive->argument, "\"'");
    size_t length = open ? strlen(open) : 0;
    if (length < 3 || open[length - 1] != *open)
        return gim_fail_null(err, GIM_CODE_DIRECTIVE, "this directive needs a value in quotes");
    g_autofree char *value = g_strndup(open + 1, length - 2);
    return gim_store_intern(
        store, g_str_has_prefix(value, FILE_SCHEME) ? value + strlen(FILE_SCHEME) : value);
}

static bool read_setting(gim_project *project, const gim_directive *directive, int *setting,
                         gim_error *err) {
    g_autofree char *word = gim_directive_before_quotes(directive);
    char *rest = strchr(word, ' ');
    if (rest) {
        *rest = '\0';
        gim_directive_note(project, directive, "'%s' has no effect before the value", rest + 1);
    }
    *setting = GIM_CHANNEL_SOURCE;
    return !*word || gim_choice_parse(GIM_CHANNEL_SETTINGS, word, setting, err);
}

bool gim_channel_read_directive(gim_project *project, const gim_directive *directive,
                                gim_channel_statement channels[GIM_CHANNELS], gim_error *err) {
    int number, setting, choice = 0;
    if (!gim_integer_read(directive->name + strlen("iChannel"), 0, GIM_CHANNELS - 1, &number, NULL))
        return gim_fail(err, GIM_CODE_DIRECTIVE, "the channels are #iChannel0 to #iChannel%d",
                        GIM_CHANNELS - 1);
    const char *text = gim_directive_quoted(project->store, directive, err);
    if (!text || !read_setting(project, directive, &setting, err))
        return false;
    if (GIM_CHANNEL_CHOICES[setting] &&
        !gim_choice_parse(GIM_CHANNEL_CHOICES[setting], text, &choice, err))
        return false;

    /* A file may well overrule one that it includes, but to overrule itself is probably a slip. */
    gim_channel_statement *channel = &channels[number];
    const gim_directive *earlier = channel->stated[setting].directive;
    if (earlier && earlier->at.source == directive->at.source &&
        !gim_equal(channel->stated[setting].text, text))
        gim_directive_note(project, earlier, "this has no effect: line %d gives another value",
                           gim_token_line(&directive->at));
    channel->stated[setting].directive = directive;
    channel->stated[setting].text = text;
    channel->stated[setting].choice = choice;
    return true;
}

int gim_channel_choice(const gim_channel_statement *channel, gim_channel_setting setting,
                       int otherwise) {
    return channel->stated[setting].directive ? channel->stated[setting].choice : otherwise;
}

gim_sampling gim_channel_sampling(const gim_channel_statement *channel) {
    gim_sampling usual =
        gim_default_sampling(gim_channel_choice(channel, GIM_CHANNEL_IS_CUBE, false));
    return (gim_sampling){
        .min_filter = gim_channel_choice(channel, GIM_CHANNEL_MIN_FILTER, (int)usual.min_filter),
        .mag_filter = gim_channel_choice(channel, GIM_CHANNEL_MAG_FILTER, (int)usual.mag_filter),
        .wrap = gim_channel_choice(channel, GIM_CHANNEL_WRAP, (int)usual.wrap),
        .flip = gim_channel_choice(channel, GIM_CHANNEL_FLIP, usual.flip)};
}

gim_input_kind gim_channel_device(const char *source) {
    return gim_choice_find(GIM_CHANNEL_DEVICES, source, GIM_INPUT_NONE);
}

static void write_setting(GString *text, const gim_input *input, gim_channel_setting setting,
                          int choice, int usual) {
    if (choice != usual)
        g_string_append_printf(text, "#iChannel%d%s \"%s\"\n", input->channel,
                               gim_choice_name(GIM_CHANNEL_SETTINGS, (int)setting),
                               gim_choice_name(GIM_CHANNEL_CHOICES[setting], choice));
}

void gim_channel_write(const gim_input *input, const char *file, GString *text) {
    if (file)
        g_string_append_printf(text, "#iChannel%d \"%s%s\"\n", input->channel, FILE_SCHEME, file);
    else
        g_string_append_printf(text, "#iChannel%d \"%s\"\n", input->channel,
                               gim_choice_name(GIM_CHANNEL_DEVICES, (int)input->kind));
    gim_sampling usual = gim_default_sampling(gim_input_is_cube(input));
    gim_sampling own = input->sampling;
    write_setting(text, input, GIM_CHANNEL_IS_CUBE, gim_input_is_cube(input), false);
    write_setting(text, input, GIM_CHANNEL_MIN_FILTER, (int)own.min_filter, (int)usual.min_filter);
    write_setting(text, input, GIM_CHANNEL_MAG_FILTER, (int)own.mag_filter, (int)usual.mag_filter);
    write_setting(text, input, GIM_CHANNEL_WRAP, (int)own.wrap, (int)usual.wrap);
    if (!input->pass)
        write_setting(text, input, GIM_CHANNEL_FLIP, own.flip, usual.flip);
}
