#include "render/mesh.h"

#include <cglm/cglm.h>

#include "compile/translation.h"

/* Flat meshes are divided too, so that a vertex shader can bend them. */
enum { CUBE_DIVISIONS = 4, PLANE_DIVISIONS = 32, SPHERE_DIVISIONS = 24, LINE_DIVISIONS = 8 };

typedef struct {
    vec3 position, normal;
    vec2 uv;
} vertex;

/* The point (u, v) of the square that faces along `axis`, `offset` from the origin. */
static vertex square_point(int axis, float side, float offset, float u, float v) {
    vertex point = {.uv = {u, v}};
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
            vertex point = square_point(axis, side, offset, (float)column / (float)divisions,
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
    GIM_EACH (vertex, point, vertices) {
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
            vertex point = {.uv = {(float)step / LINE_DIVISIONS, (float)edge}};
            point.normal[axis] = 1;
            point.position[axis] = 2 * point.uv[0] - 1;
            point.position[(axis + 1) % 3] = edge & 1 ? 1 : -1;
            point.position[(axis + 2) % 3] = edge & 2 ? 1 : -1;
            g_array_append_val(vertices, point);
        }
}

static void add_vertices(GArray *vertices, gim_mesh_kind kind) {
    static const vertex TRIANGLE[] = {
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

static void describe_attribute(GLuint location, int size, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, GL_FLOAT, false, sizeof(vertex),
                          GSIZE_TO_POINTER(offset));
}

static void build(gim_mesh *mesh, gim_mesh_kind kind) {
    g_autoptr(GArray) vertices = GIM_ARRAY(vertex);
    add_vertices(vertices, kind);
    mesh->vertices = (int)vertices->len;
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    glGenBuffers(1, &mesh->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices->len * sizeof(vertex)), vertices->data,
                 GL_STATIC_DRAW);
    describe_attribute(GIM_ATTRIBUTE_POSITION, 3, offsetof(vertex, position));
    describe_attribute(GIM_ATTRIBUTE_NORMAL, 3, offsetof(vertex, normal));
    describe_attribute(GIM_ATTRIBUTE_UV, 2, offsetof(vertex, uv));
}

void gim_mesh_render(gim_mesh *mesh, gim_mesh_draw draw) {
    if (!mesh->vertex_array)
        build(mesh, draw.kind);
    glBindVertexArray(mesh->vertex_array);
    glDrawArraysInstanced(draw.kind == GIM_MESH_LINES ? GL_LINES : GL_TRIANGLES, 0, mesh->vertices,
                          draw.instances);
}

void gim_mesh_clear(gim_mesh *mesh) {
    glDeleteVertexArrays(1, &mesh->vertex_array);
    glDeleteBuffers(1, &mesh->buffer);
}
