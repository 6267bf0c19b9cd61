#include "glsl/scopes.h"

enum { NO_BRACKET = -1 };

/* A declaration with its scope. Those of one name form a list, the latest first. */
typedef struct binding binding;
struct binding {
    const gim_declaration *declaration;
    int end;   /* the first token outside its scope */
    int arity; /* of a function */
    binding *shadowed;
};

typedef struct {
    const gim_outline *outline;
    GHashTable *user_names, *host_names; /* a name to its latest binding */
} resolver;

int gim_count_arguments(const gim_outline *outline, int open) {
    int close = outline->partner[open];
    bool is_empty = close == open + 1;
    bool is_void = close == open + 2 && gim_outline_is(outline, open + 1, "void");
    if (is_empty || is_void)
        return 0;
    int count = 0;
    for (int at = open; at < close; at = gim_outline_expression_end(outline, at + 1))
        count++;
    return count;
}

/* The position after the statement that starts at `at`. */
static int statement_end(const gim_outline *outline, int at) {
    if (gim_outline_is(outline, at, "{"))
        return gim_outline_skip_brackets(outline, at);
    if (gim_outline_is(outline, at + 1, "(") && gim_outline_is_control_keyword(outline, at)) {
        int end = statement_end(outline, gim_outline_skip_brackets(outline, at + 1));
        bool has_else = gim_outline_is(outline, at, "if") && gim_outline_is(outline, end, "else");
        return has_else ? statement_end(outline, end + 1) : end;
    }
    /* After the body of a "do", its "while (...);" reads like an expression statement. Nothing
     * limits the length of "do do do ...", so that is not followed recursively. */
    if (gim_outline_is(outline, at, "do") && !gim_outline_is(outline, at + 1, "do"))
        at = statement_end(outline, at + 1);
    at = gim_outline_list_end(outline, at);
    return gim_outline_is(outline, at, ";") ? at + 1 : at;
}

/* A name is not yet in scope in its own array size, initialiser or members. */
static int scope_start(const gim_outline *outline, const gim_declaration *declaration) {
    switch (declaration->kind) {
    case GIM_FUNCTION: return declaration->name + 1;
    case GIM_STRUCT: return outline->partner[declaration->name + 1];
    default: return declaration->end;
    }
}

/* `open` is the innermost bracket around the declaration. */
static int scope_end(const gim_outline *outline, const gim_declaration *declaration, int open) {
    if (declaration->global || open == NO_BRACKET)
        return outline->count;
    if (declaration->kind == GIM_PARAMETER)
        return outline->partner[declaration->body ? declaration->body : open];
    /* A variable of "for (int i = 0; ...)" lasts to the end of the loop. */
    if (gim_outline_is(outline, open, "("))
        return statement_end(outline, open - 1);
    /* A variable of "if (c) float x = 1.0;" ends with that statement. */
    int before = declaration->first - 1;
    if (gim_outline_is(outline, before, ")") || gim_outline_is(outline, before, "else") ||
        gim_outline_is(outline, before, "do"))
        return statement_end(outline, declaration->first);
    return outline->partner[open];
}

/* The host's table for one of the host's tokens, and otherwise the user's. */
static GHashTable *own_names(const resolver *self, int at) {
    return gim_outline_is_host(self->outline, at) ? self->host_names : self->user_names;
}

/* The latest binding of the name that is still in scope at `at`. Later ones are forgotten. */
static binding *innermost_binding(GHashTable *names, const char *name, int at) {
    binding *latest = g_hash_table_lookup(names, name);
    binding *found = latest;
    while (found && found->end <= at)
        found = found->shadowed;
    if (found != latest)
        g_hash_table_insert(names, (char *)name, found);
    return found;
}

/* Whether a use of a name can mean this binding. A call never means a variable, so that
 * "float step = step(a, b), c = step(a, d)" compiles, as it does on desktop drivers. */
static bool suits_use(const binding *candidate, bool is_call, int arity) {
    switch (candidate->declaration->kind) {
    case GIM_FUNCTION: return is_call && candidate->arity == arity;
    case GIM_STRUCT: return true;
    default: return !is_call;
    }
}

static const gim_declaration *look_up(const gim_outline *outline, GHashTable *names, int at) {
    const binding *innermost = innermost_binding(names, outline->tokens[at].text, at);
    if (!innermost)
        return NULL;
    bool is_call = gim_outline_is(outline, at + 1, "(");
    int arity = is_call ? gim_count_arguments(outline, at + 1) : 0;
    for (const binding *candidate = innermost; candidate; candidate = candidate->shadowed)
        if (at < candidate->end && suits_use(candidate, is_call, arity))
            return candidate->declaration;
    return NULL;
}

static const gim_declaration *resolve(const resolver *self, int at) {
    const gim_outline *outline = self->outline;
    const gim_token *token = &outline->tokens[at];
    if (token->kind != GIM_TOKEN_NAME || gim_outline_is(outline, at - 1, "."))
        return NULL;
    const gim_declaration *own = look_up(outline, own_names(self, at), at);
    if (own)
        return own;
    if (gim_token_is_host(token) || g_str_has_prefix(token->text, "gim_"))
        return NULL;
    return look_up(outline, self->host_names, at);
}

static void enter_scope(const resolver *self, binding *entering, int at) {
    GHashTable *names = own_names(self, entering->declaration->name);
    const char *name = gim_declared_name(self->outline, entering->declaration);
    entering->shadowed = innermost_binding(names, name, at);
    g_hash_table_insert(names, (char *)name, entering);
}

/* Returns an array by token: the innermost bracket that is open there, or NO_BRACKET. */
static int *find_enclosing_brackets(const gim_outline *outline) {
    int *enclosing = g_new(int, outline->count + 1);
    int open = NO_BRACKET;
    for (int at = 0; at < outline->count; at++) {
        if (open != NO_BRACKET && outline->partner[open] == at)
            open = enclosing[open];
        enclosing[at] = open;
        bool is_opener = outline->partner[at] > at;
        if (is_opener)
            open = at;
    }
    return enclosing;
}

int *gim_find_scope_ends(const gim_outline *outline) {
    int *ends = g_new0(int, outline->declarations->len + 1);
    g_autofree int *enclosing = find_enclosing_brackets(outline);
    GIM_EACH (gim_declaration, declaration, outline->declarations)
        if (declaration->kind != GIM_MEMBER)
            ends[gim_declaration_index(outline, declaration)] =
                scope_end(outline, declaration, enclosing[declaration->name]);
    return ends;
}

/* Returns an array by token: the binding whose scope starts there, or NULL. `storage` must have
 * a zeroed binding for each declaration. */
static binding **bind_declarations(const gim_outline *outline, binding *storage) {
    binding **starting = g_new0(binding *, outline->count + 1);
    g_autofree int *ends = gim_find_scope_ends(outline);
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        if (declaration->kind == GIM_MEMBER)
            continue;
        storage->declaration = declaration;
        storage->end = ends[gim_declaration_index(outline, declaration)];
        if (declaration->kind == GIM_FUNCTION)
            storage->arity = gim_count_arguments(outline, declaration->name + 1);
        starting[scope_start(outline, declaration)] = storage;
        storage++;
    }
    return starting;
}

const gim_declaration **gim_resolve_names(const gim_outline *outline) {
    const gim_declaration **meanings = g_new0(const gim_declaration *, outline->count + 1);
    GIM_EACH (gim_declaration, declaration, outline->declarations)
        meanings[declaration->name] = declaration;

    g_autofree binding *bindings = g_new0(binding, outline->declarations->len + 1);
    g_autofree binding **starting = bind_declarations(outline, bindings);
    g_autoptr(GHashTable) user_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) host_names = g_hash_table_new(g_str_hash, g_str_equal);
    resolver self = {.outline = outline, .user_names = user_names, .host_names = host_names};
    for (int at = 0; at < outline->count; at++) {
        if (starting[at])
            enter_scope(&self, starting[at], at);
        if (!meanings[at])
            meanings[at] = resolve(&self, at);
    }
    return meanings;
}
