#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/leftovers.h"

static void *cannot_read(const char *path, gim_error *err) {
    return gim_fail_null(err, GIM_CODE_CANNOT_READ, "cannot read '%s': %s", path,
                         g_strerror(errno));
}

/* -1 for anything but a regular file. */
static int64_t regular_size(const char *path, gim_error *err) {
    struct stat status;
    if (stat(path, &status) != 0) {
        cannot_read(path, err);
        return -1;
    }
    if (S_ISREG(status.st_mode))
        return status.st_size;
    gim_error_set(err, GIM_CODE_CANNOT_READ, "cannot read '%s': it is %s, not a regular file", path,
                  S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    return -1;
}

static GBytes *read_range(const char *path, int64_t start, size_t size, gim_error *err) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return cannot_read(path, err);
    g_autofree char *bytes = g_malloc(size + 1);
    bool is_placed = fseeko(stream, start, SEEK_SET) == 0;
    size_t count = is_placed ? fread(bytes, 1, size, stream) : 0;
    bool failed = !is_placed || ferror(stream);
    if (failed)
        cannot_read(path, err);
    fclose(stream);
    bytes[count] = '\0';
    return failed ? NULL : g_bytes_new_take(g_steal_pointer(&bytes), count);
}

GBytes *gim_file_read(const char *path, size_t limit, gim_error *err) {
    int64_t size = regular_size(path, err);
    if (size < 0)
        return NULL;
    if ((uint64_t)size > limit)
        return gim_fail_null(err, GIM_CODE_LIMIT, "'%s' is over the size limit of %zu MiB", path,
                             limit >> 20);
    /* Reading only the stated size bounds files under /proc, which claim to be empty. */
    return read_range(path, 0, (size_t)size, err);
}

GBytes *gim_file_read_part(const char *path, int64_t offset, size_t size, gim_error *err) {
    int64_t whole = regular_size(path, err);
    if (whole < 0)
        return NULL;
    int64_t start = CLAMP(offset < 0 ? whole + offset : offset, 0, whole);
    return read_range(path, start, MIN(size, (uint64_t)(whole - start)), err);
}

char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err) {
    if (memchr(bytes, '\0', size))
        return gim_fail_null(err, GIM_CODE_BAD_FILE,
                             "'%s' holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8",
                             name);
    char *text = g_utf8_make_valid(bytes, (gssize)size);
    char *to = text;
    for (const char *from = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0); *from; from++)
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n')
            *to++ = '\n';
    *to = '\0';
    return text;
}

char *gim_file_read_text(const char *path, size_t limit, gim_error *err) {
    g_autoptr(GBytes) bytes = gim_file_read(path, limit, err);
    if (!bytes)
        return NULL;
    return gim_text_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path, err);
}

char *gim_file_resolve(const char *path) {
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *folder = g_path_get_dirname(path);
    if (strlen(path) >= PATH_MAX || gim_equal(folder, path))
        return g_canonicalize_filename(path, NULL);
    g_autofree char *real_folder = gim_file_resolve(folder);
    g_autofree char *name = g_path_get_basename(path);
    return g_canonicalize_filename(name, real_folder);
}

char *gim_file_identity(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

bool gim_file_is_special(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool cannot_write(const char *path, gim_error *err) {
    return gim_fail(err, GIM_CODE_CANNOT_WRITE, "cannot write '%s': %s", path, g_strerror(errno));
}

bool gim_file_check_writable(const char *path, gim_error *err) {
    return access(path, W_OK) == 0 || errno == ENOENT || cannot_write(path, err);
}

GPtrArray *gim_folder_list(const char *path, gim_error *err) {
    /* GDir would take a failure half way for the end of the list. */
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, NULL);
    if (count < 0)
        return cannot_read(path, err);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        if (!gim_one_of(entries[i]->d_name, ". .."))
            g_ptr_array_add(names, g_strdup(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

bool gim_output_failed(const gim_output *output, gim_error *err) {
    return cannot_write(output->path, err);
}

gim_output *gim_output_open_scratch(const char *folder, const char *path, gim_error *err) {
    g_autoptr(gim_output) output = g_new0(gim_output, 1);
    output->path = g_strdup(path);
    int descriptor = gim_leftovers_create_file(folder, &output->temporary);
    output->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (output->stream)
        return g_steal_pointer(&output);
    gim_output_failed(output, err);
    return NULL;
}

static gim_output *open_directly(const char *path, gim_error *err) {
    g_autoptr(gim_output) output = g_new0(gim_output, 1);
    output->path = g_strdup(path);
    output->stream = fopen(path, "wbe");
    if (output->stream)
        return g_steal_pointer(&output);
    gim_output_failed(output, err);
    return NULL;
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
    struct stat status;
    if (stat(path, &status) == 0)
        fchmod(fileno(output->stream), status.st_mode & 0777);
    return output;
}

/* Claiming the name first makes the refusal atomic on file systems without hard links. */
static bool claim_name(const char *path) {
    int claim = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return claim >= 0 && close(claim) == 0;
}

/* The stream stays open, since that is what guards the temporary file until it is renamed. */
bool gim_output_commit(gim_output *output, bool replace, gim_error *err) {
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return gim_output_failed(output, err);
    if (!output->temporary)
        return true;
    /* EINVAL is from a file system that has no way to wait. */
    if (!output->is_disposable && fsync(fileno(output->stream)) != 0 && errno != EINVAL)
        return gim_output_failed(output, err);
    if (!replace && !claim_name(output->destination))
        return gim_output_failed(output, err);
    return rename(output->temporary, output->destination) == 0 || gim_output_failed(output, err);
}

void gim_output_free(gim_output *output) {
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        gim_leftovers_remove_file(output->temporary);
    g_free(output->destination);
    g_free(output->path);
    g_free(output);
}

bool gim_file_write(const char *path, const void *bytes, size_t size, bool replace,
                    gim_error *err) {
    g_autoptr(gim_output) output = gim_output_open(path, err);
    if (!output)
        return false;
    fwrite(bytes, 1, size, output->stream);
    return gim_output_commit(output, replace, err);
}

void gim_file_write_disposable(const char *path, const void *bytes, size_t size) {
    g_autoptr(gim_output) output = gim_output_open(path, NULL);
    if (!output)
        return;
    output->is_disposable = true;
    fwrite(bytes, 1, size, output->stream);
    gim_output_commit(output, true, NULL);
}
