/* Reads a model through Assimp, and lays its scene out flat. */
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "media/model_files.h"

typedef struct {
    gim_model *model;
    gim_model_files *files;
    const struct aiScene *scene;
    GHashTable *textures; /* a name in the file to the index of its texture, plus 1 */
    int64_t texture_pixels;
    gim_error *err;
} reader;

static bool is_over_limit(const reader *r, int limit, const char *what) {
    return gim_fail(r->err, GIM_CODE_LIMIT, "'%s' is over the limit of %d %s", r->files->path,
                    limit, what);
}

static bool is_refused(const gim_model_files *files, gim_error *err) {
    if (files->refusal.status != GIM_OK && err)
        *err = files->refusal;
    return files->refusal.status != GIM_OK;
}

static char *texture_path(const reader *r, const char *name) {
    g_autofree char *unescaped = r->files->is_gltf ? g_uri_unescape_string(name, NULL) : NULL;
    /* Files from Windows have backslashes. */
    g_autofree char *own = g_strdelimit(g_strdup(unescaped ? unescaped : name), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(r->files->path);
    return g_path_is_absolute(own) ? g_steal_pointer(&own) : gim_path_join(folder, own);
}

/* Leaves `*image` NULL if its file is missing. */
static bool read_texture(const reader *r, const char *name, gim_image **image) {
    if (name[0] == '*') {
        guint64 index = g_ascii_strtoull(name + 1, NULL, 10);
        if (index >= r->scene->mNumTextures || r->scene->mTextures[index]->mHeight)
            return gim_fail(r->err, GIM_CODE_BAD_FILE, "'%s' lacks its texture %s", r->files->path,
                            name + 1);
        /* With no height, it holds a picture's file, and its width is the size of that. */
        const struct aiTexture *held = r->scene->mTextures[index];
        *image =
            gim_image_decode((const uint8_t *)held->pcData, held->mWidth, r->files->path, r->err);
        return *image != NULL;
    }
    g_autofree char *path = texture_path(r, name);
    GBytes *file = gim_model_files_read(r->files, path);
    if (!file && !r->model->missing_texture)
        r->model->missing_texture = g_strdup(name);
    if (!file)
        return !is_refused(r->files, r->err);
    *image = gim_image_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), path, r->err);
    return *image != NULL;
}

static bool find_texture(reader *r, const char *name, int *index) {
    if (!g_hash_table_contains(r->textures, name)) {
        gim_image *image = NULL;
        if (!read_texture(r, name, &image))
            return false;
        if (image) {
            g_ptr_array_add(r->model->textures, image);
            gim_image_convert(image, false);
            gim_image_flip(image);
            r->texture_pixels += (int64_t)image->width * image->height;
        }
        if (r->texture_pixels > GIM_MAX_MODEL_PIXELS)
            return is_over_limit(r, GIM_MAX_MODEL_PIXELS, "pixels of texture");
        g_hash_table_insert(r->textures, g_strdup(name),
                            GINT_TO_POINTER(image ? r->model->textures->len : 0));
    }
    *index = GPOINTER_TO_INT(g_hash_table_lookup(r->textures, name)) - 1;
    return true;
}

static gim_wrap wrap_of(enum aiTextureMapMode mode) {
    switch (mode) {
    case aiTextureMapMode_Clamp: return GIM_CLAMP;
    case aiTextureMapMode_Mirror: return GIM_MIRROR;
    default: return GIM_REPEAT;
    }
}

typedef struct {
    struct aiColor4D color;
    unsigned uv_set;
    mat3 uv_transform;
} material;

/* Assimp restates glTF's transform as a turn about the picture's middle, and its own step then
 * applies that wrongly. So this recovers glTF's offset, for which v runs down the picture. */
static void read_uv_transform(const struct aiMaterial *stated, mat3 transform) {
    struct aiUVTransform given;
    glm_mat3_identity(transform);
    if (aiGetMaterialUVTransform(stated, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), &given) != AI_SUCCESS)
        return;
    float cosine = cosf(-given.mRotation);
    float sine = sinf(-given.mRotation);
    vec2 scale = {given.mScaling.x, given.mScaling.y};
    vec2 offset = {given.mTranslation.x - scale[0] / 2 * (sine - cosine + 1),
                   scale[1] / 2 * (sine + cosine - 1) + 1 - scale[1] - given.mTranslation.y};
    mat3 flip = {{1, 0, 0}, {0, -1, 0}, {0, 1, 1}};
    glm_translate2d_make(transform, offset);
    glm_rotate2d(transform, given.mRotation);
    glm_scale2d(transform, scale);
    glm_mat3_mul(transform, flip, transform);
    glm_mat3_mul(flip, transform, transform);
}

/* Assimp also gives glTF's base colour as the diffuse one. It invents a grey for a mesh that has no
 * material, and any colour for OBJ's textures is usually that too. */
static bool read_material(reader *r, const struct aiMaterial *stated, gim_model_part *part,
                          material *found) {
    struct aiString name = {0};
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    *found = (material){.color = {.r = 1, .g = 1, .b = 1, .a = 1}};
    bool has_texture = aiGetMaterialTexture(stated, aiTextureType_DIFFUSE, 0, &name, NULL,
                                            &found->uv_set, NULL, NULL, modes, NULL) == AI_SUCCESS;
    read_uv_transform(stated, found->uv_transform);
    part->texture = GIM_NO_TEXTURE;
    part->wraps[0] = wrap_of(modes[0]);
    part->wraps[1] = wrap_of(modes[1]);
    if (has_texture && !find_texture(r, name.data, &part->texture))
        return false;
    aiGetMaterialString(stated, AI_MATKEY_NAME, &name);
    bool is_from_mtl = gim_has_extension(r->files->path, "obj") && !has_texture &&
                       !r->model->missing_materials &&
                       !gim_equal(name.data, AI_DEFAULT_MATERIAL_NAME);
    if (r->files->is_gltf || is_from_mtl) {
        aiGetMaterialColor(stated, AI_MATKEY_COLOR_DIFFUSE, &found->color);
        r->model->has_colors = true;
    }
    return true;
}

static uint8_t to_byte(float level, bool is_linear) {
    if (is_linear)
        level = level <= 0.0031308F ? 12.92F * level : 1.055F * powf(level, 1 / 2.4F) - 0.055F;
    return (uint8_t)(255 * fminf(fmaxf(level, 0), 1) + 0.5F);
}

/* Only glTF's colours are linear. */
static void set_color(const reader *r, struct aiColor4D a, struct aiColor4D b, uint8_t color[4]) {
    color[0] = to_byte(a.r * b.r, r->files->is_gltf);
    color[1] = to_byte(a.g * b.g, r->files->is_gltf);
    color[2] = to_byte(a.b * b.b, r->files->is_gltf);
    color[3] = to_byte(a.a * b.a, false);
}

#define AS_VEC3(v) ((vec3){(v).x, (v).y, (v).z})

/* Returns whether all of them have a normal. */
static bool add_vertices(reader *r, const struct aiMesh *mesh, material stated, mat4 transform) {
    mat3 normal_matrix;
    glm_mat4_pick3t(transform, normal_matrix);
    glm_mat3_inv(normal_matrix, normal_matrix);
    const struct aiVector3D *uvs =
        stated.uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mesh->mTextureCoords[stated.uv_set] : NULL;
    r->model->has_uvs |= uvs != NULL;
    r->model->has_colors |= mesh->mColors[0] != NULL;
    gim_vertex plain = {0};
    set_color(r, stated.color, (struct aiColor4D){.r = 1, .g = 1, .b = 1, .a = 1}, plain.color);
    bool has_normals = mesh->mNormals != NULL;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        gim_vertex vertex = plain;
        glm_mat4_mulv3(transform, AS_VEC3(mesh->mVertices[i]), 1, vertex.position);
        if (mesh->mNormals) {
            glm_mat3_mulv(normal_matrix, AS_VEC3(mesh->mNormals[i]), vertex.normal);
            float length = glm_vec3_norm(vertex.normal);
            has_normals &= length > 0 && isfinite(length);
            glm_vec3_scale(vertex.normal, length > 0 ? 1 / length : 0, vertex.normal);
        }
        if (uvs) {
            vec3 uv = {uvs[i].x, uvs[i].y, 1};
            glm_mat3_mulv(stated.uv_transform, uv, uv);
            glm_vec2(uv, vertex.uv);
        }
        if (mesh->mColors[0])
            set_color(r, stated.color, mesh->mColors[0][i], vertex.color);
        g_array_append_val(r->model->vertices, vertex);
    }
    return has_normals;
}

/* A mesh with no faces is a point at each vertex. */
static void add_indices(GArray *indices, const struct aiMesh *mesh, uint32_t first_vertex) {
    for (uint32_t i = first_vertex; !mesh->mNumFaces && i < first_vertex + mesh->mNumVertices; i++)
        g_array_append_val(indices, i);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (unsigned corner = 0; corner < mesh->mFaces[i].mNumIndices; corner++) {
            uint32_t index = first_vertex + mesh->mFaces[i].mIndices[corner];
            g_array_append_val(indices, index);
        }
}

/* Assimp has sorted the primitives into meshes of one kind, and checked their indices. */
static bool add_mesh(reader *r, const struct aiMesh *mesh, mat4 transform) {
    gim_model *model = r->model;
    guint first_vertex = model->vertices->len;
    gim_model_part part = {.corners = mesh->mNumFaces ? (int)mesh->mFaces[0].mNumIndices : 1,
                           .first = (int)model->indices->len};
    int64_t count = mesh->mNumFaces ? (int64_t)mesh->mNumFaces * part.corners : mesh->mNumVertices;
    if (MAX(part.first + count, (int64_t)first_vertex + mesh->mNumVertices) >
        3 * (int64_t)GIM_MAX_TRIANGLES)
        return is_over_limit(r, GIM_MAX_TRIANGLES, "triangles");
    material stated;
    if (!read_material(r, r->scene->mMaterials[mesh->mMaterialIndex], &part, &stated))
        return false;
    bool has_normals = add_vertices(r, mesh, stated, transform);
    add_indices(model->indices, mesh, first_vertex);
    part.count = (int)model->indices->len - part.first;
    if (part.corners < 1 || part.corners > 3 || part.count != count)
        return gim_fail(r->err, GIM_CODE_BAD_FILE,
                        "'%s' has a face that cannot be made into triangles", r->files->path);
    g_array_append_val(model->parts, part);
    /* glTF asks for flat normals where a file has none. */
    if (!has_normals && part.corners == 3)
        gim_model_make_normals(model, first_vertex, r->files->is_gltf);
    return true;
}

static bool add_node(reader *r, const struct aiNode *node, mat4 outer, int depth) {
    if (depth > GIM_MAX_NESTING)
        return is_over_limit(r, GIM_MAX_NESTING, "nested nodes");
    /* Assimp's matrices are row-major. */
    mat4 transform;
    memcpy(transform, &node->mTransformation, sizeof transform);
    glm_mat4_transpose(transform);
    glm_mat4_mul(outer, transform, transform);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_mesh(r, r->scene->mMeshes[node->mMeshes[i]], transform))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(r, node->mChildren[i], transform, depth + 1))
            return false;
    return true;
}

static bool find_bounds(gim_model *model, const char *path, gim_error *err) {
    glm_aabb_invalidate(model->bounds);
    GIM_EACH (gim_vertex, vertex, model->vertices) {
        if (!glm_vec3_isvalid(vertex->position))
            return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' has a vertex that is not finite", path);
        glm_vec3_minv(model->bounds[0], vertex->position, model->bounds[0]);
        glm_vec3_maxv(model->bounds[1], vertex->position, model->bounds[1]);
    }
    return model->indices->len || gim_fail(err, GIM_CODE_BAD_FILE, "'%s' has no mesh", path);
}

/* The validation refuses a mesh with no faces, so a point cloud gets none of these. */
static const unsigned STEPS =
    aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType;

/* Assimp keeps its last error in a global, so one import runs at a time. */
static const struct aiScene *import(gim_model_files *files, unsigned steps, gim_error *err) {
    static GMutex lock;
    g_mutex_lock(&lock);
    const struct aiScene *scene = aiImportFileEx(files->path, steps, &files->io);
    if (!scene && files->missing && files->is_gltf)
        gim_error_set(err, GIM_CODE_CANNOT_READ, "'%s' needs '%s', which is missing", files->path,
                      files->missing);
    else if (!scene)
        gim_error_set(err, GIM_CODE_BAD_FILE, "'%s' is not a valid model: %s", files->path,
                      aiGetErrorString());
    g_mutex_unlock(&lock);
    return scene;
}

bool gim_model_read(gim_model *model, const char *path, gim_error *err) {
    if (!gim_has_extension(path, GIM_MODEL_EXTENSIONS))
        return gim_fail(err, GIM_CODE_BAD_FILE, "cannot use '%s': " GIM_NOT_A_MODEL, path);
    g_auto(gim_model_files) files;
    gim_model_files_init(&files, model, path);
    GBytes *file = gim_model_files_read(&files, path);
    bool is_point_cloud = false;
    if (is_refused(&files, err) || !gim_model_check(file, path, &is_point_cloud, err))
        return false;
    const struct aiScene *scene = import(&files, is_point_cloud ? 0 : STEPS, err);
    bool is_read = !is_refused(&files, err) && scene;
    if (is_read) {
        g_autoptr(GHashTable) textures =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        reader r = {
            .model = model, .files = &files, .scene = scene, .textures = textures, .err = err};
        model->missing_materials = files.is_gltf ? NULL : g_strdup(files.missing);
        model->is_animated = scene->mNumAnimations > 0;
        is_read = add_node(&r, scene->mRootNode, GLM_MAT4_IDENTITY, 0);
    }
    aiReleaseImport(scene);
    return is_read && find_bounds(model, path, err);
}
