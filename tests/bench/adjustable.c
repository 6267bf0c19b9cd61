/* Compares the picture and the speed of each shader's adjustable programs with its plain ones'.
 *
 * usage: bench-adjustable FILE...
 *
 * Prints a line of JSON for each file that the plain programs can draw. It has "error" if the
 * adjustable ones cannot. */
#include <stdio.h>

#include "base/json.h"
#include "cli/driver_settings.h"

enum { WIDTH = 160, HEIGHT = 90, CHANNELS = 4, BYTES = CHANNELS * WIDTH * HEIGHT };
enum { FRAME = 3, ROUNDS = 3 };

typedef struct {
    uint8_t bytes[BYTES];
    double seconds; /* of the quickest draw of every pass */
} picture;

static bool draw(gim_shader *shader, picture *result, gim_error *err) {
    if (!gim_shader_draw(shader, err))
        return false;
    if (!gim_shader_read_bytes(shader, NULL, result->bytes, BYTES, err))
        return false;
    result->seconds = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = gim_now();
        if (!gim_shader_draw_frame(shader, &(gim_frame_desc){.every_pass = true}, err))
            return false;
        if (!gim_shader_finish(shader, err))
            return false;
        result->seconds = MIN(result->seconds, gim_now() - start);
    }
    return true;
}

/* In levels of 255, without alpha, which a window does not show. */
static double mean_difference(const picture *a, const picture *b) {
    double sum = 0;
    for (int i = 0; i < BYTES; i++)
        if (i % CHANNELS != CHANNELS - 1)
            sum += abs(a->bytes[i] - b->bytes[i]);
    return sum / (3 * WIDTH * HEIGHT);
}

static void set_up(gim_shader *shader) {
    gim_shader_set_size(shader, WIDTH, HEIGHT, NULL);
    gim_shader_set_option(shader, "fps", "2", NULL);
    gim_shader_set_frame(shader, FRAME, NULL);
}

static void compare(gim_context *context, const char *path) {
    static picture exact;
    static picture adjusted;
    gim_shader *plain =
        gim_shader_open(context, &(gim_shader_desc){.path = path, .stand_ins = true},
                        &(gim_shader_options){.manual_tuning = true});
    set_up(plain);
    gim_playback *playback = gim_shader_copy_playback(plain);
    gim_shader *adjustable = gim_shader_clone_adjustable(plain, context, playback);
    gim_playback_destroy(&playback);

    if (draw(plain, &exact, NULL)) {
        gim_error err;
        g_autoptr(json_t) report = NULL;
        if (draw(adjustable, &adjusted, &err))
            report = json_pack("{sf sf}", "difference", mean_difference(&exact, &adjusted), "cost",
                               adjusted.seconds / exact.seconds);
        else
            report = json_pack("{so}", "error", gim_json_text(err.message));
        json_object_set_new(report, "file", gim_json_text(path));
        json_dumpf(report, stdout, JSON_COMPACT);
        putchar('\n');
        fflush(stdout);
    }
    gim_shader_destroy(&adjustable);
    gim_shader_destroy(&plain);
}

int main(int argc, char **argv) {
    gim_error err;
    gim_context *context = gim_context_open(&(gim_context_desc){.opened = gim_driver_opened}, &err);
    if (!context) {
        fprintf(stderr, "bench-adjustable: %s\n", err.message);
        return 1;
    }
    for (int i = 1; i < argc; i++)
        compare(context, argv[i]);
    gim_context_destroy(&context);
    return 0;
}
