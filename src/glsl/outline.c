#include "glsl/outline.h"

#include "base/value.h"

static bool is_opener(const gim_token *token) {
    return token->kind == GIM_TOKEN_SYMBOL && strchr("([{", token->text[0]);
}

static bool is_closer(const gim_token *token) {
    return token->kind == GIM_TOKEN_SYMBOL && strchr(")]}", token->text[0]);
}

static char closer_for(char opener) {
    switch (opener) {
    case '(': return ')';
    case '[': return ']';
    default: return '}';
    }
}

bool gim_outline_is_control_keyword(const gim_outline *outline, int at) {
    return gim_one_of(outline->tokens[at].text, "if for while switch");
}

/* The first step pairs the brackets. The compiler recurses through its syntax tree, so this step
 * also estimates how deep that tree gets: each bracket and operator adds one level, until the
 * statement or argument ends. */

typedef struct {
    int position;
    int tree_depth;       /* just inside the bracket */
    bool holds_arguments; /* so its commas are not operators */
} open_bracket;

typedef struct {
    gim_outline *outline;
    open_bracket stack[GIM_MAX_NESTING + 1]; /* the first stands for the whole source */
    int nesting;                             /* the index of the innermost */
    int tree_depth;
    gim_error *err;
} bracket_matcher;

/* Whether the token is the '(' of a call, a constructor or a list of parameters. */
static bool opens_arguments(const gim_outline *outline, int at) {
    if (at == 0 || outline->tokens[at].text[0] != '(')
        return false;
    if (!gim_outline_is_name(outline, at - 1))
        return gim_outline_is(outline, at - 1, "]");
    return !gim_outline_is_control_keyword(outline, at - 1) &&
           !gim_outline_is(outline, at - 1, "return");
}

/* Whether a ';' or '}' is the end of its whole statement, which an "else" would continue. */
static bool ends_statement(const gim_outline *outline, int at) {
    return !gim_outline_is(outline, at + 1, "else");
}

static bool push_bracket(bracket_matcher *matcher, int at) {
    if (matcher->nesting == GIM_MAX_NESTING)
        return gim_fail_at(matcher->err, &matcher->outline->tokens[at], GIM_CODE_LIMIT,
                           "brackets are over the nesting limit of %d", GIM_MAX_NESTING);
    matcher->nesting++;
    matcher->tree_depth++;
    matcher->stack[matcher->nesting] = (open_bracket){
        .position = at,
        .tree_depth = matcher->tree_depth,
        .holds_arguments = opens_arguments(matcher->outline, at),
    };
    return true;
}

static bool pop_bracket(bracket_matcher *matcher, int at) {
    gim_outline *outline = matcher->outline;
    const gim_token *closer = &outline->tokens[at];
    if (matcher->nesting == 0)
        return gim_fail_at(matcher->err, closer, GIM_CODE_SYNTAX, "this '%s' closes nothing",
                           closer->text);
    open_bracket open = matcher->stack[matcher->nesting];
    const gim_token *opener = &outline->tokens[open.position];
    bool is_brace = closer->text[0] == '}';
    /* A wrong '}' usually means that a ')' is missing, far above it. */
    if (closer->text[0] != closer_for(opener->text[0]))
        return gim_fail_at(matcher->err, is_brace ? opener : closer, GIM_CODE_SYNTAX,
                           "'%s' is closed by '%s'", opener->text, closer->text);
    outline->partner[open.position] = at;
    outline->partner[at] = open.position;

    matcher->nesting--;
    if (is_brace && ends_statement(outline, at))
        matcher->tree_depth = matcher->stack[matcher->nesting].tree_depth;
    else
        matcher->tree_depth = open.tree_depth;
    return true;
}

/* For a symbol that is not a bracket. */
static void track_tree_depth(bracket_matcher *matcher, int at) {
    const gim_token *symbol = &matcher->outline->tokens[at];
    const open_bracket *innermost = &matcher->stack[matcher->nesting];
    bool is_after_statement = gim_token_is(symbol, ";") && ends_statement(matcher->outline, at);
    bool is_after_argument = gim_token_is(symbol, ",") && innermost->holds_arguments;
    if (is_after_statement || is_after_argument)
        matcher->tree_depth = innermost->tree_depth;
    else
        matcher->tree_depth++;
}

/* Fills in the outline's `partner`. */
static bool match_brackets(gim_outline *outline, gim_error *err) {
    bracket_matcher matcher = {.outline = outline, .err = err};
    for (int at = 0; at < outline->count; at++) {
        const gim_token *token = &outline->tokens[at];
        if (is_opener(token)) {
            if (!push_bracket(&matcher, at))
                return false;
        } else if (is_closer(token)) {
            if (!pop_bracket(&matcher, at))
                return false;
        } else if (token->kind == GIM_TOKEN_SYMBOL) {
            track_tree_depth(&matcher, at);
        }
        if (matcher.tree_depth > GIM_MAX_EXPRESSION_DEPTH)
            return gim_fail_at(err, token, GIM_CODE_LIMIT,
                               "this statement is over the limit of %d chained operators",
                               GIM_MAX_EXPRESSION_DEPTH);
    }
    if (matcher.nesting > 0) {
        const gim_token *unclosed = &outline->tokens[matcher.stack[matcher.nesting].position];
        return gim_fail_at(err, unclosed, GIM_CODE_SYNTAX, "this '%s' is never closed",
                           unclosed->text);
    }
    return true;
}

/* The second step finds the declarations. Two names in a row never occur in an expression, so they
 * mark a declaration wherever they are. */

typedef struct {
    gim_outline *outline;
    GHashTable *struct_sizes; /* a struct's name to its number of members, counting nested ones */
    gim_error *err;
} scanner;

/* A range of tokens to scan, and what the variables that it declares are. */
typedef struct {
    int first, end;
    gim_declared kind;
    bool global;
    unsigned qualifiers; /* that they all have */
    int body;            /* as in gim_declaration */
} region;

/* The keywords that are neither a type nor a qualifier. */
static bool is_statement_keyword(const char *text) {
    return gim_one_of(text, "if else for while do switch case default break continue return "
                            "discard true false precision struct");
}

static bool is_basic_type(const gim_outline *outline, int at) {
    gim_type type;
    return gim_type_from_name(outline->tokens[at].text, &type);
}

bool gim_outline_is_layout(const gim_outline *outline, int at) {
    return gim_outline_is(outline, at, "layout") && gim_outline_is(outline, at + 1, "(") &&
           gim_outline_is_name(outline, gim_outline_skip_brackets(outline, at + 1));
}

bool gim_is_qualifier_word(const char *word) {
    return gim_one_of(word, "uniform const in out inout varying attribute highp mediump lowp "
                            "invariant");
}

bool gim_is_image_type(const char *word) {
    if (g_str_has_prefix(word, "iimage") || g_str_has_prefix(word, "uimage"))
        word++;
    return g_str_has_prefix(word, "image") &&
           gim_one_of(word + strlen("image"),
                      "1D 2D 3D Cube 2DRect Buffer 2DMS 1DArray 2DArray CubeArray 2DMSArray");
}

bool gim_is_memory_qualifier(const char *word, const char *next) {
    static const char WORDS[] = "coherent volatile restrict readonly writeonly";
    return gim_one_of(word, WORDS) && (gim_one_of(next, WORDS) || gim_is_image_type(next) ||
                                       gim_one_of(next, "uniform buffer highp mediump lowp"));
}

static bool is_qualifier(const gim_outline *outline, int at) {
    const char *text = outline->tokens[at].text;
    if (gim_outline_is_name(outline, at + 1) &&
        gim_is_memory_qualifier(text, outline->tokens[at + 1].text))
        return true;
    /* These are ordinary names in GLSL ES 1.00, so they qualify only where a type follows. */
    if (gim_one_of(text, "flat smooth centroid noperspective precise"))
        return gim_outline_is_name(outline, at + 1) &&
               (gim_outline_is_name(outline, at + 2) || is_basic_type(outline, at + 1));
    if (gim_outline_is_layout(outline, at))
        return true;
    return gim_is_qualifier_word(text);
}

/* Whether the token can be a declared name. That is any word that GLSL ES 1.00 does not reserve,
 * which includes "case", the unsigned types, and matrix types written like "mat2x3". */
static bool can_be_declared(const gim_outline *outline, int at) {
    if (!gim_outline_is_name(outline, at) || is_qualifier(outline, at))
        return false;
    const char *text = outline->tokens[at].text;
    gim_type type;
    if (gim_type_from_name(text, &type))
        return type.scalar == GIM_UINT || strchr(text, 'x');
    if (is_statement_keyword(text))
        return gim_equal(text, "case");
    return !gim_one_of(text, "void sampler2D sampler3D samplerCube");
}

static int skip_dimensions(const gim_outline *outline, int at) {
    while (gim_outline_is(outline, at, "["))
        at = gim_outline_skip_brackets(outline, at);
    return at;
}

int gim_outline_expression_end(const gim_outline *outline, int at) {
    while (at < outline->count) {
        const gim_token *token = &outline->tokens[at];
        if (is_closer(token) || gim_token_is(token, ",") || gim_token_is(token, ";"))
            break;
        at = is_opener(token) ? gim_outline_skip_brackets(outline, at) : at + 1;
    }
    return at;
}

/* The qualifiers that a declaration records. */
static const gim_choice QUALIFIER_BITS[] = {
    {.name = "uniform", .value = GIM_UNIFORM},
    {.name = "const", .value = GIM_CONST},
    {.name = "in", .value = GIM_IN},
    {.name = "out", .value = GIM_OUT},
    {.name = "inout", .value = GIM_IN | GIM_OUT},
    {.name = "varying", .value = GIM_IN},
    {.name = "attribute", .value = GIM_IN},
    {0},
};

unsigned gim_qualifier_bits(const char *word) {
    return gim_choice_find(QUALIFIER_BITS, word, 0);
}

/* Sets the declaration's `qualifiers`, and `type` to the position after them. */
static void read_qualifiers(const gim_outline *outline, gim_declaration *declaration) {
    int at = declaration->first;
    while (gim_outline_is_name(outline, at) && is_qualifier(outline, at)) {
        declaration->qualifiers |= gim_qualifier_bits(outline->tokens[at].text);
        if (gim_outline_is_layout(outline, at))
            at = gim_outline_skip_brackets(outline, at + 1);
        else
            at++;
    }
    declaration->type = at;
}

static bool scan_region(scanner *self, const region *range);

/* Counts the declarations from that index on, and the members of those that are structs. */
static gint64 count_members(const scanner *self, guint first_index) {
    const gim_outline *outline = self->outline;
    gint64 count = 0;
    for (guint i = first_index; i < outline->declarations->len; i++) {
        const gim_declaration *member = &g_array_index(outline->declarations, gim_declaration, i);
        const char *type = outline->tokens[member->type].text;
        count += 1 + GPOINTER_TO_INT(g_hash_table_lookup(self->struct_sizes, type));
    }
    return count;
}

/* Reads the "[NAME] {...}" of a statement's type, which starts at `name`, and sets `type_dims`. */
static bool scan_struct(scanner *self, gim_declaration *statement, int name) {
    gim_outline *outline = self->outline;
    bool has_name = gim_outline_is_name(outline, name);
    int open = has_name ? name + 1 : name;
    if (!gim_outline_is(outline, open, "{")) {
        statement->type_dims = open;
        return true;
    }
    statement->type_dims = gim_outline_skip_brackets(outline, open);

    guint first_member = outline->declarations->len;
    region members = {.first = open + 1, .end = outline->partner[open], .kind = GIM_MEMBER};
    if (!scan_region(self, &members))
        return false;
    /* The compiler's work grows with this number, which each level of nesting can multiply. */
    gint64 size = count_members(self, first_member);
    if (size > GIM_MAX_STRUCT_MEMBERS)
        return gim_fail_at(self->err, &outline->tokens[statement->type], GIM_CODE_LIMIT,
                           "this struct is over the limit of %d members, counting nested ones",
                           GIM_MAX_STRUCT_MEMBERS);
    if (has_name && can_be_declared(outline, name)) {
        gim_declaration structure = {.kind = GIM_STRUCT,
                                     .global = statement->global,
                                     .first = statement->first,
                                     .name = name};
        g_array_append_val(outline->declarations, structure);
        g_hash_table_insert(self->struct_sizes, (char *)outline->tokens[name].text,
                            GINT_TO_POINTER(size));
    }
    return true;
}

static bool starts_uniform_block(const gim_outline *outline, const gim_declaration *statement) {
    return statement->global && (statement->qualifiers & GIM_UNIFORM) &&
           gim_outline_is(outline, statement->type + 1, "{") &&
           can_be_declared(outline, statement->type);
}

/* Reads the type "NAME {...}" of a statement, and sets its `type_dims`. */
static bool scan_uniform_block(scanner *self, gim_declaration *statement) {
    int open = statement->type + 1;
    int close = self->outline->partner[open];
    gim_uniform_block block = {.first = statement->first,
                               .name = statement->type,
                               .close = close,
                               .has_instance = gim_outline_is_name(self->outline, close + 1)};
    g_array_append_val(self->outline->blocks, block);
    if (block.has_instance) {
        statement->qualifiers |= GIM_BLOCK_INSTANCE;
        return scan_struct(self, statement, block.name);
    }
    statement->type_dims = close + 1;
    region members = {.first = open + 1,
                      .end = close,
                      .kind = GIM_VARIABLE,
                      .global = true,
                      .qualifiers = GIM_UNIFORM};
    return scan_region(self, &members);
}

/* Completes a function that has been read up to its name, and scans its parameters and body. */
static bool scan_function(scanner *self, gim_declaration *function) {
    gim_outline *outline = self->outline;
    int open = function->name + 1;
    int close = outline->partner[open];
    bool has_body = gim_outline_is(outline, close + 1, "{");
    function->kind = GIM_FUNCTION;
    function->value = close + 1;
    function->body = has_body ? close + 1 : 0;
    function->end = has_body ? outline->partner[function->body] : close;
    g_array_append_val(outline->declarations, *function);

    region parameters = {
        .first = open + 1, .end = close, .kind = GIM_PARAMETER, .body = function->body};
    if (!scan_region(self, &parameters))
        return false;
    if (!has_body)
        return true;
    region body = {.first = function->body + 1, .end = function->end, .kind = GIM_VARIABLE};
    return scan_region(self, &body);
}

/* Adds each variable of "a[2] = ..., b, c", starting with the one at `variable.name`. Returns the
 * position after the last. */
static int scan_variables(gim_outline *outline, gim_declaration variable) {
    for (;;) {
        variable.value = skip_dimensions(outline, variable.name + 1);
        variable.end = variable.value;
        if (gim_outline_is(outline, variable.value, "="))
            variable.end = gim_outline_expression_end(outline, variable.value);
        g_array_append_val(outline->declarations, variable);

        bool has_next = variable.kind != GIM_PARAMETER &&
                        gim_outline_is(outline, variable.end, ",") &&
                        can_be_declared(outline, variable.end + 1);
        if (!has_next)
            return variable.end;
        variable.name = variable.end + 1;
    }
}

/* Scans the declaration that starts at `*at`, if one does, and advances `*at` in any case. */
static bool scan_declaration(scanner *self, const region *range, int *at) {
    gim_outline *outline = self->outline;
    gim_declaration found = {.kind = range->kind,
                             .qualifiers = range->qualifiers,
                             .global = range->global,
                             .first = *at,
                             .body = range->body};
    read_qualifiers(outline, &found);
    if (gim_outline_is(outline, found.type, "struct")) {
        if (!scan_struct(self, &found, found.type + 1))
            return false;
    } else if (!range->qualifiers && starts_uniform_block(outline, &found)) {
        if (!scan_uniform_block(self, &found))
            return false;
    } else if (gim_outline_is_name(outline, found.type) &&
               !is_statement_keyword(outline->tokens[found.type].text)) {
        found.type_dims = found.type + 1;
    } else {
        *at = MAX(found.type, found.first + 1);
        return true;
    }
    found.type_end = skip_dimensions(outline, found.type_dims);

    found.name = found.type_end;
    /* "float, a;" is valid GLSL, and occurs in size-coded shaders. */
    if (found.kind == GIM_VARIABLE && gim_outline_is(outline, found.name, ",") &&
        is_basic_type(outline, found.type))
        found.name++;

    if (!can_be_declared(outline, found.name)) {
        *at = found.type_dims;
    } else if (gim_outline_is(outline, found.name + 1, "(")) {
        if (!scan_function(self, &found))
            return false;
        *at = found.end + 1;
    } else {
        *at = scan_variables(outline, found);
    }
    return true;
}

static bool scan_region(scanner *self, const region *range) {
    int at = range->first;
    while (at < range->end) {
        if (!gim_outline_is_name(self->outline, at))
            at++;
        else if (!scan_declaration(self, range, &at))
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
    outline->blocks = GIM_ARRAY(gim_uniform_block);
    if (!match_brackets(outline, err))
        return NULL;

    g_autoptr(GHashTable) struct_sizes = g_hash_table_new(g_str_hash, g_str_equal);
    scanner self = {.outline = outline, .struct_sizes = struct_sizes, .err = err};
    region everything = {.first = 0, .end = outline->count, .kind = GIM_VARIABLE, .global = true};
    if (!scan_region(&self, &everything))
        return NULL;
    return g_steal_pointer(&outline);
}

void gim_outline_free(gim_outline *outline) {
    if (!outline)
        return;
    g_array_unref(outline->declarations);
    g_array_unref(outline->blocks);
    g_free(outline->partner);
    g_free(outline);
}

const gim_declaration *gim_outline_find(const gim_outline *outline, const char *name) {
    GIM_EACH (gim_declaration, declaration, outline->declarations)
        if (declaration->global && gim_equal(gim_declared_name(outline, declaration), name))
            return declaration;
    return NULL;
}

bool gim_layout_value(const gim_outline *outline, const gim_declaration *declaration,
                      const char *key, int *value) {
    for (int at = declaration->first; at < declaration->type; at++) {
        if (!gim_outline_is(outline, at, key) || !gim_outline_is(outline, at + 1, "="))
            continue;
        int number = at + 2;
        bool is_one_token = gim_outline_expression_end(outline, number) == number + 1;
        if (!is_one_token ||
            !gim_integer_read(outline->tokens[number].text, 0, INT32_MAX, value, NULL))
            *value = -1;
        return true;
    }
    return false;
}
