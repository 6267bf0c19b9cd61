/* What the queries of an editor share.
 *
 * They read two kinds of token. An analysis has those of a stage after preprocessing. A file's
 * *spelling* has all that is written in it, with its directives and the branches that are left out.
 */
#pragma once

#include "analysis/analysis.h"
#include "analysis/builtins.h"

typedef struct {
    const gim_pass *pass;
    const gim_unit *unit;
    gim_analysis *analysis;
    GPtrArray *sources; /* gim_source: its roots and all that they include */
} gim_indexed_stage;

struct gim_index {
    gim_project *project;
    GArray *stages;        /* gim_indexed_stage, the Image pass's first; NULL until needed */
    GHashTable *spellings; /* gim_source to gim_spelling */
    gim_store *store;      /* of their strings */
};

typedef struct {
    const gim_source *source;
    gim_token *tokens;
    int count;
} gim_spelling;

typedef struct {
    const gim_spelling *spelling;
    const gim_indexed_stage *stage; /* the first that has the file */
    int offset;
    int before; /* the last token of the spelling that starts before the offset, or -1 */
} gim_cursor;

/* index.c */

const GArray *gim_index_stages(gim_index *index);
/* NULL if the shader has no such file. */
const gim_source *gim_index_source(const gim_index *index, const char *path);
const gim_spelling *gim_index_spelling(gim_index *index, const gim_source *source);
/* Says whether the position is in a file of some stage. */
bool gim_index_locate(gim_index *index, gim_position at, gim_cursor *cursor);
/* The name in the spelling that the cursor is in or just after, or NULL. */
const gim_token *gim_cursor_name(const gim_cursor *cursor);

/* False for a position outside the spelling. */
bool gim_spelling_is(const gim_spelling *spelling, int at, const char *text);
/* The '#' of the directive that holds the token, or -1. */
int gim_spelling_directive(const gim_spelling *spelling, int at);

/* scope.c */

/* The analysis's token that something written at this offset would come before. */
int gim_stage_position(const gim_indexed_stage *stage, const gim_source *source, int offset);
bool gim_is_in_scope(const gim_analysis *analysis, const gim_symbol *symbol, int position);
/* What the name would mean there, or NULL. */
const gim_symbol *gim_symbol_in_scope(const gim_analysis *analysis, const char *name, int position);
/* The first global of that name that is not the host's, or NULL. */
const gim_symbol *gim_global_named(const gim_analysis *analysis, const char *name);
/* The type of what comes before a '.' of the spelling. */
gim_glsl_type gim_type_before_dot(const gim_indexed_stage *stage, const gim_spelling *spelling,
                                  int dot);
/* NULL if the type is no struct, or has no such member. */
const gim_symbol *gim_member_named(gim_glsl_type type, const char *name);
/* The definition of that name which most likely holds at the token, or NULL. */
const gim_macro *gim_macro_near(const gim_unit *unit, const char *name, const gim_token *at);
/* Where its name is written. */
const gim_token *gim_symbol_place(const gim_analysis *analysis, const gim_symbol *symbol);
/* For the prototype of a function, the declaration with the body, if there is one. */
const gim_symbol *gim_symbol_definition(const gim_analysis *analysis, const gim_symbol *symbol);

static inline bool gim_is_same_place(const gim_token *a, const gim_token *b) {
    return a->source == b->source && a->offset == b->offset;
}

/* occurrences.c */

typedef enum {
    GIM_MEANS_OTHER, /* a built-in, a keyword, a swizzle or an undeclared name */
    GIM_MEANS_SYMBOL,
    GIM_MEANS_MACRO,
    GIM_MEANS_MACRO_PARAMETER,
} gim_meaning;

/* A name in a file, with one thing that it means. One in a macro, or in a file that stages share,
 * may have several. */
typedef struct {
    const gim_token *at; /* where it is written */
    const gim_indexed_stage *stage;
    int position;   /* in the stage's analysis */
    bool is_parsed; /* it is the token there. Otherwise its meaning comes from the scope. */
    gim_meaning meaning;
    const gim_symbol *symbol;
    const gim_macro *macro;     /* NULL if none of that name is defined */
    const gim_token *parameter; /* of a macro, in the list after its name */
    bool is_declaration, follows_dot;
} gim_occurrence;

/* Every gim_occurrence of a name, apart from those in the host's code. */
GArray *gim_find_occurrences(gim_index *index, const char *name);
/* Those of the name at the cursor that mean the same as it does. The first is that name. */
GArray *gim_find_related(gim_index *index, const gim_cursor *cursor);
/* Finds only that first one, and says whether there is one. */
bool gim_find_meaning(gim_index *index, const gim_cursor *cursor, gim_occurrence *found);

/* comments.c */

/* The comments just above a declaration and at the end of its line, without their markers. `first`
 * and `name` are offsets. Never NULL. */
char *gim_comment_for(const gim_source *source, int first, int name);
bool gim_cursor_is_in_comment(const gim_cursor *cursor);

/* describe.c. The strings are static or in the arena. */

gim_name_info gim_describe_symbol(const gim_analysis *analysis, const gim_symbol *symbol,
                                  gim_arena *arena);
gim_name_info gim_describe_macro(const gim_macro *macro, gim_arena *arena);
gim_name_info gim_describe_builtin(const gim_builtin *builtin);
/* "NAME" or "NAME(a, b)". */
char *gim_macro_head(const gim_macro *macro);

/* complete.c */

typedef struct {
    gim_index *index;
    gim_cursor cursor;
    int start; /* the offset of what has been typed so far */
    gim_arena *arena;
    GArray *items;     /* gim_completion */
    GHashTable *names; /* of those */
} gim_completer;

/* Does nothing if that name has been offered. */
void gim_offer_word(gim_completer *completer, const char *name, gim_name_kind kind,
                    const char *comment);
void gim_offer_macros(gim_completer *completer);

/* directives.c */

/* Returns false if the cursor is not in a directive, or is in one that holds code. */
bool gim_complete_directive(gim_completer *completer);
/* What the directive or the pragma's topic at the cursor is for, or NULL. */
const char *gim_directive_help(const gim_cursor *cursor);
/* The path of the file that the directive at the cursor names, or NULL. */
const char *gim_directive_file(gim_index *index, const gim_cursor *cursor);
