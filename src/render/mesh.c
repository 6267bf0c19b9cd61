#include "render/mesh.h"

#include "compile/translation.h"
#include "project/shapes.h"

const gim_vertex_attribute GIM_VERTEX_ATTRIBUTES[] = {
    [GIM_ATTRIBUTE_POSITION] = {.size = 3,
                                .type = GL_FLOAT,
                                .offset = offsetof(gim_vertex, position)},
    [GIM_ATTRIBUTE_NORMAL] = {.size = 3, .type = GL_FLOAT, .offset = offsetof(gim_vertex, normal)},
    [GIM_ATTRIBUTE_UV] = {.size = 2, .type = GL_FLOAT, .offset = offsetof(gim_vertex, uv)},
    [GIM_ATTRIBUTE_COLOR] = {.size = 4,
                             .type = GL_UNSIGNED_BYTE,
                             .offset = offsetof(gim_vertex, color)},
};

static void describe_attribute(GLuint location) {
    const gim_vertex_attribute *attribute = &GIM_VERTEX_ATTRIBUTES[location];
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, attribute->size, attribute->type, attribute->type != GL_FLOAT,
                          sizeof(gim_vertex), GSIZE_TO_POINTER(attribute->offset));
}

static GLuint new_buffer(GLenum kind, const GArray *elements, size_t element_size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)(elements->len * element_size), elements->data, GL_STATIC_DRAW);
    return buffer;
}

static void clear_texture(void *texture) {
    gim_texture_clear(texture);
}

static gim_mesh *new_mesh(const GArray *vertices, const GArray *indices) {
    gim_mesh *mesh = g_new(gim_mesh, 1);
    *mesh = (gim_mesh){.parts = GIM_ARRAY(gim_model_part),
                       .textures = GIM_ARRAY(gim_texture),
                       .index_count = (int)indices->len};
    g_array_set_clear_func(mesh->textures, clear_texture);
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    mesh->vertex_buffer = new_buffer(GL_ARRAY_BUFFER, vertices, sizeof(gim_vertex));
    mesh->index_buffer = new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof(uint32_t));
    for (int location = 0; location < GIM_COUNT(GIM_VERTEX_ATTRIBUTES); location++)
        describe_attribute(location);
    return mesh;
}

gim_mesh *gim_mesh_new_builtin(gim_mesh_kind kind) {
    g_autoptr(GArray) vertices = GIM_ARRAY(gim_vertex);
    g_autoptr(GArray) indices = GIM_ARRAY(uint32_t);
    gim_model_part whole = gim_shape_build(kind, vertices, indices);
    gim_mesh *mesh = new_mesh(vertices, indices);
    g_array_append_val(mesh->parts, whole);
    return mesh;
}

gim_mesh *gim_mesh_new_model(const gim_model *model) {
    gim_mesh *mesh = new_mesh(model->vertices, model->indices);
    g_array_append_vals(mesh->parts, model->parts->data, model->parts->len);
    GIM_EACH_POINTER (gim_image, image, model->textures) {
        gim_texture texture = {0};
        gim_texture_upload(&texture, GL_TEXTURE_2D, 0, image, false);
        gim_texture_make_mipmaps(&texture);
        g_array_append_val(mesh->textures, texture);
    }
    glGenSamplers(1, &mesh->sampler);
    glSamplerParameteri(mesh->sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return mesh;
}

void gim_mesh_free(void *self) {
    gim_mesh *mesh = self;
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(1, &mesh->vertex_buffer);
    glDeleteBuffers(1, &mesh->index_buffer);
    glDeleteSamplers(1, &mesh->sampler);
    g_array_unref(mesh->parts);
    g_array_unref(mesh->textures);
    g_free(mesh);
}

/* A part may start anywhere, so each end of the range is moved up to the start of a primitive. */
static int index_within(const gim_model_part *part, int index) {
    int offset = CLAMP(index - part->first, 0, part->count);
    return part->first + (offset + part->corners - 1) / part->corners * part->corners;
}

static void draw_part(const gim_model_part *part, gim_mesh_range range) {
    int first = index_within(part, range.first);
    glDrawElementsInstanced(gim_part_mode(part), index_within(part, range.end) - first,
                            GL_UNSIGNED_INT, GSIZE_TO_POINTER(first * sizeof(uint32_t)),
                            range.instances);
}

/* What the unit held is put back, for the parts that have no texture. */
static void draw_textured_part(const gim_mesh *mesh, const gim_model_part *part,
                               gim_mesh_range range) {
    GLint texture = 0;
    GLint sampler = 0;
    glActiveTexture(GL_TEXTURE0 + range.texture_unit);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    glGetIntegerv(GL_SAMPLER_BINDING, &sampler);
    glSamplerParameteri(mesh->sampler, GL_TEXTURE_WRAP_S, gim_wrap_mode(part->wraps[0]));
    glSamplerParameteri(mesh->sampler, GL_TEXTURE_WRAP_T, gim_wrap_mode(part->wraps[1]));
    glBindTexture(GL_TEXTURE_2D, g_array_index(mesh->textures, gim_texture, part->texture).id);
    glBindSampler(range.texture_unit, mesh->sampler);
    draw_part(part, range);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(range.texture_unit, sampler);
}

void gim_mesh_render(const gim_mesh *mesh, gim_mesh_range range) {
    glBindVertexArray(mesh->vertex_array);
    GIM_EACH (gim_model_part, part, mesh->parts) {
        if (part->first >= range.end || part->first + part->count <= range.first)
            continue;
        if (part->texture != GIM_NO_TEXTURE && range.texture_unit >= 0)
            draw_textured_part(mesh, part, range);
        else
            draw_part(part, range);
    }
}
