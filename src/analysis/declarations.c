/* Variables, structs and functions. */
#include "analysis/builtins.h"
#include "analysis/parser.h"

/* What the names of one statement share. */
typedef struct {
    int first;
    unsigned qualifiers;
    gim_glsl_type type;
} specifier;

static bool is_name(const gim_parser *p, int ahead) {
    return gim_peek(p, ahead)->kind == GIM_TOKEN_NAME;
}

bool gim_is_keyword(const char *text) {
    return g_strv_contains(GIM_KEYWORDS, text);
}

bool gim_names_type(gim_parser *p, int at, gim_glsl_type *type) {
    const char *text = gim_analysis_token(p->analysis, at)->text;
    const gim_symbol *symbol = gim_look_up(p, text);
    bool is_called = gim_token_is(gim_peek(p, at + 1 - p->at), "(");
    /* A call never means a variable. */
    while (symbol && is_called && symbol->kind != GIM_STRUCT && symbol->kind != GIM_FUNCTION)
        symbol = gim_hidden_by(symbol);
    if (!symbol)
        return gim_builtin_type(text, type);
    if (symbol->kind != GIM_STRUCT)
        return false;
    p->analysis->meanings[at] = symbol;
    *type = symbol->type;
    return true;
}

static bool is_qualifier(const gim_parser *p) {
    const char *text = gim_peek(p, 0)->text;
    /* These are ordinary names in GLSL ES 1.00. */
    if (gim_one_of(text, "flat smooth centroid noperspective precise"))
        return is_name(p, 1) && !gim_look_up(p, text);
    if (gim_equal(text, "layout"))
        return gim_token_is(gim_peek(p, 1), "(") && !gim_look_up(p, text);
    return gim_is_qualifier_word(text) || gim_is_memory_qualifier(text, gim_peek(p, 1)->text) ||
           (gim_equal(text, "buffer") && is_name(p, 1) && gim_token_is(gim_peek(p, 2), "{"));
}

/* How far ahead the token after any "[...]" is. */
static int look_past_dimensions(const gim_parser *p, int ahead) {
    for (int depth = 0; depth > 0 || gim_token_is(gim_peek(p, ahead), "["); ahead++) {
        const gim_token *token = gim_peek(p, ahead);
        if (token->kind == GIM_TOKEN_END || gim_token_is(token, ";"))
            break;
        depth += gim_token_is(token, "[") - gim_token_is(token, "]");
    }
    return ahead;
}

bool gim_starts_declaration(gim_parser *p) {
    if (!is_name(p, 0))
        return false;
    const char *text = gim_peek(p, 0)->text;
    if (is_qualifier(p) || gim_one_of(text, "struct precision"))
        return true;
    gim_glsl_type type;
    const gim_token *after = gim_peek(p, look_past_dimensions(p, 1));
    if (gim_names_type(p, p->at, &type))
        return !gim_token_is(after, "(");
    /* Two names in a row are a declaration, even if the first is misspelt. */
    bool is_known = gim_is_keyword(text) || gim_look_up(p, text) || gim_builtin_find(text);
    return !is_known && after->kind == GIM_TOKEN_NAME && !after->starts_line &&
           !gim_is_keyword(after->text) && (!p->function || !gim_is_like_keyword(text));
}

static unsigned parse_qualifiers(gim_parser *p) {
    unsigned qualifiers = 0;
    while (is_qualifier(p)) {
        qualifiers |= gim_qualifier_bits(gim_peek(p, 0)->text);
        bool is_layout = gim_next_is(p, "layout");
        p->at++;
        while (is_layout && !gim_is_at_end(p) && !gim_next_is(p, ";") && !gim_accept(p, ")"))
            p->at++;
    }
    return qualifiers;
}

static bool can_be_declared(const gim_parser *p) {
    const char *text = gim_peek(p, 0)->text;
    gim_glsl_type type;
    bool is_reserved = gim_is_keyword(text) || gim_builtin_type(text, &type);
    /* GLSL ES 1.00 does not reserve these. */
    bool is_late = gim_one_of(text, "case uint uvec2 uvec3 uvec4 flat smooth centroid layout") ||
                   (g_str_has_prefix(text, "mat") && strchr(text, 'x'));
    return is_name(p, 0) && (!is_reserved || (is_late && !is_name(p, 1)));
}

static void parse_variables(gim_parser *p, specifier shared, gim_symbol *structure);
static specifier parse_specifier(gim_parser *p);

/* Reads from the '{' on. */
static void parse_members(gim_parser *p, gim_symbol *structure) {
    gim_accept(p, "{");
    while (!gim_is_at_end(p) && !gim_next_is(p, "}")) {
        int start = p->at;
        gim_begin_statement(p);
        if (gim_accept(p, ";"))
            continue;
        parse_variables(p, parse_specifier(p), structure);
        if (p->is_lost)
            g_hash_table_add(p->excused, (char *)structure->name);
        gim_end_statement(p);
        p->at += p->at == start;
    }
    gim_begin_statement(p);
    gim_expect(p, "}");
    structure->end = p->at;
}

static gim_glsl_type parse_struct(gim_parser *p, bool is_block) {
    int first = p->at;
    p->at += !is_block;
    bool has_name = is_name(p, 0);
    gim_symbol *structure = gim_new_symbol(p, GIM_STRUCT, has_name ? p->at : first);
    structure->first = first;
    structure->type = (gim_glsl_type){.kind = GIM_TYPE_STRUCT, .structure = structure};
    p->at += has_name;
    if (!gim_next_is(p, "{")) {
        gim_expect(p, "{");
    } else if (gim_descend(p)) {
        parse_members(p, structure);
        gim_ascend(p);
    }
    if (has_name && !is_block)
        gim_bring_into_scope(p, structure);
    /* The members of a uniform block with no name of its own are globals. */
    if (is_block && gim_next_is(p, ";"))
        GIM_EACH_POINTER (gim_symbol, member, structure->children)
            gim_bring_into_scope(p, member);
    return structure->type;
}

static specifier parse_specifier(gim_parser *p) {
    specifier read = {.first = p->at};
    read.qualifiers = parse_qualifiers(p);
    /* As in "layout(std140) uniform;". */
    if (gim_token_is(gim_peek(p, read.first - p->at), "layout") && gim_next_is(p, ";"))
        return read;
    bool is_block = p->at > read.first && is_name(p, 0) && gim_token_is(gim_peek(p, 1), "{");
    if (is_block || gim_next_is(p, "struct")) {
        read.type = parse_struct(p, is_block && !gim_next_is(p, "struct"));
    } else if (is_name(p, 0) && gim_names_type(p, p->at, &read.type)) {
        p->at++;
    } else if (is_name(p, 0) && gim_peek(p, look_past_dimensions(p, 1))->kind == GIM_TOKEN_NAME) {
        read.type = (gim_glsl_type){.kind = GIM_TYPE_UNKNOWN};
        gim_report_undeclared(p, p->at, GIM_USE_TYPE);
        p->at++;
        /* It was a misspelt qualifier if a type follows. */
        gim_glsl_type next;
        if (is_name(p, 1) && gim_names_type(p, p->at, &next))
            p->at++;
    } else {
        gim_report_unexpected(p, "a type");
    }
    read.type.dimensions = gim_parse_dimensions(p);
    return read;
}

/* Reads a name and its dimensions. */
static gim_symbol *parse_declarator(gim_parser *p, gim_declared kind, specifier shared) {
    gim_symbol *symbol = gim_new_symbol(p, kind, p->at);
    p->at++;
    symbol->first = shared.first;
    symbol->qualifiers = shared.qualifiers;
    symbol->type = shared.type;
    symbol->type.dimensions += gim_parse_dimensions(p);
    if (!gim_type_is_known(symbol->type))
        symbol->type.dimensions = 0;
    symbol->end = p->at;
    return symbol;
}

/* Several files may declare one uniform, and the user's names hide the host's. */
static void check_unique(gim_parser *p, const gim_symbol *variable) {
    const gim_symbol *earlier = gim_look_up(p, variable->name);
    if (!earlier || !gim_is_in_innermost_scope(p, earlier) ||
        (earlier->qualifiers & variable->qualifiers & GIM_UNIFORM))
        return;
    if (gim_token_is_host(gim_analysis_token(p->analysis, earlier->token)) ||
        earlier->kind == GIM_STRUCT)
        return;
    gim_problem *problem = gim_report(
        p, variable->token, variable->token, "'%s' is already declared here; %s", variable->name,
        gim_types_equal(earlier->type, variable->type) && !variable->is_global
            ? "leave out the type to assign to it"
            : "give this one another name");
    gim_problem_add_remark(problem, earlier->token, "the first '%s'", variable->name);
}

static void parse_initialiser(gim_parser *p, gim_symbol *variable) {
    if (!gim_next_is(p, "{")) {
        g_autofree char *purpose = g_strdup_printf("for '%s'", variable->name);
        gim_operand value = gim_parse_assignment(p);
        gim_check_conversion(p, value, variable->type, purpose);
        /* Either type may be the one that was meant, so the variable's uses cannot be judged. */
        if (!gim_type_converts(value.type, variable->type))
            variable->type = (gim_glsl_type){.kind = GIM_TYPE_UNKNOWN};
        return;
    }
    int depth = 0;
    do {
        depth += gim_next_is(p, "{") - gim_next_is(p, "}");
        gim_skip_token(p);
    } while (depth > 0 && !gim_is_at_end(p));
}

static void parse_variable(gim_parser *p, specifier shared, gim_symbol *structure) {
    gim_symbol *variable = parse_declarator(p, structure ? GIM_MEMBER : GIM_VARIABLE, shared);
    if (structure) {
        variable->parent = structure;
        g_ptr_array_add(structure->children, variable);
        return;
    }
    check_unique(p, variable);
    if (!p->is_lost && gim_accept(p, "="))
        parse_initialiser(p, variable);
    variable->end = p->at;
    gim_bring_into_scope(p, variable);
}

static void report_no_name(gim_parser *p) {
    const gim_token *token = gim_peek(p, 0);
    bool follows_comma = gim_token_is(gim_peek(p, -1), ",");
    if (follows_comma && (token->starts_line || is_name(p, 1)) &&
        (is_name(p, 0) || gim_next_is(p, "}"))) {
        gim_problem_fix(gim_report_syntax(p, p->at - 1, "this ',' should be a ';'"),
                        GIM_FIX_REPLACE, ";");
    } else if (is_name(p, 0)) {
        gim_problem_say(gim_report_syntax(p, p->at, ""),
                        "'%s' is a word of GLSL's own, so it cannot be a name", token->text);
    } else {
        gim_report_unexpected(p, "a name");
    }
}

/* `structure` is NULL unless they are its members. */
static void parse_variables(gim_parser *p, specifier shared, gim_symbol *structure) {
    if (p->is_lost || gim_next_is(p, ";"))
        return;
    /* A struct whose ';' was forgotten is followed by the next declaration. */
    bool follows_struct = gim_token_is(gim_peek(p, -1), "}");
    if (follows_struct && (gim_is_at_end(p) || (is_name(p, 0) && is_name(p, 1))))
        return;
    /* "float, a;" is valid GLSL, and occurs in size-coded shaders. */
    gim_accept(p, ",");
    do {
        if (can_be_declared(p))
            parse_variable(p, shared, structure);
        else
            report_no_name(p);
    } while (!p->is_lost && gim_accept(p, ","));
}

/* A parameter with no name is listed under its type's token, and never comes into scope. */
static void parse_parameter(gim_parser *p, gim_symbol *function) {
    specifier own = parse_specifier(p);
    if (p->is_lost || (own.type.kind == GIM_TYPE_VOID && gim_next_is(p, ")")))
        return;
    gim_symbol *parameter;
    if (can_be_declared(p)) {
        parameter = parse_declarator(p, GIM_PARAMETER, own);
        gim_bring_into_scope(p, parameter);
    } else {
        const gim_symbol *meaning = p->analysis->meanings[p->at - 1];
        parameter = gim_new_symbol(p, GIM_PARAMETER, p->at - 1);
        p->analysis->meanings[p->at - 1] = meaning;
        parameter->name = "";
        parameter->type = own.type;
        parameter->qualifiers = own.qualifiers;
    }
    g_ptr_array_add(function->children, parameter);
}

static void parse_parameters(gim_parser *p, gim_symbol *function) {
    gim_accept(p, "(");
    if (gim_accept(p, ")"))
        return;
    do
        parse_parameter(p, function);
    while (!p->is_lost && gim_accept(p, ","));
    if (!p->is_lost)
        gim_expect(p, is_name(p, 0) ? "," : ")");
    if (!p->is_lost)
        return;
    g_hash_table_add(p->excused, (char *)function->name);
    while (!gim_is_at_end(p) && !gim_next_is(p, "{") && !gim_next_is(p, ";"))
        gim_skip_token(p);
}

static bool have_same_parameters(const gim_symbol *a, const gim_symbol *b) {
    bool are_same = a->children->len == b->children->len;
    for (guint i = 0; are_same && i < a->children->len; i++) {
        gim_glsl_type type = ((gim_symbol *)a->children->pdata[i])->type;
        /* The sizes of arrays are not known here, and may tell two functions apart. */
        are_same = gim_type_is_known(type) && !type.dimensions &&
                   gim_types_equal(type, ((gim_symbol *)b->children->pdata[i])->type);
    }
    return are_same;
}

static void find_prototype(gim_parser *p, gim_symbol *function) {
    function->prototype = function;
    for (const gim_symbol *other = gim_hidden_by(function); other; other = gim_hidden_by(other)) {
        bool is_users = !gim_token_is_host(gim_analysis_token(p->analysis, other->token));
        if (other->kind != GIM_FUNCTION || !is_users || !have_same_parameters(function, other))
            continue;
        function->prototype = other->prototype;
        if (!other->has_body || !function->has_body)
            continue;
        gim_problem *problem =
            gim_report(p, function->token, function->token,
                       "'%s' is already defined with these parameters", function->name);
        gim_problem_add_remark(problem, other->token, "the first '%s'", function->name);
        return;
    }
}

static void parse_body(gim_parser *p, gim_symbol *function) {
    guint problems_before = p->problems->len;
    p->has_returned = false;
    gim_parse_block(p);
    bool has_result = gim_type_is_known(function->type) && function->type.kind != GIM_TYPE_VOID;
    if (has_result && !p->has_returned && p->problems->len == problems_before && !p->has_given_up &&
        gim_token_is(gim_peek(p, -1), "}"))
        gim_report(p, p->at - 1, p->at - 1, "'%s' must return '%s', and has no return statement",
                   function->name, gim_spell(p, function->type));
}

/* Returns whether it had a body. */
static bool parse_function(gim_parser *p, specifier result) {
    gim_symbol *function = gim_new_symbol(p, GIM_FUNCTION, p->at);
    p->at++;
    function->first = result.first;
    function->type = result.type;
    gim_bring_into_scope(p, function);

    gim_symbol *outer_function = p->function;
    guint outer_scope = gim_open_scope(p);
    p->function = function;
    parse_parameters(p, function);
    /* A ';' between a function's brackets and its body is a slip that C's habits bring. */
    if (!outer_function && gim_next_is(p, ";") && gim_token_is(gim_peek(p, 1), "{")) {
        gim_problem_fix(gim_report_slip(p, p->at, "this ';' parts the function from its body"),
                        GIM_FIX_REPLACE, "");
        p->at++;
    }
    function->has_body = gim_next_is(p, "{");
    find_prototype(p, function);
    if (function->has_body && outer_function)
        gim_report_slip(p, function->token, "a function cannot be defined inside another");
    if (function->has_body)
        parse_body(p, function);
    function->end = p->at;
    p->function = outer_function;
    gim_close_scope(p, outer_scope);
    return function->has_body;
}

bool gim_parse_declaration(gim_parser *p) {
    if (gim_accept(p, "precision")) {
        while (is_name(p, 0) && !gim_peek(p, 0)->starts_line)
            p->at++;
        return true;
    }
    if (gim_next_is(p, "invariant") && gim_token_is(gim_peek(p, 2), ";")) {
        p->at += 2;
        return true;
    }
    specifier shared = parse_specifier(p);
    bool is_function = can_be_declared(p) && gim_token_is(gim_peek(p, 1), "(");
    if (!p->is_lost && is_function)
        return !parse_function(p, shared);
    parse_variables(p, shared, NULL);
    return true;
}
