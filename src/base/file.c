/* Examining paths and reading files. output.c writes them. */
#include "base/file.h"

#include <inttypes.h>

#include "fs.h"
#include "os_private.h"

/* A longer path cannot be opened, so it is not worth resolving one folder at a time. */
enum { MAX_RESOLVED_LENGTH = 4096 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool cannot_read(const char *path, int error, gim_error *err) {
    return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s': %s", path,
                    gim_os_error_text(error));
}

static gim_path_kind kind_of(const uv_stat_t *status) {
    switch (status->st_mode & S_IFMT) {
    case S_IFREG: return GIM_PATH_FILE;
    case S_IFDIR: return GIM_PATH_FOLDER;
    case S_IFLNK: return GIM_PATH_LINK;
    default: return GIM_PATH_SPECIAL;
    }
}

bool gim_path_type(const char *path, gim_path_kind *kind, gim_error *err) {
    uv_stat_t status;
    int result = gim_fs_lstat(path, &status);
    *kind = result < 0 ? GIM_PATH_MISSING : kind_of(&status);
    if (result < 0 && result != UV_ENOENT)
        return cannot_read(path, result, err);
    return true;
}

bool gim_path_is_taken(const char *path) {
    uv_stat_t status;
    return gim_fs_lstat(path, &status) == 0;
}

/* NULL if the path leads nowhere. */
static char *real_path(const char *path) {
    g_auto(uv_fs_t) request = {0};
    if (uv_fs_realpath(NULL, &request, path, NULL) < 0)
        return NULL;
    return g_strdup(request.ptr);
}

char *gim_file_resolve(const char *path) {
    char *real = real_path(path);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    if (strlen(path) >= MAX_RESOLVED_LENGTH || gim_equal(folder, path))
        return g_canonicalize_filename(path, NULL);
    g_autofree char *real_folder = gim_file_resolve(folder);
    g_autofree char *name = g_path_get_basename(path);
    return g_canonicalize_filename(name, real_folder);
}

bool gim_file_is_within(const char *path, const char *folder) {
    g_autofree char *resolved = gim_file_resolve(path);
    g_autofree char *root = gim_file_resolve(folder);
    g_autofree char *prefix = g_build_filename(root, G_DIR_SEPARATOR_S, NULL);
    return g_str_has_prefix(resolved, prefix);
}

char *gim_file_identity(const char *path) {
    uv_stat_t status;
    if (gim_fs_stat(path, &status) < 0)
        return NULL;
    return g_strdup_printf("%" PRIu64 ":%" PRIu64, status.st_dev, status.st_ino);
}

/* The time is that of the last change of status, which a program cannot set back. */
char *gim_file_stamp(const char *path) {
    uv_stat_t status;
    if (gim_fs_stat(path, &status) < 0)
        status = (uv_stat_t){0};
    return g_strdup_printf("%" PRIu64 " %" PRIu64 " %ld.%ld", status.st_ino, status.st_size,
                           status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool gim_file_is_special(const char *path) {
    uv_stat_t status;
    if (gim_fs_stat(path, &status) < 0)
        return false;
    return kind_of(&status) != GIM_PATH_FILE;
}

/* Fails for anything but a regular file. */
static bool get_file_size(const char *path, int64_t *size, gim_error *err) {
    uv_stat_t status;
    int result = gim_fs_stat(path, &status);
    *size = (int64_t)status.st_size;
    if (result < 0)
        return cannot_read(path, result, err);
    gim_path_kind kind = kind_of(&status);
    if (kind != GIM_PATH_FILE)
        return gim_fail(err, GIM_CODE_CANNOT_READ, "cannot read '%s': it is %s, not a regular file",
                        path, kind == GIM_PATH_FOLDER ? "a folder" : "a device or a pipe");
    return true;
}

/* Returns the number of bytes read, which is short only at the file's end, or an error code. */
static int64_t read_into(const char *path, int64_t start, char *bytes, size_t size) {
    uv_file file = gim_fs_open(path, UV_FS_O_RDONLY);
    for (int attempt = 1; gim_os_wait_for_file(file, attempt); attempt++)
        file = gim_fs_open(path, UV_FS_O_RDONLY);
    if (file < 0)
        return file;
    int64_t total = 0;
    int count = 0;
    while ((size_t)total < size) {
        count = gim_fs_read(file, start + total, bytes + total, size - total);
        if (count == UV_EINTR)
            continue;
        if (count <= 0)
            break;
        total += count;
    }
    gim_fs_close(file);
    return count < 0 ? count : total;
}

static GBytes *read_range(const char *path, int64_t start, size_t size, gim_error *err) {
    g_autofree char *bytes = g_malloc(size + 1);
    int64_t count = read_into(path, start, bytes, size);
    if (count < 0) {
        cannot_read(path, (int)count, err);
        return NULL;
    }
    bytes[count] = '\0';
    return g_bytes_new_take(g_steal_pointer(&bytes), count);
}

GBytes *gim_file_read(const char *path, size_t limit, gim_error *err) {
    int64_t size;
    if (!get_file_size(path, &size, err))
        return NULL;
    if ((uint64_t)size > limit)
        return gim_fail_null(err, GIM_CODE_LIMIT, "'%s' is over the size limit of %zu MiB", path,
                             limit >> 20);
    /* Only the stated size is read. Files under /proc claim to be empty, and some never end. */
    return read_range(path, 0, (size_t)size, err);
}

GBytes *gim_file_read_part(const char *path, int64_t offset, size_t size, gim_error *err) {
    int64_t file_size;
    if (!get_file_size(path, &file_size, err))
        return NULL;
    int64_t start = offset < 0 ? file_size + offset : offset;
    start = CLAMP(start, 0, file_size);
    return read_range(path, start, MIN(size, (uint64_t)(file_size - start)), err);
}

char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err) {
    if (memchr(bytes, '\0', size))
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8",
                             name);
    char *text = g_utf8_make_valid(bytes, (gssize)size);
    const char *from = text;
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        from += strlen(BYTE_ORDER_MARK);
    size_t length = 0;
    for (; *from; from++) {
        if (from[0] == '\r' && from[1] == '\n')
            continue;
        text[length] = *from;
        if (text[length] == '\r')
            text[length] = '\n';
        length++;
    }
    text[length] = '\0';
    return text;
}

char *gim_file_read_text(const char *path, size_t limit, gim_error *err) {
    g_autoptr(GBytes) bytes = gim_file_read(path, limit, err);
    if (!bytes)
        return NULL;
    return gim_text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, err);
}

/* GDir is not used here because it takes a failure half way for the end of the list. */
GPtrArray *gim_folder_list(const char *path, gim_error *err) {
    g_auto(uv_fs_t) request = {0};
    int result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    if (result < 0) {
        cannot_read(path, result, err);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    uv_dirent_t entry;
    while (uv_fs_scandir_next(&request, &entry) == 0)
        g_ptr_array_add(names, g_strdup(entry.name));
    return names;
}
