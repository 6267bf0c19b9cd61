/* Draws each file twice: through libgimbal, and as the same text given straight to the driver.
 *
 * usage: differential-runner [--driver-only | --driver-in-quads] FILE...
 *
 * Prints a line of JSON for each file as soon as it is done, so that a crash can be traced to its
 * file. The line holds "verdict", and for each of "driver" and "gimbal" either "pixels" or
 * "error". With either --driver option it holds only "driver".
 *
 * --driver-in-quads draws each pixel as four equal ones, so that no quad's pixels ever part ways.
 * softpipe needs that: it stores through a dynamic index at the first pixel's index for all four.
 */
#include <gimbal/gimbal.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/driver_settings.h"
#include "render/gpu.h"

enum { WIDTH = 8, HEIGHT = 4, FLOATS = 4 * WIDTH * HEIGHT, QUAD_SIDE = 2 };
enum { SECONDS_FOR_A_PROGRAM = 30 };

static const char VERTEX_SHADER[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); "
    "}\n";

/* Goes in front of the program, out of reach of its macros. The generator never makes a name that
 * begins with "differential". */
static const char WRAPPER[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "precision highp int;\n"
    "out vec4 differential_output;\n"
    "void mainImage(out vec4, in vec2);\n"
    "uniform float differential_scale;\n"
    "void main() {\n"
    "    mainImage(differential_output, floor(gl_FragCoord.xy * differential_scale) + .5);\n"
    "}\n"
    "#line 1\n";

/* A context apart from gimbal's, so that neither side sees the other's state. */
typedef struct {
    gim_gpu *gpu;
    GLuint vertex_shader, target;
    int zoom; /* the side of the square that is drawn for each pixel */
} bare_driver;

/* Receives the path of each file as it is begun. */
static GAsyncQueue *progress;

/* Ends the runner, as a crash does, where a driver makes a loop endless. */
static void *watch_progress(void *unused) {
    while (g_async_queue_timeout_pop(progress, (guint64)SECONDS_FOR_A_PROGRAM * G_USEC_PER_SEC))
        continue;
    fprintf(stderr, "differential-runner: a program took over %d seconds\n", SECONDS_FOR_A_PROGRAM);
    abort();
}

/* llvmpipe compiles a program a second time, for whole tiles, unless the current context blends.
 * This blend only copies, and halves the cost of a draw. */
static void compile_one_variant(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ZERO);
}

static bool open_driver(bare_driver *driver, gim_error *err) {
    driver->gpu = gim_gpu_headless(-1, err);
    if (!driver->gpu)
        return false;
    gim_device_info info = {.compiles_loops_slowly = driver->gpu->quirks.compiles_loops_slowly};
    gim_driver_opened(NULL, &info);
    driver->vertex_shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(driver->vertex_shader, 1, (const char *[]){VERTEX_SHADER}, NULL);
    glCompileShader(driver->vertex_shader);
    glGenRenderbuffers(1, &driver->target);
    glBindRenderbuffer(GL_RENDERBUFFER, driver->target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, WIDTH * driver->zoom, HEIGHT * driver->zoom);
    glBindFramebuffer(GL_FRAMEBUFFER, driver->gpu->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              driver->target);
    glViewport(0, 0, WIDTH * driver->zoom, HEIGHT * driver->zoom);
    compile_one_variant();
    return gim_gpu_check(driver->gpu, err);
}

static void close_driver(bare_driver *driver) {
    if (driver->gpu && gim_gpu_bind(driver->gpu)) {
        glDeleteRenderbuffers(1, &driver->target);
        glDeleteShader(driver->vertex_shader);
    }
    g_clear_pointer(&driver->gpu, gim_gpu_free);
}

/* Nine digits tell any two floats apart, and text can hold NaN, which JSON's numbers cannot. */
static json_t *pixels_result(const float rgba[FLOATS]) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < FLOATS; i += 4)
        g_string_append_printf(text, "%.9g,%.9g,%.9g,%.9g ", rgba[i], rgba[i + 1], rgba[i + 2],
                               rgba[i + 3]);
    return json_pack("{ss}", "pixels", text->str);
}

static json_t *error_result(const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return json_pack("{ss}", "error", valid);
}

/* Returns 0 and fills in `log` if the driver refuses the source. */
static GLuint link_program(const bare_driver *driver, const char *source, char *log, int room) {
    GLint accepted = 0;
    GLuint program = glCreateProgram();
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 2, (const char *[]){WRAPPER, source}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &accepted);
    glGetShaderInfoLog(shader, room, NULL, log);
    if (accepted) {
        glAttachShader(program, driver->vertex_shader);
        glAttachShader(program, shader);
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &accepted);
        glGetProgramInfoLog(program, room, NULL, log);
    }
    glDeleteShader(shader);
    if (accepted)
        return program;
    glDeleteProgram(program);
    return 0;
}

static json_t *draw_with_driver(const bare_driver *driver, const char *source) {
    if (!gim_gpu_bind(driver->gpu))
        return error_result("cannot make the context current");
    char log[32768] = "";
    GLuint program = link_program(driver, source, log, sizeof log);
    if (!program)
        return error_result(log);
    float rgba[FLOATS] = {0};
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "differential_scale"), 1.0F / (float)driver->zoom);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (int i = 0; i < FLOATS; i += 4) {
        int x = i / 4 % WIDTH;
        int y = i / 4 / WIDTH;
        glReadPixels(x * driver->zoom, y * driver->zoom, 1, 1, GL_RGBA, GL_FLOAT, &rgba[i]);
    }
    glUseProgram(0);
    glDeleteProgram(program);
    gim_error err = {0};
    return gim_gpu_check(driver->gpu, &err) ? pixels_result(rgba) : error_result(err.message);
}

static bool draw_shader(gim_shader *shader, float rgba[FLOATS], gim_error *err) {
    /* Loading has made gimbal's context current. */
    compile_one_variant();
    if (!gim_shader_set_size(shader, WIDTH, HEIGHT, err))
        return false;
    if (!gim_shader_draw(shader, err))
        return false;
    return gim_shader_read_floats(shader, NULL, rgba, FLOATS, err);
}

static json_t *draw_with_gimbal(gim_context *context, const gim_shader_desc *desc) {
    gim_error err = {0};
    float rgba[FLOATS] = {0};
    gim_shader *shader = gim_shader_load(context, desc, &err);
    bool is_drawn = shader && draw_shader(shader, rgba, &err);
    gim_shader_destroy(&shader);
    if (is_drawn)
        return pixels_result(rgba);
    g_autofree char *message = g_strdup_printf("%d:%d: %s", err.line, err.column, err.message);
    return error_result(message);
}

static const char *verdict(json_t *driver, json_t *gimbal) {
    if (json_object_get(driver, "error"))
        return "refused by the driver";
    if (json_object_get(gimbal, "error"))
        return "refused by gimbal";
    return json_equal(driver, gimbal) ? "equal" : "different";
}

/* Without a `context`, only the driver draws. Fails only if the file cannot be read. */
static bool report_file(const bare_driver *driver, gim_context *context, const char *path,
                        gim_error *err) {
    g_autofree char *source = NULL;
    if (!g_file_get_contents(path, &source, NULL, NULL))
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s'", path);
    g_async_queue_push(progress, (void *)path);
    json_t *by_driver = draw_with_driver(driver, source);
    json_t *report = json_pack("{so}", "driver", by_driver);
    if (context) {
        gim_shader_desc desc = {.path = path, .source = source};
        json_t *by_gimbal = draw_with_gimbal(context, &desc);
        json_object_set_new(report, "verdict", json_string(verdict(by_driver, by_gimbal)));
        json_object_set_new(report, "gimbal", by_gimbal);
    }
    json_dumpf(report, stdout, JSON_COMPACT);
    json_decref(report);
    putchar('\n');
    fflush(stdout);
    return true;
}

int main(int argc, char **argv) {
    const char *option = argc > 1 ? argv[1] : "";
    bool in_quads = g_str_equal(option, "--driver-in-quads");
    bool driver_only = in_quads || g_str_equal(option, "--driver-only");
    progress = g_async_queue_new();
    g_thread_unref(g_thread_new("watchdog", watch_progress, NULL));

    gim_error err = {0};
    bare_driver driver = {.zoom = in_quads ? QUAD_SIDE : 1};
    gim_context *context = NULL;
    bool ok = open_driver(&driver, &err);
    if (ok && !driver_only) {
        context = gim_context_create(-1, &err);
        ok = context != NULL;
    }
    for (int i = driver_only ? 2 : 1; ok && i < argc; i++)
        ok = report_file(&driver, context, argv[i], &err);
    if (!ok)
        fprintf(stderr, "differential-runner: %s\n", err.message);
    gim_context_destroy(&context);
    close_driver(&driver);
    return ok ? 0 : 2;
}
