#include "media/video_write.h"

enum { DEFAULT_MP4_CRF = 18, DEFAULT_WEBM_CRF = 24 };

/* The options for the sound's codec and the file's format. */
static const char *const CONTAINERS[] = {
    [GIM_MP4] = "-c:a aac -b:a 192k -movflags +faststart -f mp4",
    [GIM_WEBM] = "-c:a libopus -f webm",
    [GIM_MOV] = "-c:a pcm_s16le -f mov",
    [GIM_GIF] = "-f gif",
};

/* Filters that repeat the last column or row of an odd side, since chroma is shared by pairs of
 * pixels. The text is empty, or ends with a comma. */
static char *padding_filters(const gim_video_desc *desc) {
    int right = desc->width % 2;
    int bottom = desc->height % 2;
    if (right == 0 && bottom == 0)
        return g_strdup("");
    return g_strdup_printf("format=%s,pad=iw+%d:ih+%d,fillborders=right=%d:bottom=%d,",
                           desc->alpha ? "gbrap" : "gbrp", right, bottom, right, bottom);
}

/* Converts to BT.709 and tags the stream so. The tags alone convert nothing, so the `scale` filter
 * must be told the matrix too. */
static void add_bt709(GPtrArray *command, const gim_video_desc *desc, const char *pixel_format) {
    g_autofree char *padding = padding_filters(desc);
    gim_ffmpeg_add(
        command,
        "-vf vflip,%sscale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
        "format=%s,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv "
        "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv",
        padding, pixel_format);
}

/* Whether ffmpeg has OpenH264 and not x264, as Fedora's has. If it cannot be asked, starting the
 * encoder will report why. */
static bool needs_openh264(void) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    gim_ffmpeg_add(command, "-encoders");
    g_autoptr(gim_ffmpeg) ffmpeg = gim_ffmpeg_start(command, GIM_CHILD_READ_OUTPUT, NULL);
    if (!ffmpeg)
        return false;
    bool has_openh264 = false;
    char line[256];
    while (fgets(line, sizeof line, ffmpeg->pipe)) {
        if (strstr(line, " libx264 "))
            return false;
        if (strstr(line, " libopenh264 "))
            has_openh264 = true;
    }
    return has_openh264;
}

static void add_h264(GPtrArray *command, int crf) {
    if (needs_openh264()) {
        /* It has no constant rate factor. The nearest thing is a fixed quantiser, on the same
         * scale. */
        int quantiser = MAX(crf, 1);
        gim_ffmpeg_add(command, "-c:v libopenh264 -qmin %d -qmax %d", quantiser, quantiser);
    } else {
        gim_ffmpeg_add(command, "-c:v libx264 -preset faster -crf %d", crf);
    }
}

/* Left to itself, prores_ks spends two thirds of its time in a search for each slice's quantiser.
 */
static void add_prores(GPtrArray *command, bool alpha) {
    enum { PROFILE_HQ = 3, PROFILE_4444 = 4 };
    if (alpha) {
        /* With alpha the search all but always ends at the finest. prores_aw is coarser here. */
        gim_ffmpeg_add(command, "-c:v prores_ks -profile:v %d -qscale:v 1", PROFILE_4444);
    } else {
        /* Where a picture is too busy for the profile's bit rate, this one keeps the detail. */
        gim_ffmpeg_add(command, "-c:v prores_aw -profile:v %d", PROFILE_HQ);
    }
}

static void add_codec(GPtrArray *command, const gim_video_desc *desc) {
    switch (desc->format) {
    case GIM_MP4:
        add_bt709(command, desc, "yuv420p");
        add_h264(command, desc->crf < 0 ? DEFAULT_MP4_CRF : desc->crf);
        break;
    case GIM_WEBM:
        add_bt709(command, desc, desc->alpha ? "yuva420p" : "yuv420p");
        gim_ffmpeg_add(command, "-c:v libvpx-vp9 -crf %d -b:v 0 -row-mt 1 -cpu-used 4",
                       desc->crf < 0 ? DEFAULT_WEBM_CRF : desc->crf);
        break;
    case GIM_MOV:
        add_bt709(command, desc, desc->alpha ? "yuva444p10le" : "yuv422p10le");
        add_prores(command, desc->alpha);
        gim_ffmpeg_add(command, "-c:a pcm_s16le -f mov");
        break;
    case GIM_GIF:
        /* A palette for each frame: one for the whole film would hold every frame in memory. */
        gim_ffmpeg_add(
            command,
            "-filter_complex vflip,format=bgra,split[a][b];[a]palettegen=stats_mode=single:"
            "reserve_transparent=%d[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4 "
            "-gifflags 0",
            desc->alpha);
        break;
    }
}

gim_ffmpeg *gim_video_encoder_start(const gim_video_desc *desc, const char *path, gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    char fps[G_ASCII_DTOSTR_BUF_SIZE];
    gim_ffmpeg_add(command, "-y -f rawvideo -pix_fmt %s -s %dx%d -framerate %s -i -",
                   desc->alpha ? "rgba" : "rgb0", desc->width, desc->height,
                   g_ascii_dtostr(fps, sizeof fps, desc->fps));
    if (desc->wav_path && !gim_ffmpeg_add_input(command, desc->wav_path, err))
        return NULL;
    add_codec(command, desc);
    gim_ffmpeg_add(command, "%s", CONTAINERS[desc->format]);
    if (desc->keyframe_interval)
        gim_ffmpeg_add(command, "-g %d", desc->keyframe_interval);
    /* No frame timing option is given, since ffmpeg 4.4 and 9 have none in common. Raw frames come
     * at a constant rate, so the default neither drops nor repeats one. */
    gim_ffmpeg_add(command, "-fflags +bitexact -flags +bitexact");
    gim_ffmpeg_add_path(command, path);
    return gim_ffmpeg_start(command, GIM_CHILD_WRITE_INPUT, err);
}

bool gim_video_add_sound(const gim_video_desc *desc, const char *silent_path, const char *path,
                         gim_error *err) {
    g_autoptr(GPtrArray) command = gim_ffmpeg_command("ffmpeg");
    if (!gim_ffmpeg_add_input(command, silent_path, err))
        return false;
    if (!gim_ffmpeg_add_input(command, desc->wav_path, err))
        return false;
    gim_ffmpeg_add(command, "-y -c:v copy %s -fflags +bitexact -flags +bitexact",
                   CONTAINERS[desc->format]);
    gim_ffmpeg_add_path(command, path);
    g_autoptr(gim_ffmpeg) ffmpeg = gim_ffmpeg_start(command, GIM_CHILD_WRITE_INPUT, err);
    return ffmpeg && gim_ffmpeg_finish(ffmpeg, GIM_CODE_HELPER, err);
}
