/* The built-in functions of whole vectors and matrices. */
#include <cglm/mat4.h>

#include "compile/constants/builtins.h"

static float component(const gim_value *value, int index) {
    return (float)value->data[index];
}

static float dot_product(const gim_value *a, const gim_value *b) {
    float sum = 0;
    for (int i = 0; i < a->rows; i++)
        sum += component(a, i) * component(b, i);
    return sum;
}

static float norm(const gim_value *vector) {
    return sqrtf(dot_product(vector, vector));
}

static bool dot(const gim_value *arguments, gim_value *result) {
    if (!gim_same_dimensions(&arguments[0], &arguments[1]))
        return false;
    *result = gim_scalar_value(GIM_FLOAT, dot_product(&arguments[0], &arguments[1]));
    return true;
}

static bool length(const gim_value *vector, gim_value *result) {
    *result = gim_scalar_value(GIM_FLOAT, norm(vector));
    return true;
}

static bool distance(const gim_value *arguments, gim_value *result) {
    if (!gim_same_dimensions(&arguments[0], &arguments[1]))
        return false;
    gim_value difference = arguments[0];
    for (int i = 0; i < difference.rows; i++)
        difference.data[i] = component(&arguments[0], i) - component(&arguments[1], i);
    return length(&difference, result);
}

static bool normalize(const gim_value *vector, gim_value *result) {
    float size = norm(vector);
    for (int i = 0; i < vector->rows; i++)
        result->data[i] = component(vector, i) / size;
    return true;
}

static bool cross(const gim_value *arguments, gim_value *result) {
    const gim_value *a = &arguments[0];
    const gim_value *b = &arguments[1];
    if (a->rows != 3 || b->rows != 3)
        return false;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        result->data[i] = component(a, j) * component(b, k) - component(a, k) * component(b, j);
    }
    return true;
}

static bool face_forward(const gim_value *arguments, gim_value *result) {
    const gim_value *normal = &arguments[0];
    const gim_value *incident = &arguments[1];
    const gim_value *reference = &arguments[2];
    if (!gim_same_dimensions(normal, incident) || !gim_same_dimensions(normal, reference))
        return false;
    if (dot_product(reference, incident) >= 0)
        gim_apply_unary(GIM_OP_NEGATE, normal, result);
    return true;
}

static bool reflect(const gim_value *arguments, gim_value *result) {
    const gim_value *incident = &arguments[0];
    const gim_value *normal = &arguments[1];
    if (!gim_same_dimensions(incident, normal))
        return false;
    float scale = 2 * dot_product(normal, incident);
    for (int i = 0; i < incident->rows; i++)
        result->data[i] = component(incident, i) - scale * component(normal, i);
    return true;
}

static bool refract(const gim_value *arguments, gim_value *result) {
    const gim_value *incident = &arguments[0];
    const gim_value *normal = &arguments[1];
    if (!gim_same_dimensions(incident, normal) || !gim_value_is_scalar(&arguments[2]))
        return false;
    float eta = component(&arguments[2], 0);
    float cosine = dot_product(normal, incident);
    float k = 1 - eta * eta * (1 - cosine * cosine);
    bool is_totally_reflected = k < 0;
    if (is_totally_reflected) {
        memset(result->data, 0, sizeof result->data);
        return true;
    }
    float scale = eta * cosine + sqrtf(k);
    for (int i = 0; i < incident->rows; i++)
        result->data[i] = eta * component(incident, i) - scale * component(normal, i);
    return true;
}

static int count_true(const gim_value *vector) {
    int count = 0;
    for (int i = 0; i < vector->rows; i++)
        if (vector->data[i] != 0)
            count++;
    return count;
}

static bool any(const gim_value *vector, gim_value *result) {
    if (gim_value_is_scalar(vector))
        return false;
    *result = gim_scalar_value(GIM_BOOL, count_true(vector) > 0);
    return true;
}

static bool all(const gim_value *vector, gim_value *result) {
    if (gim_value_is_scalar(vector))
        return false;
    *result = gim_scalar_value(GIM_BOOL, count_true(vector) == vector->rows);
    return true;
}

static bool outer_product(const gim_value *arguments, gim_value *result) {
    const gim_value *a = &arguments[0];
    const gim_value *b = &arguments[1];
    if (gim_value_is_scalar(a) || gim_value_is_scalar(b))
        return false;
    result->columns = b->rows;
    for (int column = 0; column < b->rows; column++)
        for (int row = 0; row < a->rows; row++)
            result->data[column * a->rows + row] = component(a, row) * component(b, column);
    return true;
}

static bool transpose(const gim_value *matrix, gim_value *result) {
    result->rows = matrix->columns;
    result->columns = matrix->rows;
    for (int column = 0; column < matrix->columns; column++)
        for (int row = 0; row < matrix->rows; row++)
            result->data[row * result->rows + column] = matrix->data[column * matrix->rows + row];
    return true;
}

/* Puts a square matrix in the top left corner of the 4x4 identity. That keeps its determinant, and
 * its inverse is found in the same corner. */
static void to_mat4(const gim_value *matrix, mat4 padded) {
    glm_mat4_identity(padded);
    for (int column = 0; column < matrix->columns; column++)
        for (int row = 0; row < matrix->rows; row++)
            padded[column][row] = component(matrix, column * matrix->rows + row);
}

static bool determinant(const gim_value *matrix, gim_value *result) {
    if (matrix->rows != matrix->columns)
        return false;
    mat4 padded;
    to_mat4(matrix, padded);
    *result = gim_scalar_value(GIM_FLOAT, glm_mat4_det(padded));
    return true;
}

static bool inverse(const gim_value *matrix, gim_value *result) {
    if (matrix->rows != matrix->columns)
        return false;
    mat4 padded, inverted;
    to_mat4(matrix, padded);
    bool is_singular = glm_mat4_det(padded) == 0;
    glm_mat4_inv(padded, inverted);
    for (int column = 0; column < matrix->columns; column++)
        for (int row = 0; row < matrix->rows; row++)
            result->data[column * matrix->rows + row] = is_singular ? NAN : inverted[column][row];
    return true;
}

const gim_builtin gim_geometric_builtins[] = {
    {.name = "dot", .arity = 2, .whole = dot},
    {.name = "length", .arity = 1, .whole = length},
    {.name = "distance", .arity = 2, .whole = distance},
    {.name = "normalize", .arity = 1, .whole = normalize},
    {.name = "cross", .arity = 2, .whole = cross},
    {.name = "faceforward", .arity = 3, .whole = face_forward},
    {.name = "reflect", .arity = 2, .whole = reflect},
    {.name = "refract", .arity = 3, .whole = refract},
    {.name = "any", .arity = 1, .takes = GIM_TAKES_BOOLS, .whole = any},
    {.name = "all", .arity = 1, .takes = GIM_TAKES_BOOLS, .whole = all},
    {.name = "outerProduct", .arity = 2, .whole = outer_product},
    {.name = "transpose", .arity = 1, .takes_matrices = true, .whole = transpose},
    {.name = "determinant", .arity = 1, .takes_matrices = true, .whole = determinant},
    {.name = "inverse", .arity = 1, .takes_matrices = true, .whole = inverse},
    {0},
};
