#include "render/gpu.h"

/* The loaded functions serve every context, and another thread may be calling them. So they are
 * loaded again only for another kind of surface. */
static bool load_functions(GLADloadfunc load) {
    static GMutex lock;
    static GLADloadfunc loaded_by;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (loaded_by != load && gladLoadGL(load) && GLAD_GL_VERSION_4_1)
        loaded_by = load;
    return loaded_by == load;
}

static bool make_usable(gim_surface surface, gim_error *err) {
    if (!surface.bind(surface.self))
        return gim_fail(err, GIM_CODE_NO_CONTEXT, "cannot make the OpenGL context current");
    if (!load_functions(surface.load))
        return gim_fail(err, GIM_CODE_NO_CONTEXT, "the driver has no OpenGL 4.1");
    return true;
}

/* Asks the current context. glad's own flags describe only the one that it was loaded with. */
static bool has_extension(const char *name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (gim_equal((const char *)glGetStringi(GL_EXTENSIONS, i), name))
            return true;
    return false;
}

static void set_up_cut_counter(gim_gpu *gpu) {
    /* A cut that cannot be noticed is no use as a guard against endless loops. */
    if (!has_extension("GL_ARB_shader_atomic_counters")) {
        gpu->quirks.counts_cut_loops = false;
        gpu->quirks.cuts_loops = false;
        return;
    }
    glGenBuffers(1, &gpu->cut_counter);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, gpu->cut_counter);
    glBufferData(GL_ATOMIC_COUNTER_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_READ);
}

gim_gpu *gim_gpu_new(gim_surface surface, gim_error *err) {
    if (!make_usable(surface, err)) {
        if (surface.destroy)
            surface.destroy(surface.self);
        return NULL;
    }

    gim_gpu *gpu = g_new0(gim_gpu, 1);
    gpu->surface = surface;
    gpu->renderer = (const char *)glGetString(GL_RENDERER);
    gpu->version = (const char *)glGetString(GL_VERSION);
    gpu->quirks = gim_quirks_of_driver(gpu->renderer, gpu->version);
    gpu->programs = g_hash_table_new(g_str_hash, g_str_equal);
    gpu->media = g_hash_table_new(g_str_hash, g_str_equal);
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->max_size);
    glGenFramebuffers(1, &gpu->framebuffer);
    glGenVertexArrays(1, &gpu->vertex_array);
    glBindVertexArray(gpu->vertex_array);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    glHint(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_NICEST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (gpu->quirks.counts_cut_loops)
        set_up_cut_counter(gpu);
    return gpu;
}

static gim_gpu *open_device(int device, gim_error *err) {
    gim_surface surface;
    if (!gim_headless_open(device, &surface, err))
        return NULL;
    return gim_gpu_new(surface, err);
}

gim_gpu *gim_gpu_headless(int device, gim_error *err) {
    int count = gim_headless_device_count();
    if (count > 0 && device >= count)
        return gim_fail_null(err, GIM_CODE_UNKNOWN_DEVICE, "there is no device %d", device);
    if (device >= 0)
        return open_device(device, err);
    /* Where there is no device, the attempt to open the first says why. */
    gim_gpu *gpu = open_device(0, err);
    for (int next = 1; !gpu && next < count; next++)
        gpu = open_device(next, err);
    return gpu;
}

void gim_gpu_free(gim_gpu *gpu) {
    if (!gpu)
        return;
    gim_gpu_bind(gpu);
    if (gpu->scratch)
        gpu->free_scratch(gpu->scratch);
    glDeleteBuffers(1, &gpu->cut_counter);
    glDeleteVertexArrays(1, &gpu->vertex_array);
    glDeleteFramebuffers(1, &gpu->framebuffer);
    g_hash_table_unref(gpu->programs);
    g_hash_table_unref(gpu->media);
    if (gpu->surface.destroy)
        gpu->surface.destroy(gpu->surface.self);
    g_free(gpu);
}

void gim_gpu_release(gim_gpu *gpu) {
    if (!gim_gpu_bind(gpu))
        return;
    glFinish();
    gpu->surface.release(gpu->surface.self);
}

bool gim_gpu_take_cut(gim_gpu *gpu) {
    if (!gpu->may_have_cut)
        return false;
    gpu->may_have_cut = false;
    GLuint count = 0;
    glFinish();
    glGetBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof count, &count);
    if (count)
        glBufferSubData(GL_ATOMIC_COUNTER_BUFFER, 0, sizeof count, &(GLuint){0});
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
