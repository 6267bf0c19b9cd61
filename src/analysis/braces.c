/* A brace that is missing is noticed far from where it belongs, and all the code between would then
 * be misread. So before parsing, each single edit that would pair up the braces of the faulty
 * function is tried, and the one that best agrees with the indentation is made. */
#include "analysis/problems.h"
#include "analysis/types.h"

enum { MAX_REPAIRS = 8, TAB_WIDTH = 4, MAX_TRIED_TOKENS = 20000 };

typedef enum { ADD_CLOSER, ADD_OPENER, REMOVE_CLOSER } edit_kind;

typedef struct {
    edit_kind kind;
    int at; /* the token to remove, or to add a brace before */
} edit;

/* The tokens of one function, or of what else has braces that do not pair up. */
typedef struct {
    const gim_token *tokens;
    int first, end;
    bool lacks_closer;
    int *indents; /* from `first` on: of each token's line */
} stretch;

static int indent_of(const gim_token *token) {
    const char *text = token->source->text;
    int start = token->offset;
    while (start > 0 && text[start - 1] != '\n')
        start--;
    int indent = 0;
    for (const char *at = text + start; *at == ' ' || *at == '\t'; at++)
        indent = *at == ' ' ? indent + 1 : (indent / TAB_WIDTH + 1) * TAB_WIDTH;
    return indent;
}

static bool begins_line(const gim_token *token) {
    return token->starts_line && !token->from_macro;
}

/* Whether "TYPE NAME (...) {" starts there, or the same with the brace left out. */
static bool starts_function(const gim_token *tokens, int count, int at) {
    if (at + 3 >= count || tokens[at].kind != GIM_TOKEN_NAME ||
        tokens[at + 1].kind != GIM_TOKEN_NAME)
        return false;
    if (!gim_token_is(&tokens[at + 2], "(") || gim_one_of(tokens[at].text, "else return do case"))
        return false;
    int close = at + 3;
    while (close < count && !gim_one_of(tokens[close].text, ") ; { }"))
        close++;
    return close + 1 < count && gim_token_is(&tokens[close], ")") &&
           !gim_token_is(&tokens[close + 1], ";");
}

/* Finds the first stretch, from one function's start to the next's, whose braces do not pair up. */
static bool find_fault(const GArray *array, int first, stretch *found) {
    const gim_token *tokens = (const gim_token *)(void *)array->data;
    int count = (int)array->len;
    int depth = 0;
    for (int at = first; at <= count; at++) {
        if (at == count || starts_function(tokens, count, at)) {
            *found =
                (stretch){.tokens = tokens, .first = first, .end = at, .lacks_closer = depth > 0};
            if (depth != 0)
                return true;
            first = at;
        }
        if (at < count)
            depth += gim_token_is(&tokens[at], "{") - gim_token_is(&tokens[at], "}");
    }
    return false;
}

static bool are_paired(const GArray *tokens, int first) {
    int depth = 0;
    for (guint at = first; at < tokens->len && depth >= 0; at++) {
        const gim_token *token = &g_array_index(tokens, gim_token, at);
        depth += gim_token_is(token, "{") - gim_token_is(token, "}");
    }
    return depth == 0;
}

/* The blocks that are open while a stretch is read. */
typedef struct {
    int indents[GIM_MAX_NESTING];
    int depth;
    int oddities;
} reading;

static void open_block(reading *r, int indent) {
    if (r->depth < GIM_MAX_NESTING)
        r->indents[r->depth++] = indent;
}

static void read_token(reading *r, const gim_token *token, int indent) {
    enum { UNPAIRED = 1000, MISALIGNED = 3 };
    bool is_closer = gim_token_is(token, "}");
    if (is_closer && r->depth == 0) {
        r->oddities += UNPAIRED;
    } else if (is_closer) {
        r->depth--;
        r->oddities += begins_line(token) && indent != r->indents[r->depth] ? MISALIGNED : 0;
    } else if (begins_line(token) && r->depth > 0) {
        r->oddities += indent <= r->indents[r->depth - 1];
    } else if (begins_line(token)) {
        r->oddities += indent > 0;
    }
    if (r->depth == 0 && gim_one_of(token->text, "return if for while else"))
        r->oddities += MISALIGNED;
    if (gim_token_is(token, "{"))
        open_block(r, indent);
}

/* How badly the braces would disagree with the indentation after the edit. */
static int count_oddities(const stretch *s, edit change) {
    reading r = {.depth = 0};
    for (int at = s->first; at < s->end; at++) {
        if (at == change.at && change.kind == ADD_OPENER)
            open_block(&r, s->indents[at - 1 - s->first]);
        if (at == change.at && change.kind == ADD_CLOSER && r.depth == 0)
            return INT_MAX;
        if (at == change.at && change.kind == ADD_CLOSER)
            r.depth--;
        if (at != change.at || change.kind != REMOVE_CLOSER)
            read_token(&r, &s->tokens[at], s->indents[at - s->first]);
        /* An "else" after two statements has lost the brace before it. */
        bool follows_statement = at > s->first && gim_token_is(&s->tokens[at - 1], ";");
        if (at == change.at && change.kind == ADD_CLOSER && follows_statement)
            r.oddities -= gim_token_is(&s->tokens[at], "else");
    }
    return r.oddities;
}

static bool is_possible(const stretch *s, edit change) {
    const gim_token *before = &s->tokens[change.at - 1];
    if (change.kind == ADD_CLOSER) {
        /* The last statement may be half typed. */
        if (change.at == s->end)
            return true;
        bool is_line_end =
            begins_line(&s->tokens[change.at]) || gim_token_is(&s->tokens[change.at], "else");
        return is_line_end && gim_one_of(before->text, "; { }");
    }
    if (change.at == s->end)
        return false;
    const gim_token *token = &s->tokens[change.at];
    if (change.kind == REMOVE_CLOSER)
        return gim_token_is(token, "}");
    bool starts_statement = token->kind == GIM_TOKEN_NAME;
    bool follows_struct = change.at >= 2 && gim_token_is(&s->tokens[change.at - 2], "struct");
    return starts_statement && (gim_one_of(before->text, ") else do") || follows_struct);
}

static edit choose_edit(const stretch *s) {
    static const edit_kind KINDS[] = {REMOVE_CLOSER, ADD_OPENER, ADD_CLOSER};
    edit best = {.kind = ADD_CLOSER, .at = s->lacks_closer ? s->end : 0};
    int fewest = INT_MAX;
    for (int i = 0; i < GIM_COUNT(KINDS); i++) {
        if ((KINDS[i] == ADD_CLOSER) != s->lacks_closer)
            continue;
        for (int at = s->first + 1; at <= s->end; at++) {
            edit change = {.kind = KINDS[i], .at = at};
            int oddities = is_possible(s, change) ? count_oddities(s, change) : INT_MAX;
            if (oddities < INT_MAX && oddities <= fewest) {
                fewest = oddities;
                best = change;
            }
        }
    }
    return best;
}

static void apply(GArray *tokens, edit change, GPtrArray *problems) {
    gim_problem *problem;
    if (change.kind == REMOVE_CLOSER) {
        /* An empty statement keeps its place. */
        g_array_index(tokens, gim_token, change.at).text = ";";
        problem = gim_problem_new(change.at, change.at, GIM_CODE_SYNTAX, "this '}' closes nothing");
        gim_problem_fix(problem, GIM_FIX_REPLACE, "");
    } else {
        gim_token brace = g_array_index(tokens, gim_token, change.at - 1);
        brace.text = change.kind == ADD_OPENER ? "{" : "}";
        brace.kind = GIM_TOKEN_SYMBOL;
        brace.starts_line = false;
        g_array_insert_val(tokens, change.at, brace);
        problem = gim_problem_new(change.at - 1, change.at - 1, GIM_CODE_SYNTAX, "");
        gim_problem_say(problem, "a '%s' is missing, and by the indentation it belongs after this",
                        brace.text);
        gim_problem_fix(problem, GIM_FIX_APPEND, change.kind == ADD_OPENER ? " {" : " }");
    }
    g_ptr_array_add(problems, problem);
}

void gim_repair_braces(GArray *tokens, int first, GPtrArray *problems) {
    stretch s;
    for (int i = 0; i < MAX_REPAIRS && !are_paired(tokens, first) && find_fault(tokens, first, &s);
         i++) {
        if (s.end - s.first > MAX_TRIED_TOKENS)
            return;
        g_autofree int *indents = g_new(int, s.end - s.first);
        for (int at = s.first; at < s.end; at++) {
            bool is_new_line = at == s.first || s.tokens[at].starts_line;
            indents[at - s.first] =
                is_new_line ? indent_of(&s.tokens[at]) : indents[at - s.first - 1];
        }
        s.indents = indents;
        edit change = choose_edit(&s);
        if (!change.at)
            return;
        /* The problems so far must keep their tokens. */
        GIM_EACH_POINTER (gim_problem, earlier, problems)
            if (change.kind != REMOVE_CLOSER && earlier->first >= change.at) {
                earlier->first++;
                earlier->last++;
            }
        apply(tokens, change, problems);
    }
}
