#include "gpu.h"

#include "domain.h"
#include "testing.h"

/* Desktop drivers hold at least 4096 floats of uniforms, and the host needs some. */
enum { INPUT_FLOATS = 3840, CASE_VECTORS = 9, FRAME_FLOATS = 4 * GPU_WIDTH * GPU_HEIGHT };

static gim_context *context;
static gim_precision precision;

int gpu_setup(void **state) {
    gim_error err = {0};
    context = gim_context_create(-1, &err);
    if (!context || !gim_context_measure_precision(context, &precision, &err))
        fail_with(&err);
    print_message("renderer: %s\n", gim_context_renderer(context));
    return 0;
}

int gpu_teardown(void **state) {
    gim_context_destroy(&context);
    return 0;
}

double gpu_tolerance(double stated) {
    return (stated > 0 ? stated : 1e-5) * precision.tolerance_factor;
}

gim_shader *gpu_load(const char *library, const gim_shader_desc *desc, int width, int height) {
    gim_shader_desc full = *desc;
    full.include_dirs = (const char *[]){library, NULL};
    gim_error err = {0};
    gim_shader *shader = gim_shader_load(context, &full, &err);
    if (!shader || !gim_shader_set_size(shader, width, height, &err))
        fail_with(&err);
    return shader;
}

void gpu_set(gim_shader *shader, const char *name, double number) {
    REQUIRE(gim_shader_set_parameter(shader, name, &number, 1, &err));
}

void gpu_draw(gim_shader *shader, float *rgba, size_t count) {
    REQUIRE(gim_shader_draw(shader, &err));
    REQUIRE(gim_shader_read_floats(shader, NULL, rgba, count, &err));
}

void gpu_add_expression(GString *cases, int number, const char *domains, const char *expression) {
    g_string_append_printf(cases, "if (expression == %d) { ", number);
    for (int i = 0, offset = 0; domains[i]; i++) {
        const domain *kind = domain_of(domains[i]);
        g_string_append_printf(cases, "%s a%d = get_%s(%d); ", kind->type, i, kind->type, offset);
        offset += kind->floats;
    }
    g_string_append_printf(cases, "result = pack(%s); }\n", expression);
}

gim_shader *gpu_compile(const char *library, const GString *cases) {
    g_autofree char *source = g_strdup_printf("#include <gimbal/all.glsl>\n"
                                              "#define INPUT_VECTORS %d\n#define CASE_VECTORS %d\n"
                                              "#include \"harness.glsl\"\n"
                                              "mat4 run() {\nmat4 result = mat4(0);\n"
                                              "%sreturn result;\n}\n",
                                              INPUT_FLOATS / 4, CASE_VECTORS, cases->str);
    gim_shader_desc desc = {.path = PARITY_DIR "/generated.glsl", .source = source};
    return gpu_load(library, &desc, GPU_WIDTH, GPU_HEIGHT);
}

/* How many floats one input's arguments take, rounded up to whole vec4s. */
static int stride_of(const char *domains) {
    int floats = 0;
    for (; *domains; domains++)
        floats += domain_of(*domains)->floats;
    assert_true(floats <= 4 * CASE_VECTORS);
    return (floats + 3) / 4 * 4;
}

static void send_inputs(gim_shader *shader, const char *domains, const arguments *inputs,
                        int count) {
    double floats[INPUT_FLOATS] = {0};
    int stride = stride_of(domains);
    for (int n = 0; n < count; n++) {
        int offset = n * stride;
        for (int i = 0; domains[i]; i++) {
            int size = domain_of(domains[i])->floats;
            for (int k = 0; k < size; k++)
                floats[offset + k] = inputs[n].at[i].raw[k];
            offset += size;
        }
    }
    int vectors = stride / 4;
    gpu_set(shader, "stride", vectors);
    REQUIRE(gim_shader_set_parameter(shader, "inputs", floats, INPUT_FLOATS, &err));
}

void gpu_evaluate(gim_shader *shader, int number, const char *domains, const arguments *inputs,
                  value *results, int count) {
    int batch = INPUT_FLOATS / MAX(stride_of(domains), 1);
    batch = MIN(batch, FRAME_FLOATS / VALUE_FLOATS);
    gpu_set(shader, "expression", number);
    for (int done = 0; done < count; done += batch) {
        float frame[FRAME_FLOATS];
        int size = MIN(batch, count - done);
        if (*domains)
            send_inputs(shader, domains, inputs + done, size);
        gpu_draw(shader, frame, FRAME_FLOATS);
        for (int i = 0; i < size * VALUE_FLOATS; i++)
            results[done + i / VALUE_FLOATS].raw[i % VALUE_FLOATS] = frame[i];
    }
}
