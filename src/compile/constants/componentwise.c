/* The built-in functions that work on each component by itself. */
#include <cglm/util.h>

#include "compile/constants/builtins.h"

static float to_radians(float degrees) {
    return degrees * (float)(G_PI / 180);
}

static float to_degrees(float radians) {
    return radians * (float)(180 / G_PI);
}

static float inverse_sqrt(float x) {
    return 1 / sqrtf(x);
}

static float fract(float x) {
    return x - floorf(x);
}

static float angle_of(float y, float x) {
    return y == 0 && x == 0 ? NAN : atan2f(y, x);
}

static float power(float base, float exponent) {
    if (base < 0 || (base == 0 && exponent <= 0))
        return NAN;
    return powf(base, exponent);
}

static float modulo(float x, float y) {
    return x - y * floorf(x / y);
}

static float step(float edge, float x) {
    return x < edge ? 0 : 1;
}

static float product(float x, float y) {
    return x * y;
}

static float mix(float x, float y, float t) {
    return x * (1 - t) + y * t;
}

static float smoothstep(float low, float high, float x) {
    if (low >= high)
        return NAN;
    float t = glm_clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

static double sign(double x) {
    if (x == 0)
        return 0;
    return x > 0 ? 1 : -1;
}

static double minimum(double x, double y) {
    return MIN(x, y);
}

static double maximum(double x, double y) {
    return MAX(x, y);
}

static double clamp(double x, double low, double high) {
    return low > high ? NAN : CLAMP(x, low, high);
}

static double less(double x, double y) {
    return x < y;
}

static double less_equal(double x, double y) {
    return x <= y;
}

static double greater(double x, double y) {
    return x > y;
}

static double greater_equal(double x, double y) {
    return x >= y;
}

static double equal(double x, double y) {
    return x == y;
}

static double not_equal(double x, double y) {
    return x != y;
}

static double logical_not(double x) {
    return x == 0;
}

static double is_nan(double x) {
    return isnan(x) != 0;
}

static double is_infinite(double x) {
    return isinf(x) != 0;
}

const gim_builtin gim_componentwise_builtins[] = {
    {.name = "radians", .arity = 1, .rounded1 = to_radians},
    {.name = "degrees", .arity = 1, .rounded1 = to_degrees},
    {.name = "sin", .arity = 1, .rounded1 = sinf},
    {.name = "cos", .arity = 1, .rounded1 = cosf},
    {.name = "tan", .arity = 1, .rounded1 = tanf},
    {.name = "asin", .arity = 1, .rounded1 = asinf},
    {.name = "acos", .arity = 1, .rounded1 = acosf},
    {.name = "atan", .arity = 1, .rounded1 = atanf},
    {.name = "sinh", .arity = 1, .rounded1 = sinhf},
    {.name = "cosh", .arity = 1, .rounded1 = coshf},
    {.name = "tanh", .arity = 1, .rounded1 = tanhf},
    {.name = "asinh", .arity = 1, .rounded1 = asinhf},
    {.name = "acosh", .arity = 1, .rounded1 = acoshf},
    {.name = "atanh", .arity = 1, .rounded1 = atanhf},
    {.name = "exp", .arity = 1, .rounded1 = expf},
    {.name = "log", .arity = 1, .rounded1 = logf},
    {.name = "exp2", .arity = 1, .rounded1 = exp2f},
    {.name = "log2", .arity = 1, .rounded1 = log2f},
    {.name = "sqrt", .arity = 1, .rounded1 = sqrtf},
    {.name = "inversesqrt", .arity = 1, .rounded1 = inverse_sqrt},
    {.name = "floor", .arity = 1, .rounded1 = floorf},
    {.name = "trunc", .arity = 1, .rounded1 = truncf},
    {.name = "round", .arity = 1, .rounded1 = rintf},
    {.name = "roundEven", .arity = 1, .rounded1 = rintf},
    {.name = "ceil", .arity = 1, .rounded1 = ceilf},
    {.name = "fract", .arity = 1, .rounded1 = fract},
    {.name = "atan", .arity = 2, .rounded2 = angle_of},
    {.name = "pow", .arity = 2, .rounded2 = power},
    {.name = "mod", .arity = 2, .rounded2 = modulo},
    {.name = "step", .arity = 2, .rounded2 = step},
    {.name = "matrixCompMult", .arity = 2, .takes_matrices = true, .rounded2 = product},
    {.name = "mix", .arity = 3, .rounded3 = mix},
    {.name = "smoothstep", .arity = 3, .rounded3 = smoothstep},
    {.name = "abs", .arity = 1, .takes = GIM_TAKES_NUMBERS, .exact1 = fabs},
    {.name = "sign", .arity = 1, .takes = GIM_TAKES_NUMBERS, .exact1 = sign},
    {.name = "min", .arity = 2, .takes = GIM_TAKES_NUMBERS, .exact2 = minimum},
    {.name = "max", .arity = 2, .takes = GIM_TAKES_NUMBERS, .exact2 = maximum},
    {.name = "clamp", .arity = 3, .takes = GIM_TAKES_NUMBERS, .exact3 = clamp},
    {.name = "lessThan",
     .arity = 2,
     .takes = GIM_TAKES_NUMBERS,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = less},
    {.name = "lessThanEqual",
     .arity = 2,
     .takes = GIM_TAKES_NUMBERS,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = less_equal},
    {.name = "greaterThan",
     .arity = 2,
     .takes = GIM_TAKES_NUMBERS,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = greater},
    {.name = "greaterThanEqual",
     .arity = 2,
     .takes = GIM_TAKES_NUMBERS,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = greater_equal},
    {.name = "equal",
     .arity = 2,
     .takes = GIM_TAKES_ANY,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = equal},
    {.name = "notEqual",
     .arity = 2,
     .takes = GIM_TAKES_ANY,
     .gives = GIM_GIVES_BOOLS,
     .exact2 = not_equal},
    {.name = "not", .arity = 1, .takes = GIM_TAKES_BOOLS, .exact1 = logical_not},
    {.name = "isnan", .arity = 1, .gives = GIM_GIVES_BOOLS, .exact1 = is_nan},
    {.name = "isinf", .arity = 1, .gives = GIM_GIVES_BOOLS, .exact1 = is_infinite},
    {0},
};
