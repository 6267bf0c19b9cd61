#include "glsl/outline.h"

#include "base/value.h"

typedef struct {
    gim_outline *outline;
    GHashTable *struct_sizes; /* name to members, counted through nested structs */
    gim_error *err;
} scanner;

/* One open bracket, while measuring how deep the expression tree gets. */
typedef struct {
    int open;
    int depth; /* of the tree at the bracket */
    bool is_list;
} level;

static bool is_opener(const gim_token *token) {
    return token->kind == GIM_TOKEN_SYMBOL && strchr("([{", token->text[0]);
}

static bool is_closer(const gim_token *token) {
    return token->kind == GIM_TOKEN_SYMBOL && strchr(")]}", token->text[0]);
}

static bool match_brackets(gim_outline *o, gim_error *err) {
    level levels[GIM_MAX_NESTING + 1] = {{0}};
    int open = 0, depth = 0;
    for (int i = 0; i < o->count; i++) {
        const gim_token *token = &o->tokens[i];
        if (is_opener(token)) {
            if (open == GIM_MAX_NESTING)
                return gim_fail_at(err, token, GIM_CODE_LIMIT,
                                   "brackets are over the nesting limit of %d", GIM_MAX_NESTING);
            bool is_call = i &&
                           (token[-1].kind == GIM_TOKEN_NAME || gim_token_is(token - 1, "]")) &&
                           !gim_one_of(token[-1].text, "if for while switch return");
            levels[++open] = (level){i, ++depth, is_call && token->text[0] == '('};
        } else if (is_closer(token)) {
            if (!open)
                return gim_fail_at(err, token, GIM_CODE_SYNTAX, "this '%s' closes nothing",
                                   token->text);
            int other = levels[open].open;
            if (abs(token->text[0] - o->tokens[other].text[0]) > 2)
                return gim_fail_at(err, &o->tokens[token->text[0] == '}' ? other : i],
                                   GIM_CODE_SYNTAX, "'%s' is closed by '%s'", o->tokens[other].text,
                                   token->text);
            o->partner[o->partner[other] = i] = other;
            depth = levels[open--].depth;
            depth = token->text[0] == '}' && !gim_outline_is(o, i + 1, "else") ? levels[open].depth
                                                                               : depth;
        } else if ((gim_token_is(token, ";") && !gim_outline_is(o, i + 1, "else")) ||
                   (gim_token_is(token, ",") && levels[open].is_list)) {
            depth = levels[open].depth;
        } else {
            depth += token->kind == GIM_TOKEN_SYMBOL;
        }
        if (depth > GIM_MAX_EXPRESSION_DEPTH)
            return gim_fail_at(err, token, GIM_CODE_LIMIT,
                               "this statement is over the limit of %d chained operators",
                               GIM_MAX_EXPRESSION_DEPTH);
    }
    const gim_token *unclosed = open ? &o->tokens[levels[open].open] : NULL;
    return !unclosed ||
           gim_fail_at(err, unclosed, GIM_CODE_SYNTAX, "this '%s' is never closed", unclosed->text);
}

static bool is_name(const gim_outline *o, int at) {
    return at < o->count && o->tokens[at].kind == GIM_TOKEN_NAME;
}

static bool is_statement_word(const char *text) {
    return gim_one_of(text, "if else for while do switch case default break continue return "
                            "discard true false precision struct");
}

bool gim_outline_is_layout(const gim_outline *o, int at) {
    return gim_outline_is(o, at, "layout") && gim_outline_is(o, at + 1, "(") &&
           is_name(o, o->partner[at + 1] + 1);
}

/* The qualifiers that came after GLSL ES 1.00 may also be names, so their place decides. */
static bool is_qualifier(const gim_outline *o, int at) {
    const char *text = o->tokens[at].text;
    gim_type type;
    if (gim_one_of(text, "flat smooth centroid noperspective precise"))
        return is_name(o, at + 1) &&
               (is_name(o, at + 2) || gim_type_from_name(o->tokens[at + 1].text, &type));
    return gim_outline_is_layout(o, at) ||
           gim_one_of(text, "uniform const in out inout varying attribute highp mediump lowp "
                            "invariant");
}

/* Whatever GLSL ES 1.00 leaves free can be declared, so "uint" and "case" can. */
static bool can_be_declared(const gim_outline *o, int at) {
    if (!is_name(o, at) || is_qualifier(o, at))
        return false;
    const char *text = o->tokens[at].text;
    gim_type type;
    if (gim_type_from_name(text, &type))
        return type.scalar == GIM_UINT || strchr(text, 'x');
    return gim_equal(text, "case") ||
           !(is_statement_word(text) || gim_one_of(text, "void sampler2D sampler3D samplerCube"));
}

static int skip_dimensions(const gim_outline *o, int at) {
    while (gim_outline_is(o, at, "["))
        at = o->partner[at] + 1;
    return at;
}

int gim_outline_expression_end(const gim_outline *o, int at) {
    while (at < o->count && !is_closer(&o->tokens[at]) && !gim_one_of(o->tokens[at].text, ", ;"))
        at = is_opener(&o->tokens[at]) ? o->partner[at] + 1 : at + 1;
    return at;
}

static int read_qualifiers(const gim_outline *o, int at, unsigned *qualifiers) {
    for (; is_name(o, at) && is_qualifier(o, at); at++) {
        const char *text = o->tokens[at].text;
        *qualifiers |= gim_equal(text, "uniform") ? GIM_UNIFORM : 0;
        *qualifiers |= gim_equal(text, "const") ? GIM_CONST : 0;
        *qualifiers |= gim_one_of(text, "in inout varying attribute") ? GIM_IN : 0;
        *qualifiers |= gim_one_of(text, "out inout") ? GIM_OUT : 0;
        if (gim_outline_is_layout(o, at))
            at = o->partner[at + 1];
    }
    return at;
}

static bool scan_range(scanner *s, int at, int end, gim_declared kind, bool global, int body);

/* Reads "struct [NAME] {...}" at `d->type`. The compiler's work grows with the flattened size. */
static bool scan_struct(scanner *s, gim_declaration *d) {
    gim_outline *o = s->outline;
    int open = d->type + 1 + is_name(o, d->type + 1);
    d->type_dims = open;
    if (!gim_outline_is(o, open, "{"))
        return true;
    d->type_dims = o->partner[open] + 1;
    guint before = o->declarations->len;
    if (!scan_range(s, open + 1, o->partner[open], GIM_MEMBER, false, 0))
        return false;
    gint64 size = 0;
    for (guint i = before; i < o->declarations->len; i++) {
        const char *type = o->tokens[g_array_index(o->declarations, gim_declaration, i).type].text;
        size += 1 + GPOINTER_TO_INT(g_hash_table_lookup(s->struct_sizes, type));
    }
    if (size > GIM_MAX_STRUCT_MEMBERS)
        return gim_fail_at(s->err, &o->tokens[d->type], GIM_CODE_LIMIT,
                           "this struct is over the limit of %d members, counting nested ones",
                           GIM_MAX_STRUCT_MEMBERS);
    if (can_be_declared(o, open - 1)) {
        gim_declaration named = {GIM_STRUCT, .global = d->global, .first = d->first,
                                 .name = open - 1};
        g_array_append_val(o->declarations, named);
        g_hash_table_insert(s->struct_sizes, (char *)o->tokens[open - 1].text,
                            GINT_TO_POINTER(size));
    }
    return true;
}

static bool scan_function(scanner *s, gim_declaration *d, int *at) {
    gim_outline *o = s->outline;
    int close = o->partner[d->name + 1];
    d->kind = GIM_FUNCTION;
    d->value = close + 1;
    d->body = gim_outline_is(o, close + 1, "{") ? close + 1 : 0;
    *at = d->end = d->body ? o->partner[d->body] : close;
    g_array_append_val(o->declarations, *d);
    return scan_range(s, d->name + 2, close, GIM_PARAMETER, false, d->body) &&
           (!d->body || scan_range(s, d->body + 1, d->end, GIM_VARIABLE, false, 0));
}

/* Two names in a row never occur in an expression, so they mark a declaration wherever they are.
 * Leaves `*at` on the last token that was dealt with. */
static bool scan_declaration(scanner *s, gim_declaration d, int *at) {
    gim_outline *o = s->outline;
    *at = d.type = read_qualifiers(o, d.first, &d.qualifiers);
    d.type_dims = d.type + 1;
    if (gim_outline_is(o, d.type, "struct")) {
        if (!scan_struct(s, &d))
            return false;
        *at = d.type_dims - 1;
    } else if (!is_name(o, d.type) || is_statement_word(o->tokens[d.type].text)) {
        *at -= d.type > d.first;
        return true;
    }
    d.name = d.type_end = skip_dimensions(o, d.type_dims);
    /* "float, a;" is valid, and golfers use it. */
    gim_type basic;
    d.name += d.kind == GIM_VARIABLE && gim_outline_is(o, d.name, ",") &&
              gim_type_from_name(o->tokens[d.type].text, &basic);
    if (can_be_declared(o, d.name) && gim_outline_is(o, d.name + 1, "("))
        return scan_function(s, &d, at);
    while (can_be_declared(o, d.name)) {
        d.value = skip_dimensions(o, d.name + 1);
        d.end = gim_outline_is(o, d.value, "=") ? gim_outline_expression_end(o, d.value) : d.value;
        g_array_append_val(o->declarations, d);
        *at = d.end - 1;
        if (d.kind == GIM_PARAMETER || !gim_outline_is(o, d.end, ","))
            break;
        d.name = d.end + 1;
    }
    return true;
}

static bool scan_range(scanner *s, int at, int end, gim_declared kind, bool global, int body) {
    for (; at < end; at++) {
        if (!is_name(s->outline, at))
            continue;
        gim_declaration d = {.kind = kind, .global = global, .first = at, .body = body};
        if (!scan_declaration(s, d, &at))
            return false;
    }
    return true;
}

gim_outline *gim_outline_scan(const GArray *tokens, gim_error *err) {
    g_autoptr(gim_outline) outline = g_new0(gim_outline, 1);
    outline->tokens = (const gim_token *)(void *)tokens->data;
    outline->count = (int)tokens->len;
    outline->partner = g_new0(int, tokens->len + 1);
    outline->declarations = GIM_ARRAY(gim_declaration);
    g_autoptr(GHashTable) struct_sizes = g_hash_table_new(g_str_hash, g_str_equal);
    scanner s = {outline, struct_sizes, err};
    if (!match_brackets(outline, err) || !scan_range(&s, 0, outline->count, GIM_VARIABLE, true, 0))
        return NULL;
    return g_steal_pointer(&outline);
}

void gim_outline_free(gim_outline *outline) {
    if (!outline)
        return;
    g_array_unref(outline->declarations);
    g_free(outline->partner);
    g_free(outline);
}

const gim_declaration *gim_outline_find(const gim_outline *outline, const char *name) {
    GIM_EACH (gim_declaration, d, outline->declarations)
        if (d->global && gim_equal(gim_declared_name(outline, d), name))
            return d;
    return NULL;
}

bool gim_layout_value(const gim_outline *o, const gim_declaration *d, const char *key, int *value) {
    for (int at = d->first; at < d->type; at++) {
        if (!gim_outline_is(o, at, key) || !gim_outline_is(o, at + 1, "="))
            continue;
        bool is_plain = gim_outline_expression_end(o, at) == at + 3;
        if (!is_plain || !gim_integer_read(o->tokens[at + 2].text, 0, INT32_MAX, value, NULL))
            *value = -1;
        return true;
    }
    return false;
}
