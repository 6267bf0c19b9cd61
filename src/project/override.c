/* --channel: feeding an input from another file than the shader names. */
#include "base/value.h"
#include "project/loader.h"
#include "project/media_files.h"

bool gim_override_channel(gim_project *project, const char *assignment, gim_error *err) {
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (g_strv_length(sides) != 2)
        return gim_fail(err, GIM_CODE_ARGUMENT, "expected N=PATH or PASS:N=PATH, got '%s'",
                        assignment);
    char *colon = strrchr(sides[0], ':');
    const gim_pass *only = NULL;
    if (colon) {
        *colon = '\0';
        if (!(only = gim_project_find_pass(project, sides[0], err)))
            return false;
    }
    int channel, replaced = 0;
    if (!gim_integer_read(colon ? colon + 1 : sides[0], 0, GIM_CHANNELS - 1, &channel, err))
        return false;

    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        gim_input *input = &pass->inputs[channel];
        if (only ? pass != only
                 : input->kind == GIM_INPUT_PASS || input->kind == GIM_INPUT_KEYBOARD)
            continue;
        bool cube = gim_input_is_cube(input) || strstr(sides[1], "{}");
        if (input->kind == GIM_INPUT_NONE)
            input->sampling = gim_default_sampling(cube);
        input->kind = g_str_has_prefix(sides[1], "/dev/video") ? GIM_INPUT_WEBCAM
                      : cube                                   ? GIM_INPUT_CUBEMAP
                                                               : gim_media_kind(sides[1]);
        input->pass = NULL;
        input->name = gim_store_intern(project->store, sides[1]);
        if (!input->kind)
            return gim_fail(err, GIM_CODE_ARGUMENT, "cannot use '%s': " GIM_NOT_MEDIA, sides[1]);
        if (!gim_media_find_at(project, input, sides[1]))
            return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot find '%s'", sides[1]);
        replaced++;
    }
    return replaced || gim_fail(err, GIM_CODE_ARGUMENT,
                                "channel %d is a buffer or the keyboard in every pass; name one, "
                                "as in Image:%d=PATH",
                                channel, channel);
}
