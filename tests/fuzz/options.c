/* The command line, a word a line, and the options' values. */
#include "playback/options.h"
#include "cli/arguments.h"
#include "export/destination.h"
#include "finite.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gim_command RENDER = {"render", "FILE", "Render", 0, 1, NULL};
    g_autofree char *text = input_text(data, size);
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_auto(gim_arguments) arguments = {0};
    g_autoptr(gim_playback) playback = gim_playback_new();
    bool helped;
    if (!*words || strstr(text, "-h") ||
        !gim_arguments_parse(&arguments, &RENDER, (int)g_strv_length(words), (const char **)words,
                             &helped, NULL) ||
        !gim_options_apply(playback, gim_playback_arguments(&arguments), NULL))
        return 0;
    gim_playback_seek(playback, gim_playback_first_frame(playback));
    assert_camera_is_finite(playback);
    g_free(gim_playback_describe(playback));

    gim_destination destination;
    const char *output = gim_argument(&arguments, "output");
    if (output && gim_destination_parse(&destination, output, NULL))
        g_free(gim_destination_path(&destination, 7));
    return 0;
}
