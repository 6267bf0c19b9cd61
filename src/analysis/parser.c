#include "analysis/parser.h"

enum { MAX_PROBLEMS = 100 };
/* Each level of brackets or statements takes a few of these. */
enum { MAX_DEPTH = 2 * GIM_MAX_NESTING };

typedef struct {
    gim_symbol symbol; /* first, so that a symbol leads to the rest */
    const gim_symbol *hidden;
    guint index; /* in the parser's `visible` */
} scoped_symbol;

bool gim_is_at_end(const gim_parser *p) {
    return p->has_given_up || p->at >= (int)p->analysis->tokens->len;
}

const gim_token *gim_peek(const gim_parser *p, int ahead) {
    static const gim_token END = {.text = "", .kind = GIM_TOKEN_END, .starts_line = true};
    bool is_past = p->has_given_up || p->at + ahead >= (int)p->analysis->tokens->len;
    return is_past ? &END : gim_analysis_token(p->analysis, p->at + ahead);
}

bool gim_next_is(const gim_parser *p, const char *text) {
    return gim_token_is(gim_peek(p, 0), text);
}

bool gim_accept(gim_parser *p, const char *text) {
    if (!gim_next_is(p, text))
        return false;
    p->at++;
    return true;
}

bool gim_expect(gim_parser *p, const char *text) {
    if (gim_accept(p, text))
        return true;
    g_autofree char *message = g_strdup_printf("a '%s' is missing after this", text);
    gim_problem_fix(gim_report_syntax(p, p->at - 1, message), GIM_FIX_APPEND, text);
    return false;
}

void gim_skip_token(gim_parser *p) {
    const gim_token *token = gim_peek(p, 0);
    if (token->kind == GIM_TOKEN_NAME && !gim_token_is(gim_peek(p, -1), ".")) {
        const gim_symbol *symbol = gim_look_up(p, token->text);
        p->analysis->meanings[p->at] = symbol;
        /* It may be declared in what is being skipped. */
        if (symbol)
            p->analysis->types[p->at] = symbol->type;
        else
            g_hash_table_add(p->excused, (char *)token->text);
    }
    p->at++;
}

bool gim_descend(gim_parser *p) {
    p->has_given_up |= p->depth == MAX_DEPTH;
    p->depth += !p->has_given_up;
    return !p->has_given_up;
}

void gim_ascend(gim_parser *p) {
    p->depth--;
}

static gim_problem *add_problem(gim_parser *p, int first, int last, gim_code code,
                                const char *message) {
    if (p->is_lost || p->has_given_up || p->problems->len >= MAX_PROBLEMS)
        return NULL;
    int end = (int)p->analysis->tokens->len - 1;
    gim_problem *problem =
        gim_problem_new(MIN(first, end), CLAMP(last, MIN(first, end), end), code, message);
    g_ptr_array_add(p->problems, problem);
    return problem;
}

gim_problem *gim_report(gim_parser *p, int first, int last, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return add_problem(p, first, last, GIM_CODE_SEMANTIC, message);
}

gim_problem *gim_report_slip(gim_parser *p, int at, const char *message) {
    return add_problem(p, at, at, GIM_CODE_SYNTAX, message);
}

gim_problem *gim_report_syntax(gim_parser *p, int at, const char *message) {
    if (p->is_lost)
        return NULL;
    /* A misspelt word, such as "fi" for "if", is then the cause of the syntax error. */
    const gim_problem *first =
        p->first_problem < p->problems->len ? p->problems->pdata[p->first_problem] : NULL;
    bool is_explained = first && (first->use == GIM_USE_STATEMENT || first->use == GIM_USE_TYPE);
    g_ptr_array_set_size(p->problems, (int)MIN(p->first_problem + is_explained, p->problems->len));
    /* The preprocessor has reported a stray character. */
    is_explained |= gim_peek(p, 0)->kind == GIM_TOKEN_STRAY;
    gim_problem *problem = is_explained ? NULL : gim_report_slip(p, at, message);
    p->is_lost = true;
    return problem;
}

void gim_report_unexpected(gim_parser *p, const char *wanted) {
    const gim_token *token = gim_peek(p, 0);
    /* What is missing at the end of a line belongs to that line. */
    bool is_after = token->starts_line;
    g_autofree char *message = is_after
                                   ? g_strdup_printf("expected %s after this", wanted)
                                   : g_strdup_printf("expected %s, not '%s'", wanted, token->text);
    gim_report_syntax(p, is_after ? p->at - 1 : p->at, message);
}

void gim_report_undeclared(gim_parser *p, int at, gim_use use) {
    const char *name = gim_analysis_token(p->analysis, at)->text;
    if (!g_hash_table_add(p->excused, (char *)name))
        return;
    const char *what = "identifier";
    if (use == GIM_USE_CALL)
        what = "function";
    else if (use == GIM_USE_TYPE)
        what = "type";
    gim_problem *problem = gim_report(p, at, at, "'%s': undeclared %s", name, what);
    if (problem)
        problem->use = use;
}

const char *gim_spell(gim_parser *p, gim_glsl_type type) {
    return gim_arena_take(p->arena, gim_glsl_type_name(type));
}

guint gim_open_scope(gim_parser *p) {
    guint outer = p->scope;
    p->scope = p->visible->len;
    return outer;
}

void gim_close_scope(gim_parser *p, guint outer) {
    while (p->visible->len > p->scope) {
        scoped_symbol *last = g_ptr_array_steal_index(p->visible, p->visible->len - 1);
        last->symbol.scope_end =
            gim_is_at_end(p) && !gim_token_is(gim_peek(p, -1), "}") ? p->at + 1 : p->at;
        g_hash_table_insert(p->names, (char *)last->symbol.name, (void *)last->hidden);
    }
    p->scope = outer;
}

gim_symbol *gim_new_symbol(gim_parser *p, gim_declared kind, int token) {
    scoped_symbol *made = g_new0(scoped_symbol, 1);
    made->symbol = (gim_symbol){.kind = kind,
                                .name = gim_analysis_token(p->analysis, token)->text,
                                .is_global = !p->function && kind != GIM_MEMBER,
                                .token = token,
                                .first = token,
                                .end = token + 1,
                                .parent = p->function};
    if (kind == GIM_FUNCTION || kind == GIM_STRUCT)
        made->symbol.children = g_ptr_array_new();
    g_ptr_array_add(p->analysis->symbols, made);
    p->analysis->meanings[token] = &made->symbol;
    return &made->symbol;
}

void gim_bring_into_scope(gim_parser *p, gim_symbol *symbol) {
    scoped_symbol *scoped = (scoped_symbol *)symbol;
    scoped->hidden = gim_look_up(p, symbol->name);
    scoped->index = p->visible->len;
    symbol->scope_start = p->at;
    g_ptr_array_add(p->visible, symbol);
    g_hash_table_insert(p->names, (char *)symbol->name, symbol);
}

const gim_symbol *gim_look_up(const gim_parser *p, const char *name) {
    return g_hash_table_lookup(p->names, name);
}

const gim_symbol *gim_hidden_by(const gim_symbol *symbol) {
    return ((const scoped_symbol *)symbol)->hidden;
}

bool gim_is_in_innermost_scope(const gim_parser *p, const gim_symbol *symbol) {
    return ((const scoped_symbol *)symbol)->index >= p->scope;
}
