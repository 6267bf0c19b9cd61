#include "media/model_files.h"

#include "base/file.h"

static void note_file(gim_model *model, const char *path) {
    gim_model_file file = {.path = g_strdup(path), .stamp = gim_file_stamp(path)};
    g_array_append_val(model->files, file);
}

static bool may_reach(const gim_model_files *files, const char *path) {
    if (!files->is_gltf || gim_equal(path, files->path))
        return true;
    g_autofree char *folder = g_path_get_dirname(files->path);
    return gim_file_is_within(path, folder);
}

/* Takes the bytes, which may be NULL. Some of Assimp's readers would lose the first line. */
static GBytes *without_byte_order_mark(GBytes *file) {
    static const char MARK[] = "\xEF\xBB\xBF";
    if (!file || !g_bytes_get_size(file) || !g_str_has_prefix(g_bytes_get_data(file, NULL), MARK))
        return file;
    g_autoptr(GBytes) whole = file;
    return g_bytes_new_from_bytes(whole, strlen(MARK), g_bytes_get_size(whole) - strlen(MARK));
}

static GBytes *read_once(gim_model_files *files, const char *path, gim_error *err) {
    if (!may_reach(files, path))
        return gim_fail_null(err, GIM_CODE_BAD_FILE, "'%s' names '%s', which is outside its folder",
                             files->path, path);
    note_file(files->model, path);
    if (gim_equal(path, files->path) || g_file_test(path, G_FILE_TEST_EXISTS))
        return gim_file_read(path, GIM_MAX_DATA_BYTES, err);
    if (!files->missing)
        files->missing = g_strdup(path);
    return NULL;
}

GBytes *gim_model_files_read(gim_model_files *files, const char *path) {
    if (files->refusal.status == GIM_OK && !g_hash_table_contains(files->read, path)) {
        GBytes *file = read_once(files, path, &files->refusal);
        if (gim_has_extension(path, "mtl " GIM_MODEL_EXTENSIONS))
            file = without_byte_order_mark(file);
        g_hash_table_insert(files->read, g_strdup(path), file);
    }
    return g_hash_table_lookup(files->read, path);
}

typedef struct {
    struct aiFile file; /* first, so that Assimp's pointer is also to this */
    const char *data;
    size_t size, position;
} open_file;

static size_t read_items(struct aiFile *file, char *buffer, size_t size, size_t count) {
    open_file *self = (open_file *)file;
    count = size ? MIN(count, (self->size - self->position) / size) : 0;
    memcpy(buffer, self->data + self->position, size * count);
    self->position += size * count;
    return count;
}

static size_t tell(struct aiFile *file) {
    return ((open_file *)file)->position;
}

static size_t size_of(struct aiFile *file) {
    return ((open_file *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *self = (open_file *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? self->position : self->size;
    if (offset > self->size)
        return aiReturn_FAILURE;
    self->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_for_assimp(struct aiFileIO *io, const char *path, const char *mode) {
    GBytes *bytes = gim_model_files_read((gim_model_files *)(void *)io->UserData, path);
    if (!bytes)
        return NULL;
    open_file *self = g_new(open_file, 1);
    *self = (open_file){.file = {.ReadProc = read_items,
                                 .TellProc = tell,
                                 .FileSizeProc = size_of,
                                 .SeekProc = seek},
                        .data = g_bytes_get_data(bytes, NULL),
                        .size = g_bytes_get_size(bytes)};
    return &self->file;
}

static void close_for_assimp(struct aiFileIO *io, struct aiFile *file) {
    g_free(file);
}

static void release_bytes(void *bytes) {
    g_bytes_unref(bytes);
}

void gim_model_files_init(gim_model_files *files, gim_model *model, const char *path) {
    *files = (gim_model_files){
        .model = model,
        .path = path,
        .is_gltf = gim_has_extension(path, "gltf glb"),
        .read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_bytes),
        .io = {
            .OpenProc = open_for_assimp, .CloseProc = close_for_assimp, .UserData = (char *)files}};
}

void gim_model_files_clear(gim_model_files *files) {
    g_hash_table_unref(files->read);
    g_free(files->missing);
}
