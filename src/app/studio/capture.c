#include "studio/capture.h"

#include "base/file.h"
#include "gimbal/loop.h"

/* The first free name of the form scene-001.png. */
static char *choose_name(const gim_shader *shader, const char *extension) {
    g_autofree char *stem = gim_path_stem(gim_shader_files(shader)->path);
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%03d.%s", stem, number, extension);
        if (!gim_path_is_taken(name))
            return g_steal_pointer(&name);
    }
}

void gim_capture_ask_for_screenshot(gim_capture *capture) {
    capture->screenshots_owed++;
}

void gim_capture_take_screenshots(gim_capture *capture, gim_shader *shader) {
    for (; capture->screenshots_owed > 0; capture->screenshots_owed--) {
        g_autofree char *path = choose_name(shader, "png");
        gim_error problem;
        if (gim_shader_save_png(shader, path, &problem))
            gim_messages_tell(capture->messages, GIM_REPORT_SCREENSHOT, path);
        else if (problem.code == GIM_CODE_ABANDONED)
            return;
        else
            gim_messages_warn(capture->messages, &problem);
    }
}

void gim_capture_start_recording(gim_capture *capture, const gim_shader *shader) {
    g_autofree char *path = choose_name(shader, "mp4");
    gim_error problem;
    capture->recorder = gim_recorder_start(shader, path, &problem);
    if (capture->recorder)
        capture->video_path = g_steal_pointer(&path);
    else
        gim_messages_warn(capture->messages, &problem);
}

void gim_capture_add_frame(gim_capture *capture, gim_shader *shader, double seconds) {
    if (!capture->recorder)
        return;
    gim_error problem;
    if (!gim_recorder_add_timed(capture->recorder, shader, seconds, &problem)) {
        /* If the encoder is at fault, finishing fails too, and says why. */
        if (problem.code != GIM_CODE_HELPER) {
            gim_error_prefix(&problem, "the recording has ended");
            gim_messages_warn(capture->messages, &problem);
        }
        gim_capture_stop_recording(capture);
        return;
    }
    capture->frames++;
    capture->seconds += seconds;
    double loop = gim_shader_loop(shader);
    if (loop > 0 && capture->seconds + seconds / 2 >= loop)
        gim_capture_stop_recording(capture);
}

void gim_capture_stop_recording(gim_capture *capture) {
    if (capture->frames > 0) {
        gim_error problem;
        if (gim_recorder_finish(capture->recorder, &problem))
            gim_messages_tell(capture->messages, GIM_REPORT_RECORDING, capture->video_path);
        else
            gim_messages_warn(capture->messages, &problem);
    }
    gim_recorder_destroy(&capture->recorder);
    g_clear_pointer(&capture->video_path, g_free);
    capture->frames = 0;
    capture->seconds = 0;
}
