#include "standard_input.h"

#include <uv.h>

enum { STANDARD_INPUT = 0, CHUNK_BYTES = 1 << 16, RETRY_MS = 5 };

bool gim_read_standard_input(GString *input, int *size, gim_error *err) {
    char chunk[CHUNK_BYTES];
    uv_buf_t buffer = uv_buf_init(chunk, sizeof chunk);
    do {
        uv_fs_t request;
        *size = uv_fs_read(NULL, &request, STANDARD_INPUT, &buffer, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        /* The parent may have made the pipe non-blocking. */
        if (*size == UV_EAGAIN)
            uv_sleep(RETRY_MS);
    } while (*size == UV_EINTR || *size == UV_EAGAIN);
    if (*size < 0)
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read standard input: %s",
                        uv_strerror(*size));
    g_string_append_len(input, chunk, *size);
    return true;
}
