/* Golden-image tests. */
#include "inspect/line_counts.h"
#include "media/image_write.h"
#include "testing/test_run.h"

typedef struct {
    double mean, max;
} difference;

/* The least difference between a channel of a's pixel and of b's pixels within `shift` of it. */
static int nearest_gap(const gim_image *a, const gim_image *b, size_t component, int shift) {
    int x = (int)(component / 4 % a->width);
    int y = (int)(component / 4 / a->width);
    int own = ((const uint8_t *)a->data)[component];
    const uint8_t *channel = (const uint8_t *)b->data + component % 4;
    int gap = UINT8_MAX;
    for (int row = MAX(y - shift, 0); row <= MIN(y + shift, b->height - 1); row++)
        for (int column = MAX(x - shift, 0); column <= MIN(x + shift, b->width - 1); column++)
            gap = MIN(gap, abs(own - channel[4 * ((size_t)row * b->width + column)]));
    return gap;
}

/* Over red, green and blue. `marks` gets the differences, brightened so that small ones show. */
static difference compare(const gim_image *a, const gim_image *b, int shift, gim_image *marks) {
    difference found = {0};
    size_t count = (size_t)a->width * a->height;
    for (size_t i = 0; i < 4 * count; i++) {
        int gap = 0;
        /* Looking both ways finds a line that is missing as well as one that is new. */
        if (i % 4 != 3 && ((uint8_t *)a->data)[i] != ((uint8_t *)b->data)[i])
            gap = MAX(nearest_gap(a, b, i, shift), nearest_gap(b, a, i, shift));
        found.mean += gap / (3.0 * (double)count);
        found.max = MAX(found.max, gap);
        ((uint8_t *)marks->data)[i] = (uint8_t)sqrt(255.0 * gap);
    }
    return found;
}

static char *beside(const char *golden, const char *suffix) {
    return g_strdup_printf("%.*s.%s.png", (int)(strlen(golden) - strlen(".png")), golden, suffix);
}

/* Leaves `*marks` NULL when there is nothing comparable. */
static bool matches(const gim_test *test, const gim_image *actual, gim_image **marks,
                    gim_error *err) {
    if (!g_file_test(test->golden, G_FILE_TEST_EXISTS))
        return gim_fail(err, GIM_CODE_GOLDEN_MISSING, "'%s' does not exist", test->golden);
    g_autoptr(gim_image) golden = gim_image_read(test->golden, err);
    if (!golden)
        return false;
    if (golden->width != actual->width || golden->height != actual->height || golden->is_float)
        return gim_fail(err, GIM_CODE_GOLDEN_DIFFERS, "'%s' is %dx%d, but the picture is %dx%d",
                        test->golden, golden->width, golden->height, actual->width, actual->height);
    gim_image_flip(golden);
    *marks = gim_image_new(actual->width, actual->height, 1, 4, false);
    difference found = compare(actual, golden, test->shift, *marks);
    return (found.mean <= test->mean && found.max <= test->max) ||
           gim_fail(err, GIM_CODE_GOLDEN_DIFFERS,
                    "the picture differs by a mean of %.3f (%g allowed) and at most %g (%g "
                    "allowed)",
                    found.mean, test->mean, found.max, test->max);
}

static void add_remark(gim_error *err, const char *remark) {
    g_autofree char *message = g_strconcat(err->message, "; ", remark, NULL);
    gim_copy_text(err->message, sizeof err->message, message);
}

/* Saves the picture and its differences beside the golden. Tells the failure where, or why not. */
static void save_evidence(const gim_test_run *run, const gim_test *test, const gim_image *actual,
                          const gim_image *marks, gim_error *failure) {
    g_autofree char *actual_path = beside(test->golden, "actual");
    g_autofree char *diff_path = beside(test->golden, "diff");
    gim_error problem;
    bool saved = gim_overwrite_check(actual_path, GIM_FILE_PNG, run->read_files, &problem) &&
                 gim_overwrite_check(diff_path, GIM_FILE_PNG, run->read_files, &problem) &&
                 gim_png_write(actual_path, actual, true, &problem) &&
                 gim_png_write(diff_path, marks, true, &problem);
    g_autofree char *pointer = g_strdup_printf("see '%s'", diff_path);
    add_remark(failure, saved ? pointer : problem.message);
}

static bool write_golden(const gim_test *test, const gim_image *actual, gim_error *err) {
    g_autofree char *folder = g_path_get_dirname(test->golden);
    g_mkdir_with_parents(folder, 0777);
    return gim_png_write(test->golden, actual, true, err);
}

static bool judge(gim_test_run *run, const gim_test *test, const gim_image *actual,
                  bool *was_updated, gim_error *err) {
    g_autoptr(gim_image) marks = NULL;
    if (matches(test, actual, &marks, err))
        return true;
    if (run->desc.update && !gim_read_files_contain(run->passed_goldens, test->golden)) {
        *was_updated = write_golden(test, actual, err);
        return *was_updated;
    }
    if (run->desc.update)
        add_remark(err, "an earlier test has the same golden image, so give this one its own");
    if (marks)
        save_evidence(run, test, actual, marks, err);
    return false;
}

static gim_image *draw_picture(gim_shader *shader, const gim_test *test, gim_error *err) {
    if (!gim_shader_is_loaded(shader, err) || !gim_test_configure(shader, test, err) ||
        !gim_shader_compile(shader, err))
        return NULL;
    const gim_pass *pass = gim_project_find_pass(shader->project, test->pass, err);
    if (!pass)
        return NULL;
    gim_frame_desc desc = {.skip_image = pass->kind != GIM_PASS_IMAGE};
    if (!gim_session_draw_at(shader, gim_playback_first_frame(shader->playback), &desc, err))
        return NULL;
    g_autoptr(gim_image) picture =
        gim_gpu_pass_download(&shader->scene->passes[pass->index], shader->drawn, false, err);
    return picture && gim_session_check_gpu(shader, err) ? g_steal_pointer(&picture) : NULL;
}

/* Counts each pass that the frame drew. */
static void count_lines(const gim_test_run *run, const gim_test *test, const gim_shader *shader) {
    GIM_EACH_PASS(gpu_pass, shader->scene) {
        int faces = gpu_pass->pass->kind == GIM_PASS_CUBE ? GIM_CUBE_FACES : 1;
        for (int face = 0; face < faces && !gpu_pass->is_stale; face++) {
            gim_error problem;
            gim_line_report *report = gim_count_lines(gpu_pass, shader->drawn, face, &problem);
            gim_test_counted(run, report, test, &problem);
        }
    }
}

bool gim_test_golden(gim_test_run *run, const gim_test *test, bool *was_updated, gim_error *err) {
    g_autoptr(gim_shader) shader = gim_test_open(run, test->shader);
    g_autoptr(gim_image) actual = draw_picture(shader, test, err);
    if (!actual)
        return false;
    if (run->counted)
        count_lines(run, test, shader);
    if (!judge(run, test, actual, was_updated, err))
        return false;
    gim_read_files_add(run->passed_goldens, test->golden);
    return true;
}
