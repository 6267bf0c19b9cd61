/* libuv's file operations as plain blocking calls. Private to this folder.
 * Each returns a negative libuv error code on failure. */
#pragma once

#include <uv.h>
#ifndef _WIN32
#include <unistd.h> /* F_OK and W_OK, which libuv defines only on Windows */
#endif

#include "base/base.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(uv_fs_t, uv_fs_req_cleanup)

static inline int gim_fs_stat(const char *path, uv_stat_t *status) {
    g_auto(uv_fs_t) request = {0};
    int result = uv_fs_stat(NULL, &request, path, NULL);
    *status = request.statbuf;
    return result;
}

static inline int gim_fs_lstat(const char *path, uv_stat_t *status) {
    g_auto(uv_fs_t) request = {0};
    int result = uv_fs_lstat(NULL, &request, path, NULL);
    *status = request.statbuf;
    return result;
}

static inline int gim_fs_fstat(uv_file file, uv_stat_t *status) {
    g_auto(uv_fs_t) request = {0};
    int result = uv_fs_fstat(NULL, &request, file, NULL);
    *status = request.statbuf;
    return result;
}

static inline int gim_fs_access(const char *path, int mode) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_access(NULL, &request, path, mode, NULL);
}

/* Returns a descriptor that child processes do not inherit. */
static inline uv_file gim_fs_open(const char *path, int flags) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_open(NULL, &request, path, flags, 0666, NULL);
}

static inline int gim_fs_close(uv_file file) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_close(NULL, &request, file, NULL);
}

/* Returns the number of bytes read, which may be fewer than `size`, and is 0 at the end. */
static inline int gim_fs_read(uv_file file, int64_t offset, char *bytes, size_t size) {
    g_auto(uv_fs_t) request = {0};
    uv_buf_t buffer = uv_buf_init(bytes, (unsigned)MIN(size, (size_t)G_MAXINT));
    return uv_fs_read(NULL, &request, file, &buffer, 1, offset, NULL);
}

static inline int gim_fs_fsync(uv_file file) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_fsync(NULL, &request, file, NULL);
}

static inline int gim_fs_fchmod(uv_file file, int mode) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_fchmod(NULL, &request, file, mode, NULL);
}

/* Replaces `to` if it exists. */
static inline int gim_fs_rename(const char *from, const char *to) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_rename(NULL, &request, from, to, NULL);
}

static inline int gim_fs_unlink(const char *path) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_unlink(NULL, &request, path, NULL);
}

static inline int gim_fs_mkdir(const char *path) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_mkdir(NULL, &request, path, 0777, NULL);
}

static inline int gim_fs_rmdir(const char *path) {
    g_auto(uv_fs_t) request = {0};
    return uv_fs_rmdir(NULL, &request, path, NULL);
}
