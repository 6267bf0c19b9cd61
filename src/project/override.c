/* Feeding a sampler from another file than the shader names. */
#include "base/value.h"
#include "media/video_read.h"
#include "project/media_files.h"

/* `target` is a channel's number or a sampler's name. */
static bool parse_target(gim_project *project, const char *target, gim_input *input,
                         gim_error *err) {
    if (g_ascii_isalpha(*target) || *target == '_') {
        *input = gim_input_for_sampler(gim_store_intern(project->store, target));
        return true;
    }
    int channel;
    if (!gim_integer_read(target, 0, GIM_CHANNELS - 1, &channel, err))
        return false;
    *input = gim_input_for_channel(channel);
    return true;
}

static gim_input_kind kind_of(const char *path, bool is_cube) {
    if (g_str_has_prefix(path, "/dev/video") || g_str_has_prefix(path, GIM_CAMERA_PREFIX))
        return GIM_INPUT_WEBCAM;
    return is_cube ? GIM_INPUT_CUBEMAP : gim_media_kind(path);
}

/* A pass's spectra are all of one sound, which is given for any of them. */
static void share_sound(gim_pass *pass, const gim_input *sound) {
    GIM_EACH_POINTER (gim_input, input, pass->inputs) {
        if (!gim_input_is_spectrum(input))
            continue;
        input->kind = sound->kind;
        input->source = sound->source;
        input->paths[0] = sound->paths[0];
        input->stamp = sound->stamp;
    }
}

/* A channel's number has no other use for sound in a pass that has spectra. */
static const gim_input *find_replaced(const gim_pass *pass, const gim_input *target,
                                      const char *path) {
    const gim_input *old = gim_inputs_find(pass->inputs, target->sampler, target->channel);
    if (old || target->channel == GIM_NO_CHANNEL || gim_media_kind(path) != GIM_INPUT_AUDIO)
        return old;
    GIM_EACH_POINTER (gim_input, input, pass->inputs)
        if (gim_input_is_spectrum(input))
            return input;
    return NULL;
}

/* The input keeps the sampling of the `old` one, if there is one. */
static bool replace(gim_project *project, gim_pass *pass, const gim_input *old, gim_input input,
                    const char *path, gim_error *err) {
    bool is_cube = (old && gim_input_is_cube(old)) || strstr(path, "{}");
    input.sampling = old ? old->sampling : gim_default_sampling(is_cube);
    /* An input that has both a name and a channel keeps both. */
    if (old && old->is_left_to_user) {
        input.sampler = old->sampler;
        input.channel = old->channel;
    }
    input.kind = kind_of(path, is_cube);
    input.source = gim_store_intern(project->store, path);
    if (input.kind == GIM_INPUT_NONE)
        return gim_fail(err, GIM_CODE_ARGUMENT, "cannot use '%s': " GIM_NOT_MEDIA, path);
    if (input.sampling.spectrum && input.kind != GIM_INPUT_AUDIO)
        return gim_fail(err, GIM_CODE_ARGUMENT, "'%s' needs an audio file, which '%s' is not",
                        input.sampler, path);
    /* Only ffmpeg can tell whether there is such a camera. */
    if (g_str_has_prefix(path, GIM_CAMERA_PREFIX)) {
        input.paths[0] = input.source;
        input.stamp = input.source;
    } else if (!gim_media_find_at(project, &input, path)) {
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot find '%s'", path);
    }
    if (gim_input_is_spectrum(&input))
        share_sound(pass, &input);
    else
        gim_inputs_put(pass->inputs, &input);
    return true;
}

bool gim_project_override_input(gim_project *project, const char *assignment, gim_error *err) {
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected N=PATH or PASS:N=PATH, got '%s'",
                        assignment);
    const char *target = sides[0];
    const gim_pass *only = NULL;
    char *colon = strrchr(sides[0], ':');
    if (colon) {
        *colon = '\0';
        target = colon + 1;
        only = gim_project_find_pass(project, sides[0], err);
        if (!only)
            return false;
    }
    gim_input input;
    if (!parse_target(project, target, &input, err))
        return false;

    bool found = false;
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        const gim_input *old = find_replaced(pass, &input, sides[1]);
        bool is_meant = only ? pass == only : gim_input_is_replaceable(old);
        if (is_meant && !replace(project, pass, old, input, sides[1], err))
            return false;
        found |= is_meant;
    }
    if (!found)
        return gim_fail(
            err, GIM_CODE_ARGUMENT,
            "channel %s is a buffer or the keyboard in every pass; name one, as in Image:%s=PATH",
            target, target);
    return true;
}
