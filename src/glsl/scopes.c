#include "glsl/scopes.h"

/* A declaration that has come into scope. */
typedef struct binding binding;
struct binding {
    const gim_declaration *declaration;
    int end;   /* the first token outside its scope */
    int arity; /* of a function */
    binding *shadowed;
};

int gim_count_arguments(const gim_outline *o, int open) {
    int close = o->partner[open];
    if (close == open + 1 || (close == open + 2 && gim_outline_is(o, open + 1, "void")))
        return 0;
    int count = 0;
    for (int at = open; at < close; at = gim_outline_expression_end(o, at + 1))
        count++;
    return count;
}

/* The token after the statement that starts at `at`. */
static int statement_end(const gim_outline *o, int at) {
    if (gim_outline_is(o, at, "{"))
        return o->partner[at] + 1;
    if (gim_outline_is(o, at + 1, "(") && gim_one_of(o->tokens[at].text, "if for while switch")) {
        int end = statement_end(o, o->partner[at + 1] + 1);
        bool has_else = gim_outline_is(o, at, "if") && gim_outline_is(o, end, "else");
        return has_else ? statement_end(o, end + 1) : end;
    }
    if (gim_outline_is(o, at, "do") && !gim_outline_is(o, at + 1, "do"))
        at = statement_end(o, at + 1);
    at = gim_outline_expression_end(o, at);
    while (gim_outline_is(o, at, ","))
        at = gim_outline_expression_end(o, at + 1);
    return gim_outline_is(o, at, ";") ? at + 1 : at;
}

/* A name is not in scope in its own size, initialiser or members. */
static int scope_start(const gim_outline *o, const gim_declaration *d) {
    switch (d->kind) {
    case GIM_FUNCTION: return d->name + 1;
    case GIM_STRUCT: return o->partner[d->name + 1];
    default: return d->end;
    }
}

/* `open` is the innermost bracket around the declaration, or -1. */
static int scope_end(const gim_outline *o, const gim_declaration *d, int open) {
    if (d->global || open < 0)
        return o->count;
    if (d->kind == GIM_PARAMETER)
        return o->partner[d->body ? d->body : open];
    bool is_in_head = gim_outline_is(o, open, "(");
    if (is_in_head)
        return statement_end(o, open - 1);
    bool is_whole_branch = gim_one_of(o->tokens[d->first - 1].text, ") else do");
    return is_whole_branch ? statement_end(o, d->first) : o->partner[open];
}

typedef struct {
    const gim_outline *outline;
    GHashTable *user, *host; /* a name to its latest binding */
} resolver;

static GHashTable *table_of(const resolver *r, int at) {
    return gim_token_is_host(&r->outline->tokens[at]) ? r->host : r->user;
}

/* The latest binding of the name that is still in scope at `at`. */
static binding *innermost(GHashTable *table, const char *name, int at) {
    binding *latest = g_hash_table_lookup(table, name);
    binding *found = latest;
    while (found && found->end <= at)
        found = found->shadowed;
    if (found != latest)
        g_hash_table_insert(table, (char *)name, found);
    return found;
}

/* A variable does not hide a function, which lets "float step = step(a, b), c = step(a, d)" pass as
 * it does on desktop drivers. */
static const gim_declaration *look_up(const resolver *r, GHashTable *table, int at) {
    const gim_outline *o = r->outline;
    const binding *each = innermost(table, o->tokens[at].text, at);
    bool is_call = gim_outline_is(o, at + 1, "(");
    int arity = each && is_call ? gim_count_arguments(o, at + 1) : 0;
    for (; each; each = each->shadowed) {
        gim_declared kind = each->declaration->kind;
        bool suits =
            kind == GIM_FUNCTION ? is_call && each->arity == arity : !is_call || kind == GIM_STRUCT;
        if (suits && each->end > at)
            return each->declaration;
    }
    return NULL;
}

static const gim_declaration *resolve(const resolver *r, int at) {
    const gim_token *token = &r->outline->tokens[at];
    if (token->kind != GIM_TOKEN_NAME || gim_outline_is(r->outline, at - 1, "."))
        return NULL;
    const gim_declaration *own = look_up(r, table_of(r, at), at);
    if (own || gim_token_is_host(token) || g_str_has_prefix(token->text, "gim_"))
        return own;
    return look_up(r, r->host, at);
}

/* By token: the innermost bracket that is open there, or -1. */
static int *find_enclosing_brackets(const gim_outline *o) {
    int *enclosing = g_new(int, o->count + 1);
    for (int at = 0, open = -1; at < o->count; at++) {
        if (open >= 0 && o->partner[open] == at)
            open = enclosing[open];
        enclosing[at] = open;
        if (o->partner[at] > at)
            open = at;
    }
    return enclosing;
}

const gim_declaration **gim_resolve_names(const gim_outline *o) {
    const gim_declaration **meanings = g_new0(const gim_declaration *, o->count + 1);
    g_autofree int *enclosing = find_enclosing_brackets(o);
    g_autofree binding *bindings = g_new0(binding, o->declarations->len + 1);
    g_autofree binding **starting = g_new0(binding *, o->count + 1);
    binding *next = bindings;
    GIM_EACH (gim_declaration, d, o->declarations) {
        meanings[d->name] = d;
        if (d->kind == GIM_MEMBER)
            continue;
        *next = (binding){
            .declaration = d,
            .end = scope_end(o, d, enclosing[d->name]),
            .arity = d->kind == GIM_FUNCTION ? gim_count_arguments(o, d->name + 1) : 0,
        };
        starting[scope_start(o, d)] = next++;
    }

    g_autoptr(GHashTable) user = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) host = g_hash_table_new(g_str_hash, g_str_equal);
    resolver r = {.outline = o, .user = user, .host = host};
    for (int at = 0; at < o->count; at++) {
        binding *entering = starting[at];
        if (entering) {
            GHashTable *table = table_of(&r, entering->declaration->name);
            const char *name = gim_declared_name(o, entering->declaration);
            entering->shadowed = innermost(table, name, at);
            g_hash_table_insert(table, (char *)name, entering);
        }
        if (!meanings[at])
            meanings[at] = resolve(&r, at);
    }
    return meanings;
}
