/* Changing what is on the disk. A file is written whole or not at all. */
#include "base/file.h"

#include <errno.h>

#include "base/cleanup.h"
#include "fs.h"
#include "os_private.h"

enum { PERMISSION_BITS = 0777 };

static bool cannot_write(const char *name, const char *reason, gim_error *err) {
    return gim_fail(err, GIM_CODE_CANNOT_WRITE, "cannot write '%s': %s", name, reason);
}

/* Turns the result of a libuv call into true, or an error about writing `path`. */
static bool check_result(int result, const char *path, gim_error *err) {
    if (result < 0)
        return cannot_write(path, gim_os_error_text(result), err);
    return true;
}

bool gim_stream_failed(const char *name, gim_error *err) {
    return cannot_write(name, g_strerror(errno), err);
}

bool gim_output_failed(const gim_output *output, gim_error *err) {
    return gim_stream_failed(output->path, err);
}

bool gim_file_check_writable(const char *path, gim_error *err) {
    int result = gim_fs_access(path, W_OK);
    if (result == UV_ENOENT)
        return true;
    return check_result(result, path, err);
}

bool gim_folder_make(const char *path) {
    return gim_fs_mkdir(path) == 0;
}

void gim_path_remove(const char *path) {
    if (gim_fs_unlink(path) < 0)
        gim_fs_rmdir(path);
}

static gim_output *output_new(const char *path) {
    gim_output *output = g_new0(gim_output, 1);
    output->path = g_strdup(path);
    return output;
}

/* `file` is the result of opening the file, so it may be an error code. */
static bool attach_stream(gim_output *output, uv_file file, gim_error *err) {
    if (!check_result(file, output->path, err))
        return false;
    output->stream = gim_os_open_stream(file, "wb");
    if (!output->stream)
        return gim_output_failed(output, err);
    return true;
}

gim_output *gim_output_open_scratch(const char *folder, const char *path, gim_error *err) {
    g_autoptr(gim_output) output = output_new(path);
    uv_file file = gim_cleanup_create_file(folder, &output->temporary);
    if (!attach_stream(output, file, err))
        return NULL;
    return g_steal_pointer(&output);
}

static gim_output *open_directly(const char *path, gim_error *err) {
    g_autoptr(gim_output) output = output_new(path);
    uv_file file = gim_fs_open(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC);
    if (!attach_stream(output, file, err))
        return NULL;
    return g_steal_pointer(&output);
}

/* A file that replaces another keeps its permissions. */
static void inherit_permissions(const gim_output *output) {
    uv_stat_t status;
    if (gim_fs_stat(output->path, &status) < 0)
        return;
    uv_file file = gim_os_stream_descriptor(output->stream);
    gim_fs_fchmod(file, (int)(status.st_mode & PERMISSION_BITS));
}

gim_output *gim_output_open(const char *path, gim_error *err) {
    if (!gim_file_check_writable(path, err))
        return NULL;
    if (gim_file_is_special(path))
        return open_directly(path, err);
    g_autofree char *destination = gim_file_resolve(path);
    g_autofree char *folder = g_path_get_dirname(destination);
    gim_output *output = gim_output_open_scratch(folder, path, err);
    if (!output)
        return NULL;
    output->destination = g_steal_pointer(&destination);
    inherit_permissions(output);
    return output;
}

static bool wait_for_disk(const gim_output *output, gim_error *err) {
    int result = gim_fs_fsync(gim_os_stream_descriptor(output->stream));
    /* This error comes from a file system that has no way to wait. */
    if (result == UV_EINVAL)
        return true;
    return check_result(result, output->path, err);
}

/* Creates the destination empty, and fails if it exists. Unlike a hard link, this refuses
 * atomically on every file system. */
static bool claim_destination(const gim_output *output, gim_error *err) {
    uv_file file = gim_fs_open(output->destination, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL);
    if (!check_result(file, output->path, err))
        return false;
    return check_result(gim_fs_close(file), output->path, err);
}

static bool put_in_place(const gim_output *output, gim_error *err) {
    int result = gim_fs_rename(output->temporary, output->destination);
    for (int attempt = 1; !output->is_disposable && gim_os_wait_for_file(result, attempt);
         attempt++)
        result = gim_fs_rename(output->temporary, output->destination);
    return check_result(result, output->path, err);
}

/* The stream stays open, since its lock guards the temporary file until that is renamed. */
bool gim_output_commit(gim_output *output, bool replace, gim_error *err) {
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return gim_output_failed(output, err);
    if (!output->temporary)
        return true;
    if (!output->is_disposable && !wait_for_disk(output, err))
        return false;
    if (!replace && !claim_destination(output, err))
        return false;
    return put_in_place(output, err);
}

void gim_output_free(gim_output *output) {
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        gim_cleanup_remove_file(output->temporary);
    g_free(output->destination);
    g_free(output->path);
    g_free(output);
}

static bool write_and_commit(gim_output *output, const void *bytes, size_t size, bool replace,
                             gim_error *err) {
    if (fwrite(bytes, 1, size, output->stream) != size)
        return gim_output_failed(output, err);
    return gim_output_commit(output, replace, err);
}

bool gim_file_write(const char *path, const void *bytes, size_t size, bool replace,
                    gim_error *err) {
    g_autoptr(gim_output) output = gim_output_open(path, err);
    if (!output)
        return false;
    return write_and_commit(output, bytes, size, replace, err);
}

void gim_file_write_disposable(const char *path, const void *bytes, size_t size) {
    g_autoptr(gim_output) output = gim_output_open(path, NULL);
    if (!output)
        return;
    output->is_disposable = true;
    write_and_commit(output, bytes, size, true, NULL);
}
