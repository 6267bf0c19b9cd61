/* Normals for a mesh that has none. Assimp's own are wrong where triangles share vertices. */
#include "media/model.h"

/* A corner keeps its face's normal if the smooth one is further off than this cosine allows. That
 * is 40 degrees, so that a cube stays a cube. */
static const float SHARP_COSINE = 0.766F;

static guint hash_position(const void *vertex) {
    guint hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        /* Adding zero makes -0 into 0. */
        float coordinate = ((const gim_vertex *)vertex)->position[axis] + 0.0F;
        uint32_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = (hash ^ bits ^ (bits >> 15)) * 0x9e3779b1U;
    }
    return hash;
}

static gboolean same_position(const void *a, const void *b) {
    return glm_vec3_eqv(((gim_vertex *)a)->position, ((gim_vertex *)b)->position);
}

static gim_vertex *vertex_at(const gim_model *model, guint index) {
    return &g_array_index(model->vertices, gim_vertex, index);
}

/* cglm's own takes any vector below its epsilon for zero, and a small triangle's is. */
static void normalize(vec3 v) {
    double length = sqrt((double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2]);
    glm_vec3_scale(v, length > 0 ? (float)(1 / length) : 0, v);
}

/* The unit vectors from one corner of a triangle to the next two. */
static void find_edges(const gim_model *model, const uint32_t corners[3], int corner,
                       vec3 edges[2]) {
    for (int i = 0; i < 2; i++) {
        glm_vec3_sub(vertex_at(model, corners[(corner + i + 1) % 3])->position,
                     vertex_at(model, corners[corner])->position, edges[i]);
        normalize(edges[i]);
    }
}

static void face_normal(const gim_model *model, const uint32_t corners[3], vec3 normal) {
    vec3 edges[2];
    find_edges(model, corners, 0, edges);
    glm_vec3_cross(edges[0], edges[1], normal);
    normalize(normal);
}

static float corner_angle(const gim_model *model, const uint32_t corners[3], int corner) {
    vec3 edges[2];
    find_edges(model, corners, corner, edges);
    return acosf(glm_clamp(glm_vec3_dot(edges[0], edges[1]), -1, 1));
}

/* Vertices at one place get the mean normal of the faces there. Each counts by its angle, so that
 * it does not matter how a polygon was cut into triangles. */
static void smooth(gim_model *model, guint first_vertex, const uint32_t *indices, int count) {
    guint vertex_count = model->vertices->len - first_vertex;
    g_autofree gim_vertex **firsts = g_new0(gim_vertex *, vertex_count + 1);
    g_autoptr(GHashTable) places = g_hash_table_new(hash_position, same_position);
    for (guint i = 0; i < vertex_count; i++) {
        gim_vertex *vertex = vertex_at(model, first_vertex + i);
        glm_vec3_zero(vertex->normal);
        firsts[i] = g_hash_table_lookup(places, vertex);
        if (!firsts[i]) {
            firsts[i] = vertex;
            g_hash_table_add(places, vertex);
        }
    }
    for (int i = 0; i < count; i += 3) {
        vec3 normal;
        face_normal(model, indices + i, normal);
        for (int corner = 0; corner < 3; corner++)
            glm_vec3_muladds(normal, corner_angle(model, indices + i, corner),
                             firsts[indices[i + corner] - first_vertex]->normal);
    }
    for (guint i = 0; i < vertex_count; i++) {
        normalize(firsts[i]->normal);
        glm_vec3_copy(firsts[i]->normal, vertex_at(model, first_vertex + i)->normal);
    }
}

void gim_model_make_normals(gim_model *model, guint first_vertex, bool is_flat) {
    const gim_model_part *part =
        &g_array_index(model->parts, gim_model_part, model->parts->len - 1);
    uint32_t *indices = &g_array_index(model->indices, uint32_t, part->first);
    if (!is_flat)
        smooth(model, first_vertex, indices, part->count);
    for (int i = 0; i < part->count; i += 3) {
        vec3 normal;
        face_normal(model, indices + i, normal);
        for (int corner = i; corner < i + 3; corner++) {
            gim_vertex copy = *vertex_at(model, indices[corner]);
            if (!is_flat && glm_vec3_dot(copy.normal, normal) >= SHARP_COSINE)
                continue;
            glm_vec3_copy(normal, copy.normal);
            indices[corner] = model->vertices->len;
            g_array_append_val(model->vertices, copy);
        }
    }
}
