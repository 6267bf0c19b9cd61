/* Times each speed pass alone, and both together, against the plain program.
 *
 * usage: bench-passes FILE...
 *
 * Prints a line of JSON for each file. A pass that changes nothing, or that fails its trial, has a
 * speed of 1, because the plain program is then what draws. */
#include <stdio.h>

#include "base/json.h"
#include "render/tuning.h"
#include "session/session.h"

enum { ROUNDS = 7, PLAIN = 0 };

static const struct {
    const char *name;
    gim_tuning tuning;
} CHOICES[] = {
    [PLAIN] = {.name = "plain"},
    {.name = "hoist", .tuning.hoists = true},
    {.name = "pair", .tuning.pairs = true},
    {.name = "both", .tuning = {.hoists = true, .pairs = true}},
};

enum { WIDTH = 320, HEIGHT = 180, SECONDS = 3, BYTES = 4 * WIDTH * HEIGHT };

static gim_pass_info image_of(const gim_shader *shader) {
    return gim_shader_pass(shader, gim_shader_pass_count(shader) - 1);
}

/* The public API applies all of a driver's passes or none, so this reaches inside to choose. */
static gim_shader *start(gim_context *context, const char *path, int choice, gim_error *err) {
    g_autoptr(gim_shader) shader = gim_shader_open(context, &(gim_shader_desc){.path = path},
                                                   &(gim_shader_options){.manual_tuning = true});
    if (!gim_shader_set_size(shader, WIDTH, HEIGHT, err) ||
        !gim_shader_set_time(shader, SECONDS, err) || !gim_shader_compile(shader, err))
        return NULL;
    gim_gpu_pass_tune(gim_scene_image(shader->scene), CHOICES[choice].tuning);
    return g_steal_pointer(&shader);
}

/* The choices alternate, so that a change in the machine's speed reaches all alike. */
static bool time_best(gim_shader **shaders, double *best, gim_error *err) {
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < GIM_COUNT(CHOICES); i++) {
            if (i != PLAIN && image_of(shaders[i]).tuning != GIM_TUNING_USED)
                continue;
            if (!gim_shader_seek(shaders[i], gim_shader_playback(shaders[i]).first_frame, err) ||
                !gim_shader_draw_frame(
                    shaders[i], &(gim_frame_desc){.every_pass = true, .is_timed = true}, err))
                return false;
            double seconds = image_of(shaders[i]).seconds;
            best[i] = round ? MIN(best[i], seconds) : seconds;
        }
    return true;
}

static bool draws_the_same(gim_shader *a, gim_shader *b) {
    static uint8_t first[BYTES], second[BYTES];
    return gim_shader_read_bytes(a, NULL, first, BYTES, NULL) &&
           gim_shader_read_bytes(b, NULL, second, BYTES, NULL) && memcmp(first, second, BYTES) == 0;
}

static json_t *describe(gim_shader **shaders, const double *best, int choice) {
    gim_tuning_result result = image_of(shaders[choice]).tuning;
    bool differs = result == GIM_TUNING_USED && !draws_the_same(shaders[PLAIN], shaders[choice]);
    double speed = best[choice] > 0 ? best[PLAIN] / best[choice] : 1;
    json_t *entry = json_object();
    json_object_set_new(entry, "speed", json_real(speed));
    json_object_set_new(entry, "used", json_boolean(result == GIM_TUNING_USED));
    json_object_set_new(entry, "rejected", json_boolean(result == GIM_TUNING_REJECTED));
    json_object_set_new(entry, "differs", json_boolean(differs));
    return entry;
}

static json_t *measure(gim_context *context, const char *path) {
    gim_shader *shaders[GIM_COUNT(CHOICES)] = {0};
    double best[GIM_COUNT(CHOICES)] = {0};
    gim_error err;
    bool ok = true;
    for (int i = 0; ok && i < GIM_COUNT(CHOICES); i++) {
        shaders[i] = start(context, path, i, &err);
        ok = shaders[i];
    }
    ok = ok && time_best(shaders, best, &err);
    json_t *report = json_pack("{so}", "file", gim_json_text(path));
    for (int i = 0; ok && i < GIM_COUNT(CHOICES); i++)
        json_object_set_new(report, CHOICES[i].name, describe(shaders, best, i));
    if (!ok)
        json_object_set_new(report, "error", json_string(err.message));
    for (int i = 0; i < GIM_COUNT(CHOICES); i++)
        gim_shader_free(shaders[i]);
    return report;
}

int main(int argc, char **argv) {
    gim_error err;
    gim_context *context = gim_context_create(-1, &err);
    if (!context) {
        fprintf(stderr, "bench-passes: %s\n", err.message);
        return 1;
    }
    for (int i = 1; i < argc; i++) {
        g_autoptr(json_t) report = measure(context, argv[i]);
        json_dumpf(report, stdout, JSON_COMPACT);
        putchar('\n');
        fflush(stdout);
    }
    gim_context_destroy(&context);
    return 0;
}
