/* glslang gives an instruction the line of some token among its operands, and which one depends on
 * its version. But instructions come in the order that they run, so the operation is the nearest
 * one above that token that is spelt right, and that no earlier instruction has taken. */
#include "compile/instrument/operations.h"

#include <GLSL.std.450.h>

#include "compile/dialect.h"
#include "compile/instrument/expression_tree.h"

typedef struct {
    uint32_t code; /* an opcode, or the number of an extended instruction */
    const char *name;
    const char *undefined_test;
} operation;

/* Operations on integers are here only to take their own tokens. */
static const operation CORE[] = {
    {.code = SpvOpFAdd, .name = "+"},
    {.code = SpvOpFSub, .name = "-"},
    {.code = SpvOpFMul, .name = "*"},
    {.code = SpvOpFDiv, .name = "/"},
    {.code = SpvOpFMod, .name = "mod"},
    {.code = SpvOpFNegate, .name = "-"},
    {.code = SpvOpIAdd, .name = "+"},
    {.code = SpvOpISub, .name = "-"},
    {.code = SpvOpIMul, .name = "*"},
    {.code = SpvOpSDiv, .name = "/"},
    {.code = SpvOpUDiv, .name = "/"},
    {.code = SpvOpSNegate, .name = "-"},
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
    {.code = GLSLstd450Pow, .name = "pow", .undefined_test = "gim_is_bad_power"},
    {.code = GLSLstd450Normalize, .name = "normalize", .undefined_test = "gim_is_zero_vector"},
    {.code = GLSLstd450SmoothStep, .name = "smoothstep", .undefined_test = "gim_is_bad_edges"},
    {.code = GLSLstd450Sqrt, .name = "sqrt", .undefined_test = "gim_is_negative"},
    {.code = GLSLstd450InverseSqrt, .name = "inversesqrt", .undefined_test = "gim_is_not_positive"},
    {.code = GLSLstd450Log, .name = "log", .undefined_test = "gim_is_not_positive"},
    {.code = GLSLstd450Log2, .name = "log2", .undefined_test = "gim_is_not_positive"},
    {.code = GLSLstd450Asin, .name = "asin", .undefined_test = "gim_is_beyond_one"},
    {.code = GLSLstd450Acos, .name = "acos", .undefined_test = "gim_is_beyond_one"},
    {.code = GLSLstd450Atan2, .name = "atan", .undefined_test = "gim_is_origin"},
    {.code = GLSLstd450FClamp, .name = "clamp", .undefined_test = "gim_is_bad_bounds"},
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
    {.code = GLSLstd450SAbs, .name = "abs"},
    {.code = GLSLstd450SSign, .name = "sign"},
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

static const operation *find_in(const operation *table, int count, uint32_t code) {
    for (int i = 0; i < count; i++)
        if (table[i].code == code)
            return &table[i];
    return NULL;
}

/* NULL for an instruction that is no operation. */
static const operation *identify(const gim_instruction *instruction) {
    if (instruction->op == SpvOpExtInst)
        return find_in(EXTENDED, GIM_COUNT(EXTENDED), instruction->operands[1]);
    return find_in(CORE, GIM_COUNT(CORE), instruction->op);
}

const char *gim_undefined_test(const gim_instruction *instruction) {
    return identify(instruction)->undefined_test;
}

bool gim_returns_pair(const gim_instruction *instruction) {
    return gim_is_extended(instruction, GLSLstd450ModfStruct) ||
           gim_is_extended(instruction, GLSLstd450FrexpStruct);
}

bool gim_is_floating(const gim_module *module, uint32_t type_id, gim_type *type) {
    if (!type_id || !gim_module_type(module, type_id, type))
        return false;
    return type->scalar == GIM_FLOAT && !type->length;
}

bool gim_is_users_instruction(const gim_instrument_job *job, const gim_instruction *instruction) {
    if (instruction->token < 0 || instruction->token >= job->outline->count)
        return false;
    return !gim_outline_is_host(job->outline, instruction->token);
}

typedef struct {
    const gim_outline *outline;
    const int *parents;
    char **lines;   /* by token: what was compiled for it */
    bool *is_taken; /* by token */
    int last_reported, last_found;
} locator;

/* Whether the token is an operator or a call that the token pass has not replaced with its value.
 */
static bool is_computed(const locator *l, int at) {
    if (!gim_outline_is_name(l->outline, at))
        return gim_outline_is(l->outline, at, l->lines[at]);
    return gim_outline_is(l->outline, at + 1, "(") && *l->lines[at + 1];
}

static bool spells(const gim_token *token, const char *name) {
    if (g_str_has_prefix(name, "tex"))
        return g_str_has_prefix(token->text, "tex");
    if (gim_equal(name, "uintBitsToFloat"))
        return g_str_has_suffix(token->text, "intBitsToFloat");
    if (gim_equal(name, "*") && gim_one_of(token->text, "dot matrixCompMult"))
        return true;
    /* "+" is also spelt "+=" and "++". */
    return g_ascii_isalpha(*name) ? gim_token_is(token, name) : *token->text == *name;
}

/* One operator on a matrix becomes an instruction for each column. */
static bool is_later_column(const gim_module *module, const gim_instruction *instruction) {
    for (int i = 0; i < instruction->count && instruction->op != SpvOpExtInst; i++) {
        if (!instruction->is_id[i])
            continue;
        const gim_instruction *operand = gim_module_get(module, instruction->operands[i]);
        if (operand->op == SpvOpCompositeExtract && operand->token == instruction->token &&
            gim_type_of(module, operand->operands[0])->op == SpvOpTypeMatrix)
            return operand->operands[1] > 0;
    }
    return false;
}

static int locate(locator *l, const gim_module *module, const gim_instruction *instruction,
                  const char *name) {
    bool follows_on = instruction->token == l->last_reported;
    if (follows_on && is_later_column(module, instruction))
        return l->last_found;
    for (int at = instruction->token; at; at = l->parents[at])
        if (!l->is_taken[at] && spells(&l->outline->tokens[at], name) && is_computed(l, at))
            return at;
    /* A matrix is divided by multiplying it with a reciprocal. */
    return follows_on ? l->last_found : instruction->token;
}

GHashTable *gim_list_operations(const gim_instrument_job *job) {
    g_autofree int *parents = gim_expression_parents(job->outline);
    g_autofree bool *is_taken = g_new0(bool, job->outline->count);
    g_auto(GStrv) lines = gim_dialect_lines(job->text);
    locator l = {.outline = job->outline, .parents = parents, .lines = lines, .is_taken = is_taken};
    GHashTable *numbers = g_hash_table_new(NULL, NULL);
    GIM_EACH_POINTER (gim_instruction, instruction, job->module->code) {
        const operation *known = identify(instruction);
        if (!known || !gim_is_users_instruction(job, instruction))
            continue;
        gim_type type;
        bool is_floating =
            gim_returns_pair(instruction) || gim_is_floating(job->module, instruction->type, &type);
        if (!is_floating && instruction->op == SpvOpBitcast)
            continue;
        int token = locate(&l, job->module, instruction, known->name);
        l.last_reported = instruction->token;
        l.last_found = token;
        is_taken[token] |= spells(&job->outline->tokens[token], known->name);
        if (!is_floating)
            continue;
        gim_site site = {.token = token, .name = g_strdup(known->name)};
        g_array_append_val(job->operations, site);
        g_hash_table_insert(numbers, instruction, GUINT_TO_POINTER(job->operations->len));
    }
    return numbers;
}
