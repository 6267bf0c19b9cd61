#include "export/destination.h"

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

bool gim_destination_parse(gim_destination *destination, const char *path, gim_error *err) {
    static const char *const IMAGES[] = {"png", "jpg jpeg", "exr"}, *const VIDEOS[] = {
                                                                        "mp4", "webm", "mov",
                                                                        "gif"};
    const char *start, *end;
    *destination = (gim_destination){path, GIM_TO_STREAM, .image.format = GIM_RAW, .video.crf = -1};
    for (int i = 0; i < GIM_COUNT(IMAGES); i++)
        if (gim_has_extension(path, IMAGES[i])) {
            destination->kind = find_field(path, &start, &end) ? GIM_TO_SEQUENCE : GIM_TO_STILL;
            destination->image.format = i;
        }
    for (int i = 0; i < GIM_COUNT(VIDEOS); i++)
        if (gim_has_extension(path, VIDEOS[i])) {
            destination->kind = GIM_TO_VIDEO;
            destination->video.format = i;
        }
    if (gim_has_extension(path, "wav"))
        destination->kind = GIM_TO_WAV;
    return destination->kind != GIM_TO_STREAM || gim_equal(path, "-") ||
           gim_fail(err, GIM_ERR_USAGE,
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
