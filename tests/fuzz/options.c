/* The command line of `render`, a word a line, and the options' values. */
#include "cli/arguments.h"
#include "export/destination.h"
#include "finite.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gim_command RENDER = {
        .flag = GIM_COMMAND_RENDER, .name = "render", .operands = "FILE", .max_operands = 1};
    g_autofree char *text = input_text(data, size);
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_auto(gim_arguments) arguments = {0};
    gim_error error;
    /* The first word is the command's name. */
    if (!*words || !gim_arguments_parse(&arguments, &RENDER, (const char **)words + 1, &error))
        return 0;

    gim_shader_options options = {.settings = arguments.settings};
    gim_shader *shader = gim_shader_open(NULL, &(gim_shader_desc){0}, &options);
    gim_playback *playback = gim_shader_copy_playback(shader);
    gim_playback_seek(playback, gim_shader_playback(shader).first_frame);
    assert_camera_is_finite(playback);
    gim_playback_destroy(&playback);
    gim_free(gim_shader_describe(shader));
    gim_shader_destroy(&shader);

    gim_destination destination;
    if (arguments.output && gim_destination_parse(&destination, arguments.output, NULL))
        g_free(gim_destination_path(&destination, 7));
    return 0;
}
