/* Finds a built-in function, converts its arguments, and calls it. */
#include "compile/constants/builtins.h"

static const gim_builtin *const TABLES[] = {
    gim_componentwise_builtins,
    gim_geometric_builtins,
    gim_packing_builtins,
};

static const gim_builtin *find_builtin(const char *name, int arity) {
    for (int i = 0; i < GIM_COUNT(TABLES); i++) {
        for (const gim_builtin *builtin = TABLES[i]; builtin->name; builtin++) {
            /* Every call in a shader is looked up, so the cheap tests come first. */
            if (builtin->arity == arity && builtin->name[0] == name[0] &&
                gim_equal(builtin->name, name))
                return builtin;
        }
    }
    return NULL;
}

bool gim_is_constant_function(const char *name, int count) {
    return find_builtin(name, count) != NULL;
}

/* The scalar type that implicit conversions can bring all the values to, if there is one. */
static gim_scalar common_scalar(const gim_value *values, int count) {
    gim_value widest = values[0];
    for (int i = 1; i < count; i++)
        gim_promote(&widest, values[i].scalar);
    return widest.scalar;
}

static gim_scalar argument_scalar(const gim_builtin *builtin, const gim_value *arguments) {
    switch (builtin->takes) {
    case GIM_TAKES_FLOATS: return GIM_FLOAT;
    case GIM_TAKES_INTS: return GIM_INT;
    case GIM_TAKES_UINTS: return GIM_UINT;
    case GIM_TAKES_BOOLS: return GIM_BOOL;
    default: return common_scalar(arguments, builtin->arity);
    }
}

static gim_scalar result_scalar(const gim_builtin *builtin, const gim_value *arguments) {
    switch (builtin->gives) {
    case GIM_GIVES_FLOATS: return GIM_FLOAT;
    case GIM_GIVES_INTS: return GIM_INT;
    case GIM_GIVES_UINTS: return GIM_UINT;
    case GIM_GIVES_BOOLS: return GIM_BOOL;
    default: return arguments[0].scalar;
    }
}

/* Converts the arguments to one scalar type. False if the function does not take them. */
static bool convert_arguments(const gim_builtin *builtin, gim_value *arguments) {
    gim_scalar scalar = argument_scalar(builtin, arguments);
    if (builtin->takes == GIM_TAKES_NUMBERS && scalar == GIM_BOOL)
        return false;
    for (int i = 0; i < builtin->arity; i++) {
        if (gim_value_is_matrix(&arguments[i]) != builtin->takes_matrices)
            return false;
        if (!gim_promote(&arguments[i], scalar))
            return false;
    }
    return true;
}

static double compute_component(const gim_builtin *builtin, const gim_value *arguments, int index) {
    double x[GIM_MAX_BUILTIN_ARITY] = {0};
    for (int i = 0; i < builtin->arity; i++)
        x[i] = gim_value_component(&arguments[i], index);
    if (builtin->rounded1)
        return builtin->rounded1((float)x[0]);
    if (builtin->rounded2)
        return builtin->rounded2((float)x[0], (float)x[1]);
    if (builtin->rounded3)
        return builtin->rounded3((float)x[0], (float)x[1], (float)x[2]);
    if (builtin->exact1)
        return builtin->exact1(x[0]);
    if (builtin->exact2)
        return builtin->exact2(x[0], x[1]);
    return builtin->exact3(x[0], x[1], x[2]);
}

/* Any argument may be a scalar. The others must have the same dimensions, as the result will. */
static bool apply_to_components(const gim_builtin *builtin, const gim_value *arguments,
                                gim_value *result) {
    for (int i = 0; i < builtin->arity; i++) {
        if (gim_value_is_scalar(result))
            result->rows = arguments[i].rows;
        if (!gim_value_is_scalar(&arguments[i]) && !gim_same_dimensions(&arguments[i], result))
            return false;
    }
    result->scalar = result_scalar(builtin, arguments);
    for (int i = 0; i < gim_value_size(result); i++)
        result->data[i] = compute_component(builtin, arguments, i);
    return true;
}

/* The form of mix() whose third argument holds bools, which select between the other two. */
static gim_outcome mix_by_bools(gim_value if_false, gim_value if_true, const gim_value *selector,
                                gim_value *result) {
    if (!gim_same_dimensions(&if_false, selector) || !gim_same_dimensions(&if_true, selector))
        return GIM_MISTYPED;
    if (!gim_promote_pair(&if_false, &if_true))
        return GIM_MISTYPED;
    *result = if_false;
    for (int i = 0; i < result->rows; i++)
        if (selector->data[i] != 0)
            result->data[i] = if_true.data[i];
    return GIM_COMPUTED;
}

gim_outcome gim_call_function(const char *name, const gim_value *arguments, int count,
                              gim_value *result) {
    if (gim_equal(name, "mix") && arguments[2].scalar == GIM_BOOL)
        return mix_by_bools(arguments[0], arguments[1], &arguments[2], result);

    const gim_builtin *builtin = find_builtin(name, count);
    gim_value converted[GIM_MAX_BUILTIN_ARITY] = {0};
    memcpy(converted, arguments, count * sizeof *arguments);
    if (!convert_arguments(builtin, converted))
        return GIM_MISTYPED;
    *result = converted[0];
    bool fits = builtin->whole ? builtin->whole(converted, result)
                               : apply_to_components(builtin, converted, result);
    return fits ? gim_outcome_of(result) : GIM_MISTYPED;
}
