#include <unistd.h>

#include "cli/commands.h"
#include "export/export.h"
#include "playback/options.h"

/* GIF counts in hundredths of a second, and players slow down any frame shorter than two. */
enum { FASTEST_GIF = 50, WAV_SECONDS = 60 };

typedef struct {
    double start, last_shown;
    bool is_shown;
} progress_bar;

static void show_progress(void *self, double done, int total) {
    enum { WIDTH = 24 };
    progress_bar *bar = self;
    double now = gim_now(), rate = done / (now - bar->start);
    if (now - bar->last_shown < 0.2)
        return;
    bar->last_shown = now;
    bar->is_shown = true;
    int filled = (int)(WIDTH * done / total), left = (int)MIN((total - done) / rate, 1e9);
    fprintf(stderr, "\r[%.*s%*s] %.0f/%d  %.1f frames/s  %d:%02d left\033[K", filled,
            "########################", WIDTH - filled, "", floor(done), total, rate, left / 60,
            left % 60);
}

static bool read_shard(const char *text, gim_export_desc *desc, gim_error *err) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    return (g_strv_length(parts) == 2 &&
            gim_integer_read(parts[1], 1, GIM_MAX_FRAME, &desc->shards, NULL) &&
            gim_integer_read(parts[0], 0, desc->shards, &desc->shard, NULL)) ||
           gim_fail(err, GIM_CODE_ARGUMENT, "--shard: expected I/N with I from 1 to N, got '%s'",
                    text);
}

static bool check_applicable(const gim_arguments *arguments, const gim_destination *to,
                             gim_error *err) {
    bool is_file = to->kind == GIM_TO_STILL || to->kind == GIM_TO_SEQUENCE,
         is_video = to->kind == GIM_TO_VIDEO;
    bool is_lossy_video = is_video && to->video.format <= GIM_WEBM;
    const struct {
        const char *name;
        bool applies;
        const char *needs;
    } RULES[] = {
        {"alpha",
         is_video ? to->video.format != GIM_MP4
                  : to->kind != GIM_TO_WAV && to->image.format != GIM_JPEG,
         "PNG, EXR, WebM, MOV, GIF or raw frames"},
        {"depth", to->image.format == GIM_PNG, "PNG"},
        {"quality", to->image.format == GIM_JPEG, "JPEG"},
        {"crf", is_lossy_video, "MP4 or WebM"},
        {"gop", is_lossy_video, "MP4 or WebM"},
        {"resume", is_file, "pictures"},
        {"shard", to->kind == GIM_TO_SEQUENCE, "a sequence, such as f%05d.png"},
        {"json", to->kind != GIM_TO_STREAM, "an output other than -"},
    };
    for (int i = 0; i < GIM_COUNT(RULES); i++)
        if (gim_argument(arguments, RULES[i].name) && !RULES[i].applies)
            return gim_fail(err, GIM_CODE_ARGUMENT, "--%s needs %s", RULES[i].name, RULES[i].needs);
    return to->kind != GIM_TO_STREAM || !isatty(STDOUT_FILENO) ||
           gim_fail(err, GIM_CODE_ARGUMENT,
                    "raw frames are not for a terminal; pipe or redirect them");
}

static bool read_options(const gim_arguments *arguments, gim_export_desc *desc, gim_error *err) {
    const char *output = gim_argument(arguments, "output"),
               *shard = gim_argument(arguments, "shard");
    gim_destination *to = &desc->destination;
    int depth = 8;
    if (!output)
        return gim_fail(err, GIM_CODE_ARGUMENT, "render needs -o OUT, such as -o picture.png");
    if (!gim_destination_parse(to, output, err) || !check_applicable(arguments, to, err) ||
        (shard && !read_shard(shard, desc, err)) ||
        !gim_argument_integer(arguments, "depth", 8, 16, &depth, err) ||
        !gim_argument_integer(arguments, "face", 0, 5, &desc->face, err) ||
        !gim_argument_integer(arguments, "quality", 1, 100, &to->image.quality, err) ||
        !gim_argument_integer(arguments, "crf", 0, 51, &to->video.crf, err) ||
        !gim_argument_integer(arguments, "gop", 1, 100000, &to->video.keyframe_interval, err) ||
        !gim_argument_integer(arguments, "supersample", 1, 16, &desc->sampling.supersample, err) ||
        !gim_argument_integer(arguments, "motion-blur", 1, 1024, &desc->sampling.motion_blur,
                              err) ||
        !gim_argument_number(arguments, "shutter", 0, 1, &desc->sampling.shutter, err))
        return false;
    to->stream = stdout;
    to->image.deep = depth == 16;
    to->image.alpha = to->video.alpha = desc->sampling.alpha = gim_argument(arguments, "alpha");
    desc->sampling.is_linear = to->image.format == GIM_EXR;
    desc->options = gim_playback_arguments(arguments);
    desc->pass = gim_argument(arguments, "pass");
    desc->cost = gim_argument(arguments, "cost");
    desc->resume = gim_argument(arguments, "resume");
    /* A buffer's fourth channel is data. */
    to->image.alpha |=
        to->image.format == GIM_EXR && desc->pass && g_ascii_strcasecmp(desc->pass, "Image");
    return depth == 8 || depth == 16 || gim_fail(err, GIM_CODE_ARGUMENT, "--depth must be 8 or 16");
}

static bool settle_frames(const gim_arguments *arguments, gim_playback *playback,
                          gim_export_desc *desc, gim_error *err) {
    const gim_destination *to = &desc->destination;
    if (to->kind == GIM_TO_VIDEO && to->video.format == GIM_GIF && playback->fps > FASTEST_GIF) {
        if (gim_argument(arguments, "fps"))
            gim_print_line(
                stderr, "gimbal: warning: most players slow down a GIF of over %d frames a second",
                FASTEST_GIF);
        else
            playback->fps = FASTEST_GIF;
    }
    desc->frames = to->kind == GIM_TO_WAV ? (int)ceil(WAV_SECONDS * playback->fps) : 1;
    return gim_cli_frames(arguments, playback, &desc->frames, err) &&
           (to->kind != GIM_TO_STILL || desc->frames == 1 ||
            gim_fail(err, GIM_CODE_ARGUMENT,
                     "%d frames need a pattern such as f%%05d.png, or a video", desc->frames));
}

int gim_command_render(const gim_arguments *arguments, gim_error *err) {
    progress_bar bar = {0};
    gim_export_desc desc = {.sampling.shutter = 0.5,
                            .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                            .self = &bar};
    gim_shader_desc shader = gim_cli_shader_or_template(arguments, gim_operand(arguments, 0));
    g_autoptr(gim_session) session =
        read_options(arguments, &desc, err) ? gim_cli_load(arguments, &shader, err) : NULL;
    if (!session || !settle_frames(arguments, session->playback, &desc, err) ||
        !gim_export_prepare(session, &desc, err) ||
        !gim_cli_start(
            arguments, session,
            (gim_scene_desc){.float_image = gim_image_wants_floats(&desc.destination.image)}, err))
        return -1;

    bar.start = bar.last_shown = gim_now();
    bool exported = gim_export(session, &desc, err);
    if (bar.is_shown)
        fputs("\r\033[K", stderr);
    if (!exported)
        return -1;
    const char *path = desc.destination.path, *renderer = session->gpu->renderer;
    g_autoptr(json_t) summary =
        json_pack("{sosisisssf}", "output", gim_json_text(path), "frame",
                  gim_playback_first_frame(session->playback), "frames", desc.frames, "renderer",
                  renderer, "seconds", gim_now() - bar.start);
    if (gim_argument(arguments, "json"))
        gim_print_document(summary);
    else if (desc.progress || desc.destination.kind == GIM_TO_STILL)
        gim_print_line(stderr, "%s: drawn by %s", path, renderer);
    return 0;
}
