/* Reports each statement that runs and each value that it writes, as step_table.h says. */
#include "compile/instrument/records.h"
#include "compile/instrument/slots.h"

typedef struct {
    gim_module *module;
    gim_step_table *table;
    gim_slot_finder *slots;
    uint32_t marker, emit; /* the host's functions */
    uint32_t uint_type;
    GPtrArray *code;

    /* The function being rewritten: */
    uint32_t result_type;
    bool is_main; /* the host's */
    GPtrArray *parameters;
    bool is_users; /* its entry's marker has been passed */
    int result_slot;

    /* The site being gathered: */
    guint first_action;
    GArray *words; /* uint32_t: the ids of its report's words, after its number */
} stepper;

static void add_action(stepper *s, gim_action action) {
    g_array_append_val(s->table->actions, action);
}

/* Ends the site, if it has any action, and writes the code that reports it. */
static void report_site(stepper *s) {
    gim_module *module = s->module;
    if (s->table->actions->len == s->first_action)
        return;
    uint32_t site = gim_module_uint(module, s->table->sites->len);
    g_array_append_val(s->table->sites, s->first_action);
    add_action(s, (gim_action){.kind = GIM_ACTION_END});
    s->first_action = s->table->actions->len;

    g_array_prepend_val(s->words, site);
    uint32_t zero = gim_module_uint(module, 0);
    while (s->words->len % GIM_WORDS_PER_RECORD)
        g_array_append_val(s->words, zero);
    uint32_t record_type = gim_module_vector_type(module, s->uint_type, GIM_WORDS_PER_RECORD);
    for (guint i = 0; i < s->words->len; i += GIM_WORDS_PER_RECORD) {
        uint32_t record =
            gim_emit_value(module, s->code, SpvOpCompositeConstruct, record_type,
                           &g_array_index(s->words, uint32_t, i), GIM_WORDS_PER_RECORD);
        GIM_EMIT(module, s->code, SpvOpFunctionCall, gim_type_id(module, s->emit), s->emit, record);
    }
    g_array_set_size(s->words, 0);
}

static uint32_t as_word(stepper *s, uint32_t scalar) {
    gim_module *module = s->module;
    const gim_instruction *type = gim_type_of(module, scalar);
    if (type->id == s->uint_type)
        return scalar;
    if (type->op == SpvOpTypeBool)
        return GIM_EMIT(module, s->code, SpvOpSelect, s->uint_type, scalar,
                        gim_module_uint(module, 1), gim_module_uint(module, 0));
    if (type->operands[0] != 32)
        scalar = GIM_EMIT(module, s->code, SpvOpFConvert, gim_module_float_type(module), scalar);
    return GIM_EMIT(module, s->code, SpvOpBitcast, s->uint_type, scalar);
}

static void add_words(stepper *s, uint32_t value) {
    const gim_instruction *type = gim_type_of(s->module, value);
    int count = gim_element_count(s->module, type);
    if (!count) {
        uint32_t word = as_word(s, value);
        g_array_append_val(s->words, word);
    }
    for (int i = 0; i < count; i++)
        add_words(s, GIM_EMIT(s->module, s->code, SpvOpCompositeExtract, gim_element_type(type, i),
                              value, i));
}

/* Appends a constant's words. False if it is no constant that they can be read from. */
static bool read_constant(const gim_module *module, uint32_t id, GArray *words) {
    const gim_instruction *constant = gim_module_get(module, id);
    if (constant->op == SpvOpConstantComposite) {
        for (int i = 0; i < constant->count; i++)
            if (!read_constant(module, constant->operands[i], words))
                return false;
        return true;
    }
    uint32_t word = constant->op == SpvOpConstantTrue;
    if (constant->op == SpvOpConstant && constant->count == 1)
        word = constant->operands[0];
    else if (constant->op != SpvOpConstantTrue && constant->op != SpvOpConstantFalse)
        return false;
    g_array_append_val(words, word);
    return true;
}

/* `write` has its slot and offset. */
static void add_write(stepper *s, gim_action write, uint32_t value) {
    g_autoptr(GArray) words = GIM_ARRAY(uint32_t);
    write.kind = GIM_ACTION_WRITE;
    write.size = gim_layout_of(s->slots, gim_type_id(s->module, value))->size;
    write.is_constant = true;
    if (read_constant(s->module, value, words)) {
        write.constant =
            gim_arena_copy(s->table->arena, words->data, sizeof(uint32_t) * words->len);
    } else if (gim_module_get(s->module, value)->op != SpvOpConstantNull) {
        write.is_constant = false;
        add_words(s, value);
    }
    add_action(s, write);
}

/* Adds the constant part of a pointer's offset to `*offset`. Returns the id of the rest, or 0. */
static uint32_t find_offset(stepper *s, uint32_t pointer, int *offset) {
    gim_module *module = s->module;
    const gim_instruction *chain = gim_module_get(module, pointer);
    if (chain->op != SpvOpAccessChain)
        return 0;
    uint32_t rest = find_offset(s, chain->operands[0], offset);
    const gim_instruction *type = gim_module_get(module, gim_pointee(module, chain->operands[0]));
    for (int i = 1; i < chain->count; i++) {
        double constant = gim_constant_value(module, chain->operands[i]);
        int index = isnan(constant) ? 0 : (int)constant;
        uint32_t part = gim_element_type(type, index);
        int stride = gim_layout_of(s->slots, part)->size;
        if (type->op == SpvOpTypeStruct)
            *offset += gim_layout_of(s->slots, type->id)->members[index].offset;
        else
            *offset += index * stride;
        if (isnan(constant)) {
            uint32_t term =
                GIM_EMIT(module, s->code, SpvOpIMul, s->uint_type, as_word(s, chain->operands[i]),
                         gim_module_uint(module, stride));
            rest = rest ? GIM_EMIT(module, s->code, SpvOpIAdd, s->uint_type, rest, term) : term;
        }
        type = gim_module_get(module, part);
    }
    return rest;
}

/* With a `value` of 0, that is loaded. */
static void follow_store(stepper *s, uint32_t pointer, uint32_t value) {
    gim_action write = {.slot = gim_slot_of(s->slots, gim_base_variable(s->module, pointer))};
    if (write.slot == GIM_NO_SLOT)
        return;
    uint32_t rest = find_offset(s, pointer, &write.offset);
    write.is_indexed = rest != 0;
    if (rest)
        g_array_append_val(s->words, rest);
    if (!value)
        value = GIM_EMIT(s->module, s->code, SpvOpLoad, gim_pointee(s->module, pointer), pointer);
    add_write(s, write, value);
}

static bool is_pointer(const gim_module *module, uint32_t value) {
    return gim_type_of(module, value)->op == SpvOpTypePointer;
}

static void follow_parameter(stepper *s, uint32_t parameter) {
    int slot = gim_slot_of(s->slots, parameter);
    if (is_pointer(s->module, parameter))
        follow_store(s, parameter, 0);
    else if (slot != GIM_NO_SLOT)
        add_write(s, (gim_action){.slot = slot}, parameter);
}

static void follow_marker(stepper *s, const gim_instruction *call) {
    int statement = (int)gim_constant_value(s->module, call->operands[1]);
    add_action(s, (gim_action){.kind = GIM_ACTION_STEP, .statement = statement});
    if (s->is_users)
        return;
    s->is_users = true;
    s->result_slot = gim_result_slot(s->slots, s->result_type);
    GIM_EACH_POINTER (gim_instruction, parameter, s->parameters)
        follow_parameter(s, parameter->id);
}

/* glslang gives the globals their first values at the start of the host's main. */
static void follow_global(stepper *s, uint32_t variable, uint32_t value) {
    int statement = gim_global_statement(s->slots, variable);
    if (statement < 0)
        return;
    add_action(s, (gim_action){.kind = GIM_ACTION_STEP, .statement = statement});
    follow_store(s, variable, value);
}

static void follow_varyings(stepper *s) {
    g_autoptr(GPtrArray) globals = g_ptr_array_copy(s->module->globals, NULL, NULL);
    GIM_EACH_POINTER (gim_instruction, global, globals)
        if (global->op == SpvOpVariable && global->operands[0] == SpvStorageClassInput)
            follow_global(s, global->id, 0);
}

/* Notes what an instruction of the user's does, before it is copied. */
static void follow_exit(stepper *s, const gim_instruction *instruction) {
    if (instruction->op == SpvOpReturnValue && s->result_slot != GIM_NO_SLOT)
        add_write(s, (gim_action){.slot = s->result_slot}, instruction->operands[0]);
    if (instruction->op == SpvOpReturnValue || instruction->op == SpvOpReturn)
        add_action(s, (gim_action){.kind = GIM_ACTION_RETURN});
    if (instruction->op == SpvOpKill)
        add_action(s, (gim_action){.kind = GIM_ACTION_DISCARD});
}

/* Likewise, after it is copied. modf and frexp write through their last operand. */
static void follow_writes(stepper *s, const gim_instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    if (instruction->op == SpvOpStore)
        follow_store(s, operands[0], operands[1]);
    if (instruction->op == SpvOpExtInst && is_pointer(s->module, operands[instruction->count - 1]))
        follow_store(s, operands[instruction->count - 1], 0);
}

static bool ends_site(SpvOp op) {
    return op == SpvOpFunctionCall || op == SpvOpLoopMerge || op == SpvOpSelectionMerge ||
           gim_op_between(op, SpvOpBranch, SpvOpUnreachable);
}

static void rewrite_instruction(stepper *s, gim_instruction *instruction) {
    if (instruction->op == SpvOpFunctionCall && instruction->operands[0] == s->marker) {
        follow_marker(s, instruction);
        return;
    }
    if (s->is_users)
        follow_exit(s, instruction);
    if (ends_site(instruction->op))
        report_site(s);
    g_ptr_array_add(s->code, instruction);
    if (s->is_users)
        follow_writes(s, instruction);
    else if (instruction->op == SpvOpStore && s->is_main)
        follow_global(s, instruction->operands[0], instruction->operands[1]);
}

static void rewrite_code(stepper *s) {
    bool awaits_varyings = false;
    GIM_EACH_POINTER (gim_instruction, instruction, s->module->code) {
        if (instruction->op == SpvOpFunction) {
            s->result_type = instruction->type;
            s->is_main = instruction->id == s->module->entry;
            s->is_users = false;
            g_ptr_array_set_size(s->parameters, 0);
            awaits_varyings = s->is_main;
        } else if (instruction->op == SpvOpFunctionParameter) {
            g_ptr_array_add(s->parameters, instruction);
        } else if (awaits_varyings && instruction->op != SpvOpLabel &&
                   instruction->op != SpvOpVariable) {
            follow_varyings(s);
            awaits_varyings = false;
        }
        rewrite_instruction(s, instruction);
    }
}

static void rewrite(const gim_instrument_job *job) {
    gim_assertions_rewrite(job);
    gim_module *module = job->module;
    g_autoptr(gim_slot_finder) slots = gim_slot_finder_new(job);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    g_autoptr(GArray) words = GIM_ARRAY(uint32_t);
    stepper s = {.module = module,
                 .table = job->steps,
                 .slots = slots,
                 .marker = gim_module_find(module, GIM_STEP_MARKER),
                 .emit = gim_module_find(module, "gim_emit"),
                 .uint_type = gim_module_uint_type(module),
                 .code = g_ptr_array_new(),
                 .parameters = parameters,
                 .first_action = job->steps->actions->len,
                 .words = words};
    rewrite_code(&s);
    gim_module_set_code(module, s.code);
    gim_survive_discards(job);
}

static void define(const gim_instrument_options *options, GPtrArray *defines) {
    GIM_SHARE(defines, GIM_RECORDS_PER_ROW);
    GIM_SHARE(defines, GIM_SITE_FAILED_ASSERTION);
    GIM_SHARE(defines, GIM_ASK_FOR_LENGTH);
    GIM_SHARE(defines, GIM_ASK_FOR_COLOR);
    gim_assertions_define(options, defines);
}

const gim_instrument GIM_INSTRUMENT_STEPS = {
    .name = "steps",
    .glsl = "instrument/steps.glsl",
    .output = "gim_steps_output(color)",
    .keep = "gim_emit(uvec4(0));",
    .runs_assertions = true,
    .marks_statements = true,
    .follows_variables = true,
    .repeats_block = true,
    .define = define,
    .rewrite = rewrite,
};
