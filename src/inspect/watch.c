/* Expressions at a trace's statements: watches, and the conditions of breakpoints. */
#include "inspect/expression.h"
#include "inspect/prints.h"
#include "inspect/trace.h"

/* How many programs with expressions a pass keeps, for its later traces too. */
enum { MAX_KEPT_VISITS = 64 };

static gim_build *build_visit(const gim_trace_subject *subject, const gim_instrument *instrument,
                              int statement, const char *expression, gim_error *err) {
    g_autoptr(gim_store) store = gim_store_new();
    gim_visit visit = {.statement = statement};
    if (!gim_expression_read(store, subject->shader->project, subject->gpu_pass->pass, expression,
                             &visit, err))
        return NULL;
    gim_variant variant = subject->variant;
    variant.instrument = instrument;
    variant.visit = &visit;
    gim_build made = {0};
    if (!gim_gpu_pass_build(subject->gpu_pass, &variant, NULL, &made, err))
        return NULL;
    made.expression = g_steal_pointer(&store);
    return g_memdup2(&made, sizeof made);
}

/* The pass with the expression before the statement, made current. It lasts until the next call. */
static const gim_build *use_visit(gim_trace *trace, const gim_instrument *instrument, int statement,
                                  const char *expression, gim_error *err) {
    const gim_trace_subject *subject = &trace->subject;
    if (gim_replay_statement(trace->replay, statement)->statement.kind == GIM_STATEMENT_GLOBAL)
        return gim_fail_null(err, GIM_CODE_NO_VALUE,
                             "only variables can be read outside functions");
    if (!gim_context_use(subject->shader->context, err))
        return NULL;
    GHashTable *visits = subject->gpu_pass->visits;
    g_autofree char *name = g_strdup_printf("%s %d %s", instrument->name, statement, expression);
    gim_build *build = g_hash_table_lookup(visits, name);
    if (!build) {
        if (g_hash_table_size(visits) == MAX_KEPT_VISITS)
            g_hash_table_remove_all(visits);
        build = build_visit(subject, instrument, statement, expression, err);
        if (!build)
            return NULL;
        g_hash_table_insert(visits, g_steal_pointer(&name), build);
    }
    return subject->use(subject->self, build->program, err) ? build : NULL;
}

static const gim_variable *find_named(const gim_variable *variables, size_t count, const char *name,
                                      size_t length) {
    for (size_t i = 0; i < count; i++)
        if (strlen(variables[i].name) == length && !strncmp(variables[i].name, name, length))
            return &variables[i];
    return NULL;
}

/* What a path such as "hits[2].normal" names, or NULL. */
static const gim_variable *follow_path(const gim_trace_state *state, int frame, const char *path) {
    size_t length = strcspn(path, ".[");
    const gim_stack_frame *own = &state->frames[frame];
    const gim_variable *found = find_named(own->variables, own->variable_count, path, length);
    if (!found)
        found = find_named(state->globals, state->global_count, path, length);
    for (path += length; found && *path; path += length) {
        path += *path == '.';
        if (!*path)
            return NULL;
        length = 1 + strcspn(path + 1, ".[");
        found = find_named(found->parts, found->part_count, path, length);
    }
    return found;
}

static gim_variable copy_variable(const gim_variable *variable, gim_arena *arena) {
    gim_variable copy = *variable;
    copy.name = gim_arena_text(arena, variable->name);
    copy.type = gim_arena_text(arena, variable->type);
    if (!variable->parts)
        return copy;
    gim_variable *parts = gim_arena_take(arena, g_new(gim_variable, variable->part_count));
    for (size_t i = 0; i < variable->part_count; i++)
        parts[i] = copy_variable(&variable->parts[i], arena);
    copy.parts = parts;
    return copy;
}

/* A struct or an array is printed as its scalars, vectors and matrices, which become the parts. */
static gim_variable *gather_prints(const gim_build *build, const GArray *records,
                                   const char *expression) {
    gim_variable *result = gim_result_new(sizeof *result);
    gim_arena *arena = gim_result_arena(result);
    GArray *parts = GIM_ARRAY(gim_variable);
    GIM_EACH (gim_record, record, records) {
        if (record->role != GIM_ROLE_PRINTED)
            continue;
        gim_print print = gim_print_of(build->assembly, record, arena);
        gim_variable part = {.name = print.expression,
                             .type =
                                 gim_arena_take(arena, gim_type_name(gim_value_type(&print.value))),
                             .value = print.value};
        g_array_append_val(parts, part);
    }
    result->type = "";
    result->parts = gim_arena_take_array(arena, parts, &result->part_count);
    if (result->part_count == 1)
        *result = result->parts[0];
    result->name = gim_arena_text(arena, expression);
    return result;
}

static gim_variable *compute(gim_trace *trace, const gim_replay_call *call, const char *expression,
                             gim_error *err) {
    const gim_trace_subject *subject = &trace->subject;
    const gim_build *build =
        use_visit(trace, &GIM_INSTRUMENT_RECORDS, call->statement, expression, err);
    if (!build)
        return NULL;
    GIM_SET(build->program, "gim_wanted_visit", (double)call->visit);
    bool is_cut_short;
    g_autoptr(GArray) records = gim_records_read(build->program, subject->gpu_pass->pass,
                                                 subject->pixel, GIM_MAX_RECORDS, &is_cut_short);
    if (!gim_session_check_gpu(subject->shader, err))
        return NULL;
    if (!records->len || g_array_index(records, gim_record, 0).role != GIM_ROLE_PRINTED)
        return gim_fail_null(err, GIM_CODE_NO_VALUE,
                             "the expression has no value: computing it changes the run");
    return gather_prints(build, records, expression);
}

gim_variable *gim_trace_evaluate(gim_trace *trace, int frame, const char *expression,
                                 gim_error *err) {
    const gim_replay *replay = trace->replay;
    gim_trace_state *state = gim_replay_state(replay);
    if (frame < 0 || frame >= (int)state->frame_count) {
        gim_result_free(state);
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "the call stack has no frame %d", frame);
    }
    g_autofree char *path = g_strstrip(g_strdup(expression));
    const gim_variable *found = follow_path(state, frame, path);
    gim_variable *result = NULL;
    if (found) {
        result = gim_result_new(sizeof *result);
        *result = copy_variable(found, gim_result_arena(result));
    } else if (replay->position.statement < 0) {
        gim_error_set(err, GIM_CODE_NO_VALUE, "only variables can be read after the last step");
    } else {
        result = compute(trace, &replay->calls[replay->call_count - 1 - frame], path, err);
    }
    gim_result_free(state);
    return result;
}

/* The instrument's gim_print takes only a bool, and the user never wrote that call. */
static void explain_type(gim_error *err) {
    if (err && strstr(err->message, "gim_print"))
        gim_error_set(err, GIM_CODE_SEMANTIC, "a condition must be a bool, such as 'i == 3'");
}

gim_condition *gim_trace_test(gim_trace *trace, int statement, const char *expression,
                              gim_error *err) {
    const gim_trace_subject *subject = &trace->subject;
    if (statement < 0 || statement >= (int)trace->statements->len)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "there is no statement %d", statement);
    const gim_build *build =
        use_visit(trace, &GIM_INSTRUMENT_CONDITION, statement, expression, err);
    if (!build) {
        explain_type(err);
        return NULL;
    }
    const gim_pass *pass = subject->gpu_pass->pass;
    g_autofree gim_texel *answer =
        gim_stream_read(build->program, pass, subject->pixel, GIM_ASK_FOR_LENGTH, 1);
    /* A trace cannot reach a later visit. */
    int count = (int)MIN(answer->words[0], GIM_MAX_TRACE_RECORDS);
    g_autofree gim_texel *bits =
        gim_stream_read(build->program, pass, subject->pixel, 0, count / GIM_BITS_PER_RECORD + 1);
    if (!gim_session_check_gpu(subject->shader, err))
        return NULL;
    gim_condition *condition = gim_result_new(sizeof *condition);
    bool *holds = gim_arena_take(gim_result_arena(condition), g_new0(bool, count + 1));
    for (int i = 0; i < count; i++) {
        int bit = i % GIM_BITS_PER_RECORD;
        holds[i] = bits[i / GIM_BITS_PER_RECORD].words[bit / 32] >> (bit % 32) & 1;
    }
    *condition = (gim_condition){.holds = holds, .count = count};
    return condition;
}
