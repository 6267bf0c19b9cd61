#include "render/gpu.h"

#include <dlfcn.h>
#include <uv.h>

#include "render/draw.h"

/* llvmpipe's count of loop turns runs through all of a shader's loops, and LLVM's strength
 * reduction takes twice as long for each: seconds for 13 in a row. That pass only rewrites integer
 * counters, and frames are as fast without it. Mesa has no setting for this. */
static void disable_strength_reduction(void) {
    void (*parse)(int count, const char *const *words, const char *overview);
    *(void **)&parse = dlsym(RTLD_DEFAULT, "LLVMParseCommandLineOptions");
    if (parse)
        parse(2, (const char *[]){"gimbal", "-disable-lsr"}, NULL);
}

gim_gpu *gim_gpu_new(gim_surface surface, gim_error *err) {
    /* The loaded functions serve every context, and another thread may be calling them. */
    static GLADloadfunc loaded_by;
    if (surface.bind(surface.self) && loaded_by != surface.load && gladLoadGL(surface.load))
        loaded_by = surface.load;
    if (loaded_by != surface.load || !GLAD_GL_VERSION_4_1) {
        if (surface.destroy)
            surface.destroy(surface.self);
        return gim_fail_null(err, GIM_CODE_NO_CONTEXT, "the driver has no OpenGL 4.1");
    }

    gim_gpu *gpu = g_new0(gim_gpu, 1);
    gpu->surface = surface;
    gpu->renderer = (const char *)glGetString(GL_RENDERER);
    gpu->version = (const char *)glGetString(GL_VERSION);
    gpu->is_llvmpipe = strstr(gpu->renderer, "llvmpipe");
    gpu->programs = g_hash_table_new(g_str_hash, g_str_equal);
    gpu->media = g_hash_table_new(g_str_hash, g_str_equal);
    gpu->scratch = gim_scratch_new();
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_size);
    glGenFramebuffers(1, &gpu->framebuffer);
    glGenVertexArrays(1, &gpu->vertex_array);
    glBindVertexArray(gpu->vertex_array);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (gpu->is_llvmpipe && GLAD_GL_ARB_shader_atomic_counters) {
        static uv_once_t once = UV_ONCE_INIT;
        if ((gpu->cuts_loops = strstr(gpu->version, "Mesa 22.")))
            uv_once(&once, disable_strength_reduction);
        glGenBuffers(1, &gpu->cut_counter);
        glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, gpu->cut_counter);
        glBufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_READ);
    }
    return gpu;
}

gim_gpu *gim_gpu_headless(int device, gim_error *err) {
    int count = gim_headless_device_count();
    if (device >= count && count)
        return gim_fail_null(err, GIM_CODE_UNKNOWN_DEVICE,
                             "there is no device %d; `gimbal info` lists them", device);
    for (int i = MAX(device, 0); i < (device < 0 ? MAX(count, 1) : device + 1); i++) {
        gim_surface surface;
        gim_gpu *gpu = gim_headless_open(i, &surface, err) ? gim_gpu_new(surface, err) : NULL;
        if (gpu)
            return gpu;
    }
    return NULL;
}

void gim_gpu_free(gim_gpu *gpu) {
    if (!gpu)
        return;
    gim_gpu_bind(gpu);
    gim_scratch_free(gpu->scratch);
    glDeleteBuffers(1, &gpu->cut_counter);
    glDeleteVertexArrays(1, &gpu->vertex_array);
    glDeleteFramebuffers(1, &gpu->framebuffer);
    g_hash_table_unref(gpu->programs);
    g_hash_table_unref(gpu->media);
    if (gpu->surface.destroy)
        gpu->surface.destroy(gpu->surface.self);
    g_free(gpu);
}

bool gim_gpu_take_cut(gim_gpu *gpu) {
    GLuint count = 0;
    if (gpu->may_have_cut) {
        glFinish();
        glGetBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof count, &count);
    }
    if (count)
        glBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof count, &(GLuint){0});
    gpu->may_have_cut = false;
    return count;
}

bool gim_gpu_check(gim_gpu *gpu, bool allow_cut_loops, gim_error *err) {
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        return gim_fail(err, GIM_CODE_GL_FAILURE, "%s ran out of memory", gpu->renderer);
    if (error)
        return gim_fail(err, GIM_CODE_GL_FAILURE, "%s reported OpenGL error 0x%04X", gpu->renderer,
                        error);
    if (allow_cut_loops || !gim_gpu_take_cut(gpu))
        return true;
    if (err) {
        *err = gpu->long_loop;
        err->status = GIM_ERR_LOOP_LIMIT;
        err->code = GIM_CODE_ENDLESS_LOOP;
        gim_copy_text(err->message, sizeof err->message,
                      "this loop, or one that runs with it, is endless or too long: this llvmpipe "
                      "stops the loops of a pixel or vertex after about 65,535 turns in all, so "
                      "the result would be wrong. Use fewer turns, a GPU or Mesa 26");
    }
    return false;
}
