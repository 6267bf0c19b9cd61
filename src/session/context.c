#include "session/session.h"

int gim_device_count(void) {
    return gim_headless_device_count();
}

static bool open_device(gim_context *context, gim_error *err) {
    const gim_context_desc *desc = &context->desc;
    gim_gpu *gpu = desc->surface.bind ? gim_gpu_new(desc->surface, err)
                                      : gim_gpu_headless(desc->has_device ? desc->device : -1, err);
    if (!gpu)
        return false;
    context->gpu = gpu;
    context->info = (gim_device_info){.renderer = gpu->renderer,
                                      .version = gpu->version,
                                      .max_texture_size = gpu->max_size,
                                      .is_software = gpu->quirks.is_software,
                                      .cuts_loops = gpu->quirks.cuts_loops,
                                      .has_speed_passes = gim_tuning_is_on(gpu->quirks.tuning),
                                      .compiles_loops_slowly = gpu->quirks.compiles_loops_slowly};
    if (desc->opened)
        desc->opened(desc->self, &context->info);
    return true;
}

gim_context *gim_context_open(const gim_context_desc *desc, gim_error *err) {
    g_autofree gim_context *context = g_new(gim_context, 1);
    *context = (gim_context){.desc = *desc};
    bool is_deferred = desc->is_deferred && !desc->surface.bind;
    return is_deferred || open_device(context, err) ? g_steal_pointer(&context) : NULL;
}

gim_context *gim_context_create(int device, gim_error *err) {
    return gim_context_open(&(gim_context_desc){.has_device = device >= 0, .device = device}, err);
}

void gim_context_destroy(gim_context **context) {
    if (*context)
        gim_gpu_free((*context)->gpu);
    g_clear_pointer(context, g_free);
}

const gim_device_info *gim_context_info(const gim_context *context) {
    return context->gpu ? &context->info : NULL;
}

const char *gim_context_renderer(const gim_context *context) {
    return context->info.renderer;
}

gim_gpu *gim_context_use(gim_context *context, gim_error *err) {
    if (!context)
        return gim_fail_null(err, GIM_CODE_ARGUMENT,
                             "this shader was opened with no context, so it cannot draw");
    if (!context->gpu && !open_device(context, err))
        return NULL;
    if (!gim_gpu_bind(context->gpu))
        return gim_fail_null(err, GIM_CODE_NO_CONTEXT,
                             "cannot make the context current on this thread");
    return gim_gpu_check_reset(context->gpu, err) ? context->gpu : NULL;
}

bool gim_context_bind(gim_context *context, gim_error *err) {
    return gim_context_use(context, err);
}

void gim_context_release(gim_context *context) {
    if (context->gpu)
        gim_gpu_release(context->gpu);
}
