/* Finds where non-finite values and undefined calls come from, by routing each floating-point
 * operation of the user's through the functions in host/instrument/nan.glsl. */
#include <GLSL.std.450.h>

#include "compile/instrument/job.h"
#include "compile/instrument/records.h"
#include "glsl/source.h"

/* The conditions under which GLSL leaves a call undefined. */
typedef enum {
    ALWAYS_DEFINED,
    GIM_IF_BAD_POWER,
    GIM_IF_ZERO_VECTOR,
    GIM_IF_BAD_EDGES,
    GIM_IF_NEGATIVE,
    GIM_IF_NOT_POSITIVE,
    GIM_IF_BEYOND_ONE,
    GIM_IF_ORIGIN,
    GIM_IF_BAD_BOUNDS,
} condition;

typedef struct {
    uint32_t code; /* an opcode, or the number of an extended instruction */
    const char *name;
    condition undefined_if;
} operation;

static const operation CORE[] = {
    {.code = SpvOpFAdd, .name = "+"},
    {.code = SpvOpFSub, .name = "-"},
    {.code = SpvOpFMul, .name = "*"},
    {.code = SpvOpFDiv, .name = "/"},
    {.code = SpvOpFMod, .name = "mod"},
    {.code = SpvOpFNegate, .name = "-"},
    {.code = SpvOpDot, .name = "dot"},
    {.code = SpvOpVectorTimesScalar, .name = "*"},
    {.code = SpvOpMatrixTimesScalar, .name = "*"},
    {.code = SpvOpVectorTimesMatrix, .name = "*"},
    {.code = SpvOpMatrixTimesVector, .name = "*"},
    {.code = SpvOpMatrixTimesMatrix, .name = "*"},
    {.code = SpvOpOuterProduct, .name = "outerProduct"},
    {.code = SpvOpBitcast, .name = "uintBitsToFloat"},
    {.code = SpvOpDPdx, .name = "dFdx"},
    {.code = SpvOpDPdy, .name = "dFdy"},
    {.code = SpvOpFwidth, .name = "fwidth"},
    {.code = SpvOpImageFetch, .name = "texelFetch"},
    {.code = SpvOpImageSampleImplicitLod, .name = "texture"},
    {.code = SpvOpImageSampleExplicitLod, .name = "texture"},
    {.code = SpvOpImageSampleProjImplicitLod, .name = "textureProj"},
    {.code = SpvOpImageSampleProjExplicitLod, .name = "textureProj"},
    {.code = SpvOpImageGather, .name = "textureGather"},
};

static const operation EXTENDED[] = {
    {.code = GLSLstd450Pow, .name = "pow", .undefined_if = GIM_IF_BAD_POWER},
    {.code = GLSLstd450Normalize, .name = "normalize", .undefined_if = GIM_IF_ZERO_VECTOR},
    {.code = GLSLstd450SmoothStep, .name = "smoothstep", .undefined_if = GIM_IF_BAD_EDGES},
    {.code = GLSLstd450Sqrt, .name = "sqrt", .undefined_if = GIM_IF_NEGATIVE},
    {.code = GLSLstd450InverseSqrt, .name = "inversesqrt", .undefined_if = GIM_IF_NOT_POSITIVE},
    {.code = GLSLstd450Log, .name = "log", .undefined_if = GIM_IF_NOT_POSITIVE},
    {.code = GLSLstd450Log2, .name = "log2", .undefined_if = GIM_IF_NOT_POSITIVE},
    {.code = GLSLstd450Asin, .name = "asin", .undefined_if = GIM_IF_BEYOND_ONE},
    {.code = GLSLstd450Acos, .name = "acos", .undefined_if = GIM_IF_BEYOND_ONE},
    {.code = GLSLstd450Atan2, .name = "atan", .undefined_if = GIM_IF_ORIGIN},
    {.code = GLSLstd450FClamp, .name = "clamp", .undefined_if = GIM_IF_BAD_BOUNDS},
    {.code = GLSLstd450Atan, .name = "atan"},
    {.code = GLSLstd450Sin, .name = "sin"},
    {.code = GLSLstd450Cos, .name = "cos"},
    {.code = GLSLstd450Tan, .name = "tan"},
    {.code = GLSLstd450Sinh, .name = "sinh"},
    {.code = GLSLstd450Cosh, .name = "cosh"},
    {.code = GLSLstd450Tanh, .name = "tanh"},
    {.code = GLSLstd450Asinh, .name = "asinh"},
    {.code = GLSLstd450Acosh, .name = "acosh"},
    {.code = GLSLstd450Atanh, .name = "atanh"},
    {.code = GLSLstd450Exp, .name = "exp"},
    {.code = GLSLstd450Exp2, .name = "exp2"},
    {.code = GLSLstd450Fract, .name = "fract"},
    {.code = GLSLstd450Floor, .name = "floor"},
    {.code = GLSLstd450Ceil, .name = "ceil"},
    {.code = GLSLstd450Round, .name = "round"},
    {.code = GLSLstd450RoundEven, .name = "roundEven"},
    {.code = GLSLstd450Modf, .name = "modf"},
    {.code = GLSLstd450ModfStruct, .name = "modf"},
    {.code = GLSLstd450Frexp, .name = "frexp"},
    {.code = GLSLstd450FrexpStruct, .name = "frexp"},
    {.code = GLSLstd450Ldexp, .name = "ldexp"},
    {.code = GLSLstd450FSign, .name = "sign"},
    {.code = GLSLstd450Trunc, .name = "trunc"},
    {.code = GLSLstd450FAbs, .name = "abs"},
    {.code = GLSLstd450FMin, .name = "min"},
    {.code = GLSLstd450FMax, .name = "max"},
    {.code = GLSLstd450FMix, .name = "mix"},
    {.code = GLSLstd450Length, .name = "length"},
    {.code = GLSLstd450Distance, .name = "distance"},
    {.code = GLSLstd450Cross, .name = "cross"},
    {.code = GLSLstd450FaceForward, .name = "faceforward"},
    {.code = GLSLstd450Reflect, .name = "reflect"},
    {.code = GLSLstd450Refract, .name = "refract"},
    {.code = GLSLstd450Determinant, .name = "determinant"},
    {.code = GLSLstd450MatrixInverse, .name = "inverse"},
    {.code = GLSLstd450Radians, .name = "radians"},
    {.code = GLSLstd450Degrees, .name = "degrees"},
    {.code = GLSLstd450Fma, .name = "fma"},
    {.code = GLSLstd450UnpackHalf2x16, .name = "unpackHalf2x16"},
};

typedef struct {
    gim_module *module;
    GPtrArray *code;
    uint32_t operand, result, check, watch, show; /* the functions gim_nan_operand and so on */
    uint32_t untag;                               /* 0 unless tags are finite */
    uint32_t float_type, vec4_type, uint_type, void_type;
} tagger;

/* A floating-point value as up to four columns, each widened to a vec4. */
typedef struct {
    gim_type type;
    uint32_t columns[4];
} wide_value;

/* The floating-point operands of one operation. */
typedef struct {
    wide_value values[3];
    int count;
    uint32_t worst; /* the id of the bits of the least finite component among them */
} wide_operands;

/* Among the operands of OpExtInst. */
enum { SECOND_ARGUMENT = 3 };

#define EMIT(t, op, type, ...) GIM_EMIT((t)->module, (t)->code, op, type, __VA_ARGS__)
#define CALL(t, type, ...) EMIT(t, SpvOpFunctionCall, type, __VA_ARGS__)

static const operation *find_in(const operation *table, int count, uint32_t code) {
    for (int i = 0; i < count; i++)
        if (table[i].code == code)
            return &table[i];
    return NULL;
}

/* NULL for an instruction that is not checked. */
static const operation *identify(const gim_instruction *instruction) {
    if (instruction->op == SpvOpExtInst)
        return find_in(EXTENDED, GIM_COUNT(EXTENDED), instruction->operands[1]);
    return find_in(CORE, GIM_COUNT(CORE), instruction->op);
}

/* Whether the type is a scalar, vector or matrix of floats. If so, it fills in `type`. */
static bool is_floating(const gim_module *module, uint32_t type_id, gim_type *type) {
    if (!type_id || !gim_module_type(module, type_id, type))
        return false;
    return type->scalar == GIM_FLOAT && !type->length;
}

static uint32_t column_type(const tagger *t, gim_type type) {
    return gim_module_vector_type(t->module, t->float_type, type.rows);
}

/* Repeats the last component, which changes no check and costs nothing once inlined. */
static uint32_t widen_column(const tagger *t, uint32_t column, int rows) {
    if (rows == 1)
        return EMIT(t, SpvOpCompositeConstruct, t->vec4_type, column, column, column, column);
    uint32_t last = rows - 1;
    return EMIT(t, SpvOpVectorShuffle, t->vec4_type, column, column, 0, 1, MIN(2, last), last);
}

/* False for a value that is not made of floats. */
static bool widen(const tagger *t, uint32_t id, wide_value *wide) {
    if (!is_floating(t->module, gim_type_id(t->module, id), &wide->type))
        return false;
    for (int i = 0; i < wide->type.columns; i++) {
        uint32_t column = id;
        if (wide->type.columns > 1)
            column = EMIT(t, SpvOpCompositeExtract, column_type(t, wide->type), id, i);
        wide->columns[i] = widen_column(t, column, wide->type.rows);
    }
    return true;
}

static uint32_t narrow_column(const tagger *t, uint32_t column, gim_type type) {
    if (type.rows == 1)
        return EMIT(t, SpvOpCompositeExtract, t->float_type, column, 0);
    const uint32_t operands[] = {column, column, 0, 1, 2, 3};
    return gim_emit_value(t->module, t->code, SpvOpVectorShuffle, column_type(t, type), operands,
                          2 + type.rows);
}

/* The reverse of widen. Returns the id of the value, whose type is `type_id`. */
static uint32_t narrow(const tagger *t, const wide_value *wide, uint32_t type_id) {
    uint32_t columns[4] = {0};
    for (int i = 0; i < wide->type.columns; i++)
        columns[i] = narrow_column(t, wide->columns[i], wide->type);
    if (wide->type.columns == 1)
        return columns[0];
    return gim_emit_value(t->module, t->code, SpvOpCompositeConstruct, type_id, columns,
                          wide->type.columns);
}

static bool is_extended(const gim_instruction *instruction, uint32_t number) {
    return instruction->op == SpvOpExtInst && instruction->operands[1] == number;
}

/* The exponent of ldexp() becomes a float, so that a report shows it. */
static uint32_t operand_to_show(const tagger *t, const gim_instruction *instruction, int index) {
    uint32_t id = instruction->operands[index];
    if (is_extended(instruction, GLSLstd450Ldexp) && index == SECOND_ARGUMENT)
        return EMIT(t, SpvOpConvertSToF, instruction->type, id);
    return id;
}

static wide_operands read_operands(const tagger *t, const gim_instruction *instruction) {
    wide_operands operands = {.worst = gim_module_uint(t->module, 0)};
    for (int i = 0; i < instruction->count && operands.count < GIM_COUNT(operands.values); i++) {
        wide_value *value = &operands.values[operands.count];
        if (!instruction->is_id[i] || !widen(t, operand_to_show(t, instruction, i), value))
            continue;
        for (int column = 0; column < value->type.columns; column++)
            operands.worst =
                CALL(t, t->uint_type, t->operand, operands.worst, value->columns[column]);
        operands.count++;
    }
    return operands;
}

/* The GLSL function takes three operands, so the last is repeated if there are fewer. */
static void check_defined(const tagger *t, uint32_t site, condition undefined_if,
                          const wide_operands *operands) {
    if (undefined_if == ALWAYS_DEFINED || operands->count == 0)
        return;
    const wide_value *values = operands->values;
    int last = operands->count - 1;
    CALL(t, t->void_type, t->check, site, gim_module_uint(t->module, undefined_if),
         values[0].columns[0], values[MIN(1, last)].columns[0], values[last].columns[0]);
}

static void record(const tagger *t, uint32_t site, gim_role role, const wide_value *wide) {
    uint32_t role_id = gim_module_uint(t->module, role);
    uint32_t rows = gim_module_uint(t->module, wide->type.rows);
    uint32_t columns = gim_module_uint(t->module, wide->type.columns);
    const uint32_t *c = wide->columns;
    int last = wide->type.columns - 1;
    CALL(t, t->void_type, t->show, site, role_id, rows, columns, c[0], c[MIN(1, last)],
         c[MIN(2, last)], c[last]);
}

/* Whether the instruction at most moves floats about, and so carries their tags along. */
static bool only_copies(SpvOp op) {
    switch (op) {
    case SpvOpVariable:
    case SpvOpStore:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCopyObject:
    case SpvOpTranspose:
    case SpvOpVectorShuffle:
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert: return true;
    default: return false;
    }
}

/* Appends an instruction of the user's. If tags are finite, it computes with NaN in their place. */
static void append_untagged(const tagger *t, gim_instruction *instruction) {
    bool computes_with_tags = t->untag && !only_copies(instruction->op);
    for (int i = 0; computes_with_tags && i < instruction->count; i++) {
        uint32_t id = instruction->operands[i];
        wide_value value;
        if (!instruction->is_id[i] || !widen(t, id, &value))
            continue;
        for (int column = 0; column < value.type.columns; column++)
            value.columns[column] = CALL(t, t->vec4_type, t->untag, value.columns[column]);
        instruction->operands[i] = narrow(t, &value, gim_type_id(t->module, id));
    }
    g_ptr_array_add(t->code, instruction);
}

/* One operation that is being checked. */
typedef struct {
    uint32_t site; /* the id of its number */
    wide_operands operands;
    bool is_watched;
} checked_operation;

/* Returns the id of a result with its NaNs tagged. One that is not made of floats stays. */
static uint32_t tag(const tagger *t, const checked_operation *checked, uint32_t id) {
    wide_value result;
    if (!widen(t, id, &result))
        return id;
    const wide_operands *operands = &checked->operands;
    for (int i = 0; i < result.type.columns; i++)
        result.columns[i] =
            CALL(t, t->vec4_type, t->result, checked->site, operands->worst, result.columns[i]);
    if (checked->is_watched) {
        for (int i = 0; i < operands->count; i++)
            record(t, checked->site, GIM_ROLE_OPERAND, &operands->values[i]);
        record(t, checked->site, GIM_ROLE_RESULT, &result);
    }
    return narrow(t, &result, gim_type_id(t->module, id));
}

/* Newer versions of glslang have modf() and frexp() return both their results in a struct. */
static bool returns_pair(const gim_instruction *instruction) {
    return is_extended(instruction, GLSLstd450ModfStruct) ||
           is_extended(instruction, GLSLstd450FrexpStruct);
}

static uint32_t tag_pair(const tagger *t, const checked_operation *checked, uint32_t id) {
    const gim_instruction *type = gim_type_of(t->module, id);
    uint32_t first = tag(t, checked, EMIT(t, SpvOpCompositeExtract, type->operands[0], id, 0));
    uint32_t second = tag(t, checked, EMIT(t, SpvOpCompositeExtract, type->operands[1], id, 1));
    return EMIT(t, SpvOpCompositeConstruct, type->id, first, second);
}

static void tag_variable(const tagger *t, const checked_operation *checked, uint32_t pointer) {
    uint32_t value = EMIT(t, SpvOpLoad, gim_pointee(t->module, pointer), pointer);
    uint32_t tagged = tag(t, checked, value);
    EMIT(t, SpvOpStore, 0, pointer, tagged);
}

/* Appends an operation and the code around it. Its users then get the tagged result. */
static void check_operation(const tagger *t, gim_instruction *instruction, condition undefined_if,
                            uint32_t number, bool is_watched) {
    gim_module *module = t->module;
    checked_operation checked = {.site = gim_module_uint(module, number),
                                 .operands = read_operands(t, instruction),
                                 .is_watched = is_watched};
    uint32_t public_id = gim_module_release_id(module, instruction);
    append_untagged(t, instruction);
    if (is_watched)
        CALL(t, t->void_type, t->watch);
    if (!t->untag)
        check_defined(t, checked.site, undefined_if, &checked.operands);

    uint32_t tagged = returns_pair(instruction) ? tag_pair(t, &checked, instruction->id)
                                                : tag(t, &checked, instruction->id);
    gim_module_set_id(module, gim_module_get(module, tagged), public_id);
    if (is_extended(instruction, GLSLstd450Modf))
        tag_variable(t, &checked, instruction->operands[SECOND_ARGUMENT]);
}

static bool is_users(const GArray *tokens, const gim_instruction *instruction) {
    if (instruction->token < 0 || instruction->token >= (int)tokens->len)
        return false;
    return g_array_index(tokens, gim_token, instruction->token).source->kind != GIM_SOURCE_HOST;
}

static bool is_watched(const gim_instrument_options *options, int number) {
    for (int i = 0; i < GIM_MAX_WATCHED; i++)
        if (options->watched[i] == number)
            return true;
    return false;
}

static tagger new_tagger(gim_module *module) {
    tagger t = {.module = module,
                .code = g_ptr_array_new(),
                .operand = gim_module_find(module, "gim_nan_operand"),
                .result = gim_module_find(module, "gim_nan_result"),
                .untag = gim_module_find(module, "gim_nan_untag"),
                .check = gim_module_find(module, "gim_nan_check"),
                .watch = gim_module_find(module, "gim_nan_watch"),
                .show = gim_module_find(module, "gim_nan_show")};
    t.float_type = gim_module_float_type(module);
    t.vec4_type = gim_module_vector_type(module, t.float_type, 4);
    t.uint_type = gim_module_uint_type(module);
    t.void_type = gim_module_global(module, SpvOpTypeVoid, 0, NULL, 0);
    return t;
}

static void rewrite(const gim_instrument_job *job) {
    tagger t = new_tagger(job->module);
    GIM_EACH_POINTER (gim_instruction, instruction, job->module->code) {
        if (!is_users(job->tokens, instruction)) {
            g_ptr_array_add(t.code, instruction);
            continue;
        }
        const operation *known = identify(instruction);
        gim_type type;
        if (!known ||
            !(returns_pair(instruction) || is_floating(job->module, instruction->type, &type))) {
            append_untagged(&t, instruction);
            continue;
        }
        gim_site noted = {.token = instruction->token, .name = g_strdup(known->name)};
        g_array_append_val(job->operations, noted);
        int number = (int)job->operations->len;
        check_operation(&t, instruction, known->undefined_if, number,
                        is_watched(job->options, number));
    }
    gim_module_set_code(job->module, t.code);
}

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_MAGNITUDE_BITS);
    GIM_SHARE(defines, GIM_INFINITY_BITS);
    GIM_SHARE(defines, GIM_NAN_BITS);
    GIM_SHARE(defines, GIM_MAX_TAG);
    GIM_SHARE(defines, GIM_IF_BAD_POWER);
    GIM_SHARE(defines, GIM_IF_ZERO_VECTOR);
    GIM_SHARE(defines, GIM_IF_BAD_EDGES);
    GIM_SHARE(defines, GIM_IF_NEGATIVE);
    GIM_SHARE(defines, GIM_IF_NOT_POSITIVE);
    GIM_SHARE(defines, GIM_IF_BEYOND_ONE);
    GIM_SHARE(defines, GIM_IF_ORIGIN);
    GIM_SHARE(defines, GIM_IF_BAD_BOUNDS);
}

const gim_instrument GIM_INSTRUMENT_NAN = {
    .name = "nan",
    .glsl = "instrument/nan.glsl",
    .output = "gim_nan_summary(color)",
    .keep = "gim_keep_nan();",
    .define = define,
    .rewrite = rewrite,
};

static void define_finite(const gim_instrument_options *options, GPtrArray *defines) {
    g_ptr_array_add(defines, g_strdup("GIM_FINITE_TAGS"));
    define(options, defines);
}

const gim_instrument GIM_INSTRUMENT_FINITE_NAN = {
    .name = "finite nan",
    .glsl = "instrument/nan.glsl",
    .output = "gim_nan_summary(color)",
    .keep = "gim_keep_nan();",
    .define = define_finite,
    .rewrite = rewrite,
};
