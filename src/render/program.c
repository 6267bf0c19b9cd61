#include "render/program.h"

#include "base/embedded.h"

gim_program *gim_program_get(gim_gpu *gpu, const gim_assembly *assembly, gim_translation **ready,
                             gim_error *err) {
    gim_program *program = g_hash_table_lookup(gpu->programs, assembly->key);
    if (!program) {
        gim_translation *translation =
            *ready ? g_steal_pointer(ready) : gim_translate_cached(assembly, err);
        if (!translation)
            return NULL;
        program = g_new(gim_program, 1);
        *program =
            (gim_program){.gpu = gpu,
                          .key = g_strdup(assembly->key),
                          .translation = translation,
                          .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          .private_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                          .is_instrument = assembly->variant.instrument != GIM_COLOR,
                          .checks_cuts = gpu->cut_counter && (translation->may_run_long ||
                                                              translation->long_vertex_loop)};
        GIM_EACH (gim_uniform, uniform, translation->uniforms)
            g_hash_table_insert(gim_uniform_is_private(uniform) ? program->private_by_name
                                                                : program->by_name,
                                uniform->name, uniform);
        g_hash_table_insert(gpu->programs, program->key, program);
    }
    const gim_translation *t = program->translation;
    if (t->long_loop)
        gim_error_locate(&program->long_loop, gim_stage_token(&assembly->fragment, t->long_loop));
    else if (t->long_vertex_loop)
        gim_error_locate(&program->long_loop,
                         gim_stage_token(&assembly->vertex, t->long_vertex_loop));
    program->references++;
    return program;
}

void gim_program_unref(gim_program *program) {
    if (!program || --program->references)
        return;
    g_hash_table_remove(program->gpu->programs, program->key);
    glDeleteProgram(program->id);
    g_hash_table_unref(program->by_name);
    g_hash_table_unref(program->private_by_name);
    gim_translation_free(program->translation);
    g_free(program->locations);
    g_free(program->key);
    g_free(program);
}

static void attach(GLuint program, GLenum stage, gim_driver_source source) {
    const char *parts[] = {"#version 410 core\n", source.defines ? source.defines : "", source.text,
                           gim_embedded_text("host/driver/llvmpipe_tail.glsl")};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, GIM_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gim_program_link(gim_driver_source vertex, gim_driver_source fragment, gim_error *err) {
    GLuint program = glCreateProgram(), shaders[2];
    if (!vertex.text)
        vertex.text = gim_embedded_text("host/driver/full_screen.glsl");
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;

    char log[600] = "";
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2 && !strstr(log, "rror"); i++)
        glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    if (!strstr(log, "rror"))
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteProgram(program);
    return gim_fail(err, GIM_CODE_UNTRANSLATABLE, "the driver refused the shader: %s",
                    g_strdelimit(g_strstrip(log), "\n", ' '));
}

static int index_of(const gim_program *program, const gim_uniform *uniform) {
    return (int)(uniform - (gim_uniform *)(void *)program->translation->uniforms->data);
}

static GLint locate(const gim_program *program, const gim_uniform *uniform, int element) {
    g_autofree char *name =
        g_strdup_printf(uniform->type.length ? "%s[%d]" : "%s", uniform->symbol, element);
    return glGetUniformLocation(program->id, name);
}

static bool link_program(gim_program *program, gim_error *err) {
    const gim_translation *t = program->translation;
    const char *cut = "#define GIM_LLVMPIPE\n#define GIM_CUT_LOOPS\n";
    bool has_one_copy = program->gpu->is_llvmpipe && program->is_instrument;
    g_autofree char *defines =
        g_strconcat(program->checks_cuts && t->may_run_long ? cut : "",
                    has_one_copy ? "#define GIM_LLVMPIPE\n#define GIM_ONE_COPY\n" : "", NULL);
    gim_driver_source vertex = {.defines = program->checks_cuts && t->long_vertex_loop ? cut : NULL,
                                .text = t->vertex};
    program->id =
        gim_program_link(vertex, (gim_driver_source){.defines = defines, .text = t->fragment}, err);
    if (!program->id)
        return false;
    glUseProgram(program->id);
    glUniform1i(glGetUniformLocation(program->id, "gim_two"), 2);
    program->locations = g_new(GLint, t->uniforms->len);
    GIM_EACH (gim_uniform, uniform, t->uniforms) {
        GLint location = program->locations[index_of(program, uniform)] =
            locate(program, uniform, 0);
        if (uniform->sampler)
            glUniform1i(location, uniform->channel);
    }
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
    return uniform && (program->id ? program->locations[index_of(program, uniform)] >= 0
                                   : uniform->referenced);
}

typedef union {
    GLfloat real;
    GLint integer;
    GLuint bits;
} word;

void gim_program_write(const gim_program *program, const gim_uniform *uniform,
                       const double *values) {
    gim_type type = uniform->type;
    GLint location = program->locations[index_of(program, uniform)];
    g_autofree word *words = g_new(word, gim_type_components(type));
    for (int i = 0; i < gim_type_components(type); i++)
        words[i] = type.scalar == GIM_FLOAT
                       ? (word){.real = (float)values[i]}
                       : (word){.bits = (GLuint)(int64_t)CLAMP(values[i], INT32_MIN, UINT32_MAX)};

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

void gim_program_read(const gim_program *program, const gim_uniform *uniform, double *values) {
    gim_type type = uniform->type;
    for (int element = 0; element < MAX(type.length, 1); element++) {
        /* A driver may drop an array's unused tail, which then reads as zero. */
        word words[16] = {{0}};
        GLint location = locate(program, uniform, element);
        if (location >= 0 && type.scalar == GIM_FLOAT)
            glGetUniformfv(program->id, location, &words->real);
        else if (location >= 0 && type.scalar == GIM_UINT)
            glGetUniformuiv(program->id, location, &words->bits);
        else if (location >= 0)
            glGetUniformiv(program->id, location, &words->integer);
        for (int i = 0; i < type.rows * type.columns; i++)
            *values++ = gim_scalar_from_bits(type.scalar, words[i].bits);
    }
}

void gim_program_set(const gim_program *program, const char *name, const double *values) {
    GHashTable *table =
        g_str_has_prefix(name, "gim_") ? program->private_by_name : program->by_name;
    const gim_uniform *uniform = g_hash_table_lookup(table, name);
    if (gim_program_uses(program, uniform) && gim_type_components(uniform->type) <= 16)
        gim_program_write(program, uniform, values);
}
