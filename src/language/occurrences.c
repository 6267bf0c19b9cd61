/* Finding where a name is written, and what it means in each place. */
#include "language/index.h"

/* A search for one name in one stage. */
typedef struct {
    const gim_indexed_stage *stage;
    const char *name;
    GArray *found;
    GHashTable *seen; /* the address in its file's text of each name that was found */
} search;

static const char *address_of(const gim_token *token) {
    return token->source->text + token->offset;
}

static void add(const search *s, gim_occurrence occurrence) {
    if (gim_token_is_host(occurrence.at))
        return;
    occurrence.stage = s->stage;
    g_array_append_val(s->found, occurrence);
    g_hash_table_add(s->seen, (char *)address_of(occurrence.at));
}

static void add_parsed(const search *s) {
    const gim_analysis *analysis = s->stage->analysis;
    for (int at = 1; at < (int)analysis->tokens->len; at++) {
        const gim_token *token = gim_analysis_token(analysis, at);
        /* After an error in its arguments, a macro's name is still among the tokens. */
        bool is_macro = token->no_expand && !token->from_macro;
        if (is_macro || !gim_token_is(token, s->name))
            continue;
        const gim_symbol *symbol = analysis->meanings[at];
        add(s, (gim_occurrence){.at = gim_token_spelt(token),
                                .position = at,
                                .is_parsed = true,
                                .meaning = symbol ? GIM_MEANS_SYMBOL : GIM_MEANS_OTHER,
                                .symbol = symbol,
                                .is_declaration = symbol && symbol->token == at,
                                .follows_dot = gim_token_is(token - 1, ".")});
    }
}

static void add_macro_uses(const search *s) {
    GIM_EACH (gim_macro_use, use, s->stage->unit->macro_uses)
        if (gim_token_is(&use->at, s->name))
            add(s,
                (gim_occurrence){.at = &use->at, .meaning = GIM_MEANS_MACRO, .macro = use->macro});
}

/* The parameter of that name in the #define at `hash`, or NULL. */
static const gim_token *find_parameter(const gim_spelling *spelling, int hash, const char *name) {
    int open = hash + 3;
    if (!gim_spelling_is(spelling, open, "(") || spelling->tokens[open].spaced)
        return NULL;
    for (int at = open + 1; at < spelling->count; at++) {
        const gim_token *token = &spelling->tokens[at];
        if (token->starts_line || gim_token_is(token, ")"))
            break;
        if (gim_token_is(token, name))
            return token;
    }
    return NULL;
}

/* Code that is left out, and the body of a macro, may come before what it names. */
static const gim_symbol *find_likely_symbol(const gim_analysis *analysis, const char *name,
                                            int position) {
    const gim_symbol *visible = gim_symbol_in_scope(analysis, name, position);
    if (visible)
        return visible;
    GIM_EACH_POINTER (gim_symbol, symbol, analysis->symbols) {
        if (symbol->kind == GIM_MEMBER || !gim_equal(symbol->name, name))
            continue;
        bool is_in_function = symbol->parent && symbol->parent->first < position;
        if (symbol->is_global || (is_in_function && position < symbol->scope_end))
            return symbol;
    }
    return NULL;
}

static void add_unparsed_code(const search *s, const gim_spelling *spelling, int at) {
    const gim_token *token = &spelling->tokens[at];
    gim_occurrence occurrence = {.at = token,
                                 .position =
                                     gim_stage_position(s->stage, spelling->source, token->offset),
                                 .macro = gim_macro_near(s->stage->unit, s->name, token),
                                 .follows_dot = gim_spelling_is(spelling, at - 1, ".")};
    if (occurrence.macro) {
        occurrence.meaning = GIM_MEANS_MACRO;
    } else {
        occurrence.symbol =
            occurrence.follows_dot
                ? gim_member_named(gim_type_before_dot(s->stage, spelling, at - 1), s->name)
                : find_likely_symbol(s->stage->analysis, s->name, occurrence.position);
        occurrence.meaning = occurrence.symbol ? GIM_MEANS_SYMBOL : GIM_MEANS_OTHER;
    }
    add(s, occurrence);
}

static void add_macro_name(const search *s, const gim_token *token, bool is_declaration) {
    add(s, (gim_occurrence){.at = token,
                            .meaning = GIM_MEANS_MACRO,
                            .macro = gim_macro_near(s->stage->unit, s->name, token),
                            .is_declaration = is_declaration});
}

static void add_in_define(const search *s, const gim_spelling *spelling, int hash, int at) {
    const gim_token *token = &spelling->tokens[at];
    const gim_token *parameter = find_parameter(spelling, hash, s->name);
    if (at == hash + 2)
        add_macro_name(s, token, true);
    else if (parameter)
        add(s, (gim_occurrence){.at = token,
                                .meaning = GIM_MEANS_MACRO_PARAMETER,
                                .parameter = parameter,
                                .is_declaration = parameter == token});
    else
        add_unparsed_code(s, spelling, at);
}

/* For a name that the analysis never saw. */
static void add_unparsed(const search *s, const gim_spelling *spelling, int at) {
    int hash = gim_spelling_directive(spelling, at);
    if (hash >= 0 && at == hash + 1)
        return;
    const char *directive = hash < 0 ? NULL : spelling->tokens[hash + 1].text;
    if (!directive || gim_equal(directive, "iUniform"))
        add_unparsed_code(s, spelling, at);
    else if (gim_equal(directive, "define"))
        add_in_define(s, spelling, hash, at);
    else if (gim_one_of(directive, "if ifdef ifndef elif undef") && !gim_equal(s->name, "defined"))
        add_macro_name(s, &spelling->tokens[at], false);
}

static void search_stage(gim_index *index, const gim_indexed_stage *stage, const char *name,
                         GArray *found) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    search s = {.stage = stage, .name = name, .found = found, .seen = seen};
    add_macro_uses(&s);
    add_parsed(&s);
    GIM_EACH_POINTER (gim_source, source, stage->sources) {
        if (!strstr(source->text, name))
            continue;
        const gim_spelling *spelling = gim_index_spelling(index, source);
        for (int at = 0; at < spelling->count; at++) {
            const gim_token *token = &spelling->tokens[at];
            if (gim_token_is(token, name) && !g_hash_table_contains(seen, address_of(token)))
                add_unparsed(&s, spelling, at);
        }
    }
}

GArray *gim_find_occurrences(gim_index *index, const char *name) {
    GArray *found = GIM_ARRAY(gim_occurrence);
    const GArray *stages = gim_index_stages(index);
    GIM_EACH (gim_indexed_stage, stage, stages)
        search_stage(index, stage, name, found);
    return found;
}

/* Uniforms are set by name, and varyings are matched by name. */
static bool is_linked(const gim_occurrence *a, const gim_occurrence *b) {
    if (!a->symbol->is_global || !b->symbol->is_global || a->stage == b->stage)
        return false;
    unsigned first = a->symbol->qualifiers;
    unsigned second = b->symbol->qualifiers;
    if (first & second & GIM_UNIFORM)
        return true;
    unsigned varying = GIM_IN | GIM_OUT;
    return a->stage->pass == b->stage->pass && (first & varying) && (second & varying);
}

static const gim_token *first_declaration(const gim_occurrence *occurrence) {
    const gim_symbol *symbol = occurrence->symbol;
    return gim_symbol_place(occurrence->stage->analysis,
                            symbol->prototype ? symbol->prototype : symbol);
}

static bool is_same_symbol(const gim_occurrence *a, const gim_occurrence *b) {
    const gim_token *first = first_declaration(a);
    const gim_token *second = first_declaration(b);
    /* Each stage has its own copy of the host's declarations. */
    if (gim_token_is_host(first) && gim_token_is_host(second))
        return true;
    return gim_is_same_place(first, second) || is_linked(a, b);
}

static bool means_the_same(const gim_occurrence *a, const gim_occurrence *b) {
    if (a->meaning != b->meaning)
        return false;
    switch (a->meaning) {
    case GIM_MEANS_SYMBOL: return is_same_symbol(a, b);
    case GIM_MEANS_MACRO_PARAMETER: return a->parameter == b->parameter;
    case GIM_MEANS_OTHER: return a->follows_dot == b->follows_dot;
    default: return true;
    }
}

/* A guess does not tie together two things that were parsed as different. */
static bool is_related(const gim_occurrence *a, const gim_occurrence *b) {
    bool is_guess = !a->is_parsed || !b->is_parsed;
    if (gim_is_same_place(a->at, b->at) && !is_guess)
        return true;
    return means_the_same(a, b);
}

/* Of the occurrences at the token, the one that says most. Returns its index, or -1. */
static int choose(const GArray *all, const gim_token *name) {
    int best = -1;
    int best_score = -1;
    for (guint i = 0; i < all->len; i++) {
        const gim_occurrence *each = &g_array_index(all, gim_occurrence, i);
        int score = 2 * (each->meaning != GIM_MEANS_OTHER) + each->is_parsed;
        if (gim_is_same_place(each->at, name) && score > best_score) {
            best = (int)i;
            best_score = score;
        }
    }
    return best;
}

bool gim_find_meaning(gim_index *index, const gim_cursor *cursor, gim_occurrence *found) {
    const gim_token *name = gim_cursor_name(cursor);
    if (!name)
        return false;
    g_autoptr(GArray) all = gim_find_occurrences(index, name->text);
    int chosen = choose(all, name);
    if (chosen >= 0)
        *found = g_array_index(all, gim_occurrence, chosen);
    return chosen >= 0;
}

static void move(GArray *from, guint index, GArray *to) {
    g_array_append_val(to, g_array_index(from, gim_occurrence, index));
    g_array_remove_index_fast(from, index);
}

/* A name that is written once and means two things ties them together, so this goes on until it
 * finds no more. */
GArray *gim_find_related(gim_index *index, const gim_cursor *cursor) {
    GArray *related = GIM_ARRAY(gim_occurrence);
    const gim_token *name = gim_cursor_name(cursor);
    if (!name)
        return related;
    g_autoptr(GArray) rest = gim_find_occurrences(index, name->text);
    int chosen = choose(rest, name);
    if (chosen >= 0)
        move(rest, chosen, related);
    for (guint done = 0; done < related->len; done++) {
        gim_occurrence known = g_array_index(related, gim_occurrence, done);
        for (guint i = rest->len; i > 0; i--)
            if (is_related(&known, &g_array_index(rest, gim_occurrence, i - 1)))
                move(rest, i - 1, related);
    }
    return related;
}
