/* Simulates a faulty driver, by defining macros at the top of each shader that GL is given. */
#pragma once

#include <glad/gl.h>
#include <glib.h>

static PFNGLSHADERSOURCEPROC real_shader_source;
static const char *driver_fault;

static void GLAD_API_PTR faulty_shader_source(GLuint shader, GLsizei count,
                                              const GLchar *const *parts, const GLint *lengths) {
    g_autoptr(GString) source = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_len(source, parts[i], lengths ? lengths[i] : -1);
    g_string_insert(source, strchr(source->str, '\n') + 1 - source->str, driver_fault);
    real_shader_source(shader, 1, (const GLchar *const *)&source->str, NULL);
}

/* Call it once a context is open. `macros` is whole lines, and holds until the next call. */
static inline void set_driver_fault(const char *macros) {
    if (glad_glShaderSource != faulty_shader_source)
        real_shader_source = glad_glShaderSource;
    glad_glShaderSource = faulty_shader_source;
    driver_fault = macros;
}

/* As a GPU may, this turns each NaN that is made from bits into one of its own. */
#define LOSES_PAYLOADS(bits)                                                                       \
    "#define uintBitsToFloat(x) uintBitsToFloat((x) + "                                            \
    "(0x7f800000u - ((x) & 0x7fffffffu) >> 31) * (" bits " - (x)))\n"
