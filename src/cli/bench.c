#include "cli/commands.h"
#include "render/sound.h"

static const char *const TUNING_RESULTS[] = {
    [GIM_UNTUNED] = "none", [GIM_TUNED] = "used", [GIM_REJECTED] = "rejected"};

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(double *seconds, int count) {
    qsort(seconds, count, sizeof *seconds, compare_times);
    return 1000 * (seconds[count / 2] + seconds[(count - 1) / 2]) / 2;
}

/* Every pass is drawn, even if its inputs did not change. Fills `seconds`, by pass, in steps. */
static bool time_frame(gim_session *session, int frame, double *seconds, int step, gim_error *err) {
    gim_scene *scene = session->scene;
    for (int i = 0; i < scene->count; i++)
        g_array_set_size(scene->stages[i].drawn_from, 0);
    if (!gim_session_draw(session, frame, false, err))
        return false;
    for (int i = 0; i < scene->count; i++)
        seconds[(size_t)i * step] = scene->stages[i].seconds;
    if (scene->stages->pass->kind != GIM_PASS_SOUND)
        return true;
    /* A block of sound lasts many frames, and each is charged its share. */
    double start = gim_now();
    bool drawn = gim_stage_draw_sound(scene->stages, session->playback, 0, err);
    glFinish();
    *seconds = (gim_now() - start) * GIM_AUDIO_RATE / GIM_SOUND_BLOCK / session->playback->fps;
    return drawn;
}

static double translate_ms(const gim_stage *stage) {
    double start = gim_now();
    gim_translation_free(gim_translate(stage->build.assembly, NULL));
    return 1000 * (gim_now() - start);
}

static void print_table(const json_t *report) {
    const json_t *passes = json_object_get(report, "passes");
    gim_print_line(stdout, "%s, median of %d frames", gim_json_string(report, "renderer"),
                   gim_json_int(report, "frames"));
    printf("%-16s %12s %14s %12s\n", "pass", "compile ms", "first draw ms", "frame ms");
    for (size_t i = 0; i <= json_array_size(passes); i++) {
        const json_t *row = i < json_array_size(passes) ? json_array_get(passes, i) : report;
        double compile = 0, first = 0, frame = 0;
        json_unpack((json_t *)row, "{sfsfsf}", "compile_ms", &compile, "first_frame_ms", &first,
                    "ms_per_frame", &frame);
        gim_print_line(stdout, "%-16s %12.2f %14.2f %12.3f",
                       row == report ? "all" : gim_json_string(row, "name"), compile, first, frame);
    }
}

int gim_command_bench(const gim_arguments *arguments, gim_error *err) {
    g_autoptr(gim_session) session = gim_cli_open(arguments, err);
    int frames = 30;
    if (!session || !gim_cli_frames(arguments, session->playback, &frames, err))
        return -1;
    gim_scene *scene = session->scene;
    gim_session_expect(session, INFINITY);
    scene->timed = true;
    frames = MIN(frames, 100000);
    /* For each pass, the first frame, in which the driver compiles, and then the rest. */
    int step = frames + 1, first = gim_playback_first_frame(session->playback);
    g_autofree double *seconds = g_new0(double, (size_t)scene->count *step);
    for (int i = 0; i < step; i++)
        if (!time_frame(session, first + i, seconds + i, step, err))
            return -1;

    gim_translate_warm_up();
    json_t *passes = json_array();
    double totals[3] = {0};
    for (int i = 0; i < scene->count; i++) {
        double *own = seconds + (size_t)i * step;
        double row[3] = {translate_ms(&scene->stages[i]), 1000 * own[0],
                         median_ms(own + 1, frames)};
        for (int k = 0; k < 3; k++)
            totals[k] += row[k];
        json_array_append_new(
            passes,
            json_pack("{sosfsfsfsssb}", "name", gim_cli_pass_name(scene->stages[i].pass),
                      "compile_ms", row[0], "first_frame_ms", row[1], "ms_per_frame", row[2],
                      "speed_passes", TUNING_RESULTS[scene->stages[i].tuning_result], "paired",
                      scene->stages[i].build.program->translation->paired));
    }
    g_autoptr(json_t) report = json_pack(
        "{sss[ii]sisfsfsfso}", "renderer", session->gpu->renderer, "size", session->playback->width,
        session->playback->height, "frames", frames, "compile_ms", totals[0], "first_frame_ms",
        totals[1], "ms_per_frame", totals[2], "passes", passes);
    if (gim_argument(arguments, "json"))
        gim_print_document(report);
    else
        print_table(report);
    return 0;
}
