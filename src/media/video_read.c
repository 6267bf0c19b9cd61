#include "media/video_read.h"

#include "media/ffmpeg.h"

enum { CAMERA_FPS = 30, FALLBACK_FPS = 60, MAX_FPS = 240 };

/* A frame rate, as the exact fraction that ffmpeg uses. */
typedef struct {
    long frames;
    long seconds;
} frame_rate;

/* Decoding always starts from the first frame, because ffmpeg's seeking is not exact to a frame. */
struct gim_video {
    char *path;
    bool is_camera;
    bool flip;
    frame_rate rate;
    gim_ffmpeg *decoder;
    gim_image *frame;
    int64_t frame_number; /* of `frame`, or -1 before the decoder's first */
    int64_t frame_count;  /* 0 until the end has been reached */
    double last_seconds;  /* the time last asked for */
};

/* Reads a number, and moves `*text` past it and the separator after it. 0 if there is none. */
static long take_number(char **text) {
    long number = strtol(*text, text, 10);
    if (**text)
        *text += 1;
    return number;
}

/* A file whose rate varies reports no rate, or its time base. */
static bool is_plausible(frame_rate rate) {
    return rate.frames > 0 && rate.seconds > 0 && rate.frames / rate.seconds <= MAX_FPS;
}

/* Learns the frame rate, and checks the size. */
static bool probe_file(gim_video *video, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffprobe");
    gim_ffmpeg_add(
        command, "-select_streams v:0 -show_entries stream=r_frame_rate,width,height -of csv=p=0");
    if (!gim_ffmpeg_add_input(command, video->path, err))
        return false;
    g_autoptr(gim_ffmpeg) probe = gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, err);
    if (!probe)
        return false;
    char line[128];
    size_t length = fread(line, 1, sizeof line - 1, probe->pipe);
    line[length] = '\0';
    if (!gim_ffmpeg_finish(probe, GIM_CODE_BAD_FILE, err))
        return false;

    /* The line is like "1920,1080,30000/1001". */
    char *rest = line;
    long width = take_number(&rest);
    long height = take_number(&rest);
    video->rate.frames = take_number(&rest);
    video->rate.seconds = take_number(&rest);
    if (!is_plausible(video->rate))
        video->rate = (frame_rate){.frames = FALLBACK_FPS, .seconds = 1};
    return gim_image_check_size(video->path, width, height, err);
}

static void add_camera(GPtrArray *command, const char *path) {
    bool is_named = g_str_has_prefix(path, GIM_CAMERA_PREFIX);
    const char *device = is_named ? path + strlen(GIM_CAMERA_PREFIX) : path;
#if defined(_WIN32)
    gim_ffmpeg_add(command, "-f dshow -i");
    g_ptr_array_add(command, g_strconcat("video=", device, NULL));
#elif defined(__APPLE__)
    /* The default rate is 29.97, which few cameras offer. "none" is the microphone. */
    gim_ffmpeg_add(command, "-f avfoundation -framerate %d -i", CAMERA_FPS);
    g_ptr_array_add(command, g_strconcat(device, ":none", NULL));
#else
    gim_ffmpeg_add(command, "-f v4l2 -i");
    g_ptr_array_add(command, g_strconcat(is_named ? "/dev/video" : "", device, NULL));
#endif
}

/* Starts decoding from the first frame. The frames come as PAM pictures, at a constant rate. */
static bool start_decoder(gim_video *video, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    if (video->is_camera) {
        add_camera(command, video->path);
    } else if (!gim_ffmpeg_add_input(command, video->path, err)) {
        return false;
    }
    gim_ffmpeg_add(
        command, "-an -vf setpts=PTS-STARTPTS,fps=%ld/%ld%s -f image2pipe -c:v pam -pix_fmt rgba -",
        video->rate.frames, video->rate.seconds, video->flip ? ",vflip" : "");
    gim_ffmpeg_free(video->decoder);
    video->frame_number = -1;
    video->decoder = gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, err);
    return video->decoder != NULL;
}

static bool is_decoding(const gim_video *video) {
    return video->decoder && video->decoder->pipe;
}

/* False at the end of the stream. */
static bool read_pam_header(FILE *pipe, long *width, long *height) {
    char line[64];
    while (fgets(line, sizeof line, pipe)) {
        if (gim_equal(line, "ENDHDR\n"))
            return true;
        if (g_str_has_prefix(line, "WIDTH "))
            *width = strtol(line + strlen("WIDTH "), NULL, 10);
        if (g_str_has_prefix(line, "HEIGHT "))
            *height = strtol(line + strlen("HEIGHT "), NULL, 10);
    }
    return false;
}

/* False at the end of the stream. ffmpeg scales every frame to the size of the first. */
static bool read_frame(gim_video *video) {
    FILE *pipe = video->decoder->pipe;
    long width = 0;
    long height = 0;
    if (!read_pam_header(pipe, &width, &height))
        return false;
    if (!video->frame) {
        if (!gim_image_check_size(video->path, width, height, NULL))
            return false;
        video->frame = gim_image_new((int)width, (int)height, 1, 4, false);
    }
    size_t size = gim_image_row_size(video->frame) * video->frame->height;
    if (fread(video->frame->data, 1, size, pipe) != size)
        return false;
    video->frame_number++;
    return true;
}

static bool start(gim_video *video, gim_error *err) {
    if (video->is_camera)
        video->rate = (frame_rate){.frames = CAMERA_FPS, .seconds = 1};
    else if (!probe_file(video, err))
        return false;
    return start_decoder(video, err);
}

gim_video *gim_video_open(const char *path, bool device, bool flip, gim_error *err) {
    gim_video *video = g_new(gim_video, 1);
    *video =
        (gim_video){.path = g_strdup(path), .is_camera = device, .flip = flip, .last_seconds = NAN};
    if (!start(video, err)) {
        gim_video_free(video);
        return NULL;
    }
    return video;
}

void gim_video_free(gim_video *video) {
    if (!video)
        return;
    gim_ffmpeg_free(video->decoder);
    gim_image_free(video->frame);
    g_free(video->path);
    g_free(video);
}

/* Call at the end of the stream. Fails unless there is a video to repeat. */
static bool finish_decoder(gim_video *video, gim_error *err) {
    video->frame_count = video->frame_number + 1;
    if (!gim_ffmpeg_finish(video->decoder, GIM_CODE_BAD_FILE, err))
        return false;
    if (video->frame_count == 0 || video->is_camera)
        return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' gives no more pictures", video->path);
    return true;
}

static double frames_per_second(const gim_video *video) {
    return (double)video->rate.frames / (double)video->rate.seconds;
}

/* The frame to show, counted on through the repeats of the video. */
static int64_t frame_at(const gim_video *video, double seconds) {
    if (video->is_camera)
        return seconds == video->last_seconds ? video->frame_number : video->frame_number + 1;
    /* The bias keeps a time that is rounded just below a frame's start on that frame. */
    return (int64_t)(fmax(seconds, 0) * frames_per_second(video) + 1e-6);
}

/* Reaching the end tells how long the video is, and so changes which frame `wanted` repeats. */
static bool decode_up_to(gim_video *video, int64_t wanted, gim_error *err) {
    for (;;) {
        int64_t target = video->frame_count ? wanted % video->frame_count : wanted;
        if (target == video->frame_number)
            return true;
        bool must_restart = target < video->frame_number || !is_decoding(video);
        if (must_restart && !start_decoder(video, err))
            return false;
        bool is_at_end = !read_frame(video);
        if (is_at_end && !finish_decoder(video, err))
            return false;
    }
}

const gim_image *gim_video_frame(gim_video *video, double seconds, int64_t *number,
                                 double *position, gim_error *err) {
    int64_t wanted = frame_at(video, seconds);
    video->last_seconds = seconds;
    if (!decode_up_to(video, wanted, err))
        return NULL;
    *number = video->frame_number;
    int64_t repeated_frames = wanted - video->frame_number;
    *position = seconds - (double)repeated_frames / frames_per_second(video);
    return video->frame;
}
