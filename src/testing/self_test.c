/* The self-test: the test files in shaders/self-test, and checks of what GLSL cannot see. */
#include "base/embedded.h"
#include "base/file.h"
#include "testing/test_run.h"

static const char FOLDER[] = "self-test/";

typedef struct {
    gim_context *context;
    const gim_self_test_desc *desc;
    gim_precision *precision;
} self_test;

static bool check_precision(const self_test *test, gim_error *err) {
    if (!gim_context_measure_precision(test->context, test->precision, err))
        return false;
    for (int i = 0; i < GIM_MEASURED_FUNCTIONS; i++) {
        const gim_function_error *measured = &test->precision->functions[i];
        if (measured->error > GIM_MAX_ERROR)
            return gim_fail(err, GIM_CODE_ASSERTION, "%s is off by %.2g, and %g is allowed",
                            measured->expression, measured->error, GIM_MAX_ERROR);
    }
    return true;
}

/* Odd, so that rows that are padded or swapped show. */
enum { WIDTH = 7, HEIGHT = 3, COMPONENTS = 4 * WIDTH * HEIGHT };

static gim_shader *draw(const self_test *test, const char *source, gim_error *err) {
    g_autoptr(gim_shader) shader =
        gim_shader_load(test->context, &(gim_shader_desc){.source = source}, err);
    if (!shader || !gim_shader_set_size(shader, WIDTH, HEIGHT, err))
        return NULL;
    return gim_shader_draw(shader, err) ? g_steal_pointer(&shader) : NULL;
}

/* Component number n of the picture is (n - 2) / 64, which starts below 0 and ends above 1. */
static bool check_read_back(const self_test *test, gim_error *err) {
    g_autoptr(gim_shader) shader =
        draw(test,
             "void mainImage(out vec4 color, vec2 pixel) {\n"
             "    float first = 4.0 * (floor(pixel.x) + floor(pixel.y) * iResolution.x);\n"
             "    color = (first + vec4(-2, -1, 0, 1)) / 64.0; }",
             err);
    float floats[COMPONENTS];
    uint8_t bytes[COMPONENTS];
    if (!shader || !gim_shader_read_floats(shader, NULL, floats, COMPONENTS, err))
        return false;
    if (!gim_shader_read_bytes(shader, NULL, bytes, COMPONENTS, err))
        return false;
    for (int i = 0; i < COMPONENTS; i++) {
        double drawn = (i - 2) / 64.0;
        /* GL may round to either neighbour. */
        if (floats[i] != drawn || fabs(bytes[i] - 255 * CLAMP(drawn, 0, 1)) >= 1)
            return gim_fail(
                err, GIM_CODE_ASSERTION,
                "component %d was drawn as %g, and read as the float %g and the byte %d", i, drawn,
                floats[i], bytes[i]);
    }
    return true;
}

static bool check_nan_tracing(const self_test *test, gim_error *err) {
    g_autoptr(gim_shader) shader = draw(test,
                                        "void mainImage(out vec4 color, vec2 pixel) {\n"
                                        "    float unused = log(-pixel.x);\n"
                                        "    float root = sqrt(pixel.x - 2.0);\n"
                                        "    color = 2.0 * vec4(pixel.y < 1.0 ? root : 1.0); }",
                                        err);
    gim_nan_report *report = shader ? gim_shader_find_nan(shader, &(gim_area){0}, err) : NULL;
    if (!report)
        return false;
    const gim_finding *first = report->finding_count ? report->findings : NULL;
    const char *message = first ? first->diagnostic.message : "nothing";
    bool is_right = report->nan_pixels == 2 && gim_equal(message, "sqrt(-1.5) makes NaN");
    if (!is_right)
        gim_error_set(err, GIM_CODE_ASSERTION,
                      "sqrt(-1.5) should make 2 pixels NaN; the trace found %d, and says: %s",
                      report->nan_pixels, message);
    gim_result_free(report);
    return is_right;
}

static const struct {
    const char *name;
    bool (*passes)(const self_test *test, gim_error *err);
} CHECKS[] = {
    {.name = "precision", .passes = check_precision},
    {.name = "read-back", .passes = check_read_back},
    {.name = "NaN tracing", .passes = check_nan_tracing},
};

static void run_checks(const self_test *test) {
    const gim_self_test_desc *desc = test->desc;
    for (int i = 0; i < GIM_COUNT(CHECKS); i++) {
        gim_test_result *result = gim_result_new(sizeof *result);
        *result = (gim_test_result){
            .kind = GIM_TEST_BUILT_IN, .file = "self-test", .name = CHECKS[i].name};
        if (desc->starting)
            desc->starting(desc->self, result->file, result->name);
        double start = gim_now();
        gim_error problem;
        if (!CHECKS[i].passes(test, &problem))
            gim_test_fail(result, NULL, &problem);
        result->seconds = gim_now() - start;
        desc->finished(desc->self, result);
    }
}

/* Serves the built-in files as if they were in the working folder. */
static const char *read_embedded(void *unused, const char *path) {
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++) {
        if (!g_str_has_prefix(file->name, FOLDER))
            continue;
        g_autofree char *resolved = gim_file_resolve(file->name);
        if (gim_equal(resolved, path))
            return file->text;
    }
    return NULL;
}

static bool run_files(const self_test *test, gim_error *err) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(8, NULL, true);
    for (const gim_embedded_file *file = gim_embedded_files; file->name; file++)
        if (g_str_has_prefix(file->name, FOLDER) && gim_is_test_file(file->name))
            g_ptr_array_add(files, (char *)file->name);
    char factor[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(factor, sizeof factor, "%f", test->precision->tolerance_factor);
    g_autofree char *define = g_strconcat("TOLERANCE_FACTOR=", factor, NULL);
    gim_test_desc desc = {.shader = {.defines = (const char *[]){define, NULL}},
                          .provider = {.read = read_embedded},
                          .seed = 1,
                          .starting = test->desc->starting,
                          .finished = test->desc->finished,
                          .self = test->desc->self};
    gim_test_run *run = gim_test_run_create(test->context, &desc, (const char **)files->pdata);
    bool finished = gim_test_run_all(run, err);
    gim_test_run_destroy(&run);
    return finished;
}

bool gim_self_test(gim_context *context, const gim_self_test_desc *desc, gim_precision *precision,
                   gim_error *err) {
    if (!desc->finished)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the self-test needs `finished`");
    if (!gim_context_bind(context, err))
        return false;
    *precision = (gim_precision){.tolerance_factor = 1};
    self_test test = {.context = context, .desc = desc, .precision = precision};
    run_checks(&test);
    return run_files(&test, err);
}
