/* Times the C API on the shader named by the argument, and prints "job<tab>milliseconds" lines. */
#include <stdio.h>

#include "base/base.h"
#include "gimbal/gimbal.h"

static double started;

static void lap(const char *job, int repeats, bool succeeded, const gim_error *err) {
    if (!succeeded)
        g_error("%s: %s", job, err->message);
    printf("%s\t%.3f\n", job, 1000 * (gim_now() - started) / repeats);
    started = gim_now();
}

static bool draw_frames(gim_shader *shader, int width, int height, int count, gim_error *err) {
    size_t size = (size_t)4 * width * height;
    g_autofree uint8_t *pixels = g_malloc(size);
    bool drawn = gim_shader_set_size(shader, width, height, err);
    for (int i = 0; drawn && i < count; i++)
        drawn = gim_shader_set_time(shader, i + 1, err) && gim_shader_draw(shader, err) &&
                gim_shader_read_bytes(shader, NULL, pixels, size, err);
    return drawn;
}

static bool evaluate(gim_shader *shader, int count, gim_error *err) {
    gim_value value;
    bool evaluated = true;
    for (int i = 0; evaluated && i < count; i++)
        evaluated = gim_shader_set_time(shader, i, err) &&
                    gim_shader_eval(shader, "gim_rotate_y(iTime)", &value, err);
    return evaluated;
}

int main(int argc, char **argv) {
    gim_error err = {0};
    started = gim_now();
    gim_context *context = gim_context_create(-1, &err);
    lap("create a context", 1, context, &err);
    gim_shader *shader = gim_shader_load(context, &(gim_shader_desc){.path = argv[argc - 1]}, &err);
    lap("load and first draw", 1, shader && draw_frames(shader, 64, 36, 1, &err), &err);
    lap("draw and read 64x36", 200, draw_frames(shader, 64, 36, 200, &err), &err);
    lap("draw and read 1280x720", 20, draw_frames(shader, 1280, 720, 20, &err), &err);
    lap("first eval", 1, evaluate(shader, 1, &err), &err);
    lap("the same eval again", 50, evaluate(shader, 50, &err), &err);
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
    return 0;
}
