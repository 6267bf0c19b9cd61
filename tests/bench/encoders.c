/* Gives pictures that are already drawn to an export's encoder, as the fastest GPU would.
 * It prints the milliseconds of CPU time that reading them took, for the caller to leave out. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "export/encoder.h"

enum { FRAMES_PER_SECOND = 50 };

static gim_error err;

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "bench-encoders: %s\n", err.message);
    exit(1);
}

static GPtrArray *read_pictures(char **paths, bool as_floats) {
    GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)gim_image_free);
    for (char **path = paths; *path; path++) {
        gim_image *picture = gim_image_read_full_depth(*path, &err);
        require(picture != NULL);
        gim_image_convert(picture, as_floats);
        gim_image_flip(picture);
        g_ptr_array_add(pictures, picture);
    }
    return pictures;
}

static void encode(gim_destination *to, const GPtrArray *pictures) {
    const gim_image *first = pictures->pdata[0];
    gim_destination_set_shape(to, first->width, first->height, FRAMES_PER_SECOND);
    g_autoptr(gim_encoder) encoder = gim_encoder_new(to, first->height, &err);
    require(encoder != NULL);
    for (guint frame = 0; frame < pictures->len; frame++) {
        const gim_image *picture = pictures->pdata[frame];
        gim_band *band = gim_encoder_take(encoder, &err);
        require(band != NULL);
        *band =
            (gim_band){.rows = band->rows, .frame = (int)frame, .is_first = true, .is_last = true};
        memcpy(band->rows.data, picture->data, gim_image_row_size(first) * first->height);
        gim_encoder_submit(encoder, band);
    }
    require(gim_encoder_finish(encoder, true, &err));
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: bench-encoders OUTPUT 8|16 PICTURES-OF-ONE-SIZE...\n", stderr);
        return 2;
    }
    gim_destination to;
    require(gim_destination_parse(&to, argv[1], &err));
    to.stream = stdout;
    to.image.deep = g_str_equal(argv[2], "16");
    to.video.crf = -1;
    g_autoptr(GPtrArray) pictures = read_pictures(argv + 3, gim_image_wants_floats(&to.image));
    fprintf(stderr, "%.3f\n", 1000.0 * (double)clock() / CLOCKS_PER_SEC);
    encode(&to, pictures);
    return 0;
}
