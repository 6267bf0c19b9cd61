/* Finds where non-finite values and undefined calls come from, by routing floating-point operations
 * of the user's through the functions in host/instrument/nan.glsl and operands.glsl.
 *
 * The driver's compile grows with each operation that is routed so. Each instrument therefore does
 * only one part of the search. */
#include <GLSL.std.450.h>

#include "compile/instrument/operations.h"
#include "compile/instrument/records.h"

typedef enum { NO_TAGS, PAYLOAD_TAGS, FINITE_TAGS } tag_kind;

typedef struct {
    gim_module *module;
    GPtrArray *code;
    tag_kind tags;
    GHashTable *functions; /* the ids of the host's that have been called, by name */
    uint32_t float_type, vec4_type;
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
} wide_operands;

/* Among the operands of OpExtInst. */
enum { SECOND_ARGUMENT = 3 };

#define EMIT(t, op, type, ...) GIM_EMIT((t)->module, (t)->code, op, type, __VA_ARGS__)
#define CALL(t, name, ...)                                                                         \
    EMIT(t, SpvOpFunctionCall, gim_type_id((t)->module, function(t, name)), function(t, name),     \
         __VA_ARGS__)

static uint32_t function(const tagger *t, const char *name) {
    if (!g_hash_table_contains(t->functions, name))
        g_hash_table_insert(t->functions, (char *)name,
                            GUINT_TO_POINTER(gim_module_find(t->module, name)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(t->functions, name));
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
    if (!gim_is_floating(t->module, gim_type_id(t->module, id), &wide->type))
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

/* The exponent of ldexp() becomes a float, so that a report shows it. */
static uint32_t operand_to_show(const tagger *t, const gim_instruction *instruction, int index) {
    uint32_t id = instruction->operands[index];
    if (gim_is_extended(instruction, GLSLstd450Ldexp) && index == SECOND_ARGUMENT)
        return EMIT(t, SpvOpConvertSToF, instruction->type, id);
    return id;
}

static wide_operands read_operands(const tagger *t, const gim_instruction *instruction) {
    wide_operands operands = {.count = 0};
    for (int i = 0; i < instruction->count && operands.count < GIM_COUNT(operands.values); i++)
        if (instruction->is_id[i] &&
            widen(t, operand_to_show(t, instruction, i), &operands.values[operands.count]))
            operands.count++;
    return operands;
}

/* Returns the id of the bits of the least finite component among the operands. */
static uint32_t find_worst(const tagger *t, const wide_operands *operands) {
    uint32_t columns[GIM_COUNT(operands->values) * GIM_COUNT(operands->values[0].columns)];
    int count = 0;
    for (int i = 0; i < operands->count; i++)
        for (int column = 0; column < operands->values[i].type.columns; column++)
            columns[count++] = operands->values[i].columns[column];
    uint32_t worst = gim_module_uint(t->module, 0);
    for (int i = 0; i < count; i += 2)
        worst = CALL(t, "gim_nan_operands", worst, columns[i], columns[MIN(i + 1, count - 1)]);
    return worst;
}

/* Returns the id of a bool. The GLSL function takes three operands, so the last is repeated if
 * there are fewer. */
static uint32_t test_undefined(const tagger *t, const char *test, const wide_operands *operands) {
    if (!test || operands->count == 0)
        return gim_module_bool(t->module, false);
    const wide_value *values = operands->values;
    int last = operands->count - 1;
    return CALL(t, test, values[0].columns[0], values[MIN(1, last)].columns[0],
                values[last].columns[0]);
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
    bool computes_with_tags = t->tags == FINITE_TAGS && !only_copies(instruction->op);
    for (int i = 0; computes_with_tags && i < instruction->count; i++) {
        uint32_t id = instruction->operands[i];
        wide_value value;
        if (!instruction->is_id[i] || !widen(t, id, &value))
            continue;
        for (int column = 0; column < value.type.columns; column++)
            value.columns[column] = CALL(t, "gim_nan_untag", value.columns[column]);
        instruction->operands[i] = narrow(t, &value, gim_type_id(t->module, id));
    }
    g_ptr_array_add(t->code, instruction);
}

/* One operation that is being checked. */
typedef struct {
    bool is_watched;
    wide_operands operands;
    uint32_t number, worst, is_undefined; /* ids */
} checked_operation;

static void record(const tagger *t, const checked_operation *checked, uint32_t condition,
                   gim_role role, const wide_value *wide) {
    uint32_t role_id = gim_module_uint(t->module, role);
    uint32_t rows = gim_module_uint(t->module, wide->type.rows);
    uint32_t columns = gim_module_uint(t->module, wide->type.columns);
    const uint32_t *c = wide->columns;
    int last = wide->type.columns - 1;
    CALL(t, "gim_record_if", condition, checked->number, role_id, rows, columns, c[0],
         c[MIN(1, last)], c[MIN(2, last)], c[last]);
}

static void record_if_at_fault(const tagger *t, const checked_operation *checked,
                               const wide_value *result) {
    uint32_t is_at_fault = checked->is_undefined;
    for (int i = 0; i < result->type.columns; i++)
        is_at_fault = CALL(t, "gim_is_at_fault", is_at_fault, checked->worst, result->columns[i]);
    for (int i = 0; i < checked->operands.count; i++)
        record(t, checked, is_at_fault, GIM_ROLE_OPERAND, &checked->operands.values[i]);
    record(t, checked, is_at_fault, GIM_ROLE_RESULT, result);
}

/* Returns the id of a copy of a result, in which any tags have been set. */
static uint32_t check_result(const tagger *t, const checked_operation *checked, uint32_t id) {
    wide_value result;
    if (!widen(t, id, &result))
        return id;
    if (checked->is_watched)
        record_if_at_fault(t, checked, &result);
    for (int i = 0; t->tags != NO_TAGS && i < result.type.columns; i++)
        result.columns[i] =
            CALL(t, "gim_nan_result", checked->number, checked->worst, result.columns[i]);
    return narrow(t, &result, gim_type_id(t->module, id));
}

static uint32_t check_pair(const tagger *t, const checked_operation *checked, uint32_t id) {
    const gim_instruction *type = gim_type_of(t->module, id);
    uint32_t members[2];
    for (int i = 0; i < GIM_COUNT(members); i++)
        members[i] =
            check_result(t, checked, EMIT(t, SpvOpCompositeExtract, type->operands[i], id, i));
    return EMIT(t, SpvOpCompositeConstruct, type->id, members[0], members[1]);
}

static void check_variable(const tagger *t, const checked_operation *checked, uint32_t pointer) {
    uint32_t value = EMIT(t, SpvOpLoad, gim_pointee(t->module, pointer), pointer);
    uint32_t tagged = check_result(t, checked, value);
    EMIT(t, SpvOpStore, 0, pointer, tagged);
}

/* Appends an operation and the code around it. Its users then get the tagged result. */
static void check_operation(const tagger *t, gim_instruction *instruction, uint32_t number,
                            bool is_watched) {
    gim_module *module = t->module;
    checked_operation checked = {.is_watched = is_watched,
                                 .operands = read_operands(t, instruction),
                                 .number = gim_module_uint(module, number)};
    checked.worst = find_worst(t, &checked.operands);
    if (is_watched)
        checked.is_undefined =
            test_undefined(t, gim_undefined_test(instruction), &checked.operands);
    uint32_t public_id = gim_module_release_id(module, instruction);
    append_untagged(t, instruction);
    uint32_t tagged = gim_returns_pair(instruction) ? check_pair(t, &checked, instruction->id)
                                                    : check_result(t, &checked, instruction->id);
    gim_module_set_id(module, gim_module_get(module, tagged), public_id);
    if (gim_is_extended(instruction, GLSLstd450Modf))
        check_variable(t, &checked, instruction->operands[SECOND_ARGUMENT]);
}

static void note_undefined(const tagger *t, const gim_instruction *instruction, uint32_t number) {
    const char *test = gim_undefined_test(instruction);
    if (!test)
        return;
    wide_operands operands = read_operands(t, instruction);
    uint32_t is_undefined = test_undefined(t, test, &operands);
    CALL(t, "gim_note_undefined", gim_module_uint(t->module, number), is_undefined);
}

static bool is_watched(const gim_instrument_options *options, uint32_t number) {
    for (int i = 0; i < GIM_MAX_WATCHED; i++)
        if (options->watched[i] == (int)number)
            return true;
    return false;
}

static void rewrite(const gim_instrument_job *job, tag_kind tags, bool notes_undefined) {
    gim_module *module = job->module;
    g_autoptr(GHashTable) numbers = gim_list_operations(job);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    tagger t = {.module = module,
                .code = g_ptr_array_new(),
                .tags = tags,
                .functions = functions,
                .float_type = gim_module_float_type(module)};
    t.vec4_type = gim_module_vector_type(module, t.float_type, 4);
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, instruction));
        if (number && notes_undefined)
            note_undefined(&t, instruction, number);
        if (number && (tags != NO_TAGS || is_watched(job->options, number)))
            check_operation(&t, instruction, number, is_watched(job->options, number));
        else if (gim_is_users_instruction(job, instruction))
            append_untagged(&t, instruction);
        else
            g_ptr_array_add(t.code, instruction);
    }
    gim_module_set_code(module, t.code);
}

static void rewrite_undefined(const gim_instrument_job *job) {
    rewrite(job, NO_TAGS, true);
}

static void rewrite_untagged(const gim_instrument_job *job) {
    rewrite(job, NO_TAGS, false);
}

static void rewrite_tagged(const gim_instrument_job *job) {
    rewrite(job, PAYLOAD_TAGS, false);
}

static void rewrite_finite(const gim_instrument_job *job) {
    rewrite(job, FINITE_TAGS, false);
}

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_MAGNITUDE_BITS);
    GIM_SHARE(defines, GIM_INFINITY_BITS);
    GIM_SHARE(defines, GIM_NAN_BITS);
    GIM_SHARE(defines, GIM_MAX_TAG);
}

static void define_finite(const gim_instrument_options *options, GPtrArray *defines) {
    g_ptr_array_add(defines, g_strdup("GIM_FINITE_TAGS"));
    define(options, defines);
}

static void define_operands(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_INSTRUMENT_RECORDS.define(options, defines);
    define(options, defines);
}

const gim_instrument GIM_INSTRUMENT_UNDEFINED = {
    .name = "undefined",
    .glsl = "instrument/nan.glsl",
    .output = "gim_nan_summary(color)",
    .keep = "gim_keep_nan();",
    .define = define,
    .rewrite = rewrite_undefined,
};

const gim_instrument GIM_INSTRUMENT_NAN = {
    .name = "nan",
    .glsl = "instrument/nan.glsl",
    .output = "gim_nan_summary(color)",
    .keep = "gim_keep_nan();",
    .define = define,
    .rewrite = rewrite_tagged,
};

const gim_instrument GIM_INSTRUMENT_FINITE_NAN = {
    .name = "finite nan",
    .glsl = "instrument/nan.glsl",
    .output = "gim_nan_summary(color)",
    .keep = "gim_keep_nan();",
    .define = define_finite,
    .rewrite = rewrite_finite,
};

const gim_instrument GIM_INSTRUMENT_OPERANDS = {
    .name = "operands",
    .glsl = "instrument/operands.glsl",
    .output = "gim_stream_output()",
    .keep = "gim_keep_operands();",
    .repeats_block = true,
    .define = define_operands,
    .rewrite = rewrite_untagged,
};

const gim_instrument GIM_INSTRUMENT_TAGGED_OPERANDS = {
    .name = "tagged operands",
    .glsl = "instrument/operands.glsl",
    .output = "gim_stream_output()",
    .keep = "gim_keep_operands();",
    .repeats_block = true,
    .define = define_operands,
    .rewrite = rewrite_tagged,
};
