#include "analysis/problems.h"

#include "glsl/lexer.h"

static void clear_remark(void *remark) {
    g_free(((gim_problem_remark *)remark)->message);
}

gim_problem *gim_problem_new(int first, int last, gim_code code, const char *message) {
    gim_problem *problem = g_new(gim_problem, 1);
    *problem = (gim_problem){.first = first,
                             .last = last,
                             .code = code,
                             .message = g_string_new(message),
                             .remarks = GIM_ARRAY(gim_problem_remark)};
    g_array_set_clear_func(problem->remarks, clear_remark);
    return problem;
}

void gim_problem_free(void *pointer) {
    gim_problem *problem = pointer;
    g_string_free(problem->message, true);
    g_free(problem->fix_text);
    g_array_unref(problem->remarks);
    g_free(problem);
}

void gim_problem_say(gim_problem *problem, const char *format, ...) {
    if (!problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(problem->message, format, arguments);
    va_end(arguments);
}

void gim_problem_fix(gim_problem *problem, gim_fix_kind kind, const char *text) {
    if (!problem)
        return;
    problem->fix_kind = kind;
    g_free(problem->fix_text);
    problem->fix_text = g_strdup(text);
}

void gim_problem_add_remark(gim_problem *problem, int token, const char *format, ...) {
    if (!problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    gim_problem_remark remark = {.message = g_strdup_vprintf(format, arguments), .token = token};
    va_end(arguments);
    g_array_append_val(problem->remarks, remark);
}

static void add_macros(gim_store *store, const gim_source *source, GHashTable *macros) {
    gim_lexer lexer = {.store = store, .source = source};
    for (gim_token token = gim_lexer_next(&lexer); token.kind != GIM_TOKEN_END;
         token = gim_lexer_next(&lexer)) {
        if (!token.starts_line || !gim_token_is(&token, "#"))
            continue;
        g_autoptr(GArray) line = GIM_ARRAY(gim_token);
        gim_lexer_read_line(&lexer, line);
        if (line->len < 2 || !gim_token_is(&g_array_index(line, gim_token, 0), "define"))
            continue;
        const gim_token *name = &g_array_index(line, gim_token, 1);
        g_hash_table_insert(macros, (char *)name->text, g_memdup2(name, sizeof *name));
    }
}

GHashTable *gim_find_macros(gim_store *store, const gim_unit *unit) {
    GHashTable *macros = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GIM_EACH_POINTER (gim_source, root, unit->roots)
        add_macros(store, root, macros);
    GIM_EACH (gim_directive, directive, unit->directives)
        if (directive->included)
            add_macros(store, directive->included, macros);
    return macros;
}

/* One problem being made into a diagnostic. */
typedef struct {
    const gim_problem *problem;
    const gim_token *first, *last;
    gim_arena *arena;
    GArray *remarks; /* gim_remark */
} writer;

/* Tokens in another order than their text's, as a macro can leave them, give the first one's range.
 */
static gim_range range_of(const writer *w) {
    gim_range range = gim_token_range(w->first, w->arena);
    if (w->last->source == w->first->source && w->last->offset > w->first->offset) {
        gim_range end = gim_token_range(w->last, w->arena);
        range.end_line = end.end_line;
        range.end_column = end.end_column;
    }
    return range;
}

static void add_remark(const writer *w, const gim_token *token, const char *message) {
    gim_remark remark = {.message = gim_arena_text(w->arena, message),
                         .range = {.path = "", .source_line = ""}};
    if (token && !gim_token_is_host(token))
        remark.range = gim_token_range(token, w->arena);
    g_array_append_val(w->remarks, remark);
}

/* A token from a macro's body has the place of the macro's name where that was used. */
static void add_macro_remark(const writer *w, GHashTable *macros) {
    if (!w->first->from_macro)
        return;
    const char *use = w->first->source->text + w->first->offset;
    g_autofree char *name =
        g_strndup(use, strspn(use, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"));
    g_autofree char *message = g_strdup_printf("in the macro '%s'", name);
    add_remark(w, g_hash_table_lookup(macros, name), message);
}

static const gim_directive *find_include(const gim_unit *unit, const gim_source *source) {
    GIM_EACH (gim_directive, directive, unit->directives)
        if (directive->included == source)
            return directive;
    return NULL;
}

static void add_include_remarks(const writer *w, const gim_unit *unit) {
    const gim_directive *include = find_include(unit, w->first->source);
    for (int depth = 0; include && depth < GIM_MAX_INCLUDE_DEPTH; depth++) {
        add_remark(w, &include->at, "included from here");
        include = find_include(unit, include->at.source);
    }
}

gim_range gim_include_place(const gim_source *source) {
    g_autoptr(gim_store) store = gim_store_new();
    gim_lexer lexer = {.store = store, .source = source};
    int line = 1;
    for (gim_token token = gim_lexer_next(&lexer); gim_token_is(&token, "#");
         token = gim_lexer_next(&lexer)) {
        g_autoptr(GArray) words = GIM_ARRAY(gim_token);
        gim_lexer_read_line(&lexer, words);
        if (!words->len ||
            !gim_one_of(g_array_index(words, gim_token, 0).text, "version extension include"))
            break;
        line = gim_token_line(&token) + 1;
    }
    return (gim_range){.path = source->path,
                       .line = line,
                       .column = 1,
                       .end_line = line,
                       .end_column = 1,
                       .source_line = ""};
}

static gim_fix make_fix(const writer *w, gim_range range) {
    const char *text = w->problem->fix_text;
    gim_fix fix = {.range = range, .text = text};
    char *title = NULL;
    if (w->problem->fix_kind == GIM_FIX_INCLUDE) {
        fix.range = gim_include_place(w->first->source);
        fix.text = gim_arena_take(w->arena, g_strconcat(text, "\n", NULL));
        title = g_strdup_printf("Add %s", text);
    } else if (w->problem->fix_kind == GIM_FIX_APPEND) {
        fix.range.line = range.end_line;
        fix.range.column = range.end_column;
        title = g_strdup_printf("Add '%s'", text);
    } else {
        title = *text ? g_strdup_printf("Change to '%s'", text) : g_strdup("Remove it");
    }
    fix.title = gim_arena_take(w->arena, title);
    return fix;
}

/* The text at a macro's use is not that of its tokens. */
static bool can_be_fixed(const writer *w) {
    gim_fix_kind kind = w->problem->fix_kind;
    if (kind == GIM_FIX_NONE || w->first->source->kind != GIM_SOURCE_FILE)
        return false;
    return kind == GIM_FIX_INCLUDE || (!w->first->from_macro && !w->last->from_macro);
}

static int compare_places(const void *a, const void *b) {
    return (*(gim_problem *const *)a)->first - (*(gim_problem *const *)b)->first;
}

void gim_problems_publish(GPtrArray *problems, gim_analysis *analysis, const gim_unit *unit) {
    g_ptr_array_sort(problems, compare_places);
    GIM_EACH_POINTER (gim_problem, problem, problems) {
        g_autoptr(gim_arena) arena = gim_arena_new();
        g_autoptr(GArray) remarks = GIM_ARRAY(gim_remark);
        writer w = {.problem = problem,
                    .first = gim_analysis_token(analysis, problem->first),
                    .last = gim_analysis_token(analysis, problem->last),
                    .arena = arena,
                    .remarks = remarks};
        if (gim_token_is_host(w.first))
            continue;
        GIM_EACH (gim_problem_remark, remark, problem->remarks)
            add_remark(&w, remark->token < 0 ? NULL : gim_analysis_token(analysis, remark->token),
                       remark->message);
        add_macro_remark(&w, analysis->macros);
        add_include_remarks(&w, unit);

        gim_diagnostic diagnostic = {
            .severity = GIM_SEVERITY_ERROR,
            .code = problem->code,
            .message = gim_arena_take(arena, g_utf8_make_valid(problem->message->str, -1)),
            .range = range_of(&w),
            .remarks = (gim_remark *)(void *)remarks->data,
            .remark_count = remarks->len};
        gim_fix fix;
        if (can_be_fixed(&w)) {
            fix = make_fix(&w, diagnostic.range);
            diagnostic.fix = &fix;
        }
        gim_diagnostics_add(analysis->errors, &diagnostic);
    }
}
