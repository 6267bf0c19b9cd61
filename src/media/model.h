/* 3D models in memory, and reading them from files. */
#pragma once

#include <cglm/cglm.h>

#include "base/file.h"
#include "media/image.h"

typedef struct {
    vec3 position;
    vec3 normal; /* of unit length, or zero for a point or a line that has none */
    vec2 uv;     /* v = 0 is the bottom of a picture */
    uint8_t color[4];
} gim_vertex;

enum { GIM_NO_TEXTURE = -1 };

/* A run of indices with one material. */
typedef struct {
    int corners; /* of each primitive: 1 for points, 2 for lines and 3 for triangles */
    int first, count;
    int texture; /* the index of its base colour among the model's textures, or GIM_NO_TEXTURE */
    gim_wrap wraps[2];
} gim_model_part;

/* A file that a model was read from, or that it names and lacks. */
typedef struct {
    char *path;
    char *stamp; /* as gim_file_stamp gave it before the file was read */
} gim_model_file;

/* The whole scene, in its rest pose, with each node's transform applied. A vertex's colour includes
 * its material's, and is encoded for display, as a texture is. It never changes once read. */
typedef struct {
    uint64_t serial;     /* unique in the process */
    GArray *vertices;    /* gim_vertex */
    GArray *indices;     /* uint32_t */
    GArray *parts;       /* gim_model_part */
    GPtrArray *textures; /* gim_image, with the bottom row first */
    vec3 bounds[2];      /* the lowest and the highest corner */
    bool has_colors, has_uvs;
    char *missing_texture, *missing_materials; /* the first of each, or NULL */
    bool is_animated;
    GArray *files; /* gim_model_file; the model's own is first */
    int references;
} gim_model;

/* model.c. Any thread may call these. */

/* Shares a model that is in use if none of its files has changed, so that saving a shader does not
 * read its model again. Even if it fails, it appends each path that it looked at to `paths`. */
gim_model *gim_model_get(const char *path, GPtrArray *paths, gim_error *err);
/* Two triangles, whose corners are in the order of a strip. */
gim_model *gim_model_new_quad(const gim_vertex corners[4]);
void gim_model_unref(gim_model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_model, gim_model_unref)
/* Whether the model of that serial number is still in use. */
bool gim_model_is_alive(uint64_t serial);

/* model_read.c: fills in an empty model. */
bool gim_model_read(gim_model *model, const char *path, gim_error *err);

/* model_check.c: `file` is as gim_file_read gives it. Sets `*is_point_cloud` for a PLY file with no
 * faces. */
bool gim_model_check(GBytes *file, const char *path, bool *is_point_cloud, gim_error *err);

/* model_normals.c: gives normals to the triangles of the last part, whose vertices are those from
 * `first_vertex` on. Unless `is_flat`, they are smooth across all but sharp edges. */
void gim_model_make_normals(gim_model *model, guint first_vertex, bool is_flat);
