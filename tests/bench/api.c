/* Times the C API on the shader named by the argument, and prints "job<tab>milliseconds" lines. */
#include <gimbal/gimbal.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static gim_error err;
static gint64 started; /* in microseconds */

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "bench-api: %s\n", err.message);
    exit(1);
}

/* Prints the time since the last lap, for one of the job's `repeats`. */
static void lap(const char *job, int repeats) {
    double milliseconds = (double)(g_get_monotonic_time() - started) / 1000;
    printf("%s\t%.3f\n", job, milliseconds / repeats);
    started = g_get_monotonic_time();
}

static void draw_frames(gim_shader *shader, int width, int height, int count) {
    size_t size = (size_t)4 * width * height;
    g_autofree uint8_t *pixels = g_malloc(size);
    require(gim_shader_set_size(shader, width, height, &err));
    for (int i = 0; i < count; i++) {
        require(gim_shader_set_time(shader, i + 1, &err));
        require(gim_shader_draw(shader, &err));
        require(gim_shader_read_bytes(shader, NULL, pixels, size, &err));
    }
}

static void evaluate(gim_shader *shader, int count) {
    for (int i = 0; i < count; i++) {
        gim_value value;
        require(gim_shader_set_time(shader, i, &err));
        require(gim_shader_eval(shader, "gim_rotate_y(iTime)", &value, &err));
    }
}

static void seek_back_in_simulation(gim_context *context) {
    enum { FRAMES = 300, STEPS = 30 };
    static const char SOURCE[] = "#iChannel0 \"self\"\nvoid mainImage(out vec4 o, vec2 p) {"
                                 "o = sin(texelFetch(iChannel0, ivec2(p), 0) + iTime); }";
    gim_shader *shader = gim_shader_load(context, &(gim_shader_desc){.source = SOURCE}, &err);
    require(shader != NULL);
    require(gim_shader_set_size(shader, 640, 360, &err));
    /* The first seek backwards starts the history. */
    require(gim_shader_seek(shader, FRAMES + 2, &err));
    require(gim_shader_seek(shader, FRAMES, &err));
    started = g_get_monotonic_time();
    for (int step = 1; step <= STEPS; step++)
        require(gim_shader_seek(shader, FRAMES - step, &err));
    lap("seek back a frame of a 640x360 simulation", STEPS);
    gim_shader_destroy(&shader);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench-api SHADER\n", stderr);
        return 2;
    }
    started = g_get_monotonic_time();
    gim_context *context = gim_context_create(-1, &err);
    require(context != NULL);
    lap("create a context", 1);

    gim_shader *shader = gim_shader_load(context, &(gim_shader_desc){.path = argv[1]}, &err);
    require(shader != NULL);
    draw_frames(shader, 64, 36, 1);
    lap("load and first draw", 1);

    draw_frames(shader, 64, 36, 200);
    lap("draw and read 64x36", 200);
    draw_frames(shader, 1280, 720, 20);
    lap("draw and read 1280x720", 20);
    evaluate(shader, 1);
    lap("first eval", 1);
    evaluate(shader, 50);
    lap("the same eval again", 50);
    seek_back_in_simulation(context);

    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
    return 0;
}
