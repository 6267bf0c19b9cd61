/* The built-in functions of GLSL ES 3.00 that make constants. Each gives NaN where the language
 * leaves it undefined. */
#include <cglm/mat4.h>

#include "compile/constants/arithmetic.h"

/* Functions of each component. They take the arguments' components in order. */

static float radians_of(float x) {
    return x * (float)(G_PI / 180);
}

static float degrees_of(float x) {
    return x * (float)(180 / G_PI);
}

static float inverse_root(float x) {
    return 1 / sqrtf(x);
}

static float fraction(float x) {
    return x - floorf(x);
}

static float angle(const float *v) {
    return v[0] == 0 && v[1] == 0 ? NAN : atan2f(v[0], v[1]);
}

static float power(const float *v) {
    return v[0] < 0 || (v[0] == 0 && v[1] <= 0) ? NAN : powf(v[0], v[1]);
}

static float modulo(const float *v) {
    return v[0] - v[1] * floorf(v[0] / v[1]);
}

static float step(const float *v) {
    return v[1] < v[0] ? 0 : 1;
}

static float blend(const float *v) {
    return v[0] * (1 - v[2]) + v[1] * v[2];
}

static float smooth_step(const float *v) {
    float t = glm_clamp((v[2] - v[0]) / (v[1] - v[0]), 0, 1);
    return v[0] < v[1] ? t * t * (3 - 2 * t) : NAN;
}

static float product(const float *v) {
    return v[0] * v[1];
}

/* Functions of each component that are exact, and so serve integers too. */

static double magnitude(const double *v) {
    return fabs(v[0]);
}

static double sign(const double *v) {
    return (v[0] > 0) - (v[0] < 0);
}

static double smaller(const double *v) {
    return MIN(v[0], v[1]);
}

static double larger(const double *v) {
    return MAX(v[0], v[1]);
}

static double clamped(const double *v) {
    return v[1] > v[2] ? NAN : CLAMP(v[0], v[1], v[2]);
}

static double less(const double *v) {
    return v[0] < v[1];
}

static double at_most(const double *v) {
    return v[0] <= v[1];
}

static double greater(const double *v) {
    return v[0] > v[1];
}

static double at_least(const double *v) {
    return v[0] >= v[1];
}

static double equal(const double *v) {
    return v[0] == v[1];
}

static double unequal(const double *v) {
    return v[0] != v[1];
}

static double negation(const double *v) {
    return v[0] == 0;
}

static double is_nan(const double *v) {
    return isnan(v[0]) != 0;
}

static double is_infinite(const double *v) {
    return isinf(v[0]) != 0;
}

static uint32_t float_bits(double number) {
    union {
        float real;
        uint32_t bits;
    } word = {.real = (float)number};
    return word.bits;
}

static double bits_as_int(const double *v) {
    return gim_scalar_from_bits(GIM_INT, float_bits(v[0]));
}

static double bits_as_uint(const double *v) {
    return float_bits(v[0]);
}

static double bits_as_float(const double *v) {
    return gim_scalar_from_bits(GIM_FLOAT, (uint32_t)(int64_t)v[0]);
}

/* Functions of whole vectors and matrices. `result` starts as a copy of the first argument, and
 * they return false for arguments of the wrong shape. */

static float dot_product(const gim_value *a, const gim_value *b) {
    float sum = 0;
    for (int i = 0; i < a->rows; i++)
        sum += (float)a->data[i] * (float)b->data[i];
    return sum;
}

static bool give_scalar(gim_value *result, gim_scalar scalar, double number) {
    *result = gim_scalar_value(scalar, number);
    return true;
}

static bool dot(const gim_value *v, gim_value *result) {
    return v[0].rows == v[1].rows && give_scalar(result, GIM_FLOAT, dot_product(&v[0], &v[1]));
}

static bool length(const gim_value *v, gim_value *result) {
    return give_scalar(result, GIM_FLOAT, sqrtf(dot_product(v, v)));
}

static bool distance(const gim_value *v, gim_value *result) {
    gim_value difference = v[0];
    gim_apply_binary(GIM_OP_SUBTRACT, v[0], v[1], &difference);
    return v[0].rows == v[1].rows && length(&difference, result);
}

static bool normalize(const gim_value *v, gim_value *result) {
    float size = sqrtf(dot_product(v, v));
    for (int i = 0; i < v->rows; i++)
        result->data[i] = (float)v->data[i] / size;
    return true;
}

static bool cross(const gim_value *v, gim_value *result) {
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, last = (i + 2) % 3;
        result->data[i] = (float)v[0].data[next] * (float)v[1].data[last] -
                          (float)v[0].data[last] * (float)v[1].data[next];
    }
    return v[0].rows == 3 && v[1].rows == 3;
}

static bool face_forward(const gim_value *v, gim_value *result) {
    if (dot_product(&v[2], &v[1]) >= 0)
        gim_apply_unary('-', &v[0], result);
    return v[0].rows == v[1].rows && v[0].rows == v[2].rows;
}

static bool reflect(const gim_value *v, gim_value *result) {
    float twice = 2 * dot_product(&v[1], &v[0]);
    for (int i = 0; i < v->rows; i++)
        result->data[i] = (float)v[0].data[i] - twice * (float)v[1].data[i];
    return v[0].rows == v[1].rows;
}

static bool refract(const gim_value *v, gim_value *result) {
    float eta = (float)v[2].data[0], cosine = dot_product(&v[1], &v[0]);
    float k = 1 - eta * eta * (1 - cosine * cosine);
    for (int i = 0; i < v->rows; i++)
        result->data[i] =
            k < 0 ? 0 : eta * (float)v[0].data[i] - (eta * cosine + sqrtf(k)) * (float)v[1].data[i];
    return v[0].rows == v[1].rows && v[2].rows == 1;
}

static int count_true(const gim_value *v) {
    int count = 0;
    for (int i = 0; i < v->rows; i++)
        count += v->data[i] != 0;
    return count;
}

static bool any(const gim_value *v, gim_value *result) {
    return v->rows > 1 && give_scalar(result, GIM_BOOL, count_true(v) > 0);
}

static bool all(const gim_value *v, gim_value *result) {
    return v->rows > 1 && give_scalar(result, GIM_BOOL, count_true(v) == v->rows);
}

static bool outer_product(const gim_value *v, gim_value *result) {
    result->columns = v[1].rows;
    for (int i = 0; i < gim_value_size(result); i++)
        result->data[i] = (float)v[0].data[i % v->rows] * (float)v[1].data[i / v->rows];
    return v[0].rows > 1 && v[1].rows > 1;
}

static bool transpose(const gim_value *m, gim_value *result) {
    result->rows = m->columns;
    result->columns = m->rows;
    for (int i = 0; i < gim_value_size(m); i++)
        result->data[i] = m->data[i % m->columns * m->rows + i / m->columns];
    return true;
}

/* In the corner of the identity, a matrix keeps its determinant and its inverse. */
static void widen(const gim_value *m, mat4 wide) {
    glm_mat4_identity(wide);
    for (int i = 0; i < gim_value_size(m); i++)
        wide[i / m->rows][i % m->rows] = (float)m->data[i];
}

static bool determinant(const gim_value *m, gim_value *result) {
    mat4 wide;
    widen(m, wide);
    return m->rows == m->columns && give_scalar(result, GIM_FLOAT, glm_mat4_det(wide));
}

static bool inverse(const gim_value *m, gim_value *result) {
    mat4 wide, inverted;
    widen(m, wide);
    bool is_singular = glm_mat4_det(wide) == 0;
    glm_mat4_inv(wide, inverted);
    for (int i = 0; i < gim_value_size(m); i++)
        result->data[i] = is_singular ? NAN : inverted[i / m->rows][i % m->rows];
    return m->rows == m->columns;
}

/* The three 16-bit encodings, to and from bits. */

static uint32_t to_snorm(float x) {
    return (uint16_t)(int)roundf(glm_clamp(x, -1, 1) * INT16_MAX);
}

static float from_snorm(uint32_t bits) {
    return fmaxf((float)(int16_t)bits / INT16_MAX, -1);
}

static uint32_t to_unorm(float x) {
    return (uint32_t)roundf(glm_clamp(x, 0, 1) * UINT16_MAX);
}

static float from_unorm(uint32_t bits) {
    return (float)bits / UINT16_MAX;
}

enum { HALF_SIGN = 0x8000, HALF_DIGITS = 10, HALF_MIN_EXPONENT = -14 };

static uint32_t to_half(float x) {
    float size = fminf(fabsf(x), 65536);
    int exponent = size < ldexpf(1, HALF_MIN_EXPONENT) ? HALF_MIN_EXPONENT : ilogbf(size);
    uint32_t significand = (uint32_t)rintf(ldexpf(size, HALF_DIGITS - exponent));
    /* The significand's leading one carries into the exponent. */
    uint32_t bits = ((uint32_t)(exponent - HALF_MIN_EXPONENT) << HALF_DIGITS) + significand;
    return signbit(x) ? bits | HALF_SIGN : bits;
}

typedef enum { TAKES_FLOATS, TAKES_NUMBERS, TAKES_INTS, TAKES_UINTS, TAKES_BOOLS, TAKES_ANY } takes;
typedef enum { GIVES_SAME, GIVES_FLOATS, GIVES_INTS, GIVES_UINTS, GIVES_BOOLS } gives;

/* One of the function pointers is set. */
typedef struct {
    const char *name;
    int count;
    takes takes;
    gives gives; /* of `exact` */
    bool takes_matrices;
    float (*unary)(float);
    float (*rounded)(const float *);
    double (*exact)(const double *);
    bool (*whole)(const gim_value *, gim_value *);
    uint32_t (*pack)(float);
    float (*unpack)(uint32_t);
} function;

static const function FUNCTIONS[] = {
    {"radians", 1, .unary = radians_of},
    {"degrees", 1, .unary = degrees_of},
    {"sin", 1, .unary = sinf},
    {"cos", 1, .unary = cosf},
    {"tan", 1, .unary = tanf},
    {"asin", 1, .unary = asinf},
    {"acos", 1, .unary = acosf},
    {"atan", 1, .unary = atanf},
    {"sinh", 1, .unary = sinhf},
    {"cosh", 1, .unary = coshf},
    {"tanh", 1, .unary = tanhf},
    {"asinh", 1, .unary = asinhf},
    {"acosh", 1, .unary = acoshf},
    {"atanh", 1, .unary = atanhf},
    {"exp", 1, .unary = expf},
    {"log", 1, .unary = logf},
    {"exp2", 1, .unary = exp2f},
    {"log2", 1, .unary = log2f},
    {"sqrt", 1, .unary = sqrtf},
    {"inversesqrt", 1, .unary = inverse_root},
    {"floor", 1, .unary = floorf},
    {"trunc", 1, .unary = truncf},
    {"round", 1, .unary = rintf},
    {"roundEven", 1, .unary = rintf},
    {"ceil", 1, .unary = ceilf},
    {"fract", 1, .unary = fraction},
    {"atan", 2, .rounded = angle},
    {"pow", 2, .rounded = power},
    {"mod", 2, .rounded = modulo},
    {"step", 2, .rounded = step},
    {"mix", 3, .rounded = blend},
    {"smoothstep", 3, .rounded = smooth_step},
    {"matrixCompMult", 2, .takes_matrices = true, .rounded = product},
    {"abs", 1, TAKES_NUMBERS, .exact = magnitude},
    {"sign", 1, TAKES_NUMBERS, .exact = sign},
    {"min", 2, TAKES_NUMBERS, .exact = smaller},
    {"max", 2, TAKES_NUMBERS, .exact = larger},
    {"clamp", 3, TAKES_NUMBERS, .exact = clamped},
    {"lessThan", 2, TAKES_NUMBERS, GIVES_BOOLS, .exact = less},
    {"lessThanEqual", 2, TAKES_NUMBERS, GIVES_BOOLS, .exact = at_most},
    {"greaterThan", 2, TAKES_NUMBERS, GIVES_BOOLS, .exact = greater},
    {"greaterThanEqual", 2, TAKES_NUMBERS, GIVES_BOOLS, .exact = at_least},
    {"equal", 2, TAKES_ANY, GIVES_BOOLS, .exact = equal},
    {"notEqual", 2, TAKES_ANY, GIVES_BOOLS, .exact = unequal},
    {"not", 1, TAKES_BOOLS, .exact = negation},
    {"isnan", 1, TAKES_FLOATS, GIVES_BOOLS, .exact = is_nan},
    {"isinf", 1, TAKES_FLOATS, GIVES_BOOLS, .exact = is_infinite},
    {"floatBitsToInt", 1, TAKES_FLOATS, GIVES_INTS, .exact = bits_as_int},
    {"floatBitsToUint", 1, TAKES_FLOATS, GIVES_UINTS, .exact = bits_as_uint},
    {"intBitsToFloat", 1, TAKES_INTS, GIVES_FLOATS, .exact = bits_as_float},
    {"uintBitsToFloat", 1, TAKES_UINTS, GIVES_FLOATS, .exact = bits_as_float},
    {"dot", 2, .whole = dot},
    {"length", 1, .whole = length},
    {"distance", 2, .whole = distance},
    {"normalize", 1, .whole = normalize},
    {"cross", 2, .whole = cross},
    {"faceforward", 3, .whole = face_forward},
    {"reflect", 2, .whole = reflect},
    {"refract", 3, .whole = refract},
    {"any", 1, TAKES_BOOLS, .whole = any},
    {"all", 1, TAKES_BOOLS, .whole = all},
    {"outerProduct", 2, .whole = outer_product},
    {"transpose", 1, .takes_matrices = true, .whole = transpose},
    {"determinant", 1, .takes_matrices = true, .whole = determinant},
    {"inverse", 1, .takes_matrices = true, .whole = inverse},
    {"packSnorm2x16", 1, .pack = to_snorm},
    {"packUnorm2x16", 1, .pack = to_unorm},
    {"packHalf2x16", 1, .pack = to_half},
    {"unpackSnorm2x16", 1, TAKES_UINTS, .unpack = from_snorm},
    {"unpackUnorm2x16", 1, TAKES_UINTS, .unpack = from_unorm},
    {"unpackHalf2x16", 1, TAKES_UINTS, .unpack = gim_half_value},
};

enum { MAX_ARGUMENTS = 3 };

static const function *find(const char *name, int count) {
    for (const function *each = FUNCTIONS; each < FUNCTIONS + GIM_COUNT(FUNCTIONS); each++)
        if (each->count == count && each->name[0] == name[0] && gim_equal(each->name, name))
            return each;
    return NULL;
}

bool gim_is_constant_function(const char *name, int count) {
    return find(name, count);
}

/* Converts the arguments to one scalar type that the function takes, if they can be. */
static bool convert_arguments(const function *f, gim_value *arguments) {
    static const gim_scalar REQUIRED[] = {[TAKES_FLOATS] = GIM_FLOAT,
                                          [TAKES_INTS] = GIM_INT,
                                          [TAKES_UINTS] = GIM_UINT,
                                          [TAKES_BOOLS] = GIM_BOOL};
    gim_value widest = arguments[0];
    for (int i = 1; i < f->count; i++)
        gim_promote(&widest, arguments[i].scalar);
    bool is_generic = f->takes == TAKES_NUMBERS || f->takes == TAKES_ANY;
    gim_scalar scalar = is_generic ? widest.scalar : REQUIRED[f->takes];
    for (int i = 0; i < f->count; i++)
        if (!gim_promote(&arguments[i], scalar) || (arguments[i].columns > 1) != f->takes_matrices)
            return false;
    return f->takes != TAKES_NUMBERS || scalar != GIM_BOOL;
}

static bool apply_to_components(const function *f, const gim_value *arguments, gim_value *result) {
    static const gim_scalar GIVEN[] = {[GIVES_FLOATS] = GIM_FLOAT,
                                       [GIVES_INTS] = GIM_INT,
                                       [GIVES_UINTS] = GIM_UINT,
                                       [GIVES_BOOLS] = GIM_BOOL};
    for (const gim_value *each = arguments; each < arguments + f->count; each++) {
        if (result->rows == 1)
            result->rows = each->rows;
        if (each->rows > 1 && (each->rows != result->rows || each->columns != result->columns))
            return false;
    }
    if (f->gives != GIVES_SAME)
        result->scalar = GIVEN[f->gives];
    for (int i = 0; i < gim_value_size(result); i++) {
        double exact[MAX_ARGUMENTS] = {0};
        float rounded[MAX_ARGUMENTS] = {0};
        for (int k = 0; k < f->count; k++) {
            exact[k] = gim_value_component(&arguments[k], i);
            rounded[k] = (float)exact[k];
        }
        result->data[i] = f->unary     ? f->unary(rounded[0])
                          : f->rounded ? f->rounded(rounded)
                                       : f->exact(exact);
    }
    return true;
}

static bool apply(const function *f, const gim_value *arguments, gim_value *result) {
    const double *data = arguments->data;
    *result = *arguments;
    if (f->pack)
        return arguments->rows == 2 &&
               give_scalar(result, GIM_UINT,
                           f->pack((float)data[0]) | f->pack((float)data[1]) << 16);
    if (f->unpack) {
        uint32_t bits = (uint32_t)data[0];
        *result = (gim_value){.scalar = GIM_FLOAT,
                              .rows = 2,
                              .columns = 1,
                              .data = {f->unpack(bits & UINT16_MAX), f->unpack(bits >> 16)}};
        return arguments->rows == 1;
    }
    return f->whole ? f->whole(arguments, result) : apply_to_components(f, arguments, result);
}

/* The form of mix() whose third argument chooses between the other two. */
static gim_outcome choose(gim_value *v, gim_value *result) {
    if (!gim_promote(&v[0], v[1].scalar) && !gim_promote(&v[1], v[0].scalar))
        return GIM_MISTYPED;
    *result = v[0];
    for (int i = 0; i < result->rows; i++)
        result->data[i] = v[v[2].data[i] != 0].data[i];
    bool agree = v[0].rows == v[1].rows && v[0].rows == v[2].rows;
    return agree && v[0].columns * v[1].columns == 1 ? GIM_COMPUTED : GIM_MISTYPED;
}

gim_outcome gim_call_function(const char *name, const gim_value *arguments, int count,
                              gim_value *result) {
    const function *f = find(name, count);
    gim_value converted[MAX_ARGUMENTS] = {0};
    memcpy(converted, arguments, count * sizeof *arguments);
    if (f->rounded == blend && converted[2].scalar == GIM_BOOL)
        return choose(converted, result);
    if (!convert_arguments(f, converted) || !apply(f, converted, result))
        return GIM_MISTYPED;
    return gim_outcome_of(result);
}
