/* Events files: read, replayed, written and read again. */
#include "finite.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_playback) playback = gim_playback_new();
    if (!(playback->script = gim_script_parse("events", text, NULL)))
        return 0;
    g_autoptr(GString) written = g_string_new(NULL);
    GIM_EACH (gim_event, event, playback->script->events) {
        gim_event_write(event, written);
        /* Reading the file for real refuses this one. */
        if (event->option && gim_equal(event->option, "events"))
            return 0;
    }
    g_autoptr(gim_script) again = gim_script_parse("written", written->str, NULL);
    g_assert(again && again->events->len == playback->script->events->len);
    for (int frame = 0; frame < 40; frame += 13) {
        gim_playback_seek(playback, frame);
        assert_camera_is_finite(playback);
    }
    return 0;
}
