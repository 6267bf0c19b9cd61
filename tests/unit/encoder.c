/* The encoder's queue and workers, fed with made-up pixels and no GL. */
#include "unit.h"

#include "base/file.h"
#include "export/encoder.h"

enum { WIDTH = 5, HEIGHT = 7, FRAMES = 40 };

/* Each test gets an empty folder as its state. */
static int make_folder(void **state) {
    *state = g_dir_make_tmp("gimbal-encoder-XXXXXX", NULL);
    return *state ? 0 : -1;
}

static int remove_folder(void **state) {
    g_autofree char *folder = *state;
    g_autoptr(GPtrArray) names = gim_folder_list(folder, NULL);
    GIM_EACH_POINTER (char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gim_path_remove(path);
    }
    gim_path_remove(folder);
    return 0;
}

static guint count_files(const char *folder) {
    g_autoptr(GPtrArray) names = gim_folder_list(folder, NULL);
    assert_non_null(names);
    return names->len;
}

static gim_destination destination_for(const char *path) {
    gim_destination destination;
    assert_true(gim_destination_parse(&destination, path, NULL));
    destination.image.width = WIDTH;
    destination.image.height = HEIGHT;
    destination.image.alpha = true;
    return destination;
}

/* A pixel's colour says where it belongs. Row 0 is the top of the picture. */
static void make_pixel(int frame, int row, int column, uint8_t *rgba) {
    rgba[0] = (uint8_t)frame;
    rgba[1] = (uint8_t)row;
    rgba[2] = (uint8_t)column;
    rgba[3] = 255;
}

static void assert_is_frame(const uint8_t *pixels, int frame) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        uint8_t expected[4];
        make_pixel(frame, i / WIDTH, i % WIDTH, expected);
        assert_memory_equal(pixels + i * sizeof expected, expected, sizeof expected);
    }
}

static void assert_file_is_frame(const gim_destination *destination, int frame) {
    g_autofree char *path = gim_destination_path(destination, frame);
    g_autoptr(gim_image) image = gim_image_read(path, NULL);
    assert_non_null(image);
    assert_int_equal(image->width, WIDTH);
    assert_int_equal(image->height, HEIGHT);
    assert_is_frame(image->data, frame);
}

static void fill_band(gim_band *band, int frame, int top, int height) {
    band->frame = frame;
    band->is_first = top == 0;
    band->is_last = top + height == HEIGHT;
    band->rows.height = height;
    for (int y = 0; y < height; y++) {
        uint8_t *row = gim_image_row(&band->rows, height - 1 - y);
        for (int x = 0; x < WIDTH; x++)
            make_pixel(frame, top + y, x, row + (size_t)4 * x);
    }
}

static bool submit_band(gim_encoder *encoder, int frame, int top, int height, gim_error *err) {
    gim_band *band = gim_encoder_take(encoder, err);
    if (!band)
        return false;
    fill_band(band, frame, top, height);
    gim_encoder_submit(encoder, band);
    return true;
}

static bool submit_frames(gim_encoder *encoder, int count, int band_height, gim_error *err) {
    for (int frame = 0; frame < count; frame++)
        for (int top = 0; top < HEIGHT; top += band_height)
            if (!submit_band(encoder, frame, top, MIN(band_height, HEIGHT - top), err))
                return false;
    return true;
}

static void encode_frames(const gim_destination *destination, int band_height) {
    g_autoptr(gim_encoder) encoder = gim_encoder_new(destination, band_height, NULL);
    assert_non_null(encoder);
    assert_true(submit_frames(encoder, FRAMES, band_height, NULL));
    assert_true(gim_encoder_finish(encoder, true, NULL));
}

static void a_stream_gets_its_bands_and_frames_in_order(void **state) {
    enum { FRAME_SIZE = WIDTH * HEIGHT * 4 };
    gim_destination destination = destination_for("-");
    destination.stream = tmpfile();
    assert_non_null(destination.stream);
    encode_frames(&destination, 3);

    rewind(destination.stream);
    for (int frame = 0; frame < FRAMES; frame++) {
        uint8_t pixels[FRAME_SIZE];
        assert_int_equal(fread(pixels, 1, FRAME_SIZE, destination.stream), FRAME_SIZE);
        assert_is_frame(pixels, frame);
    }
    assert_int_equal(fgetc(destination.stream), EOF);
    fclose(destination.stream);
}

static void check_sequence(const char *folder, int band_height) {
    g_autofree char *pattern = g_build_filename(folder, "f%03d.png", NULL);
    gim_destination destination = destination_for(pattern);
    encode_frames(&destination, band_height);
    assert_int_equal(count_files(folder), FRAMES);
    for (int frame = 0; frame < FRAMES; frame++)
        assert_file_is_frame(&destination, frame);
}

static void whole_frames_each_reach_their_own_file(void **state) {
    check_sequence(*state, HEIGHT);
}

static void frames_in_bands_each_reach_their_own_file(void **state) {
    check_sequence(*state, 2);
}

static void freeing_keeps_whole_frames_and_removes_the_unfinished_one(void **state) {
    g_autofree char *pattern = g_build_filename(*state, "f%d.png", NULL);
    gim_destination destination = destination_for(pattern);
    gim_encoder *encoder = gim_encoder_new(&destination, 2, NULL);
    assert_true(submit_frames(encoder, 1, 2, NULL));
    assert_true(submit_band(encoder, 1, 0, 2, NULL));
    gim_encoder_free(encoder);
    assert_int_equal(count_files(*state), 1);
    assert_file_is_frame(&destination, 0);
}

/* The queue holds far fewer frames than are offered, so one of them must be refused. */
static void assert_encoding_fails(const gim_destination *destination, const char *named) {
    g_autoptr(gim_encoder) encoder = gim_encoder_new(destination, HEIGHT, NULL);
    assert_non_null(encoder);
    gim_error from_take = {0};
    assert_false(submit_frames(encoder, 1000, HEIGHT, &from_take));
    assert_int_equal(from_take.code, GIM_CODE_CANNOT_WRITE);
    assert_non_null(strstr(from_take.message, named));

    gim_error from_finish = {0};
    assert_false(gim_encoder_finish(encoder, true, &from_finish));
    assert_string_equal(from_finish.message, from_take.message);
}

static void a_missing_folder_stops_the_frames(void **state) {
    g_autofree char *pattern = g_build_filename(*state, "missing", "f%d.png", NULL);
    gim_destination destination = destination_for(pattern);
    assert_encoding_fails(&destination, "missing");
    assert_int_equal(count_files(*state), 0);
}

static void a_stream_that_refuses_writes_stops_the_frames(void **state) {
    g_autofree char *path = g_build_filename(*state, "opened-for-reading", NULL);
    assert_true(gim_file_write(path, "", 0, false, NULL));
    gim_destination destination = destination_for("-");
    destination.stream = fopen(path, "rb");
    assert_non_null(destination.stream);
    assert_encoding_fails(&destination, "standard output");
    fclose(destination.stream);
}

/* libjpeg refuses a side of over 65500, and no system call fails. */
static void a_picture_that_cannot_be_encoded_gives_the_reason_and_no_file(void **state) {
    g_autofree char *path = g_build_filename(*state, "tall.jpg", NULL);
    gim_destination destination = destination_for(path);
    destination.image.height = GIM_MAX_FRAME_SIDE;
    g_autoptr(gim_encoder) encoder = gim_encoder_new(&destination, 1, NULL);
    assert_true(submit_band(encoder, 0, 0, 1, NULL));
    gim_error error = {0};
    assert_false(gim_encoder_finish(encoder, true, &error));
    assert_int_equal(error.code, GIM_CODE_CANNOT_WRITE);
    assert_non_null(strstr(error.message, "65500"));
    assert_int_equal(count_files(*state), 0);
}

/* How many different pixel buffers the encoder hands out for this many whole frames. */
static guint count_buffers(const gim_destination *destination, int frames) {
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    g_autoptr(gim_encoder) encoder = gim_encoder_new(destination, HEIGHT, NULL);
    for (int frame = 0; frame < frames; frame++) {
        gim_band *band = gim_encoder_take(encoder, NULL);
        assert_non_null(band);
        g_hash_table_add(buffers, band->rows.data);
        fill_band(band, frame, 0, HEIGHT);
        gim_encoder_submit(encoder, band);
    }
    assert_true(gim_encoder_finish(encoder, true, NULL));
    return g_hash_table_size(buffers);
}

static void memory_does_not_grow_with_the_number_of_frames(void **state) {
    gim_destination stream = destination_for("-");
    stream.stream = tmpfile();
    assert_non_null(stream.stream);
    guint for_stream = count_buffers(&stream, 1000);
    assert_true(for_stream >= 1 && for_stream <= 3);
    fclose(stream.stream);

    g_autofree char *pattern = g_build_filename(*state, "f%d.png", NULL);
    gim_destination sequence = destination_for(pattern);
    guint for_few = count_buffers(&sequence, 80);
    assert_true(for_few >= 1 && for_few < 80);
    assert_int_equal(count_buffers(&sequence, 160), for_few);
}

#define TEST_IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_gets_its_bands_and_frames_in_order),
        TEST_IN_FOLDER(whole_frames_each_reach_their_own_file),
        TEST_IN_FOLDER(frames_in_bands_each_reach_their_own_file),
        TEST_IN_FOLDER(freeing_keeps_whole_frames_and_removes_the_unfinished_one),
        TEST_IN_FOLDER(a_missing_folder_stops_the_frames),
        TEST_IN_FOLDER(a_stream_that_refuses_writes_stops_the_frames),
        TEST_IN_FOLDER(a_picture_that_cannot_be_encoded_gives_the_reason_and_no_file),
        TEST_IN_FOLDER(memory_does_not_grow_with_the_number_of_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
