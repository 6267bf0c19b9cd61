/* Screenshots and videos. Both read the Image pass, so the overlay is never in them. They are named
 * after the shader's file, and go in the working folder. */
#pragma once

#include "studio/messages.h"

/* Zero but for `messages` to begin with. Others may read the counts. */
typedef struct {
    gim_messages *messages; /* is told of each result */
    gim_recorder *recorder; /* NULL when not recording */
    char *video_path;
    int frames;
    double seconds; /* of the shader's time that they have played */
    int screenshots_owed;
} gim_capture;

/* A screenshot may need a draw, so one that is asked for during another has to wait. */
void gim_capture_ask_for_screenshot(gim_capture *capture);
void gim_capture_take_screenshots(gim_capture *capture, gim_shader *shader);

static inline bool gim_capture_is_recording(const gim_capture *capture) {
    return capture->recorder != NULL;
}

void gim_capture_start_recording(gim_capture *capture, const gim_shader *shader);
/* These two do nothing when not recording. `seconds` is the shader's time that the frame plays, or
 * 0 while paused. A frame of another size ends the recording, and so does a whole loop. */
void gim_capture_add_frame(gim_capture *capture, gim_shader *shader, double seconds);
void gim_capture_stop_recording(gim_capture *capture);
