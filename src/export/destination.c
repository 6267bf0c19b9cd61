#include "export/destination.h"

#include "base/file.h"

/* The "%d" or "%05d" in a sequence's name, as offsets into it. */
typedef struct {
    size_t start, end;
    int width; /* to which the number is padded with zeros */
} number_field;

/* The length of the field that `text` starts with, or 0. A width is one digit, or a zero and then
 * one or two digits. */
static size_t field_length(const char *text) {
    if (text[0] != '%')
        return 0;
    const char *width = text + 1;
    size_t digits = strspn(width, "0123456789");
    size_t max_digits = width[0] == '0' ? 3 : 1;
    if (digits > max_digits || width[digits] != 'd')
        return 0;
    return digits + strlen("%d");
}

/* Finds the last field in the file's own name. Any other '%' is just a character. */
static bool find_field(const char *path, number_field *field) {
    for (size_t end = strlen(path); end > 0 && !G_IS_DIR_SEPARATOR(path[end - 1]); end--) {
        size_t start = end - 1;
        size_t length = field_length(path + start);
        if (length == 0)
            continue;
        int width = (int)strtol(path + start + 1, NULL, 10);
        *field = (number_field){.start = start, .end = start + length, .width = width};
        return true;
    }
    return false;
}

typedef struct {
    const char *extensions;
    gim_destination_kind kind;
    gim_file_kind file_kind;
    gim_image_format image; /* for a still */
    gim_video_format video; /* for a video */
} output_format;

static const output_format FORMATS[] = {
    {.extensions = "png", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_PNG, .image = GIM_PNG},
    {.extensions = "jpg jpeg", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_JPEG, .image = GIM_JPEG},
    {.extensions = "exr", .kind = GIM_TO_STILL, .file_kind = GIM_FILE_EXR, .image = GIM_EXR},
    {.extensions = "mp4", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_MP4, .video = GIM_MP4},
    {.extensions = "webm", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_WEBM, .video = GIM_WEBM},
    {.extensions = "mov", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_MOV, .video = GIM_MOV},
    {.extensions = "gif", .kind = GIM_TO_VIDEO, .file_kind = GIM_FILE_GIF, .video = GIM_GIF},
    {.extensions = "wav", .kind = GIM_TO_WAV, .file_kind = GIM_FILE_WAV},
};

static const output_format *find_format(const char *path) {
    for (int i = 0; i < GIM_COUNT(FORMATS); i++)
        if (gim_has_extension(path, FORMATS[i].extensions))
            return &FORMATS[i];
    return NULL;
}

bool gim_destination_parse(gim_destination *destination, const char *path, gim_error *err) {
    *destination = (gim_destination){
        .path = path, .kind = GIM_TO_STREAM, .image.format = GIM_RAW, .video.crf = -1};
    if (gim_equal(path, "-"))
        return true;
    const output_format *format = find_format(path);
    if (!format)
        return gim_fail(
            err, GIM_CODE_ARGUMENT,
            "'%s' must end in .png, .jpg, .exr, .mp4, .webm, .mov, .gif or .wav, or be -", path);
    destination->kind = format->kind;
    destination->file_kind = format->file_kind;
    destination->video.format = format->video;
    if (format->kind == GIM_TO_STILL) {
        destination->image.format = format->image;
        number_field field;
        if (find_field(path, &field))
            destination->kind = GIM_TO_SEQUENCE;
    }
    return true;
}

void gim_destination_set_shape(gim_destination *destination, int width, int height, double fps) {
    destination->image.width = width;
    destination->image.height = height;
    destination->video.width = width;
    destination->video.height = height;
    destination->video.fps = fps;
}

char *gim_destination_path(const gim_destination *destination, int frame) {
    const char *path = destination->path;
    number_field field;
    if (destination->kind != GIM_TO_SEQUENCE || !find_field(path, &field))
        return g_strdup(path);
    return g_strdup_printf("%.*s%0*d%s", (int)field.start, path, field.width, frame,
                           path + field.end);
}

char *gim_destination_label(const gim_destination *destination, int frame) {
    return g_strdup_printf(GIM_LABEL_START "%s frame %d;", destination->job, frame);
}

static int compare_frames(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Reads the number that `name` has where `pattern` has its field. The rest is not compared. */
static bool read_frame_number(const char *name, const char *pattern, const number_field *field,
                              int *frame) {
    size_t fixed_length = field->start + strlen(pattern + field->end);
    if (strlen(name) <= fixed_length)
        return false;
    g_autofree char *digits = g_strndup(name + field->start, strlen(name) - fixed_length);
    guint64 number;
    if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXINT, &number, NULL))
        return false;
    *frame = (int)number;
    return true;
}

GArray *gim_destination_find_frames(const gim_destination *destination, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(destination->path);
    g_autofree char *pattern = g_path_get_basename(destination->path);
    number_field field;
    if (!find_field(pattern, &field) || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return GIM_ARRAY(int);
    g_autoptr(GPtrArray) names = gim_folder_list(folder, err);
    if (!names)
        return NULL;
    GArray *frames = GIM_ARRAY(int);
    GIM_EACH_POINTER (char, name, names) {
        int frame;
        if (!read_frame_number(name, pattern, &field, &frame))
            continue;
        /* The file system decides whether the rest matches, since it may ignore letter case. */
        g_autofree char *path = gim_destination_path(destination, frame);
        if (gim_path_is_taken(path))
            g_array_append_val(frames, frame);
    }
    g_array_sort(frames, compare_frames);
    return frames;
}
