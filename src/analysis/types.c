#include "analysis/types.h"

#include "base/value.h"

static const char *const SAMPLERS[] = {"sampler2D", "sampler3D", "samplerCube"};

static bool is_unfollowed_type(const char *name) {
    static const char *const PREFIXES[] = {"sampler", "isampler", "usampler",
                                           "image",   "iimage",   "uimage"};
    for (int i = 0; i < GIM_COUNT(PREFIXES); i++) {
        const char *rest = g_str_has_prefix(name, PREFIXES[i]) ? name + strlen(PREFIXES[i]) : "";
        if (gim_one_of(rest, "1D 2D 3D Cube 2DRect Buffer 2DMS 1DArray 2DArray CubeArray 1DShadow "
                             "2DShadow CubeShadow 2DArrayShadow"))
            return true;
    }
    return gim_one_of(name, "double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 atomic_uint");
}

bool gim_builtin_type(const char *name, gim_glsl_type *type) {
    *type = (gim_glsl_type){.kind = GIM_TYPE_UNKNOWN};
    gim_type numeric;
    if (gim_type_from_name(name, &numeric))
        *type = gim_numeric_type(numeric.scalar, numeric.rows, numeric.columns);
    else if (gim_equal(name, "void"))
        type->kind = GIM_TYPE_VOID;
    for (int i = 0; i < GIM_COUNT(SAMPLERS); i++)
        if (gim_equal(name, SAMPLERS[i]))
            *type = (gim_glsl_type){.kind = GIM_TYPE_SAMPLER, .sampler = SAMPLERS[i]};
    return gim_type_is_known(*type) || is_unfollowed_type(name);
}

static char *element_name(gim_glsl_type type) {
    switch (type.kind) {
    case GIM_TYPE_VOID: return g_strdup("void");
    case GIM_TYPE_NUMERIC:
        return gim_type_name(
            (gim_type){.scalar = type.scalar, .rows = type.rows, .columns = type.columns});
    case GIM_TYPE_SAMPLER: return g_strdup(type.sampler);
    case GIM_TYPE_STRUCT: return g_strdup(type.structure->name);
    default: return g_strdup("?");
    }
}

char *gim_glsl_type_name(gim_glsl_type type) {
    g_autofree char *element = element_name(type);
    GString *name = g_string_new(element);
    for (int i = 0; i < type.dimensions; i++)
        g_string_append(name, "[]");
    return g_string_free(name, false);
}

bool gim_types_equal(gim_glsl_type a, gim_glsl_type b) {
    return a.kind == b.kind && a.scalar == b.scalar && a.rows == b.rows && a.columns == b.columns &&
           a.sampler == b.sampler && a.structure == b.structure && a.dimensions == b.dimensions;
}

bool gim_type_converts(gim_glsl_type from, gim_glsl_type to) {
    if (!gim_type_is_known(from) || !gim_type_is_known(to))
        return true;
    if (gim_type_is_numeric(from) && gim_type_is_numeric(to)) {
        bool is_from_int = from.scalar == GIM_INT && to.scalar != GIM_BOOL;
        bool is_from_uint = from.scalar == GIM_UINT && to.scalar == GIM_FLOAT;
        if (is_from_int || is_from_uint)
            from.scalar = to.scalar;
    }
    return gim_types_equal(from, to);
}
