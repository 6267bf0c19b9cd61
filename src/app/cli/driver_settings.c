#include "cli/driver_settings.h"

#include <uv.h>

#include "base/os.h"

/* The index takes under 2 MiB. The rest is for what is written while shaders compile. */
enum { MIN_FREE_BYTES = 64 << 20 };

/* Of the disk that holds `path`, or would hold it. */
static uint64_t free_bytes(const char *path) {
    uv_fs_t request;
    bool is_known = uv_fs_statfs(NULL, &request, path, NULL) == 0;
    const uv_statfs_t *disk = request.ptr;
    uint64_t bytes = is_known ? disk->f_bavail * disk->f_bsize : UINT64_MAX;
    uv_fs_req_cleanup(&request);
    g_autofree char *parent = g_path_get_dirname(path);
    return is_known || gim_equal(parent, path) ? bytes : free_bytes(parent);
}

/* Mesa maps a sparse index file into memory, and dies of a bus error when the disk has no room for
 * a page of it. */
static void disable_cache_on_full_disk(void) {
    const char *root = g_getenv("MESA_SHADER_CACHE_DIR");
    if (!root)
        root = g_getenv("MESA_GLSL_CACHE_DIR");
    if (!root)
        root = g_get_user_cache_dir();
    g_autofree char *folder = g_build_filename(root, "mesa_shader_cache", NULL);
    if (free_bytes(folder) < MIN_FREE_BYTES)
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
}

/* On a software Vulkan device, Zink looks for conditions that depend only on uniforms. That takes
 * twice as long for each step of such a condition that uses a value twice. A user's own setting
 * stands. */
static void disable_uniform_inlining(void) {
    g_setenv("ZINK_INLINE_UNIFORMS", "false", false);
}

void gim_driver_set_environment(void) {
    disable_cache_on_full_disk();
    disable_uniform_inlining();
}

/* llvmpipe's count of iterations runs through all of a shader's loops, and LLVM's strength
 * reduction takes twice as long for each: seconds for 13 in a row. That pass only rewrites integer
 * counters, and frames are as fast without it. Mesa has no setting for this, so the option goes to
 * the copy of LLVM that the driver has loaded. */
static void disable_strength_reduction(void) {
    typedef void parse_function(int count, const char *const *words, const char *overview);
    static const char *const WORDS[] = {"gimbal", "-disable-lsr"};
    parse_function *parse = (parse_function *)gim_os_find_symbol("LLVMParseCommandLineOptions");
    if (parse)
        parse(GIM_COUNT(WORDS), WORDS, NULL);
}

void gim_driver_opened(void *self, const gim_device_info *info) {
    static uv_once_t once = UV_ONCE_INIT;
    if (info->compiles_loops_slowly)
        uv_once(&once, disable_strength_reduction);
}
