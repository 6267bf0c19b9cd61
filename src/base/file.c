#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/leftovers.h"

GBytes *gim_file_read(const char *path, size_t limit, gim_error *err) {
    struct stat status;
    if (stat(path, &status) != 0)
        return gim_fail_null(err, GIM_ERR_FILE, "cannot read '%s': %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return gim_fail_null(err, GIM_ERR_FILE, "cannot read '%s': it is %s, not a regular file",
                             path, S_ISDIR(status.st_mode) ? "a folder" : "a device or a pipe");
    if ((size_t)status.st_size > limit)
        return gim_fail_null(err, GIM_ERR_LIMIT, "'%s' is over the size limit of %zu MiB", path,
                             limit >> 20);

    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return gim_fail_null(err, GIM_ERR_FILE, "cannot read '%s': %s", path, g_strerror(errno));
    /* Reading only the stated size bounds files under /proc, which claim to be empty. */
    g_autofree char *bytes = g_malloc((size_t)status.st_size + 1);
    size_t size = fread(bytes, 1, (size_t)status.st_size, stream);
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure)
        return gim_fail_null(err, GIM_ERR_FILE, "cannot read '%s': %s", path, g_strerror(failure));
    bytes[size] = '\0';
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

char *gim_text_decode(const char *bytes, size_t size, const char *name, gim_error *err) {
    if (memchr(bytes, '\0', size))
        return gim_fail_null(err, GIM_ERR_FILE,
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
    return real ? real : g_canonicalize_filename(path, NULL);
}

bool gim_file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool gim_output_failed(const gim_output *output, gim_error *err) {
    return gim_fail(err, GIM_ERR_FILE, "cannot write '%s': %s", output->path, g_strerror(errno));
}

static FILE *open_temporary(gim_output *output, const struct stat *existing) {
    if (existing && access(output->destination, W_OK) != 0)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(output->destination);
    g_autofree char *name = g_build_filename(folder, ".gimbal-XXXXXX", NULL);
    int descriptor = gim_leftovers_create_file(name);
    if (descriptor < 0)
        return NULL;
    output->temporary = g_steal_pointer(&name);
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    return fdopen(descriptor, "wb");
}

gim_output *gim_output_open(const char *path, gim_error *err) {
    g_autoptr(gim_output) output = g_new0(gim_output, 1);
    output->path = g_strdup(path);
    output->destination = gim_file_resolve(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    output->stream = exists && !S_ISREG(status.st_mode)
                         ? fopen(path, "wbe")
                         : open_temporary(output, exists ? &status : NULL);
    if (!output->stream) {
        gim_output_failed(output, err);
        return NULL;
    }
    return g_steal_pointer(&output);
}

bool gim_output_commit(gim_output *output, bool replace, gim_error *err) {
    bool damaged = ferror(output->stream);
    if (fclose(g_steal_pointer(&output->stream)) != 0 || damaged)
        return gim_output_failed(output, err);
    if (!output->temporary)
        return true;
    if (!replace) {
        /* Claiming the name first makes the refusal atomic on file systems without hard links. */
        int claim = open(output->destination, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (claim < 0)
            return gim_output_failed(output, err);
        close(claim);
    }
    return rename(output->temporary, output->destination) == 0 || gim_output_failed(output, err);
}

void gim_output_free(gim_output *output) {
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        gim_leftovers_remove_file(output->temporary);
    g_free(output->temporary);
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
