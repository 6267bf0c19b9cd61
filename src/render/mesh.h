/* Meshes on the GPU: the built-in ones and models. */
#pragma once

#include "project/project.h"
#include "render/texture.h"

/* Where an attribute is in a gim_vertex. Integers are read as fractions. */
typedef struct {
    int size;
    GLenum type;
    size_t offset;
} gim_vertex_attribute;

/* By location. */
extern const gim_vertex_attribute GIM_VERTEX_ATTRIBUTES[4];

static inline GLenum gim_part_mode(const gim_model_part *part) {
    static const GLenum MODES[] = {[1] = GL_POINTS, [2] = GL_LINES, [3] = GL_TRIANGLES};
    return MODES[part->corners];
}

typedef struct {
    GLuint vertex_array, vertex_buffer, index_buffer;
    GArray *parts;    /* gim_model_part */
    GArray *textures; /* gim_texture */
    GLuint sampler;
    int index_count;
} gim_mesh;

gim_mesh *gim_mesh_new_builtin(gim_mesh_kind kind);
gim_mesh *gim_mesh_new_model(const gim_model *model);
void gim_mesh_free(void *mesh);

typedef struct {
    int first, end; /* among its indices. The primitives that start there are drawn. */
    int instances;
    /* Where a part's own texture is bound while that part is drawn, or -1 if none is needed. */
    int texture_unit;
} gim_mesh_range;

void gim_mesh_render(const gim_mesh *mesh, gim_mesh_range range);
