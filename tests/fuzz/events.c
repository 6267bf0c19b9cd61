/* Events files: read, replayed, written and read again. The text is tried as a preset too. */
#include "finite.h"
#include "playback/preset.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = input_text(data, size);
    gim_script_unref(gim_preset_parse("preset", text, NULL));
    g_autoptr(gim_playback) playback = gim_playback_new();
    playback->script = gim_script_parse("events", text, NULL);
    if (!playback->script)
        return 0;
    g_autoptr(GString) written = g_string_new(NULL);
    GIM_EACH (gim_script_line, line, playback->script->lines) {
        g_autofree char *value = gim_event_value(&line->event);
        g_string_append_printf(written, "%d %s %s\n", line->frame, gim_event_name(line->event.kind),
                               value);
    }
    g_autoptr(gim_script) again = gim_script_parse("written", written->str, NULL);
    g_assert(again && again->lines->len == playback->script->lines->len);
    for (int frame = 0; frame < 40; frame += 13) {
        gim_playback_seek(playback, frame);
        assert_camera_is_finite(playback);
    }
    return 0;
}
