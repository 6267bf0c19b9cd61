/* Times each speed pass alone, and both together, against the plain program.
 *
 * usage: bench-passes FILE...
 *
 * Prints a line of JSON for each file. A pass that changes nothing, or that fails its trial, has a
 * speed of 1, because the plain program is then what draws. */
#include <stdio.h>

#include "render/session.h"
#include "render/tuning.h"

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

static gim_session *start(gim_gpu *gpu, const char *path, int choice, gim_error *err) {
    static const char *const OPTIONS[] = {"size", "320x180", "time", "3", NULL};
    g_autoptr(gim_session) session = gim_session_new();
    if (!gim_session_load(session, &(gim_shader_desc){.path = path}, OPTIONS, err))
        return NULL;
    if (!gim_session_start(session, gpu, 0, &(gim_scene_desc){0}, err))
        return NULL;
    gim_stage_tune(gim_scene_image(session->scene), CHOICES[choice].tuning);
    session->scene->timed = true;
    return g_steal_pointer(&session);
}

/* Each round times every choice, so that a change in the machine's speed reaches all alike. */
static bool time_best(gim_session **sessions, double *best, gim_error *err) {
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < GIM_COUNT(CHOICES); i++) {
            gim_stage *stage = gim_scene_image(sessions[i]->scene);
            if (i != PLAIN && stage->tuning_result != GIM_TUNED)
                continue;
            g_array_set_size(stage->drawn_from, 0);
            if (!gim_session_draw_pass(sessions[i], NULL, false, err))
                return false;
            best[i] = round ? MIN(best[i], stage->seconds) : stage->seconds;
        }
    return true;
}

static bool draws_the_same(const gim_session *a, const gim_session *b) {
    g_autoptr(gim_image) first =
        gim_texture_download(a->gpu, gim_stage_result(gim_scene_image(a->scene)), 0, false);
    g_autoptr(gim_image) second =
        gim_texture_download(b->gpu, gim_stage_result(gim_scene_image(b->scene)), 0, false);
    return memcmp(first->data, second->data, gim_image_row_size(first) * first->height) == 0;
}

static json_t *describe(gim_session **sessions, const double *best, int choice) {
    gim_tuning_result result = gim_scene_image(sessions[choice]->scene)->tuning_result;
    bool differs = result == GIM_TUNED && !draws_the_same(sessions[PLAIN], sessions[choice]);
    double speed = best[choice] > 0 ? best[PLAIN] / best[choice] : 1;
    json_t *entry = json_object();
    json_object_set_new(entry, "speed", json_real(speed));
    json_object_set_new(entry, "used", json_boolean(result == GIM_TUNED));
    json_object_set_new(entry, "rejected", json_boolean(result == GIM_REJECTED));
    json_object_set_new(entry, "differs", json_boolean(differs));
    return entry;
}

static json_t *measure(gim_gpu *gpu, const char *path) {
    gim_session *sessions[GIM_COUNT(CHOICES)] = {0};
    double best[GIM_COUNT(CHOICES)] = {0};
    gim_error err;
    bool ok = true;
    for (int i = 0; ok && i < GIM_COUNT(CHOICES); i++) {
        sessions[i] = start(gpu, path, i, &err);
        ok = sessions[i] != NULL;
    }
    ok = ok && time_best(sessions, best, &err);
    json_t *report = json_pack("{so}", "file", gim_json_text(path));
    for (int i = 0; ok && i < GIM_COUNT(CHOICES); i++)
        json_object_set_new(report, CHOICES[i].name, describe(sessions, best, i));
    if (!ok)
        json_object_set_new(report, "error", json_string(err.message));
    for (int i = 0; i < GIM_COUNT(CHOICES); i++)
        gim_session_free(sessions[i]);
    return report;
}

int main(int argc, char **argv) {
    gim_error err;
    g_autoptr(gim_gpu) gpu = gim_gpu_headless(-1, &err);
    if (!gpu) {
        fprintf(stderr, "bench-passes: %s\n", err.message);
        return 1;
    }
    for (int i = 1; i < argc; i++) {
        g_autoptr(json_t) report = measure(gpu, argv[i]);
        json_dumpf(report, stdout, JSON_COMPACT);
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
