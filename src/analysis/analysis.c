#include "analysis/parser.h"
#include "compile/assembly.h"
#include "formats/format.h"

/* What the token pass provides, beside the host's own GLSL. */
static const char FRAGMENT_DECLARATIONS[] = "vec4 gl_FragColor; vec4 gl_FragData[1];";

static void append_host(gim_analysis *analysis, const gim_pass *pass, bool is_vertex) {
    gim_append_host_uniforms(analysis->store, pass,
                             is_vertex ? GIM_DECLARE_VERTEX : GIM_DECLARE_FRAGMENT,
                             analysis->tokens);
    g_autoptr(GPtrArray) defines = g_ptr_array_new_with_free_func(g_free);
    gim_pass_defines(pass, defines);
    g_ptr_array_add(defines, g_strdup(is_vertex ? "GIM_VERTEX" : "GIM_ST_ASSERT"));
    gim_append_host_file(analysis->store, "prologue.glsl", defines, analysis->tokens);
    if (is_vertex)
        return;
    const gim_source *source =
        gim_store_add(analysis->store, GIM_SOURCE_HOST, "<host>", FRAGMENT_DECLARATIONS, NULL);
    gim_source_tokenize(analysis->store, source, analysis->tokens);
}

/* The user's code does not see the host's names that start with "gim_". */
static void hide_private_names(gim_parser *p) {
    GIM_EACH_POINTER (gim_symbol, symbol, p->visible)
        if (g_str_has_prefix(symbol->name, "gim_"))
            g_hash_table_remove(p->names, symbol->name);
}

static void end_private_scopes(gim_analysis *analysis, int user_start) {
    GIM_EACH_POINTER (gim_symbol, symbol, analysis->symbols)
        if (symbol->token < user_start && g_str_has_prefix(symbol->name, "gim_"))
            symbol->scope_end = MIN(symbol->scope_end, user_start);
}

static void parse(gim_analysis *analysis, int user_start, GPtrArray *problems) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) excused = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    g_autoptr(gim_arena) arena = gim_arena_new();
    gim_parser p = {.analysis = analysis,
                    .names = names,
                    .visible = visible,
                    .problems = problems,
                    .excused = excused,
                    .arena = arena};
    gim_parse_globals(&p, user_start);
    hide_private_names(&p);
    gim_parse_globals(&p, (int)analysis->tokens->len);
    /* Globals can be named at the very end too. */
    p.at = (int)analysis->tokens->len + 1;
    gim_close_scope(&p, 0);
    end_private_scopes(analysis, user_start);
}

static void free_symbol(void *pointer) {
    gim_symbol *symbol = pointer;
    g_clear_pointer(&symbol->children, g_ptr_array_unref);
    g_free(symbol);
}

gim_analysis *gim_analyze(const gim_pass *pass, const gim_unit *unit, bool is_vertex) {
    gim_analysis *analysis = g_new(gim_analysis, 1);
    *analysis = (gim_analysis){.tokens = GIM_ARRAY(gim_token),
                               .symbols = g_ptr_array_new_with_free_func(free_symbol),
                               .errors = gim_diagnostics_new(),
                               .store = gim_store_new(),
                               .pass = pass};
    append_host(analysis, pass, is_vertex);
    int user_start = (int)analysis->tokens->len;
    g_array_append_vals(analysis->tokens, unit->tokens->data, unit->tokens->len);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(gim_problem_free);
    gim_repair_braces(analysis->tokens, user_start, problems);

    analysis->meanings = g_new0(const gim_symbol *, analysis->tokens->len + 1);
    analysis->types = g_new0(gim_glsl_type, analysis->tokens->len + 1);
    analysis->macros = gim_find_macros(analysis->store, unit);
    parse(analysis, user_start, problems);
    GIM_EACH_POINTER (gim_problem, problem, problems)
        gim_advise(problem, analysis);
    gim_problems_publish(problems, analysis, unit);
    return analysis;
}

void gim_analysis_free(gim_analysis *analysis) {
    if (!analysis)
        return;
    g_array_unref(analysis->tokens);
    g_ptr_array_unref(analysis->symbols);
    g_hash_table_unref(analysis->macros);
    g_free(analysis->meanings);
    g_free(analysis->types);
    gim_diagnostics_free(analysis->errors);
    gim_store_free(analysis->store);
    g_free(analysis);
}

static void append_declaration(GString *text, const gim_symbol *symbol) {
    unsigned direction = symbol->qualifiers & (GIM_IN | GIM_OUT);
    if (symbol->qualifiers & GIM_UNIFORM)
        g_string_append(text, "uniform ");
    else if (symbol->qualifiers & GIM_CONST)
        g_string_append(text, "const ");
    else if (direction & GIM_OUT)
        g_string_append(text, direction & GIM_IN ? "inout " : "out ");
    g_autofree char *type =
        symbol->kind == GIM_STRUCT ? g_strdup("struct") : gim_glsl_type_name(symbol->type);
    g_string_append_printf(text, "%s%s%s", type, *symbol->name ? " " : "", symbol->name);
}

char *gim_symbol_signature(const gim_symbol *symbol) {
    GString *text = g_string_new(NULL);
    append_declaration(text, symbol);
    if (symbol->kind != GIM_FUNCTION)
        return g_string_free(text, false);
    g_string_append_c(text, '(');
    for (guint i = 0; i < symbol->children->len; i++) {
        g_string_append(text, i ? ", " : "");
        append_declaration(text, symbol->children->pdata[i]);
    }
    g_string_append_c(text, ')');
    return g_string_free(text, false);
}

static void *analyze_library(void *unused) {
    /* The analysis borrows from the project, so that is kept too. */
    static gim_project *project;
    gim_shader_desc desc = {.path = "library", .source = "#include <gimbal/all.glsl>"};
    bool is_loaded = gim_project_load(&desc, NULL, &project, NULL);
    g_assert(is_loaded);
    const gim_pass *pass = gim_project_image(project);
    return gim_analyze(pass, pass->fragment, false);
}

const gim_analysis *gim_library_analysis(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, analyze_library, NULL);
}
