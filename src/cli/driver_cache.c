#include "cli/driver_cache.h"

#include <uv.h>

#include "base/base.h"

/* The index takes under 2 MiB. The rest is for what is written while shaders compile. */
enum { LEAST_FREE_BYTES = 64 << 20 };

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

void gim_driver_cache_guard(void) {
    const char *root = g_getenv("MESA_SHADER_CACHE_DIR");
    if (!root)
        root = g_getenv("MESA_GLSL_CACHE_DIR");
    if (!root)
        root = g_get_user_cache_dir();
    g_autofree char *folder = g_build_filename(root, "mesa_shader_cache", NULL);
    if (free_bytes(folder) < LEAST_FREE_BYTES)
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
}
