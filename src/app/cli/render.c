#include "base/os.h"
#include "cli/commands.h"
#include "cli/documents.h"
#include "cli/line_list.h"
#include "gimbal/loop.h"

/* GIF counts in hundredths of a second, and players slow down any frame shorter than two. */
enum { MAX_GIF_FPS = 50, DEFAULT_WAV_SECONDS = 60 };

typedef struct {
    gim_destination_kind kind;
    gim_file_kind format;
} destination;

typedef struct {
    double start, last_shown;
    bool is_shown;
} progress_bar;

static void show_progress(progress_bar *bar, double done, int total) {
    static const char FULL[] = "########################";
    const int width = (int)strlen(FULL);
    double now = gim_now();
    if (now - bar->last_shown < 0.2)
        return;
    bar->last_shown = now;
    bar->is_shown = true;
    double rate = done / (now - bar->start);
    int filled = (int)(width * done / total);
    int seconds_left = (int)MIN((total - done) / rate, 1e9);
    fprintf(stderr, "\r[%-*.*s] %.0f/%d  %.1f frames/s  %d:%02d left\033[K", width, filled, FULL,
            floor(done), total, rate, seconds_left / 60, seconds_left % 60);
}

/* What follows an export's frames. */
typedef struct {
    const gim_arguments *arguments;
    gim_shader *shader;
    bool has_terminal;
    progress_bar bar;
    bool must_count;        /* the lines of the next frame, for --cost */
    gim_line_report *lines; /* NULL until then, or if that failed */
    int counted_frame;
} observer;

static void observer_clear(observer *o) {
    gim_result_free(o->lines);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(observer, observer_clear)

/* The heat map is worth having even if this fails. */
static void count_lines(observer *o) {
    int pass = gim_shader_find_pass(o->shader, o->arguments->pass, NULL);
    gim_error problem;
    o->lines = gim_shader_count_lines(o->shader, pass, o->arguments->face.value, &problem);
    o->counted_frame = gim_shader_playback(o->shader).frame;
    o->must_count = false;
    if (o->lines)
        return;
    gim_error_prefix(&problem, "cannot count the lines");
    gim_print_error(&problem, GIM_SEVERITY_WARNING);
}

static void on_progress(void *self, double done, int total) {
    observer *o = self;
    if (o->must_count)
        count_lines(o);
    if (o->has_terminal)
        show_progress(&o->bar, done, total);
}

/* Refuses an option that would have no effect on this kind of output. */
static bool check_options(const gim_arguments *arguments, destination to, gim_error *err) {
    bool is_pictures = to.kind == GIM_TO_STILL || to.kind == GIM_TO_SEQUENCE;
    bool is_lossy_video = to.format == GIM_FILE_MP4 || to.format == GIM_FILE_WEBM;
    bool has_no_alpha =
        to.format == GIM_FILE_JPEG || to.format == GIM_FILE_MP4 || to.format == GIM_FILE_WAV;
    const char *problem = NULL;
    if (arguments->alpha && has_no_alpha)
        problem = "--alpha needs PNG, EXR, WebM, MOV, GIF or raw frames";
    else if (arguments->depth.is_given && to.format != GIM_FILE_PNG)
        problem = "--depth needs PNG";
    else if (arguments->quality.is_given && to.format != GIM_FILE_JPEG)
        problem = "--quality needs JPEG";
    else if (arguments->crf.is_given && !is_lossy_video)
        problem = "--crf needs MP4 or WebM";
    else if (arguments->gop.is_given && !is_lossy_video)
        problem = "--gop needs MP4 or WebM";
    else if (arguments->resume && !is_pictures)
        problem = "--resume needs pictures";
    else if (arguments->shard.is_given && to.kind != GIM_TO_SEQUENCE)
        problem = "--shard needs a sequence, such as f%05d.png";
    else if (arguments->json && to.kind == GIM_TO_STREAM)
        problem = "--json needs an output other than -";
    else if (to.kind == GIM_TO_STREAM && gim_os_is_terminal(stdout))
        problem = "raw frames are not for a terminal; pipe or redirect them";
    else if (arguments->depth.value != 8 && arguments->depth.value != 16)
        problem = "--depth must be 8 or 16";
    if (problem)
        return gim_fail(err, GIM_CODE_ARGUMENT, "%s", problem);
    return true;
}

static gim_export_desc describe_export(const gim_arguments *arguments) {
    return (gim_export_desc){
        .path = arguments->output,
        .stream = stdout,
        .pass = arguments->pass,
        .face = arguments->face.value,
        .alpha = arguments->alpha,
        .is_16_bit = arguments->depth.value == 16,
        .quality = arguments->quality.value,
        .has_crf = arguments->crf.is_given,
        .crf = arguments->crf.value,
        .keyframe_interval = arguments->gop.value,
        .supersample = arguments->supersample.value,
        .motion_blur = arguments->motion_blur.value,
        .has_shutter = true,
        .shutter = arguments->shutter.value,
        .cost = arguments->cost,
        .resume = arguments->resume,
        .shard = arguments->shard.number,
        .shards = arguments->shard.count,
    };
}

/* A rate that the user chose stays, with a warning. */
static bool limit_gif_rate(const gim_arguments *arguments, gim_shader *shader, gim_error *err) {
    if (gim_shader_playback(shader).fps <= MAX_GIF_FPS)
        return true;
    if (!gim_settings_has(arguments->settings, GIM_EVENT_FPS))
        return gim_shader_set(shader, &(gim_event){.kind = GIM_EVENT_FPS, .amount = MAX_GIF_FPS},
                              err);
    gim_print_line(stderr,
                   "gimbal: warning: most players slow down a GIF of over %d frames a second",
                   MAX_GIF_FPS);
    return true;
}

static bool count_frames(const gim_arguments *arguments, const gim_shader *shader, destination to,
                         int *frames, gim_error *err) {
    double fps = gim_shader_playback(shader).fps;
    *frames = to.kind == GIM_TO_WAV ? (int)ceil(DEFAULT_WAV_SECONDS * fps) : 1;
    if (to.kind != GIM_TO_STILL && gim_shader_loop(shader) > 0)
        *frames = gim_shader_loop_frames(shader);
    if (!gim_cli_frames(arguments, fps, frames, err))
        return false;
    if (to.kind == GIM_TO_STILL && *frames != 1)
        return gim_fail(err, GIM_CODE_ARGUMENT,
                        "%d frames need a pattern such as f%%05d.png, or a video", *frames);
    return true;
}

static bool run_export(gim_shader *shader, gim_export *job, progress_bar *bar, gim_error *err) {
    if (!gim_cli_compile(shader, err))
        return false;
    bar->start = gim_now();
    bar->last_shown = bar->start;
    bool exported = gim_export_run(job, err);
    if (bar->is_shown)
        fputs("\r\033[K", stderr);
    return exported;
}

bool gim_command_render(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (!arguments->output)
        return gim_fail(err, GIM_CODE_ARGUMENT, "render needs -o OUT, such as -o picture.png");
    destination to;
    if (!gim_export_classify(arguments->output, &to.kind, &to.format, err))
        return false;
    if (!check_options(arguments, to, err))
        return false;

    gim_shader_desc source = gim_cli_shader_or_template(arguments, gim_operand(arguments, 0));
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_load(&session, arguments, &source, err))
        return false;
    gim_shader *shader = session.shader;
    if (to.format == GIM_FILE_GIF && !limit_gif_rate(arguments, shader, err))
        return false;
    gim_export_desc desc = describe_export(arguments);
    if (!count_frames(arguments, shader, to, &desc.frames, err))
        return false;
    g_auto(observer) o = {.arguments = arguments,
                          .shader = shader,
                          .has_terminal = gim_os_is_terminal(stderr),
                          .must_count = arguments->cost};
    desc.progress = on_progress;
    desc.self = &o;

    gim_export *job = gim_export_prepare(shader, &desc, err);
    if (!job)
        return false;
    bool exported = run_export(shader, job, &o.bar, err);
    gim_export_destroy(&job);
    if (!exported)
        return false;

    gim_render_summary summary = {.path = desc.path,
                                  .renderer = gim_context_renderer(session.context),
                                  .first_frame = gim_shader_playback(shader).first_frame,
                                  .frames = desc.frames,
                                  .seconds = gim_now() - o.bar.start,
                                  .lines = o.lines,
                                  .counted_frame = o.counted_frame};
    if (o.lines && !arguments->json)
        gim_print_line_list(to.kind == GIM_TO_STREAM ? stderr : stdout, o.lines, o.counted_frame);
    if (arguments->json)
        gim_document_render(&summary);
    else if (o.has_terminal || to.kind == GIM_TO_STILL)
        gim_print_line(stderr, "%s: drawn by %s", summary.path, summary.renderer);
    return true;
}
