#include "render/gpu.h"

#include "render/loop_reports.h"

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

bool gim_gpu_has_extension(const char *name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (gim_equal((const char *)glGetStringi(GL_EXTENSIONS, i), name))
            return true;
    return false;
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
    gpu->tells_of_resets =
        glGetGraphicsResetStatusARB && gim_gpu_has_extension("GL_ARB_robustness");
    gim_loop_reports_init(gpu);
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
    glDeleteBuffers(1, &gpu->counters);
    glDeleteVertexArrays(1, &gpu->vertex_array);
    glDeleteFramebuffers(1, &gpu->framebuffer);
    g_hash_table_unref(gpu->programs);
    g_hash_table_unref(gpu->media);
    if (gpu->surface.destroy)
        gpu->surface.destroy(gpu->surface.self);
    g_free(gpu);
}

bool gim_gpu_bind(gim_gpu *gpu) {
    if (!gpu->surface.bind(gpu->surface.self))
        return false;
    if (gpu->fence) {
        glWaitSync(gpu->fence, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(gpu->fence);
        gpu->fence = NULL;
    }
    gpu->has_unfenced_work = true;
    return true;
}

void gim_gpu_release(gim_gpu *gpu) {
    if (!gim_gpu_bind(gpu))
        return;
    gim_gpu_wait(gpu);
    gpu->surface.release(gpu->surface.self);
}

void gim_gpu_wait(gim_gpu *gpu) {
    glFinish();
    gpu->queued_seconds = 0;
    gim_gpu_check_reset(gpu, NULL);
}

void gim_gpu_order_before(gim_gpu *gpu, gim_gpu *next) {
    if (next == gpu)
        return;
    /* The new fence stands for an earlier one too, once this context has waited for that. */
    if (next->fence) {
        glWaitSync(next->fence, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(next->fence);
    }
    next->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    /* Another context would wait for ever on a fence that was never sent. */
    glFlush();
    gpu->has_unfenced_work = false;
}

static bool was_reset(const gim_gpu *gpu) {
    return gpu->failure.code == GIM_CODE_DEVICE_RESET;
}

bool gim_gpu_check_reset(gim_gpu *gpu, gim_error *err) {
    /* The driver tells of a reset only while it lasts. */
    if (!was_reset(gpu) && gpu->tells_of_resets && glGetGraphicsResetStatusARB() != GL_NO_ERROR)
        gim_error_set(&gpu->failure, GIM_CODE_DEVICE_RESET,
                      "the graphics device was reset, and what it held is lost. A draw that "
                      "takes too long does that, in this program or in another");
    if (was_reset(gpu) && err)
        *err = gpu->failure;
    return !was_reset(gpu);
}

bool gim_gpu_check(gim_gpu *gpu, gim_error *err) {
    gim_loop_reports_collect(gpu);
    if (!gim_gpu_check_reset(gpu, err))
        return false;
    GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY)
        gim_error_set(&gpu->failure, GIM_CODE_GL_FAILURE, "%s ran out of memory", gpu->renderer);
    else if (error)
        gim_error_set(&gpu->failure, GIM_CODE_GL_FAILURE, "%s reported OpenGL error 0x%04X",
                      gpu->renderer, error);
    if (!gim_gpu_has_failed(gpu))
        return true;
    if (err)
        *err = gpu->failure;
    gpu->failure = (gim_error){.status = GIM_OK};
    return false;
}
