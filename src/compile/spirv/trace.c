/* Routes every floating-point operation of the user's through the helpers in host/trace.glsl. */
#include <GLSL.std.450.h>

#include "compile/spirv/passes.h"
#include "compile/translation.h"

/* The conditions under which GLSL leaves a call undefined, as host/trace.glsl numbers them. */
typedef enum {
    ALWAYS_DEFINED,
    POWER,
    ZERO_VECTOR,
    EDGES,
    NEGATIVE,
    NOT_POSITIVE,
    BEYOND_ONE,
    ORIGIN,
    BOUNDS,
} rule;

typedef struct {
    uint32_t code;
    const char *name;
    rule rule;
} operation;

static const operation CORE[] = {
    {SpvOpFAdd, "+"},
    {SpvOpFSub, "-"},
    {SpvOpFMul, "*"},
    {SpvOpFDiv, "/"},
    {SpvOpFMod, "mod"},
    {SpvOpFNegate, "-"},
    {SpvOpDot, "dot"},
    {SpvOpVectorTimesScalar, "*"},
    {SpvOpMatrixTimesScalar, "*"},
    {SpvOpVectorTimesMatrix, "*"},
    {SpvOpMatrixTimesVector, "*"},
    {SpvOpMatrixTimesMatrix, "*"},
    {SpvOpOuterProduct, "outerProduct"},
    {SpvOpBitcast, "uintBitsToFloat"},
    {SpvOpDPdx, "dFdx"},
    {SpvOpDPdy, "dFdy"},
    {SpvOpFwidth, "fwidth"},
    {SpvOpImageFetch, "texelFetch"},
    {SpvOpImageSampleImplicitLod, "texture"},
    {SpvOpImageSampleExplicitLod, "texture"},
};

static const operation EXTENDED[] = {
    {GLSLstd450Pow, "pow", POWER},
    {GLSLstd450Normalize, "normalize", ZERO_VECTOR},
    {GLSLstd450SmoothStep, "smoothstep", EDGES},
    {GLSLstd450Sqrt, "sqrt", NEGATIVE},
    {GLSLstd450InverseSqrt, "inversesqrt", NOT_POSITIVE},
    {GLSLstd450Log, "log", NOT_POSITIVE},
    {GLSLstd450Log2, "log2", NOT_POSITIVE},
    {GLSLstd450Asin, "asin", BEYOND_ONE},
    {GLSLstd450Acos, "acos", BEYOND_ONE},
    {GLSLstd450Atan2, "atan", ORIGIN},
    {GLSLstd450FClamp, "clamp", BOUNDS},
    {GLSLstd450Atan, "atan"},
    {GLSLstd450Sin, "sin"},
    {GLSLstd450Cos, "cos"},
    {GLSLstd450Tan, "tan"},
    {GLSLstd450Sinh, "sinh"},
    {GLSLstd450Cosh, "cosh"},
    {GLSLstd450Tanh, "tanh"},
    {GLSLstd450Asinh, "asinh"},
    {GLSLstd450Acosh, "acosh"},
    {GLSLstd450Atanh, "atanh"},
    {GLSLstd450Exp, "exp"},
    {GLSLstd450Exp2, "exp2"},
    {GLSLstd450Fract, "fract"},
    {GLSLstd450Floor, "floor"},
    {GLSLstd450Ceil, "ceil"},
    {GLSLstd450Round, "round"},
    {GLSLstd450Trunc, "trunc"},
    {GLSLstd450FAbs, "abs"},
    {GLSLstd450FMin, "min"},
    {GLSLstd450FMax, "max"},
    {GLSLstd450FMix, "mix"},
    {GLSLstd450Length, "length"},
    {GLSLstd450Distance, "distance"},
    {GLSLstd450Cross, "cross"},
    {GLSLstd450Reflect, "reflect"},
    {GLSLstd450Refract, "refract"},
    {GLSLstd450Determinant, "determinant"},
    {GLSLstd450MatrixInverse, "inverse"},
    {GLSLstd450Radians, "radians"},
    {GLSLstd450Degrees, "degrees"},
    {GLSLstd450Fma, "fma"},
    {GLSLstd450UnpackHalf2x16, "unpackHalf2x16"},
};

typedef struct {
    gim_module *module;
    GPtrArray *code;
    uint32_t operand, result, check, watch, show; /* the helpers */
    uint32_t float_type, vec4_type, uint_type, void_type;
} tracer;

/* A floating-point value as up to four columns, each widened to a vec4. */
typedef struct {
    gim_type type;
    uint32_t columns[4];
} wide_value;

static uint32_t emit(const tracer *t, SpvOp op, uint32_t type, const uint32_t *operands,
                     int count) {
    return gim_emit(t->module, t->code, op, type, operands, count)->id;
}

#define EMIT(t, op, type, ...) emit(t, op, type, GIM_WORDS(__VA_ARGS__))
#define CALL(t, type, ...) EMIT(t, SpvOpFunctionCall, type, __VA_ARGS__)

static const operation *identify(const gim_instruction *instruction) {
    bool extended = instruction->op == SpvOpExtInst;
    uint32_t code = extended ? instruction->operands[1] : instruction->op;
    for (int i = 0; i < (extended ? GIM_COUNT(EXTENDED) : GIM_COUNT(CORE)); i++)
        if ((extended ? EXTENDED : CORE)[i].code == code)
            return &(extended ? EXTENDED : CORE)[i];
    return NULL;
}

static bool is_floating(const gim_module *module, uint32_t type_id, gim_type *type) {
    return type_id && gim_module_type(module, type_id, type) && type->scalar == GIM_FLOAT &&
           !type->length;
}

static uint32_t column_type(const tracer *t, gim_type type) {
    return gim_module_vector_type(t->module, t->float_type, type.rows);
}

/* Repeats the last component, which changes no check and costs nothing once inlined. */
static bool widen(const tracer *t, uint32_t id, wide_value *wide) {
    if (!is_floating(t->module, gim_module_get(t->module, id)->type, &wide->type))
        return false;
    uint32_t last = (uint32_t)wide->type.rows - 1;
    for (uint32_t i = 0; i < (uint32_t)wide->type.columns; i++) {
        uint32_t column = wide->type.columns == 1
                              ? id
                              : EMIT(t, SpvOpCompositeExtract, column_type(t, wide->type), id, i);
        wide->columns[i] = last ? EMIT(t, SpvOpVectorShuffle, t->vec4_type, column, column, 0, 1,
                                       MIN(2, last), last)
                                : EMIT(t, SpvOpCompositeConstruct, t->vec4_type, id, id, id, id);
    }
    return true;
}

static void narrow(const tracer *t, const wide_value *wide, uint32_t type) {
    static const uint32_t ROWS[] = {0, 1, 2, 3};
    uint32_t columns[4];
    for (int i = 0; i < wide->type.columns; i++) {
        uint32_t operands[6] = {wide->columns[i], wide->columns[i]};
        memcpy(operands + 2, ROWS, sizeof ROWS);
        columns[i] = wide->type.rows == 1
                         ? EMIT(t, SpvOpCompositeExtract, t->float_type, wide->columns[i], 0)
                         : emit(t, SpvOpVectorShuffle, column_type(t, wide->type), operands,
                                2 + wide->type.rows);
    }
    if (wide->type.columns > 1)
        emit(t, SpvOpCompositeConstruct, type, columns, wide->type.columns);
}

static void show(const tracer *t, uint32_t site, bool is_result, const wide_value *wide) {
    const uint32_t *c = wide->columns;
    int last = wide->type.columns - 1;
    CALL(t, t->void_type, t->show, site, gim_module_uint(t->module, is_result),
         gim_module_uint(t->module, wide->type.rows),
         gim_module_uint(t->module, wide->type.columns), c[0], c[MIN(1, last)], c[MIN(2, last)],
         c[last]);
}

/* The operation takes a new id, and the last instruction added takes over its old one. */
static void trace(const tracer *t, gim_instruction *instruction, rule undefined_when,
                  uint32_t number, bool watched) {
    gim_module *module = t->module;
    uint32_t site = gim_module_uint(module, number);
    uint32_t public_id = gim_module_rename(module, instruction, gim_module_new_id(module));

    wide_value operands[3], result = {0};
    int count = 0;
    uint32_t worst = gim_module_uint(module, 0);
    for (int i = 0; i < instruction->count && count < GIM_COUNT(operands); i++) {
        if (!instruction->is_id[i] || !widen(t, instruction->operands[i], &operands[count]))
            continue;
        for (int column = 0; column < operands[count].type.columns; column++)
            worst = CALL(t, t->uint_type, t->operand, worst, operands[count].columns[column]);
        count++;
    }
    if (watched)
        CALL(t, t->void_type, t->watch);
    if (undefined_when && count)
        CALL(t, t->void_type, t->check, site, gim_module_uint(module, undefined_when),
             operands[0].columns[0], operands[MIN(1, count - 1)].columns[0],
             operands[count - 1].columns[0]);

    widen(t, instruction->id, &result);
    for (int i = 0; i < result.type.columns; i++)
        result.columns[i] = CALL(t, t->vec4_type, t->result, site, worst, result.columns[i]);
    for (int i = 0; watched && i <= count; i++)
        show(t, site, i == count, i == count ? &result : &operands[i]);
    narrow(t, &result, instruction->type);
    gim_module_rename(module, t->code->pdata[t->code->len - 1], public_id);
}

void gim_trace_operations(gim_module *module, const gim_assembled_stage *stage, const int *watched,
                          GArray *operations) {
    uint32_t float_type = gim_module_global(module, SpvOpTypeFloat, 0, GIM_WORDS(32));
    tracer t = {
        module,
        g_ptr_array_new(),
        gim_module_find(module, "gim_trace_operand"),
        gim_module_find(module, "gim_trace_result"),
        gim_module_find(module, "gim_trace_check"),
        gim_module_find(module, "gim_trace_watch"),
        gim_module_find(module, "gim_trace_show"),
        float_type,
        gim_module_vector_type(module, float_type, 4),
        gim_module_uint_type(module),
        gim_module_global(module, SpvOpTypeVoid, 0, NULL, 0),
    };
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        g_ptr_array_add(t.code, instruction);
        const operation *known = identify(instruction);
        gim_type type;
        if (!known || !is_floating(module, instruction->type, &type) ||
            gim_stage_token(stage, instruction->token)->source->kind == GIM_SOURCE_HOST)
            continue;
        gim_operation noted = {instruction->token, g_strdup(known->name)};
        g_array_append_val(operations, noted);
        bool is_watched = false;
        for (int i = 0; i < GIM_MAX_WATCHED; i++)
            is_watched |= watched[i] == (int)operations->len;
        trace(&t, instruction, known->rule, operations->len, is_watched);
    }
    gim_module_set_code(module, t.code);
}
