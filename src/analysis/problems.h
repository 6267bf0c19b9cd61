/* The errors that an analysis finds, until they become diagnostics. */
#pragma once

#include "analysis/analysis.h"

/* Where a fix puts its text. */
typedef enum {
    GIM_FIX_NONE,
    GIM_FIX_REPLACE, /* in place of the problem's tokens */
    GIM_FIX_APPEND,  /* after them */
    GIM_FIX_INCLUDE, /* on a line of its own, at the top of their file */
} gim_fix_kind;

/* What a name that is not declared was used as. */
typedef enum { GIM_USE_NONE, GIM_USE_VALUE, GIM_USE_CALL, GIM_USE_TYPE, GIM_USE_STATEMENT } gim_use;

typedef struct {
    int first, last; /* tokens */
    gim_code code;
    GString *message;
    gim_fix_kind fix_kind;
    char *fix_text;
    GArray *remarks; /* gim_problem_remark */
    gim_use use;     /* unless it is none, advice.c has yet to say what was meant */
    bool is_failed_call;
} gim_problem;

typedef struct {
    char *message;
    int token; /* or -1 */
} gim_problem_remark;

gim_problem *gim_problem_new(int first, int last, gim_code code, const char *message);
void gim_problem_free(void *problem);

/* These three do nothing to a NULL problem. */
void gim_problem_say(gim_problem *problem, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gim_problem_fix(gim_problem *problem, gim_fix_kind kind, const char *text);
void gim_problem_add_remark(gim_problem *problem, int token, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The name's token in each #define of the unit's sources, by name. */
GHashTable *gim_find_macros(gim_store *store, const gim_unit *unit);

/* Sorts the problems, and adds each to the analysis's errors. */
void gim_problems_publish(GPtrArray *problems, gim_analysis *analysis, const gim_unit *unit);

/* braces.c: if the braces from `first` on do not pair up, adds or removes those that the
 * indentation suggests, with a problem for each. */
void gim_repair_braces(GArray *tokens, int first, GPtrArray *problems);

/* advice.c: says what may have been meant. It needs every symbol, so it runs after parsing. */
void gim_advise(gim_problem *problem, const gim_analysis *analysis);
/* Whether the name is more like "return" or "else" than like any type. */
bool gim_is_like_keyword(const char *name);
/* The candidate that is spelt most like `name`, if any is close enough. Of equals, the last. */
const char *gim_nearest_name(const char *name, const GPtrArray *candidates);
/* Offers that name in the problem's message, and as its fix. */
void gim_suggest_name(gim_problem *problem, const char *name);
