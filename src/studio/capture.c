/* Screenshots and recordings. Both read the Image pass's texture, so the overlay is never in them.
 */
#include <glib/gstdio.h>

#include "studio/state.h"

/* The first free name of the form scene-001.png, in the working folder. */
static char *free_name(const gim_studio *s, const char *extension) {
    g_autofree char *stem = gim_path_stem(s->path);
    for (int number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%03d.%s", stem, number, extension);
        GStatBuf status;
        if (g_lstat(name, &status) != 0)
            return g_steal_pointer(&name);
    }
}

void gim_capture_screenshot(gim_studio *s) {
    if (!s->scene || !s->frames_drawn)
        return;
    gim_error error;
    gim_gpu_bind(s->scene->gpu);
    g_autofree char *path = free_name(s, "png");
    bool drawn =
        gim_scene_draw(s->scene, s->playback, &(gim_frame_desc){.only_image = true}, &error);
    g_autoptr(gim_image) image =
        drawn ? gim_texture_download(s->scene->gpu, gim_stage_result(gim_scene_image(s->scene)), 0,
                                     false)
              : NULL;
    if (image && gim_png_write(path, image, false, &error))
        gim_studio_tell(s, "screenshot", "%s", path);
    else
        gim_studio_tell(s, "warning", "%s", error.message);
}

static void stop_recording(gim_studio *s) {
    gim_recording *r = &s->recording;
    gim_error error;
    if (r->frames && gim_encoder_finish(r->encoder, false, &error))
        gim_studio_tell(s, "recording", "%s", r->path);
    else if (r->frames)
        gim_studio_tell(s, "warning", "%s", error.message);
    gim_encoder_free(r->encoder);
    g_free(r->path);
    *r = (gim_recording){0};
    gim_clock_seek(s, s->clock.time);
}

void gim_capture_toggle_recording(gim_studio *s) {
    gim_recording *r = &s->recording;
    const gim_playback *p = s->playback;
    if (r->encoder || !s->scene) {
        stop_recording(s);
        return;
    }
    gim_destination to;
    gim_error error;
    gim_clock_seek(s, gim_clock_time(s));
    *r = (gim_recording){.path = free_name(s, "mp4"), .width = p->width, .height = p->height};
    gim_destination_parse(&to, r->path, NULL);
    to.image.width = to.video.width = p->width;
    to.image.height = to.video.height = p->height;
    to.video.fps = p->fps;
    if (!(r->encoder = gim_encoder_new(&to, p->height, &error))) {
        gim_studio_tell(s, "warning", "%s", error.message);
        stop_recording(s);
    }
}

void gim_capture_frame(gim_studio *s) {
    gim_recording *r = &s->recording;
    const gim_texture *picture = gim_stage_result(gim_scene_image(s->scene));
    if (!r->encoder)
        return;
    gim_band *band = picture->width == r->width && picture->height == r->height
                         ? gim_encoder_take(r->encoder, NULL)
                         : NULL;
    if (!band) {
        stop_recording(s);
        return;
    }
    gim_texture_read(s->scene->gpu, picture, 0, (int[]){0, 0, r->width, r->height},
                     GL_UNSIGNED_BYTE, band->rows.data);
    gim_encoder_submit(r->encoder, band);
    r->frames++;
}
