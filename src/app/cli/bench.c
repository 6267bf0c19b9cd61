#include "cli/commands.h"
#include "cli/documents.h"

enum { DEFAULT_FRAMES = 30, MAX_FRAMES = 100000 };

/* The seconds of each draw. A pass has a row: the first frame, in which the driver compiles, and
 * then the `frames` that count. */
typedef struct {
    double *seconds;
    int frames;
} samples;

static double *row_of(const samples *all, int pass) {
    return all->seconds + (size_t)pass * (all->frames + 1);
}

static double seconds_a_frame(const gim_shader *shader, int pass) {
    gim_pass_info info = gim_shader_pass(shader, pass);
    if (info.kind != GIM_PASS_SOUND)
        return info.seconds;
    /* A block of sound lasts many frames, and each is charged its share. */
    return info.seconds * GIM_SOUND_RATE / GIM_SOUND_BLOCK / gim_shader_playback(shader).fps;
}

static bool time_frames(gim_shader *shader, const samples *all, gim_error *err) {
    const gim_frame_desc timed = {.every_pass = true, .is_timed = true};
    int first = gim_shader_playback(shader).first_frame;
    for (int i = 0; i <= all->frames; i++) {
        if (!gim_shader_seek(shader, first + i, err))
            return false;
        if (!gim_shader_draw_frame(shader, &timed, err))
            return false;
        for (int pass = 0; pass < gim_shader_pass_count(shader); pass++)
            row_of(all, pass)[i] = seconds_a_frame(shader, pass);
    }
    return true;
}

static int compare_seconds(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median(double *seconds, int count) {
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return (seconds[count / 2] + seconds[(count - 1) / 2]) / 2;
}

static gim_bench_pass measure_pass(const gim_shader *shader, const samples *all, int pass) {
    double *row = row_of(all, pass);
    gim_bench_pass result = {.name = gim_cli_pass_name(shader, pass),
                             .info = gim_shader_pass(shader, pass)};
    result.times.compile_ms = 1000 * gim_shader_time_translation(shader, pass);
    result.times.first_frame_ms = 1000 * row[0];
    result.times.ms_per_frame = 1000 * median(row + 1, all->frames);
    return result;
}

static void print_row(const char *name, const gim_bench_times *times) {
    gim_print_line(stdout, "%-16s %12.2f %14.2f %12.3f", name, times->compile_ms,
                   times->first_frame_ms, times->ms_per_frame);
}

static void print_table(const gim_bench_summary *summary) {
    gim_print_line(stdout, "%s, median of %d frames", summary->renderer, summary->frames);
    printf("%-16s %12s %14s %12s\n", "pass", "compile ms", "first draw ms", "frame ms");
    for (int i = 0; i < summary->pass_count; i++)
        print_row(summary->passes[i].name, &summary->passes[i].times);
    print_row("all", &summary->total);
}

bool gim_command_bench(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_open(&session, arguments, err))
        return false;
    gim_shader *shader = session.shader;
    gim_playback_info playback = gim_shader_playback(shader);
    int frames = DEFAULT_FRAMES;
    if (!gim_cli_frames(arguments, playback.fps, &frames, err))
        return false;
    frames = MIN(frames, MAX_FRAMES);

    int pass_count = gim_shader_pass_count(shader);
    g_autofree double *seconds = g_new0(double, (size_t)pass_count *(frames + 1));
    samples all = {.seconds = seconds, .frames = frames};
    gim_shader_tune(shader);
    if (!time_frames(shader, &all, err))
        return false;

    g_autofree gim_bench_pass *passes = g_new0(gim_bench_pass, pass_count);
    gim_bench_summary summary = {.renderer = gim_context_renderer(session.context),
                                 .width = playback.width,
                                 .height = playback.height,
                                 .frames = frames,
                                 .passes = passes,
                                 .pass_count = pass_count};
    gim_compiler_warm_up();
    for (int i = 0; i < pass_count; i++) {
        passes[i] = measure_pass(shader, &all, i);
        summary.total.compile_ms += passes[i].times.compile_ms;
        summary.total.first_frame_ms += passes[i].times.first_frame_ms;
        summary.total.ms_per_frame += passes[i].times.ms_per_frame;
    }
    if (arguments->json)
        gim_document_bench(&summary);
    else
        print_table(&summary);
    return true;
}
