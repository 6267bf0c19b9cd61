/* Measures the device's built-in functions against the C library's. */
#include "base/base.h"
#include "gimbal/gimbal.h"

enum { SAMPLES = 2048 };

/* A tolerance of 1e-5 allows for the error of this many calls, each as bad as the worst. */
static const double CALLS_IN_A_RESULT = 16;

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

static double reciprocal(double x) {
    return 1 / x;
}

typedef struct {
    const char *glsl;
    double (*exact)(double x);
    double low, high;
    bool is_relative;
    /* For those that the library's tests depend on, the error that their tolerances allow for. */
    double expected_error;
} function;

static const function FUNCTIONS[GIM_MEASURED_FUNCTIONS] = {
    {.glsl = "sin(x)", .exact = sin, .low = -10, .high = 10, .expected_error = 2.5e-7},
    {.glsl = "cos(x)", .exact = cos, .low = -10, .high = 10, .expected_error = 2.5e-7},
    {.glsl = "atan(x)", .exact = atan, .low = -10, .high = 10, .expected_error = 4e-6},
    {.glsl = "acos(x)", .exact = acos, .low = -1, .high = 1},
    {.glsl = "exp(x)", .exact = exp, .low = -10, .high = 10, .is_relative = true},
    {.glsl = "log(x)", .exact = log, .low = 0.1, .high = 10},
    {.glsl = "inversesqrt(x)", .exact = inverse_root, .low = 0.1, .high = 10, .is_relative = true},
    {.glsl = "1.0 / x", .exact = reciprocal, .low = 0.1, .high = 10, .is_relative = true},
};

/* Each row of the picture is one function, with an argument in red and its result in green. */
static char *write_shader(void) {
    GString *source = g_string_new("void mainImage(out vec4 color, vec2 pixel) {\n"
                                   "float x, t = pixel.x / iResolution.x;\n");
    for (int i = 0; i < GIM_MEASURED_FUNCTIONS; i++) {
        char low[G_ASCII_DTOSTR_BUF_SIZE];
        char high[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(low, sizeof low, "%f", FUNCTIONS[i].low);
        g_ascii_formatd(high, sizeof high, "%f", FUNCTIONS[i].high);
        g_string_append_printf(
            source, "if (int(pixel.y) == %d) { x = mix(%s, %s, t); color.rg = vec2(x, %s); }\n", i,
            low, high, FUNCTIONS[i].glsl);
    }
    g_string_append(source, "}\n");
    return g_string_free(source, false);
}

static double worst_error(const function *measured, const float *row) {
    double worst = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const float *pixel = &row[4 * i];
        double exact = measured->exact(pixel[0]);
        double error = fabs(pixel[1] - exact) / (measured->is_relative ? exact : 1);
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    return worst;
}

static bool draw_samples(gim_shader *shader, float *rgba, size_t count, gim_error *err) {
    if (!gim_shader_set_size(shader, SAMPLES, GIM_MEASURED_FUNCTIONS, err))
        return false;
    if (!gim_shader_draw(shader, err))
        return false;
    return gim_shader_read_floats(shader, NULL, rgba, count, err);
}

bool gim_context_measure_precision(gim_context *context, gim_precision *precision, gim_error *err) {
    const size_t row_size = (size_t)4 * SAMPLES;
    g_autofree float *rgba = g_new(float, row_size *GIM_MEASURED_FUNCTIONS);
    g_autofree char *source = write_shader();
    gim_shader *shader = gim_shader_load(context, &(gim_shader_desc){.source = source}, err);
    bool is_drawn = shader && draw_samples(shader, rgba, row_size * GIM_MEASURED_FUNCTIONS, err);
    gim_shader_destroy(&shader);
    if (!is_drawn)
        return false;

    double excess = 0;
    for (int i = 0; i < GIM_MEASURED_FUNCTIONS; i++) {
        const function *measured = &FUNCTIONS[i];
        double error = worst_error(measured, rgba + i * row_size);
        precision->functions[i] = (gim_function_error){
            .expression = measured->glsl, .error = error, .is_relative = measured->is_relative};
        if (measured->expected_error > 0)
            excess = fmax(excess, error - measured->expected_error);
    }
    precision->tolerance_factor = 1 + CALLS_IN_A_RESULT * fmin(excess, GIM_MAX_ERROR) / 1e-5;
    return true;
}
