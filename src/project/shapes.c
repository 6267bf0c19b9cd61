#include "project/shapes.h"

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

gim_model_part gim_shape_build(gim_mesh_kind kind, GArray *vertices, GArray *indices) {
    add_vertices(vertices, kind);
    GIM_EACH (gim_vertex, vertex, vertices) {
        memset(vertex->color, UINT8_MAX, sizeof vertex->color);
        uint32_t index = indices->len;
        g_array_append_val(indices, index);
    }
    return (gim_model_part){.corners = kind == GIM_MESH_LINES ? 2 : 3,
                            .count = (int)indices->len,
                            .texture = GIM_NO_TEXTURE};
}

const double GIM_FACE_MATRICES[GIM_CUBE_FACES][9] = {
    {0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0}, {1, 0, 0, 0, 0, 1, 0, 1, 0},
    {1, 0, 0, 0, 0, -1, 0, -1, 0}, {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1},
};
