#include "media/stock.h"
#include "project/project.h"

gim_input gim_input_for_channel(int channel) {
    static const char *const NAMES[GIM_CHANNELS] = {
        "iChannel0", "iChannel1", "iChannel2", "iChannel3", "iChannel4",
        "iChannel5", "iChannel6", "iChannel7", "iChannel8", "iChannel9"};
    return (gim_input){.sampler = channel == GIM_KEYBOARD_CHANNEL ? "gim_keyboard" : NAMES[channel],
                       .channel = channel};
}

gim_input gim_input_for_sampler(const char *name) {
    int channel = gim_channel_of_name(name);
    if (channel != GIM_NO_CHANNEL)
        return gim_input_for_channel(channel);
    return (gim_input){.sampler = name, .channel = GIM_NO_CHANNEL};
}

gim_input gim_input_to_supply(const char *sampler, int channel) {
    gim_input input = {.sampler = sampler,
                       .channel = channel,
                       .kind = GIM_INPUT_IMAGE,
                       .sampling = gim_default_sampling(false),
                       .source = channel == 1 ? GIM_SECOND_STAND_IN : "test card",
                       .is_left_to_user = true};
    input.sampling.wrap = GIM_CLAMP;
    return input;
}

gim_input gim_input_from_pass(const char *sampler, int channel, const gim_pass *pass) {
    gim_input input = {.sampler = sampler,
                       .channel = channel,
                       .kind = GIM_INPUT_PASS,
                       .sampling = gim_default_sampling(false),
                       .pass = pass,
                       .source = pass->name};
    input.sampling.wrap = GIM_CLAMP;
    return input;
}

int gim_channel_of_name(const char *name) {
    static const char *const STEMS[] = {"iChannel", "u_tex"};
    for (int i = 0; i < GIM_COUNT(STEMS); i++) {
        size_t length = strlen(STEMS[i]);
        if (strncmp(name, STEMS[i], length) == 0 && g_ascii_isdigit(name[length]) &&
            !name[length + 1])
            return name[length] - '0';
    }
    return GIM_NO_CHANNEL;
}

gim_input *gim_inputs_channel(const GPtrArray *inputs, int channel) {
    GIM_EACH_POINTER (gim_input, input, inputs)
        if (channel != GIM_NO_CHANNEL && input->channel == channel)
            return input;
    return NULL;
}

gim_input *gim_inputs_find(const GPtrArray *inputs, const char *sampler, int channel) {
    /* A sampler named iChannel0 may have been bound to another channel, and then reads that. */
    bool is_own_name = gim_channel_of_name(sampler) == GIM_NO_CHANNEL;
    GIM_EACH_POINTER (gim_input, input, inputs)
        if (is_own_name && gim_equal(input->sampler, sampler))
            return input;
    return gim_inputs_channel(inputs, channel);
}

gim_input *gim_inputs_put(GPtrArray *inputs, const gim_input *input) {
    gim_input *kept = gim_inputs_find(inputs, input->sampler, input->channel);
    if (!kept) {
        kept = g_new(gim_input, 1);
        g_ptr_array_add(inputs, kept);
    }
    *kept = *input;
    return kept;
}

gim_sampling gim_default_sampling(bool is_cube) {
    return (gim_sampling){
        .min_filter = GIM_LINEAR, .mag_filter = GIM_LINEAR, .wrap = GIM_REPEAT, .flip = !is_cube};
}

bool gim_input_is_cube(const gim_input *input) {
    return input->kind == GIM_INPUT_CUBEMAP || (input->pass && input->pass->kind == GIM_PASS_CUBE);
}

bool gim_input_is_file(gim_input_kind kind) {
    return kind == GIM_INPUT_IMAGE || kind == GIM_INPUT_CUBEMAP || kind == GIM_INPUT_VOLUME ||
           kind == GIM_INPUT_AUDIO || kind == GIM_INPUT_VIDEO;
}

bool gim_input_is_replaceable(const gim_input *input) {
    return !input || (input->kind != GIM_INPUT_PASS && input->kind != GIM_INPUT_KEYBOARD);
}

gim_sampling gim_input_sampling(const gim_input *input) {
    if (gim_input_is_spectrum(input))
        return input->sampling;
    if (input->kind == GIM_INPUT_KEYBOARD)
        return (gim_sampling){
            .min_filter = GIM_NEAREST, .mag_filter = GIM_NEAREST, .wrap = GIM_CLAMP};
    if (input->kind == GIM_INPUT_AUDIO || input->kind == GIM_INPUT_MICROPHONE)
        return (gim_sampling){
            .min_filter = GIM_LINEAR, .mag_filter = GIM_LINEAR, .wrap = GIM_CLAMP};
    gim_sampling sampling = input->sampling;
    if (gim_input_is_cube(input))
        sampling.wrap = GIM_CLAMP;
    return sampling;
}

/* Shadertoy's keyboard lacks the last row, of keys just released, which #iKeyboard has. */
int gim_input_keyboard_rows(const gim_input *input) {
    return (int)(sizeof(gim_keyboard) / GIM_KEY_COUNT) - (input->channel != GIM_KEYBOARD_CHANNEL);
}

bool gim_input_has_resolution(const gim_input *input, const gim_pass *reader) {
    if (input->channel == GIM_NO_CHANNEL || input->channel == GIM_KEYBOARD_CHANNEL)
        return false;
    /* Shadertoy leaves these two at zero. */
    if (input->kind == GIM_INPUT_KEYBOARD)
        return reader->kind != GIM_PASS_CUBE;
    return input->kind != GIM_INPUT_CUBEMAP;
}
