/* Statements, and finding the next one after a syntax error. */
#include "analysis/parser.h"

static void parse_statement(gim_parser *p);

void gim_begin_statement(gim_parser *p) {
    p->is_lost = false;
    p->first_problem = p->problems->len;
}

static bool starts_with_keyword(const gim_parser *p) {
    return gim_one_of(gim_peek(p, 0)->text,
                      "if else for while do switch return break continue discard");
}

/* Stops before a brace, after a ';', or at a line that surely starts another statement. */
static void skip_rest(gim_parser *p, int start) {
    while (!gim_is_at_end(p) && !gim_next_is(p, "{") && !gim_next_is(p, "}") &&
           !gim_accept(p, ";")) {
        bool is_new_line = p->at > start && gim_peek(p, 0)->starts_line;
        if (is_new_line && (starts_with_keyword(p) || gim_starts_declaration(p)))
            break;
        gim_skip_token(p);
    }
}

static void report_bad_end(gim_parser *p) {
    const gim_token *token = gim_peek(p, 0);
    if (gim_next_is(p, ")") || gim_next_is(p, "]")) {
        gim_problem *problem = gim_report_syntax(p, p->at, "");
        gim_problem_say(problem, "this '%s' closes nothing", token->text);
        gim_problem_fix(problem, GIM_FIX_REPLACE, "");
    } else if (token->kind == GIM_TOKEN_NAME || token->kind == GIM_TOKEN_NUMBER) {
        gim_report_unexpected(p, "an operator or a ';'");
    } else {
        gim_report_unexpected(p, "a ';'");
    }
}

void gim_end_statement(gim_parser *p) {
    if (!p->is_lost && gim_accept(p, ";"))
        return;
    const gim_token *token = gim_peek(p, 0);
    bool can_start =
        token->kind == GIM_TOKEN_NAME || token->kind == GIM_TOKEN_END || gim_next_is(p, "{");
    bool is_whole = (token->starts_line && can_start) || gim_next_is(p, "}") ||
                    starts_with_keyword(p) || gim_starts_declaration(p);
    if (!p->is_lost && is_whole) {
        gim_problem_fix(gim_report_slip(p, p->at - 1, "a ';' is missing after this"),
                        GIM_FIX_APPEND, ";");
        return;
    }
    report_bad_end(p);
    skip_rest(p, p->at - 1);
}

/* Reads the ')' of the '(' at `open`. After an error, finds where the statement's body starts. */
static void end_header(gim_parser *p, int open, bool has_semicolons) {
    if (!p->is_lost && gim_accept(p, ")")) {
        if (!gim_next_is(p, ")"))
            return;
        report_bad_end(p);
        p->at++;
        return;
    }
    gim_expect(p, ")");
    int depth = 0;
    for (int at = open; at < p->at; at++) {
        const gim_token *token = gim_analysis_token(p->analysis, at);
        depth += gim_token_is(token, "(") - gim_token_is(token, ")");
    }
    while (depth > 0 && !gim_is_at_end(p) && !gim_next_is(p, "{") && !gim_next_is(p, "}")) {
        bool is_body = starts_with_keyword(p) || (!has_semicolons && gim_next_is(p, ";"));
        if (is_body || (gim_peek(p, 0)->starts_line && gim_peek(p, 0)->kind == GIM_TOKEN_NAME))
            break;
        depth += gim_next_is(p, "(") - gim_next_is(p, ")");
        gim_skip_token(p);
    }
}

/* A loop's condition may declare a variable. */
static void parse_condition(gim_parser *p) {
    if (gim_starts_declaration(p) && gim_token_is(gim_peek(p, 2), "="))
        gim_parse_declaration(p);
    else
        gim_check_condition(p, gim_parse_expression(p));
}

static void parse_bracketed_condition(gim_parser *p) {
    int open = p->at;
    if (gim_expect(p, "("))
        parse_condition(p);
    else
        while (!gim_peek(p, 0)->starts_line && !gim_next_is(p, "{") && !gim_next_is(p, ";"))
            gim_skip_token(p);
    end_header(p, open, false);
}

static void parse_scoped_statement(gim_parser *p) {
    guint outer = gim_open_scope(p);
    parse_statement(p);
    gim_close_scope(p, outer);
}

static void parse_loop_body(gim_parser *p) {
    p->loops++;
    parse_scoped_statement(p);
    p->loops--;
}

/* A chain of "else if" can be thousands long, so it is not followed recursively. */
static void parse_if(gim_parser *p) {
    for (;;) {
        parse_bracketed_condition(p);
        parse_scoped_statement(p);
        if (!gim_accept(p, "else"))
            return;
        gim_begin_statement(p);
        if (!gim_accept(p, "if"))
            break;
    }
    parse_scoped_statement(p);
}

static void parse_for(gim_parser *p) {
    int open = p->at;
    gim_expect(p, "(");
    if (gim_starts_declaration(p))
        gim_parse_declaration(p);
    else if (!gim_next_is(p, ";"))
        gim_parse_expression(p);
    if (!p->is_lost && gim_expect(p, ";") && !gim_next_is(p, ";"))
        parse_condition(p);
    if (!p->is_lost && gim_expect(p, ";") && !gim_next_is(p, ")"))
        gim_parse_expression(p);
    end_header(p, open, true);
    parse_loop_body(p);
}

static void parse_while(gim_parser *p) {
    parse_bracketed_condition(p);
    parse_loop_body(p);
}

static void parse_do(gim_parser *p) {
    parse_loop_body(p);
    gim_begin_statement(p);
    if (gim_expect(p, "while")) {
        parse_bracketed_condition(p);
        gim_end_statement(p);
    }
}

static void parse_switch(gim_parser *p) {
    int open = p->at;
    if (gim_expect(p, "("))
        gim_parse_expression(p);
    end_header(p, open, false);
    p->switches++;
    parse_scoped_statement(p);
    p->switches--;
}

static void parse_label(gim_parser *p) {
    if (gim_token_is(gim_peek(p, -1), "case"))
        gim_parse_expression(p);
    gim_expect(p, ":");
}

static void parse_return(gim_parser *p) {
    int keyword = p->at - 1;
    const gim_symbol *function = p->function;
    bool is_void = function->type.kind == GIM_TYPE_VOID;
    p->has_returned = true;
    /* In a function with no result, what starts the next line is the next statement. */
    if (gim_next_is(p, ";") || gim_next_is(p, "}") || (is_void && gim_peek(p, 0)->starts_line)) {
        if (!is_void && gim_type_is_known(function->type))
            gim_report(p, keyword, keyword, "'%s' must return '%s'", function->name,
                       gim_spell(p, function->type));
    } else {
        gim_operand value = gim_parse_expression(p);
        g_autofree char *purpose = g_strdup_printf("for the result of '%s'", function->name);
        gim_check_conversion(p, value, function->type, purpose);
    }
    gim_end_statement(p);
}

static void parse_jump(gim_parser *p) {
    const gim_token *keyword = gim_peek(p, -1);
    bool is_break = gim_token_is(keyword, "break");
    bool is_allowed = p->loops || gim_token_is(keyword, "discard") || (is_break && p->switches);
    /* An earlier error may have hidden the loop. */
    if (!is_allowed && !p->problems->len)
        gim_report(p, p->at - 1, p->at - 1, "'%s' is not inside a loop", keyword->text);
    gim_end_statement(p);
}

static void parse_stray_else(gim_parser *p) {
    if (!p->problems->len)
        gim_report_slip(p, p->at - 1,
                        "this 'else' has no 'if'; an 'if' with several statements needs braces, "
                        "and no ';' after them");
}

static bool parse_keyword_statement(gim_parser *p) {
    static const struct {
        const char *keyword;
        void (*parse)(gim_parser *p);
    } STATEMENTS[] = {
        {.keyword = "if", .parse = parse_if},
        {.keyword = "for", .parse = parse_for},
        {.keyword = "while", .parse = parse_while},
        {.keyword = "do", .parse = parse_do},
        {.keyword = "switch", .parse = parse_switch},
        {.keyword = "case", .parse = parse_label},
        {.keyword = "default", .parse = parse_label},
        {.keyword = "return", .parse = parse_return},
        {.keyword = "break", .parse = parse_jump},
        {.keyword = "continue", .parse = parse_jump},
        {.keyword = "discard", .parse = parse_jump},
        {.keyword = "else", .parse = parse_stray_else},
    };
    for (int i = 0; i < GIM_COUNT(STATEMENTS); i++) {
        if (!gim_next_is(p, STATEMENTS[i].keyword) || gim_look_up(p, STATEMENTS[i].keyword))
            continue;
        p->at++;
        guint outer = gim_open_scope(p);
        STATEMENTS[i].parse(p);
        gim_close_scope(p, outer);
        return true;
    }
    return false;
}

static void parse_simple_statement(gim_parser *p) {
    guint first_problem = p->problems->len;
    gim_parse_expression(p);
    /* What follows a misspelt keyword, as in "retrun 1.0;" or "fi (a) {", is not another error. */
    const gim_problem *problem =
        first_problem < p->problems->len ? p->problems->pdata[first_problem] : NULL;
    bool is_unknown_word = problem && problem->use == GIM_USE_STATEMENT;
    p->has_returned |= is_unknown_word;
    p->is_lost |= is_unknown_word;
    gim_end_statement(p);
}

static void parse_statement(gim_parser *p) {
    gim_begin_statement(p);
    if (gim_accept(p, ";") || !gim_descend(p))
        return;
    if (gim_next_is(p, "{")) {
        guint outer = gim_open_scope(p);
        gim_parse_block(p);
        gim_close_scope(p, outer);
    } else if (gim_starts_declaration(p)) {
        if (gim_parse_declaration(p))
            gim_end_statement(p);
    } else if (!parse_keyword_statement(p)) {
        parse_simple_statement(p);
    }
    gim_ascend(p);
}

void gim_parse_block(gim_parser *p) {
    int open = p->at;
    gim_accept(p, "{");
    while (!gim_is_at_end(p) && !gim_next_is(p, "}")) {
        int start = p->at;
        parse_statement(p);
        if (p->at == start)
            gim_skip_token(p);
    }
    gim_begin_statement(p);
    if (!gim_accept(p, "}"))
        gim_report_syntax(p, open, "this '{' is never closed");
}

/* Whether "NAME(...) {" follows. */
static bool lacks_result_type(const gim_parser *p) {
    if (gim_peek(p, 0)->kind != GIM_TOKEN_NAME || !gim_token_is(gim_peek(p, 1), "(") ||
        starts_with_keyword(p))
        return false;
    int ahead = 2;
    while (gim_peek(p, ahead)->kind != GIM_TOKEN_END &&
           !gim_one_of(gim_peek(p, ahead)->text, "; { }"))
        ahead++;
    return gim_token_is(gim_peek(p, ahead), "{");
}

/* Skips code that is in no function, with any block, up to the next declaration. */
static void skip_stray_code(gim_parser *p) {
    int depth = 0;
    do {
        depth = MAX(depth + gim_next_is(p, "{") - gim_next_is(p, "}"), 0);
        gim_skip_token(p);
    } while (!gim_is_at_end(p) && (depth > 0 || !gim_one_of(gim_peek(p, -1)->text, "; }") ||
                                   !gim_starts_declaration(p)));
}

void gim_parse_globals(gim_parser *p, int end) {
    while (p->at < end && !gim_is_at_end(p)) {
        bool was_lost = p->is_lost;
        int start = p->at;
        gim_begin_statement(p);
        if (gim_accept(p, ";"))
            continue;
        if (gim_starts_declaration(p)) {
            if (gim_parse_declaration(p))
                gim_end_statement(p);
            p->at += p->at == start;
            continue;
        }
        p->is_lost = was_lost;
        if (lacks_result_type(p))
            gim_report_syntax(p, p->at,
                              "a function needs the type of its result before its name, or void");
        else if (gim_peek(p, 0)->kind == GIM_TOKEN_NAME)
            gim_report_syntax(p, p->at,
                              "only declarations can stand outside a function; a variable needs "
                              "its type before it");
        else
            gim_problem_say(gim_report_syntax(p, p->at, ""), "expected a declaration, not '%s'",
                            gim_peek(p, 0)->text);
        skip_stray_code(p);
    }
}
