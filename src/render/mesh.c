#include "render/mesh.h"

#include "compile/translation.h"

/* Flat meshes are divided too, so that a vertex shader can bend them. */
enum { CUBE_DIVISIONS = 4, PLANE_DIVISIONS = 32, SPHERE_DIVISIONS = 24, LINE_DIVISIONS = 8 };

/* The point (u, v) of the square that faces along `axis`, `offset` from the origin. */
static gim_vertex square_point(int axis, float side, float offset, float u, float v) {
    gim_vertex point = {.uv = {u, v}};
    point.normal[axis] = side;
    point.position[axis] = side * offset;
    point.position[(axis + 1) % 3] = side * (2 * u - 1);
    point.position[(axis + 2) % 3] = 2 * v - 1;
    return point;
}

static void add_square(GArray *vertices, int axis, float side, float offset, int divisions) {
    static const int CORNERS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int cell = 0; cell < divisions * divisions; cell++)
        for (int i = 0; i < 6; i++) {
            int column = cell % divisions + CORNERS[i][0];
            int row = cell / divisions + CORNERS[i][1];
            gim_vertex point = square_point(axis, side, offset, (float)column / (float)divisions,
                                            (float)row / (float)divisions);
            g_array_append_val(vertices, point);
        }
}

static void add_cube(GArray *vertices, int divisions) {
    for (int face = 0; face < 6; face++)
        add_square(vertices, face / 2, face % 2 ? -1 : 1, 1, divisions);
}

static void add_sphere(GArray *vertices) {
    add_cube(vertices, SPHERE_DIVISIONS);
    GIM_EACH (gim_vertex, point, vertices) {
        glm_vec3_normalize(point->position);
        glm_vec3_copy(point->position, point->normal);
    }
}

/* The twelve edges of the cube. The normal is the edge's direction, and u runs along it. */
static void add_lines(GArray *vertices) {
    for (int edge = 0; edge < 12; edge++)
        for (int end = 1; end <= 2 * LINE_DIVISIONS; end++) {
            int axis = edge / 4;
            /* Each segment has two ends, so each inner point comes twice. */
            int step = end / 2;
            gim_vertex point = {.uv = {(float)step / LINE_DIVISIONS, (float)edge}};
            point.normal[axis] = 1;
            point.position[axis] = 2 * point.uv[0] - 1;
            point.position[(axis + 1) % 3] = edge & 1 ? 1 : -1;
            point.position[(axis + 2) % 3] = edge & 2 ? 1 : -1;
            g_array_append_val(vertices, point);
        }
}

static void add_vertices(GArray *vertices, gim_mesh_kind kind) {
    static const gim_vertex TRIANGLE[] = {
        {.position = {-1, -1, 0}, .normal = {0, 0, 1}, .uv = {0, 0}},
        {.position = {3, -1, 0}, .normal = {0, 0, 1}, .uv = {2, 0}},
        {.position = {-1, 3, 0}, .normal = {0, 0, 1}, .uv = {0, 2}},
    };
    switch (kind) {
    case GIM_MESH_CUBE: add_cube(vertices, CUBE_DIVISIONS); break;
    case GIM_MESH_SPHERE: add_sphere(vertices); break;
    case GIM_MESH_PLANE: add_square(vertices, 1, 1, 0, PLANE_DIVISIONS); break;
    case GIM_MESH_LINES: add_lines(vertices); break;
    default: g_array_append_vals(vertices, TRIANGLE, GIM_COUNT(TRIANGLE));
    }
}

static void describe_attribute(GLuint location, int size, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, type != GL_FLOAT, sizeof(gim_vertex),
                          GSIZE_TO_POINTER(offset));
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
    describe_attribute(GIM_ATTRIBUTE_POSITION, 3, GL_FLOAT, offsetof(gim_vertex, position));
    describe_attribute(GIM_ATTRIBUTE_NORMAL, 3, GL_FLOAT, offsetof(gim_vertex, normal));
    describe_attribute(GIM_ATTRIBUTE_UV, 2, GL_FLOAT, offsetof(gim_vertex, uv));
    describe_attribute(GIM_ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(gim_vertex, color));
    return mesh;
}

gim_mesh *gim_mesh_new_builtin(gim_mesh_kind kind) {
    g_autoptr(GArray) vertices = GIM_ARRAY(gim_vertex);
    g_autoptr(GArray) indices = GIM_ARRAY(uint32_t);
    add_vertices(vertices, kind);
    GIM_EACH (gim_vertex, vertex, vertices) {
        memset(vertex->color, UINT8_MAX, sizeof vertex->color);
        uint32_t index = indices->len;
        g_array_append_val(indices, index);
    }
    gim_mesh *mesh = new_mesh(vertices, indices);
    gim_model_part whole = {.corners = kind == GIM_MESH_LINES ? 2 : 3,
                            .count = mesh->index_count,
                            .texture = GIM_NO_TEXTURE};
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
    static const GLenum MODES[] = {[1] = GL_POINTS, [2] = GL_LINES, [3] = GL_TRIANGLES};
    int first = index_within(part, range.first);
    glDrawElementsInstanced(MODES[part->corners], index_within(part, range.end) - first,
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
