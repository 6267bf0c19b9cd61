/* The models that are in use, shared between all that name one file. */
#include "media/model.h"

#include "base/file.h"

static GMutex lock;
static GList *in_use; /* gim_model, the latest first */
static uint64_t last_serial;

static void clear_file(void *pointer) {
    gim_model_file *file = pointer;
    g_free(file->path);
    g_free(file->stamp);
}

static void free_image(void *image) {
    gim_image_free(image);
}

static gim_model *new_model(void) {
    gim_model *model = g_new(gim_model, 1);
    *model = (gim_model){.vertices = GIM_ARRAY(gim_vertex),
                         .indices = GIM_ARRAY(uint32_t),
                         .parts = GIM_ARRAY(gim_model_part),
                         .textures = g_ptr_array_new_with_free_func(free_image),
                         .files = GIM_ARRAY(gim_model_file),
                         .references = 1};
    g_array_set_clear_func(model->files, clear_file);
    return model;
}

void gim_model_unref(gim_model *model) {
    if (!model)
        return;
    g_mutex_lock(&lock);
    model->references--;
    bool is_last = !model->references;
    if (is_last)
        in_use = g_list_remove(in_use, model);
    g_mutex_unlock(&lock);
    if (!is_last)
        return;
    g_array_unref(model->vertices);
    g_array_unref(model->indices);
    g_array_unref(model->parts);
    g_ptr_array_unref(model->textures);
    g_array_unref(model->files);
    g_free(model->missing_texture);
    g_free(model->missing_materials);
    g_free(model);
}

static bool is_current(const gim_model *model, const char *path) {
    if (!model->files->len || !gim_equal(g_array_index(model->files, gim_model_file, 0).path, path))
        return false;
    GIM_EACH (gim_model_file, file, model->files) {
        g_autofree char *stamp = gim_file_stamp(file->path);
        if (!gim_equal(stamp, file->stamp))
            return false;
    }
    return true;
}

static gim_model *share(const char *path) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    (void)locker;
    for (const GList *each = in_use; each; each = each->next) {
        gim_model *model = each->data;
        if (is_current(model, path)) {
            model->references++;
            return model;
        }
    }
    return NULL;
}

static void publish(gim_model *model) {
    g_mutex_lock(&lock);
    last_serial++;
    model->serial = last_serial;
    in_use = g_list_prepend(in_use, model);
    g_mutex_unlock(&lock);
}

gim_model *gim_model_get(const char *path, GPtrArray *paths, gim_error *err) {
    g_autoptr(gim_model) model = share(path);
    bool is_read = true;
    if (!model) {
        model = new_model();
        is_read = gim_model_read(model, path, err);
        if (is_read)
            publish(model);
    }
    GIM_EACH (gim_model_file, file, model->files)
        g_ptr_array_add(paths, g_strdup(file->path));
    return is_read ? g_steal_pointer(&model) : NULL;
}

gim_model *gim_model_new_quad(const gim_vertex corners[4]) {
    static const uint32_t INDICES[] = {0, 1, 2, 2, 1, 3};
    gim_model *model = new_model();
    g_array_append_vals(model->vertices, corners, 4);
    g_array_append_vals(model->indices, INDICES, GIM_COUNT(INDICES));
    gim_model_part part = {.corners = 3, .count = GIM_COUNT(INDICES), .texture = GIM_NO_TEXTURE};
    g_array_append_val(model->parts, part);
    glm_aabb_invalidate(model->bounds);
    GIM_EACH (gim_vertex, corner, model->vertices) {
        glm_vec3_minv(model->bounds[0], corner->position, model->bounds[0]);
        glm_vec3_maxv(model->bounds[1], corner->position, model->bounds[1]);
    }
    model->has_colors = true;
    model->has_uvs = true;
    publish(model);
    return model;
}

bool gim_model_is_alive(uint64_t serial) {
    bool is_alive = false;
    g_mutex_lock(&lock);
    for (const GList *each = in_use; each; each = each->next)
        is_alive |= ((const gim_model *)each->data)->serial == serial;
    g_mutex_unlock(&lock);
    return is_alive;
}
