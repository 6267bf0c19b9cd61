#include "media/video_read.h"

#include "media/ffmpeg.h"

/* Decoding always starts from the first frame, because a seek need not land on the same one. */
struct gim_video {
    char *path;
    bool device, flip;
    long rate[2]; /* frames, seconds */
    gim_ffmpeg *decoder;
    gim_image *frame;
    int64_t number; /* of `frame`, or -1 */
    int64_t length; /* in frames; 0 until the end has been met */
    double seconds; /* last asked of a device */
};

static bool read_rate(gim_video *video, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffprobe");
    gim_ffmpeg_add(
        command, "-select_streams v:0 -show_entries stream=r_frame_rate,width,height -of csv=p=0");
    g_autoptr(gim_ffmpeg) probe = gim_ffmpeg_add_input(command, video->path, err)
                                      ? gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, err)
                                      : NULL;
    if (!probe)
        return false;
    char line[128] = "", *rest = line;
    long numbers[4];
    line[fread(line, 1, sizeof line - 1, probe->pipe)] = '\0';
    for (int i = 0; i < GIM_COUNT(numbers); i++)
        numbers[i] = strtol(rest + (i && *rest), &rest, 10);
    if (!gim_ffmpeg_finish(probe, GIM_CODE_BAD_FILE, err))
        return false;
    /* Files with a varying rate report none, or their time base. */
    bool plausible = numbers[2] > 0 && numbers[3] > 0 && numbers[2] / numbers[3] <= 240;
    video->rate[0] = plausible ? numbers[2] : 60;
    video->rate[1] = plausible ? numbers[3] : 1;
    return gim_image_check_size(video->path, numbers[0], numbers[1], err);
}

static bool restart(gim_video *video, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    if (video->device) {
        gim_ffmpeg_add(command, "-f v4l2 -i");
        g_ptr_array_add(command, g_strdup(video->path));
    } else if (!gim_ffmpeg_add_input(command, video->path, err)) {
        return false;
    }
    gim_ffmpeg_add(
        command, "-an -vf setpts=PTS-STARTPTS,fps=%ld/%ld%s -f image2pipe -c:v pam -pix_fmt rgba -",
        video->rate[0], video->rate[1], video->flip ? ",vflip" : "");
    gim_ffmpeg_free(video->decoder);
    video->number = -1;
    return (video->decoder = gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, err));
}

/* False at the end of the stream. */
static bool read_frame(gim_video *video) {
    long width = 0, height = 0;
    char line[64] = "";
    while (!gim_equal(line, "ENDHDR\n")) {
        if (!fgets(line, sizeof line, video->decoder->pipe))
            return false;
        width = g_str_has_prefix(line, "WIDTH ") ? strtol(line + 6, NULL, 10) : width;
        height = g_str_has_prefix(line, "HEIGHT ") ? strtol(line + 7, NULL, 10) : height;
    }
    if (!video->frame && gim_image_check_size(video->path, width, height, NULL))
        video->frame = gim_image_new((int)width, (int)height, 1, 4, false);
    gim_image *frame = video->frame;
    if (!frame ||
        fread(frame->data, gim_image_row_size(frame) * frame->height, 1, video->decoder->pipe) != 1)
        return false;
    video->number++;
    return true;
}

gim_video *gim_video_open(const char *path, bool device, bool flip, gim_error *err) {
    gim_video *video = g_new(gim_video, 1);
    *video = (gim_video){g_strdup(path), device, flip, {30, 1}, .seconds = NAN};
    if ((device || read_rate(video, err)) && restart(video, err))
        return video;
    gim_video_free(video);
    return NULL;
}

void gim_video_free(gim_video *video) {
    if (!video)
        return;
    gim_ffmpeg_free(video->decoder);
    gim_image_free(video->frame);
    g_free(video->path);
    g_free(video);
}

static bool meet_end(gim_video *video, gim_error *err) {
    video->length = video->number + 1;
    return gim_ffmpeg_finish(video->decoder, GIM_CODE_BAD_FILE, err) &&
           ((video->length && !video->device) ||
            gim_fail(err, GIM_CODE_BAD_FILE, "'%s' gives no more pictures", video->path));
}

const gim_image *gim_video_frame(gim_video *video, double seconds, int64_t *number,
                                 double *position, gim_error *err) {
    double rate = (double)video->rate[0] / (double)video->rate[1];
    int64_t wanted = video->device ? video->number + (seconds != video->seconds)
                                   : (int64_t)(fmax(seconds, 0) * rate + 1e-6);
    video->seconds = seconds;
    for (;;) {
        *number = video->length ? wanted % video->length : wanted;
        if (*number == video->number)
            break;
        if ((*number < video->number || !video->decoder || !video->decoder->pipe) &&
            !restart(video, err))
            return NULL;
        if (!read_frame(video) && !meet_end(video, err))
            return NULL;
    }
    *position = seconds - (double)(wanted - *number) / rate;
    return video->frame;
}
