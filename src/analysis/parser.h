/* What the parts of the parser share. It checks types as it reads, and always reads to the end. */
#pragma once

#include "analysis/problems.h"
#include "analysis/types.h"

typedef struct {
    gim_analysis *analysis;
    int at;            /* the next token */
    int depth;         /* of brackets and statements */
    bool has_given_up; /* the code is nested past the limit */

    GHashTable *names;  /* to the latest symbol of that name that is in scope */
    GPtrArray *visible; /* gim_symbol, in the order in which they came into scope */
    guint scope;        /* the index in `visible` at which the innermost scope starts */
    gim_symbol *function;
    bool has_returned;   /* that function has a return statement */
    int loops, switches; /* around the present statement */

    GPtrArray *problems; /* gim_problem */
    guint first_problem; /* of the present statement */
    bool is_lost;        /* the statement has a syntax error, so nothing more in it is reported */
    GHashTable *excused; /* undeclared names that are not to be reported again */
    gim_arena *arena;    /* for the texts of messages */
} gim_parser;

/* An expression that has been read. It ends at the token before the parser's next. */
typedef struct {
    gim_glsl_type type;
    int first;
    bool is_temporary;          /* it is surely not a variable or a part of one */
    const gim_symbol *variable; /* that it is or is a part of, if that is known */
    int assignment;             /* the '=' if it is a plain assignment; otherwise 0 */
} gim_operand;

/* parser.c: tokens. Past the last one, the text is empty. */

const gim_token *gim_peek(const gim_parser *p, int ahead);
bool gim_next_is(const gim_parser *p, const char *text);
bool gim_is_at_end(const gim_parser *p);
/* Takes the next token if it is spelt so. */
bool gim_accept(gim_parser *p, const char *text);
/* The same, and otherwise reports that it is missing. */
bool gim_expect(gim_parser *p, const char *text);
/* Moves past a token that is not being parsed, and still notes what it names. */
void gim_skip_token(gim_parser *p);
/* Each gim_descend that succeeds needs a gim_ascend. */
bool gim_descend(gim_parser *p);
void gim_ascend(gim_parser *p);

/* parser.c: problems. They give NULL for one that is not reported. */

gim_problem *gim_report(gim_parser *p, int first, int last, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* For a slip that can be read past as if it were mended. */
gim_problem *gim_report_slip(gim_parser *p, int at, const char *message);
/* For one that cannot. It takes back what else was reported in the statement. */
gim_problem *gim_report_syntax(gim_parser *p, int at, const char *message);
/* Reports the next token, where `wanted` should be. */
void gim_report_unexpected(gim_parser *p, const char *wanted);
void gim_report_undeclared(gim_parser *p, int at, gim_use use);
/* The type's name, for as long as the parser lives. */
const char *gim_spell(gim_parser *p, gim_glsl_type type);

/* parser.c: scopes. */

/* Returns what to give to gim_close_scope. */
guint gim_open_scope(gim_parser *p);
void gim_close_scope(gim_parser *p, guint outer);
/* Lists a symbol for the name at `token`. */
gim_symbol *gim_new_symbol(gim_parser *p, gim_declared kind, int token);
void gim_bring_into_scope(gim_parser *p, gim_symbol *symbol);
/* The latest symbol of that name in scope, and then each that it hides. */
const gim_symbol *gim_look_up(const gim_parser *p, const char *name);
const gim_symbol *gim_hidden_by(const gim_symbol *symbol);
bool gim_is_in_innermost_scope(const gim_parser *p, const gim_symbol *symbol);

/* expressions.c */

gim_operand gim_parse_expression(gim_parser *p);
/* Stops at a comma. */
gim_operand gim_parse_assignment(gim_parser *p);
/* Reads any "[...]", and returns how many there were. */
int gim_parse_dimensions(gim_parser *p);
/* Reports a value that does not convert to the type. `purpose` is as in "to initialise 'x'". */
void gim_check_conversion(gim_parser *p, gim_operand value, gim_glsl_type wanted,
                          const char *purpose);
void gim_check_condition(gim_parser *p, gim_operand condition);
void gim_check_assignable(gim_parser *p, gim_operand target, int last);

/* calls.c: each reads from the '(' on. `name` is the token of what is called. */

gim_glsl_type gim_parse_call(gim_parser *p, int name);
void gim_parse_construction(gim_parser *p, int name, gim_glsl_type type);

/* declarations.c */

bool gim_is_keyword(const char *text);
/* Whether the token names a type here, and which. */
bool gim_names_type(gim_parser *p, int at, gim_glsl_type *type);
bool gim_starts_declaration(gim_parser *p);
/* Reads variables up to their ';', or a whole function. Says whether a ';' should follow. */
bool gim_parse_declaration(gim_parser *p);

/* statements.c */

/* Reads to the ';' that ends a statement, or recovers from its lack. */
void gim_end_statement(gim_parser *p);
void gim_begin_statement(gim_parser *p);
/* Reads from a '{' to its '}', in the present scope. */
void gim_parse_block(gim_parser *p);
void gim_parse_globals(gim_parser *p, int end);
