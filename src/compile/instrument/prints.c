#include "compile/instrument/prints.h"

#include "compile/dialect.h"
#include "compile/instrument/instrument.h"
#include "compile/instrument/records.h"

/* An argument whose first branch is being read. */
typedef struct {
    int before;
    uint32_t second_branch, merge; /* labels */
} argument;

typedef struct {
    gim_module *module;
    const gim_outline *outline;
    GPtrArray *code;
    GHashTable *overloads; /* a type's id to that of the gim_put that takes it */
    GArray *parts;
    guint first_part; /* of the argument in hand */
    int before;       /* the same argument's */
    gim_error *err;
} splitter;

int gim_print_argument_end(const gim_outline *outline, int first) {
    /* A comma between '?' and ':' is an operator. */
    int open_ternaries = 0;
    int at = first;
    int end = gim_outline_expression_end(outline, at);
    for (;;) {
        while (at < end) {
            open_ternaries += gim_outline_is(outline, at, "?") - gim_outline_is(outline, at, ":");
            at = MAX(at, outline->partner[at]) + 1;
        }
        if (open_ternaries <= 0 || !gim_outline_is(outline, end, ","))
            return end;
        end = gim_outline_expression_end(outline, end + 1);
    }
}

static GHashTable *find_overloads(const gim_module *module) {
    /* The operands of OpTypeFunction are the result, the site, the role and the value. */
    enum { VALUE_TYPE = 3 };
    GHashTable *overloads = g_hash_table_new(NULL, NULL);
    GIM_EACH_POINTER (gim_instruction, function, module->code) {
        if (function->op != SpvOpFunction ||
            !g_str_has_prefix(gim_module_name(module, function->id), "gim_put("))
            continue;
        uint32_t type = gim_module_get(module, function->operands[1])->operands[VALUE_TYPE];
        g_hash_table_insert(overloads, GUINT_TO_POINTER(type), GUINT_TO_POINTER(function->id));
    }
    return overloads;
}

static bool fail_unprintable(const splitter *s) {
    return gim_fail_at(s->err, &s->outline->tokens[s->before + 1], GIM_CODE_SEMANTIC,
                       "gim_print takes only scalars, vectors and matrices of bool, int, uint or "
                       "float, and structs and arrays of those");
}

static bool put_part(const splitter *s, uint32_t value, const char *path) {
    gim_module *module = s->module;
    uint32_t put = GPOINTER_TO_UINT(
        g_hash_table_lookup(s->overloads, GUINT_TO_POINTER(gim_type_id(module, value))));
    if (!put)
        return fail_unprintable(s);
    if (s->parts->len - s->first_part == GIM_MAX_PRINTED_PARTS)
        return gim_fail_at(s->err, &s->outline->tokens[s->before + 1], GIM_CODE_LIMIT,
                           "this is over gim_print's limit of %d scalars, vectors and matrices",
                           GIM_MAX_PRINTED_PARTS);
    uint32_t int_type = gim_module_global(module, SpvOpTypeInt, 0, GIM_WORDS(32, true));
    uint32_t site = gim_module_constant(module, int_type, s->parts->len);
    uint32_t role = gim_module_constant(module, int_type, GIM_ROLE_PRINTED);
    GIM_EMIT(module, s->code, SpvOpFunctionCall, gim_type_id(module, put), put, site, role, value);
    gim_site part = {.token = s->before, .name = g_strdup(path)};
    g_array_append_val(s->parts, part);
    return true;
}

static bool put_value(const splitter *s, uint32_t value, const char *path) {
    gim_module *module = s->module;
    const gim_instruction *type = gim_type_of(module, value);
    bool is_array = type->op == SpvOpTypeArray;
    if (!is_array && type->op != SpvOpTypeStruct)
        return put_part(s, value, path);
    int count = is_array ? (int)gim_constant_value(module, type->operands[1]) : type->count;
    for (int i = 0; i < count; i++) {
        const char *member = gim_unprefixed(gim_module_member_name(module, type->id, i));
        g_autofree char *inner_path =
            is_array ? g_strdup_printf("%s[%d]", path, i) : g_strdup_printf("%s.%s", path, member);
        uint32_t inner_type = type->operands[is_array ? 0 : i];
        uint32_t inner = GIM_EMIT(module, s->code, SpvOpCompositeExtract, inner_type, value, i);
        if (!put_value(s, inner, inner_path))
            return false;
    }
    return true;
}

/* The code so far ends with the argument's first branch. Unless its value is void, that stores it
 * in a variable with no name, and then jumps to the merge block. */
static bool put_argument(splitter *s, int before) {
    gim_module *module = s->module;
    s->before = before;
    s->first_part = s->parts->len;
    gim_instruction *jump = g_ptr_array_steal_index(s->code, s->code->len - 1);
    const gim_instruction *store = gim_instruction_at(s->code, (int)s->code->len - 1);
    if (store->op != SpvOpStore)
        return fail_unprintable(s);
    uint32_t variable = gim_base_variable(module, store->operands[0]);
    if (!gim_equal(gim_module_name(module, variable), ""))
        return fail_unprintable(s);
    uint32_t value = GIM_EMIT(module, s->code, SpvOpLoad, gim_pointee(module, variable), variable);
    if (!put_value(s, value, ""))
        return false;
    g_ptr_array_add(s->code, jump);
    return true;
}

/* The marker's call at `index` is followed by a merge and a branch. */
static argument read_marker(const gim_module *module, int index) {
    const gim_instruction *call = gim_instruction_at(module->code, index);
    const gim_instruction *merge = gim_instruction_at(module->code, index + 1);
    const gim_instruction *branch = gim_instruction_at(module->code, index + 2);
    return (argument){.before = (int)gim_constant_value(module, call->operands[1]),
                      .second_branch = branch->operands[2],
                      .merge = merge->operands[0]};
}

/* Empties the second branch, whose label is at `index`, and adds its ids to `dropped`. Returns the
 * index of the merge block. The selection stays: without it, SPIRV-Cross would declare variables in
 * the last part of a for loop's header. */
static int empty_branch(const splitter *s, int index, uint32_t merge, GHashTable *dropped) {
    const GPtrArray *code = s->module->code;
    g_ptr_array_add(s->code, gim_instruction_at(code, index));
    GIM_EMIT(s->module, s->code, SpvOpBranch, 0, merge);
    for (index++; gim_instruction_at(code, index)->id != merge; index++)
        gim_ids_add(dropped, gim_instruction_at(code, index)->id);
    return index;
}

static void remove_decorations(gim_module *module, GHashTable *dropped) {
    for (int i = (int)module->preamble->len - 1; i >= 0; i--) {
        const gim_instruction *each = gim_instruction_at(module->preamble, i);
        if (each->op == SpvOpDecorate && gim_ids_have(dropped, each->operands[0]))
            g_ptr_array_remove_index(module->preamble, i);
    }
}

bool gim_split_prints(gim_module *module, const gim_outline *outline, GArray *parts,
                      gim_error *err) {
    uint32_t marker = gim_module_find(module, GIM_PRINT_MARKER);
    if (!marker)
        return true;
    g_autoptr(GHashTable) overloads = find_overloads(module);
    g_autoptr(GHashTable) dropped = gim_ids_new();
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    g_autoptr(GArray) open = GIM_ARRAY(argument); /* one print may be inside another */
    splitter s = {.module = module,
                  .outline = outline,
                  .code = code,
                  .overloads = overloads,
                  .parts = parts,
                  .err = err};
    int index = 0;
    while (index < (int)module->code->len) {
        gim_instruction *instruction = gim_instruction_at(module->code, index);
        const argument *inner = open->len ? &g_array_index(open, argument, open->len - 1) : NULL;
        if (inner && instruction->id == inner->second_branch) {
            if (!put_argument(&s, inner->before))
                return false;
            index = empty_branch(&s, index, inner->merge, dropped);
            g_array_set_size(open, open->len - 1);
            continue;
        }
        if (instruction->op == SpvOpFunctionCall && instruction->operands[0] == marker) {
            argument entered = read_marker(module, index);
            g_array_append_val(open, entered);
        }
        g_ptr_array_add(code, instruction);
        index++;
    }
    gim_module_set_code(module, g_steal_pointer(&code));
    remove_decorations(module, dropped);
    return true;
}
