#include "export/destination.h"

#include <glib/gstdio.h>

#include "base/file.h"

/* Finds the last "%d" or "%0Nd" in the file's own name. Any other '%' is just a character. */
static bool find_field(const char *path, const char **start, const char **end) {
    const char *slash = strrchr(path, '/');
    *start = NULL;
    for (const char *at = strchr(slash ? slash : path, '%'); at; at = strchr(at + 1, '%')) {
        size_t digits = strspn(at + 1, "0123456789");
        if (at[1 + digits] == 'd' && (digits < 2 || (digits <= 3 && at[1] == '0'))) {
            *start = at;
            *end = at + digits + 2;
        }
    }
    return *start;
}

static const struct {
    const char *extensions;
    gim_destination_kind kind;
    gim_file_kind file_kind;
    gim_image_format image;
    gim_video_format video;
} FORMATS[] = {
    {.extensions = "png", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_PNG, .image = GIM_PNG},
    {.extensions = "jpg jpeg", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_JPEG, .image = GIM_JPEG},
    {.extensions = "exr", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_EXR, .image = GIM_EXR},
    {.extensions = "mp4", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_MP4, .video = GIM_MP4},
    {.extensions = "webm", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_WEBM, .video = GIM_WEBM},
    {.extensions = "mov", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_MOV, .video = GIM_MOV},
    {.extensions = "gif", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_GIF, .video = GIM_GIF},
    {.extensions = "wav", .kind = GIM_TO_WAV, .file_kind = GIM_FILE_WAV},
};

bool gim_destination_parse(gim_destination *destination, const char *path, gim_error *err) {
    *destination = (gim_destination){
        .path = path, .kind = GIM_TO_STREAM, .image.format = GIM_RAW, .video.crf = -1};
    for (int i = 0; i < GIM_COUNT(FORMATS); i++) {
        if (!gim_has_extension(path, FORMATS[i].extensions))
            continue;
        destination->kind = FORMATS[i].kind;
        destination->file_kind = FORMATS[i].file_kind;
        destination->video.format = FORMATS[i].video;
        if (destination->kind != GIM_TO_STILL)
            return true;
        destination->image.format = FORMATS[i].image;
        const char *start, *end;
        if (find_field(path, &start, &end))
            destination->kind = GIM_TO_SEQUENCE;
        return true;
    }
    return gim_equal(path, "-") ||
           gim_fail(err, GIM_CODE_ARGUMENT,
                    "'%s' must end in .png, .jpg, .exr, .mp4, .webm, .mov, .gif or .wav, or be -",
                    path);
}

char *gim_destination_path(const gim_destination *destination, int frame) {
    const char *path = destination->path, *start, *end;
    if (destination->kind != GIM_TO_SEQUENCE || !find_field(path, &start, &end))
        return g_strdup(path);
    return g_strdup_printf("%.*s%0*d%s", (int)(start - path), path,
                           (int)strtol(start + 1, NULL, 10), frame, end);
}

char *gim_destination_label(const gim_destination *destination, int frame) {
    return g_strdup_printf(GIM_LABEL_START "%s frame %d;", destination->job, frame);
}

static int compare_frames(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

GArray *gim_destination_find_frames(const gim_destination *destination, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(destination->path);
    g_autofree char *pattern = g_path_get_basename(destination->path);
    const char *start, *end;
    if (!find_field(pattern, &start, &end) || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return GIM_ARRAY(int);
    g_autoptr(GPtrArray) names = gim_folder_list(folder, err);
    if (!names)
        return NULL;
    GArray *frames = GIM_ARRAY(int);
    size_t before = start - pattern, around = before + strlen(end);
    GIM_EACH_POINTER (char, name, names) {
        if (strlen(name) <= around)
            continue;
        g_autofree char *field = g_strndup(name + before, strlen(name) - around);
        guint64 number;
        if (!g_ascii_string_to_unsigned(field, 10, 0, G_MAXINT, &number, NULL))
            continue;
        /* The file system decides whether the rest matches, since it may ignore letter case. */
        int frame = (int)number;
        g_autofree char *path = gim_destination_path(destination, frame);
        GStatBuf status;
        if (g_lstat(path, &status) == 0)
            g_array_append_val(frames, frame);
    }
    g_array_sort(frames, compare_frames);
    return frames;
}
