/* What a name would mean at a place in a file, whether or not the analysis has a token there. */
#include "language/index.h"

/* The analysis gives a brace that it adds the place of the token before. */
static bool is_added_closer(const gim_analysis *analysis, int at) {
    const gim_token *token = gim_analysis_token(analysis, at);
    return gim_token_is(token, "}") &&
           gim_is_same_place(gim_token_spelt(token), gim_token_spelt(token - 1));
}

static int first_token_from(const gim_indexed_stage *stage, const gim_source *source, int offset) {
    int count = (int)stage->analysis->tokens->len;
    int after_file = count;
    for (int at = 0; at < count; at++) {
        const gim_token *token = gim_analysis_token(stage->analysis, at);
        if (token->source != source)
            continue;
        if (token->offset >= offset)
            return at;
        after_file = at + 1;
    }
    bool is_last_root = source == stage->unit->roots->pdata[stage->unit->roots->len - 1];
    return is_last_root ? count : after_file;
}

int gim_stage_position(const gim_indexed_stage *stage, const gim_source *source, int offset) {
    int at = first_token_from(stage, source, offset);
    /* The user may well be typing at the end of a block that has no brace yet. */
    while (at > 1 && is_added_closer(stage->analysis, at - 1))
        at--;
    return at;
}

/* Whether the scope reaches the end of the text with no brace to close it. */
static bool is_left_open(const gim_analysis *analysis, const gim_symbol *symbol) {
    int count = (int)analysis->tokens->len;
    return symbol->scope_end == count &&
           !gim_token_is(gim_analysis_token(analysis, count - 1), "}");
}

bool gim_is_in_scope(const gim_analysis *analysis, const gim_symbol *symbol, int position) {
    if (symbol->kind == GIM_MEMBER || position < symbol->scope_start)
        return false;
    return position < symbol->scope_end || is_left_open(analysis, symbol);
}

const gim_symbol *gim_symbol_in_scope(const gim_analysis *analysis, const char *name,
                                      int position) {
    for (guint i = analysis->symbols->len; i > 0; i--) {
        const gim_symbol *symbol = analysis->symbols->pdata[i - 1];
        if (gim_equal(symbol->name, name) && gim_is_in_scope(analysis, symbol, position))
            return symbol;
    }
    return NULL;
}

const gim_symbol *gim_global_named(const gim_analysis *analysis, const char *name) {
    GIM_EACH_POINTER (gim_symbol, symbol, analysis->symbols)
        if (symbol->is_global && gim_equal(symbol->name, name) &&
            !gim_token_is_host(gim_symbol_place(analysis, symbol)))
            return symbol;
    return NULL;
}

const gim_symbol *gim_member_named(gim_glsl_type type, const char *name) {
    if (type.kind != GIM_TYPE_STRUCT || type.dimensions)
        return NULL;
    GIM_EACH_POINTER (gim_symbol, member, type.structure->children)
        if (gim_equal(member->name, name))
            return member;
    return NULL;
}

/* The type of a chain of names such as "a.b.c", which ends at `last`. */
static gim_glsl_type type_of_chain(const gim_indexed_stage *stage, const gim_spelling *spelling,
                                   int last) {
    int first = last;
    while (first >= 2 && gim_spelling_is(spelling, first - 1, "."))
        first -= 2;
    const gim_token *tokens = spelling->tokens;
    int position = gim_stage_position(stage, spelling->source, tokens[first].offset);
    const gim_symbol *symbol = gim_symbol_in_scope(stage->analysis, tokens[first].text, position);
    for (int at = first + 2; symbol && at <= last; at += 2)
        symbol = gim_member_named(symbol->type, tokens[at].text);
    return symbol ? symbol->type : (gim_glsl_type){0};
}

gim_glsl_type gim_type_before_dot(const gim_indexed_stage *stage, const gim_spelling *spelling,
                                  int dot) {
    const gim_analysis *analysis = stage->analysis;
    for (int at = 1; at < (int)analysis->tokens->len; at++) {
        const gim_token *token = gim_token_spelt(gim_analysis_token(analysis, at));
        bool is_typed = analysis->types[at - 1].kind != GIM_TYPE_UNKNOWN;
        if (is_typed && gim_is_same_place(token, &spelling->tokens[dot]))
            return analysis->types[at - 1];
    }
    return dot > 0 ? type_of_chain(stage, spelling, dot - 1) : (gim_glsl_type){0};
}

const gim_macro *gim_macro_near(const gim_unit *unit, const char *name, const gim_token *at) {
    const gim_macro *best = NULL;
    GIM_EACH_POINTER (gim_macro, macro, unit->macros) {
        const gim_token *defined = macro->tokens;
        bool is_later = defined->source == at->source && defined->offset > at->offset;
        if (gim_token_is(defined, name) && !(best && is_later))
            best = macro;
    }
    return best;
}

const gim_token *gim_symbol_place(const gim_analysis *analysis, const gim_symbol *symbol) {
    return gim_token_spelt(gim_analysis_token(analysis, symbol->token));
}

const gim_symbol *gim_symbol_definition(const gim_analysis *analysis, const gim_symbol *symbol) {
    if (symbol->kind != GIM_FUNCTION || symbol->has_body)
        return symbol;
    GIM_EACH_POINTER (gim_symbol, other, analysis->symbols)
        if (other->has_body && other->prototype == symbol->prototype)
            return other;
    return symbol;
}
