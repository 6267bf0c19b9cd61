/* The requests that look at a stop: the call stack, the variables and expressions. */
#include "base/value.h"
#include "dap/adapter.h"
#include "dap/sources.h"

/* A longer value is cut short in a list, where it can be expanded instead. */
enum { MAX_SUMMARY_BYTES = 200 };

/* What a variablesReference stands for. */
typedef struct {
    const gim_variable *parent; /* whose parts these are; NULL for a scope */
    const char *expression;     /* that gives the parent */
    const gim_variable *parts;  /* of a scope */
    size_t part_count;
    bool is_uniforms; /* the scope, whose parts are read when it is first opened */
} container;

struct gim_dap_view {
    gim_trace_state *state;
    GArray *containers; /* a reference is an index counted from 1 */
    GPtrArray *results; /* of the library, which the containers point into */
    gim_arena *arena;   /* for all else that they point to */
};

static gim_dap_view *view_of(gim_dap *dap) {
    if (!dap->view) {
        dap->view = g_new(gim_dap_view, 1);
        *dap->view = (gim_dap_view){.state = gim_trace_read_state(dap->target.trace),
                                    .containers = GIM_ARRAY(container),
                                    .results = g_ptr_array_new_with_free_func(gim_result_free),
                                    .arena = gim_arena_new()};
    }
    return dap->view;
}

void gim_dap_forget_view(gim_dap *dap) {
    g_autofree gim_dap_view *view = g_steal_pointer(&dap->view);
    if (!view)
        return;
    gim_result_free(view->state);
    g_array_unref(view->containers);
    g_ptr_array_unref(view->results);
    gim_arena_free(view->arena);
}

static int add_container(gim_dap_view *view, container added) {
    g_array_append_val(view->containers, added);
    return (int)view->containers->len;
}

json_t *gim_dap_threads(gim_dap *dap, const json_t *arguments, gim_error *err) {
    if (!dap->target.trace)
        return json_pack("{s[]}", "threads");
    g_autofree char *name = gim_trace_target_name(&dap->target);
    return json_pack("{s[{si so}]}", "threads", "id", GIM_DAP_THREAD, "name", gim_json_text(name));
}

static json_t *frame_json(gim_dap *dap, const gim_stack_frame *frame, int index) {
    json_t *object =
        json_pack("{si ss si si}", "id", index + 1, "name", "(ended)", "line", 0, "column", 0);
    if (frame->statement < 0)
        return object;
    const char *function = dap->stepper.statements[frame->statement].function;
    g_autofree char *name = g_strconcat(*function ? function : "(globals)",
                                        dap->stop == GIM_STOP_END ? " (ended)" : "", NULL);
    json_object_set_new(object, "name", gim_json_text(name));
    return gim_dap_add_place(dap, object, frame->statement);
}

/* The items from `first` up to `end` of a list of `total`. */
typedef struct {
    int first, end;
} page;

static page page_of(const json_t *arguments, const char *start_key, const char *count_key,
                    int total) {
    int first = gim_dap_integer(arguments, start_key, 0);
    int count = gim_dap_integer(arguments, count_key, 0);
    first = CLAMP(first, 0, total);
    bool takes_rest = count <= 0 || count > total - first;
    return (page){.first = first, .end = takes_rest ? total : first + count};
}

json_t *gim_dap_stack_trace(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const gim_trace_state *state = view_of(dap)->state;
    int total = (int)state->frame_count;
    page wanted = page_of(arguments, "startFrame", "levels", total);
    json_t *frames = json_array();
    for (int i = wanted.first; i < wanted.end; i++)
        json_array_append_new(frames, frame_json(dap, &state->frames[i], i));
    return json_pack("{so si}", "stackFrames", frames, "totalFrames", total);
}

/* The index of the frame that the request names, by default the innermost, or -1. */
static int requested_frame(gim_dap *dap, const json_t *arguments, gim_error *err) {
    int id = gim_dap_integer(arguments, "frameId", 1);
    if (id >= 1 && (size_t)id <= view_of(dap)->state->frame_count)
        return id - 1;
    gim_error_set(err, GIM_CODE_ARGUMENT, "there is no frame %d", id);
    return -1;
}

static json_t *scope_json(gim_dap_view *view, const char *name, const char *hint, container scope) {
    return json_pack("{ss ss* si sb}", "name", name, "presentationHint", hint, "variablesReference",
                     add_container(view, scope), "expensive", false);
}

json_t *gim_dap_scopes(gim_dap *dap, const json_t *arguments, gim_error *err) {
    int index = requested_frame(dap, arguments, err);
    if (index < 0)
        return NULL;
    gim_dap_view *view = view_of(dap);
    const gim_trace_state *state = view->state;
    const gim_stack_frame *frame = &state->frames[index];
    container locals = {.parts = frame->variables, .part_count = frame->variable_count};
    container globals = {.parts = state->globals, .part_count = state->global_count};
    json_t *scopes = json_array();
    json_array_append_new(scopes, scope_json(view, "Locals", "locals", locals));
    json_array_append_new(scopes, scope_json(view, "Globals", NULL, globals));
    json_array_append_new(scopes,
                          scope_json(view, "Uniforms", NULL, (container){.is_uniforms = true}));
    return json_pack("{so}", "scopes", scopes);
}

static const char *index_name(gim_arena *arena, int index) {
    return gim_arena_take(arena, g_strdup_printf("[%d]", index));
}

/* The strings and parts that it needs are put in the arena. */
static gim_variable make_variable(gim_arena *arena, const char *name, gim_type type,
                                  const double *data) {
    gim_variable made = {.name = name, .type = gim_arena_take(arena, gim_type_name(type))};
    if (!type.length) {
        made.value = (gim_value){.scalar = type.scalar, .rows = type.rows, .columns = type.columns};
        memcpy(made.value.data, data, gim_type_components(type) * sizeof *data);
        return made;
    }
    gim_variable *elements = gim_arena_take(arena, g_new(gim_variable, type.length));
    gim_type element = type;
    element.length = 0;
    for (int i = 0; i < type.length; i++)
        elements[i] = make_variable(arena, index_name(arena, i), element,
                                    data + (size_t)i * gim_type_components(element));
    made.is_array = true;
    made.parts = elements;
    made.part_count = type.length;
    return made;
}

/* Those that the pass never uses have no value, and are left out. */
static bool read_uniforms(gim_dap *dap, container *scope, gim_error *err) {
    gim_dap_view *view = view_of(dap);
    gim_uniform_report *report = gim_trace_read_uniforms(dap->target.trace, err);
    if (!report)
        return false;
    g_ptr_array_add(view->results, report);
    GArray *used = GIM_ARRAY(gim_variable);
    for (size_t i = 0; i < report->count; i++) {
        const gim_uniform_value *uniform = &report->uniforms[i];
        if (!uniform->values)
            continue;
        gim_variable made =
            make_variable(view->arena, uniform->name, uniform->type, uniform->values);
        g_array_append_val(used, made);
    }
    scope->parts = gim_arena_take_array(view->arena, used, &scope->part_count);
    scope->is_uniforms = false;
    return true;
}

/* A matrix opens into its columns, and a vector into its components. */
static int child_count(const gim_variable *variable) {
    if (variable->parts)
        return (int)variable->part_count;
    if (variable->value.columns > 1)
        return variable->value.columns;
    return variable->value.rows > 1 ? variable->value.rows : 0;
}

static gim_variable child_of(gim_arena *arena, const gim_variable *parent, int index) {
    static const char *const COMPONENTS[] = {"x", "y", "z", "w"};
    if (parent->parts)
        return parent->parts[index];
    const gim_value *value = &parent->value;
    bool is_matrix = value->columns > 1;
    gim_type type = {.scalar = value->scalar, .rows = is_matrix ? value->rows : 1, .columns = 1};
    const char *name = is_matrix ? index_name(arena, index) : COMPONENTS[index];
    return make_variable(arena, name, type, value->data + (size_t)index * type.rows);
}

/* Describes a value, with its text under `key`. The expression must last as long as the view. */
static json_t *value_json(gim_dap_view *view, const gim_variable *variable, const char *expression,
                          const char *key, bool is_whole) {
    g_autofree char *text = gim_variable_text(variable);
    if (!is_whole && variable->parts && strlen(text) > MAX_SUMMARY_BYTES)
        g_strlcpy(text + MAX_SUMMARY_BYTES - strlen("..."), "...", sizeof "...");
    int reference = 0;
    if (child_count(variable)) {
        container parts = {.parent = gim_arena_copy(view->arena, variable, sizeof *variable),
                           .expression = expression};
        reference = add_container(view, parts);
    }
    json_t *object = json_pack("{so so si}", key, gim_json_text(text), "type",
                               gim_json_text(variable->type), "variablesReference", reference);
    if (variable->is_array)
        json_object_set_new(object, "indexedVariables", json_integer(child_count(variable)));
    return object;
}

static json_t *child_json(gim_dap_view *view, const container *from, int index) {
    gim_variable child =
        from->parent ? child_of(view->arena, from->parent, index) : from->parts[index];
    const char *expression = child.name;
    if (from->parent) {
        const char *dot = *child.name == '[' ? "" : ".";
        expression =
            gim_arena_take(view->arena, g_strconcat(from->expression, dot, child.name, NULL));
    }
    json_t *object = value_json(view, &child, expression, "value", false);
    json_object_set_new(object, "name", gim_json_text(child.name));
    json_object_set_new(object, "evaluateName", gim_json_text(expression));
    return object;
}

json_t *gim_dap_variables(gim_dap *dap, const json_t *arguments, gim_error *err) {
    gim_dap_view *view = view_of(dap);
    int reference = gim_dap_integer(arguments, "variablesReference", 0);
    if (reference < 1 || (guint)reference > view->containers->len)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "this stop has no variables numbered %d",
                             reference);
    container *stored = &g_array_index(view->containers, container, reference - 1);
    if (stored->is_uniforms && !read_uniforms(dap, stored, err))
        return NULL;
    /* Listing adds containers, which may move this one. */
    container from = *stored;
    int total = from.parent ? child_count(from.parent) : (int)from.part_count;
    bool is_array = from.parent && from.parent->is_array;
    if (gim_equal(gim_json_string(arguments, "filter"), is_array ? "named" : "indexed"))
        total = 0;
    page wanted = page_of(arguments, "start", "count", total);
    json_t *variables = json_array();
    for (int i = wanted.first; i < wanted.end; i++)
        json_array_append_new(variables, child_json(view, &from, i));
    return json_pack("{so}", "variables", variables);
}

/* The "X,Y" of the console's command "pixel X,Y", which is no GLSL; NULL for any other text. */
static const char *pixel_of_command(const char *text) {
    if (!g_str_has_prefix(text, "pixel "))
        return NULL;
    const char *rest = text + strlen("pixel");
    rest += strspn(rest, " ");
    return g_ascii_isdigit(*rest) ? rest : NULL;
}

json_t *gim_dap_evaluate(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const char *context = gim_json_string(arguments, "context");
    const char *text = gim_json_string(arguments, "expression");
    const char *pixel = gim_equal(context, "repl") ? pixel_of_command(text) : NULL;
    if (pixel) {
        if (!gim_dap_change_pixel(dap, pixel, err))
            return NULL;
        g_autofree char *name = gim_trace_target_name(&dap->target);
        return json_pack("{so si}", "result", gim_json_text(name), "variablesReference", 0);
    }
    int frame = requested_frame(dap, arguments, err);
    if (frame < 0)
        return NULL;
    gim_variable *value = gim_trace_evaluate(dap->target.trace, frame, text, err);
    if (!value)
        return NULL;
    gim_dap_view *view = view_of(dap);
    g_ptr_array_add(view->results, value);
    bool is_plain = text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.[]")] == '\0';
    char *expression = is_plain ? g_strdup(text) : g_strdup_printf("(%s)", text);
    return value_json(view, value, gim_arena_take(view->arena, expression), "result",
                      gim_equal(context, "clipboard"));
}

json_t *gim_dap_source(gim_dap *dap, const json_t *arguments, gim_error *err) {
    const json_t *source = json_object_get(arguments, "source");
    const char *path = gim_source_path(dap->numbered_sources, source ? source : arguments);
    const char *text = path && dap->target.trace ? gim_trace_source(dap->target.trace, path) : NULL;
    if (!text)
        return gim_fail_null(err, GIM_CODE_ARGUMENT, "the trace has no such source");
    return json_pack("{so ss}", "content", gim_json_text(text), "mimeType", "text/x-glsl");
}
