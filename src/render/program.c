#include "render/program.h"

#include "base/embedded.h"
#include "compile/dialect.h"
#include "render/loop_reports.h"

/* Takes the translation. */
static gim_program *new_program(gim_gpu *gpu, const gim_assembly *assembly,
                                gim_translation *translation) {
    gim_program *program = g_new(gim_program, 1);
    *program = (gim_program){.gpu = gpu,
                             .assemblies = g_ptr_array_new(),
                             .key = g_strdup(assembly->key),
                             .translation = translation,
                             .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                             .private_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                             .instrument = assembly->variant.instrument,
                             .magnification = gim_whole_picture(),
                             .token_count = (int)assembly->fragment.tokens->len};
    GIM_EACH (gim_uniform, uniform, translation->uniforms) {
        bool is_private = gim_uniform_is_private(uniform);
        GHashTable *table = is_private ? program->private_by_name : program->by_name;
        g_hash_table_insert(table, uniform->name, uniform);
    }
    g_hash_table_insert(gpu->programs, program->key, program);
    return program;
}

gim_program *gim_program_get(gim_gpu *gpu, const gim_assembly *assembly, gim_translation **ready,
                             gim_error *err) {
    gim_program *program = g_hash_table_lookup(gpu->programs, assembly->key);
    if (!program) {
        gim_translation *translation = g_steal_pointer(ready);
        if (!translation)
            translation = gim_translate_cached(assembly, err);
        if (!translation)
            return NULL;
        program = new_program(gpu, assembly, translation);
    }
    g_ptr_array_add(program->assemblies, (void *)assembly);
    return program;
}

void gim_program_release(gim_program *program, const gim_assembly *assembly) {
    if (program->gpu->reporter == program)
        gim_loop_reports_collect(program->gpu);
    g_ptr_array_remove(program->assemblies, (void *)assembly);
    if (program->assemblies->len > 0)
        return;
    g_ptr_array_unref(program->assemblies);
    g_hash_table_remove(program->gpu->programs, program->key);
    glDeleteProgram(program->id);
    g_hash_table_unref(program->by_name);
    g_hash_table_unref(program->private_by_name);
    gim_translation_free(program->translation);
    g_free(program->locations);
    g_free(program->units);
    g_free(program->key);
    g_free(program);
}

static void attach(GLuint program, GLenum stage, gim_driver_source source) {
    const char *parts[] = {"#version 410 core\n", source.defines ? source.defines : "",
                           source.text};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, GIM_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* Reports the log of the first shader that did not compile, and otherwise the linker's. */
static void report_refusal(GLuint program, gim_error *err) {
    char log[600] = "";
    GLuint shaders[2];
    glGetAttachedShaders(program, GIM_COUNT(shaders), NULL, shaders);
    for (int i = 0; i < GIM_COUNT(shaders) && !*log; i++) {
        GLint compiled = 0;
        glGetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled)
            glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    }
    if (!*log)
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    g_strstrip(log);
    g_strdelimit(log, "\n", ' ');
    /* SPIRV-Cross requires this extension where it is needed, and Apple's drivers lack it. */
    bool needs_nested_arrays = strstr(log, "GL_ARB_arrays_of_arrays");
    gim_error_set(err, GIM_CODE_UNTRANSLATABLE, "the driver refused the shader: %s",
                  needs_nested_arrays ? "it has no arrays of arrays; use one flat array" : log);
}

GLuint gim_program_link(gim_driver_source vertex, gim_driver_source fragment, gim_error *err) {
    if (!vertex.text)
        vertex.text = gim_embedded_text("host/driver/full_screen.glsl");
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    report_refusal(program, err);
    glDeleteProgram(program);
    return 0;
}

static int index_of(const gim_program *program, const gim_uniform *uniform) {
    return (int)(uniform - &g_array_index(program->translation->uniforms, gim_uniform, 0));
}

static GLint locate(const gim_program *program, const gim_uniform *uniform, int element) {
    if (!uniform->type.length)
        return glGetUniformLocation(program->id, uniform->symbol);
    g_autofree char *name = g_strdup_printf("%s[%d]", uniform->symbol, element);
    return glGetUniformLocation(program->id, name);
}

/* Also gives each sampler that the driver kept a texture unit of its own. */
static void locate_uniforms(gim_program *program) {
    const GArray *uniforms = program->translation->uniforms;
    program->locations = g_new(GLint, uniforms->len);
    program->units = g_new(int, uniforms->len);
    int next_unit = 0;
    for (guint i = 0; i < uniforms->len; i++) {
        const gim_uniform *uniform = &g_array_index(uniforms, gim_uniform, i);
        program->locations[i] = locate(program, uniform, 0);
        program->units[i] = -1;
        if (uniform->sampler && program->locations[i] >= 0) {
            program->units[i] = next_unit;
            glUniform1i(program->locations[i], next_unit);
            next_unit++;
        }
    }
}

static bool link_program(gim_program *program, gim_error *err) {
    const gim_translation *t = program->translation;
    g_autoptr(GString) vertex_defines = g_string_new(NULL);
    g_autoptr(GString) defines = g_string_new(NULL);
    gim_loop_reports_define(program, true, vertex_defines);
    gim_loop_reports_define(program, false, defines);
    if (program->gpu->quirks.compiles_twice && program->instrument)
        g_string_append(defines, "#define GIM_ONE_COPY\n");
    gim_driver_source vertex = {.defines = vertex_defines->str, .text = t->vertex};
    gim_driver_source fragment = {.defines = defines->str, .text = t->fragment};

    program->id = gim_program_link(vertex, fragment, err);
    if (!program->id) {
        /* Nothing links after a reset, which is then the cause to report. */
        gim_gpu_check_reset(program->gpu, err);
        return false;
    }
    program->reporting_location = glGetUniformLocation(program->id, "gim_reporting");
    glUseProgram(program->id);
    glUniform1i(glGetUniformLocation(program->id, "gim_two"), 2);
    locate_uniforms(program);
    return true;
}

bool gim_program_use(gim_program *program, gim_error *err) {
    if (!program->id)
        return link_program(program, err);
    glUseProgram(program->id);
    return true;
}

const gim_uniform *gim_program_uniform(const gim_program *program, const char *name) {
    return g_hash_table_lookup(program->by_name, name);
}

bool gim_program_uses(const gim_program *program, const gim_uniform *uniform) {
    if (!uniform)
        return false;
    if (!program->id)
        return uniform->referenced;
    return program->locations[index_of(program, uniform)] >= 0;
}

int gim_program_unit(const gim_program *program, const gim_uniform *uniform) {
    return program->id ? program->units[index_of(program, uniform)] : -1;
}

/* One component of a uniform, as GL holds it. */
typedef union {
    GLfloat real;
    GLint integer;
    GLuint bits;
} word;

static word to_word(gim_scalar scalar, double value) {
    if (scalar == GIM_FLOAT)
        return (word){.real = (float)value};
    return (word){.bits = (GLuint)(int64_t)CLAMP(value, INT32_MIN, UINT32_MAX)};
}

void gim_program_write(const gim_program *program, const gim_uniform *uniform,
                       const double *values) {
    gim_type type = uniform->type;
    GLint location = program->locations[index_of(program, uniform)];
    g_autofree word *words = g_new(word, gim_type_components(type));
    for (int i = 0; i < gim_type_components(type); i++)
        words[i] = to_word(type.scalar, values[i]);

    PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    PFNGLUNIFORM1FVPROC floats[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    PFNGLUNIFORM1IVPROC ints[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
    PFNGLUNIFORM1UIVPROC uints[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
    int count = MAX(type.length, 1);
    if (type.columns > 1)
        matrices[type.columns - 2][type.rows - 2](location, count, false, &words->real);
    else if (type.scalar == GIM_FLOAT)
        floats[type.rows - 1](location, count, &words->real);
    else if (type.scalar == GIM_UINT)
        uints[type.rows - 1](location, count, &words->bits);
    else
        ints[type.rows - 1](location, count, &words->integer);
}

void gim_program_write_numbers(const gim_program *program, const gim_assembly *assembly) {
    const gim_uniform *uniform = g_hash_table_lookup(program->private_by_name, GIM_NUMBERS_UNIFORM);
    if (!gim_program_uses(program, uniform))
        return;
    const GArray *numbers = assembly->numbers;
    size_t vectors = (numbers->len + 3) / 4;
    g_autofree GLuint *padded = g_new0(GLuint, 4 * vectors);
    memcpy(padded, numbers->data, numbers->len * sizeof *padded);
    glUniform4uiv(program->locations[index_of(program, uniform)], (GLsizei)vectors, padded);
}

static void read_words(const gim_program *program, GLint location, gim_scalar scalar, word *words) {
    if (scalar == GIM_FLOAT)
        glGetUniformfv(program->id, location, &words->real);
    else if (scalar == GIM_UINT)
        glGetUniformuiv(program->id, location, &words->bits);
    else
        glGetUniformiv(program->id, location, &words->integer);
}

void gim_program_read(const gim_program *program, const gim_uniform *uniform, double *values) {
    gim_type type = uniform->type;
    int components = type.rows * type.columns;
    for (int element = 0; element < MAX(type.length, 1); element++) {
        /* A driver may drop an array's unused tail, which then reads as zero. */
        word words[16] = {0};
        GLint location = locate(program, uniform, element);
        if (location >= 0)
            read_words(program, location, type.scalar, words);
        for (int i = 0; i < components; i++)
            values[element * components + i] = gim_scalar_from_bits(type.scalar, words[i].bits);
    }
}

void gim_program_set(const gim_program *program, const char *name, const double *values) {
    GHashTable *table =
        g_str_has_prefix(name, "gim_") ? program->private_by_name : program->by_name;
    const gim_uniform *uniform = g_hash_table_lookup(table, name);
    if (gim_program_uses(program, uniform) && gim_type_components(uniform->type) <= 16)
        gim_program_write(program, uniform, values);
}
