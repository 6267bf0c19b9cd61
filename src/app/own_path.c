#include "own_path.h"

#include <uv.h>

enum { MAX_PATH_BYTES = 32768 };

char *gim_own_path(gim_error *err) {
    char path[MAX_PATH_BYTES];
    size_t size = sizeof path;
    int result = uv_exepath(path, &size);
    if (result < 0)
        return gim_fail_null(err, GIM_CODE_HELPER, "cannot find the gimbal program: %s",
                             uv_strerror(result));
    return g_strdup(path);
}
