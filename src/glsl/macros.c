/* A use of a macro is replaced on a stack of pending tokens, which are then read again in search of
 * further uses. A macro does not expand inside its own replacement. */
#include "glsl/macros.h"

/* What one use costs apart from its tokens, so that empty macros also run into the limit. */
enum { WORK_PER_USE = 4 };

typedef struct {
    const gim_macro *spelling;
    GHashTable *parameters; /* name to index + 1; NULL for a macro without brackets */
    int parameter_count;
    const gim_token *body;
    int body_count;
    bool expanding; /* its replacement is being read */
} macro;

/* One argument of a use, as arrays of gim_token. */
typedef struct {
    gim_token end; /* the ',' or ')' after it, or an end token */
    GArray *raw;
    GArray *expanded; /* NULL until it is first needed */
} macro_argument;

/* Either a token to read, or the mark that a macro's replacement ends here. */
typedef struct {
    gim_token token;
    macro *ended; /* NULL for a token */
} pending_item;

typedef struct {
    gim_macros *macros;
    GArray *pending;       /* pending_item, the next one last */
    gim_token_reader read; /* gives the tokens that follow those; may be NULL */
    void *reader_self;
    bool in_condition;
    gim_error *err;
} expander;

static const gim_token *tokens_of(const GArray *array) {
    return (const gim_token *)(void *)array->data;
}

static void free_macro(void *pointer) {
    macro *definition = pointer;
    g_clear_pointer(&definition->parameters, g_hash_table_unref);
    g_free(definition);
}

void gim_macros_init(gim_macros *macros, gim_store *store, GPtrArray *definitions, GArray *uses) {
    *macros = (gim_macros){.store = store,
                           .definitions = definitions,
                           .uses = uses,
                           .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                           .all = g_ptr_array_new_with_free_func(free_macro)};
}

void gim_macros_clear(gim_macros *macros) {
    g_hash_table_unref(macros->by_name);
    g_ptr_array_unref(macros->all);
}

/* Reads the list in "NAME(a, b) body", and sets `*body` to the index of the token after it. */
static bool read_parameters(macro *definition, const gim_token *line, int count, int *body,
                            gim_error *err) {
    definition->parameters = g_hash_table_new(g_str_hash, g_str_equal);
    int at = 2;
    while (at < count && line[at].kind == GIM_TOKEN_NAME) {
        definition->parameter_count++;
        g_hash_table_insert(definition->parameters, (char *)line[at].text,
                            GINT_TO_POINTER(definition->parameter_count));
        at++;
        if (at == count || !gim_token_is(&line[at], ","))
            break;
        at++;
    }
    if (at == count || !gim_token_is(&line[at], ")"))
        return gim_fail_at(err, line, GIM_CODE_PREPROCESSOR,
                           "the parameter list of macro '%s' is malformed", line->text);
    *body = at + 1;
    return true;
}

/* From 0, or -1 if the macro has no parameter of that name. */
static int parameter_index(const macro *definition, const char *name) {
    if (!definition->parameters)
        return -1;
    return GPOINTER_TO_INT(g_hash_table_lookup(definition->parameters, name)) - 1;
}

static bool same_definition(const macro *a, const macro *b) {
    if (a->parameter_count != b->parameter_count || a->body_count != b->body_count)
        return false;
    for (int i = 0; i < a->body_count; i++)
        if (!gim_equal(a->body[i].text, b->body[i].text))
            return false;
    return true;
}

bool gim_macros_define(gim_macros *macros, const gim_token *line, int count, bool *changed,
                       gim_error *err) {
    const gim_token *name = &line[0];
    if (name->kind != GIM_TOKEN_NAME)
        return gim_fail_at(err, name, GIM_CODE_PREPROCESSOR, "'%s' cannot name a macro",
                           name->text);
    macro *definition = g_new0(macro, 1);
    g_ptr_array_add(macros->all, definition);

    int body = 1;
    bool has_parameters = count > 1 && gim_token_is(&line[1], "(") && !line[1].spaced;
    if (has_parameters && !read_parameters(definition, line, count, &body, err))
        return false;
    gim_arena *arena = macros->store->arena;
    gim_macro spelling = {
        .tokens = gim_arena_copy(arena, line, count * sizeof *line), .count = count, .body = body};
    definition->spelling = gim_arena_copy(arena, &spelling, sizeof spelling);
    definition->body = spelling.tokens + body;
    definition->body_count = count - body;
    g_ptr_array_add(macros->definitions, (void *)definition->spelling);

    const macro *previous = g_hash_table_lookup(macros->by_name, name->text);
    *changed = previous && !same_definition(previous, definition);
    g_hash_table_insert(macros->by_name, (char *)name->text, definition);
    return true;
}

void gim_macros_undefine(gim_macros *macros, const char *name) {
    g_hash_table_remove(macros->by_name, name);
}

bool gim_macros_defined(const gim_macros *macros, const char *name) {
    return g_hash_table_contains(macros->by_name, name) || gim_equal(name, "__LINE__");
}

const gim_token *gim_macros_find(const gim_macros *macros, const char *name, int arguments) {
    const macro *definition = g_hash_table_lookup(macros->by_name, name);
    if (!definition || definition->parameter_count != arguments)
        return NULL;
    return definition->spelling->tokens;
}

/* Counts one step that copies `size` tokens or characters. Past the limit, it blames `use`. */
static bool count_work(expander *self, size_t size, const gim_token *use) {
    self->macros->work += (int)size + 1;
    if (self->macros->work > GIM_MAX_MACRO_WORK)
        return gim_fail_at(self->err, use, GIM_CODE_LIMIT,
                           "macro expansion is over the limit of %d tokens copied",
                           GIM_MAX_MACRO_WORK);
    return true;
}

/* Takes the next pending token, or else the reader's next. */
static bool next_token(expander *self, gim_token *token) {
    GArray *pending = self->pending;
    while (pending->len > 0) {
        pending->len--;
        const pending_item *item = &g_array_index(pending, pending_item, pending->len);
        if (!item->ended) {
            *token = item->token;
            return true;
        }
        item->ended->expanding = false;
    }
    *token = (gim_token){.kind = GIM_TOKEN_END, .text = ""};
    return self->read ? self->read(self->reader_self, token, self->err) : true;
}

/* Makes these the next tokens to be read. */
static void push_tokens(expander *self, const gim_token *tokens, int count) {
    guint base = self->pending->len;
    g_array_set_size(self->pending, base + count);
    for (int i = 0; i < count; i++)
        g_array_index(self->pending, pending_item, base + i) =
            (pending_item){.token = tokens[count - 1 - i]};
}

/* The same, and keeps the macro from expanding until they have all been read. */
static void push_replacement(expander *self, macro *definition, const GArray *replacement) {
    definition->expanding = true;
    pending_item end = {.ended = definition};
    g_array_append_val(self->pending, end);
    push_tokens(self, tokens_of(replacement), (int)replacement->len);
}

/* The line that __LINE__ counts from: inside a macro, that of the use's closing bracket. */
static int logical_line(const gim_token *token) {
    return gim_token_line(token) + token->extra_lines;
}

static void clear_argument(void *pointer) {
    macro_argument *argument = pointer;
    g_array_unref(argument->raw);
    g_clear_pointer(&argument->expanded, g_array_unref);
}

/* Appends an empty argument, and returns it. */
static macro_argument *start_argument(GArray *arguments) {
    macro_argument argument = {.raw = GIM_ARRAY(gim_token)};
    g_array_append_val(arguments, argument);
    return &g_array_index(arguments, macro_argument, arguments->len - 1);
}

/* Reads up to the closing bracket, and notes in `use` how many lines further down that is. */
static bool read_arguments(expander *self, gim_token *use, GArray *arguments) {
    macro_argument *current = start_argument(arguments);
    int depth = 0;
    for (;;) {
        gim_token token;
        if (!next_token(self, &token))
            return false;
        if (!count_work(self, 0, use))
            return false;
        if (token.kind == GIM_TOKEN_END)
            return gim_fail_at(self->err, use, GIM_CODE_PREPROCESSOR,
                               "the arguments of macro '%s' are never closed", use->text);
        if (gim_token_is(&token, "("))
            depth++;
        else if (gim_token_is(&token, ")"))
            depth--;
        if (depth < 0) {
            int lines = logical_line(&token) - gim_token_line(use);
            use->extra_lines = (uint16_t)CLAMP(lines, 0, UINT16_MAX);
            current->end = token;
            return true;
        }
        if (depth == 0 && gim_token_is(&token, ",")) {
            current->end = token;
            current = start_argument(arguments);
        } else {
            g_array_append_val(current->raw, token);
        }
    }
}

static bool check_argument_count(expander *self, const macro *definition, const gim_token *use,
                                 const GArray *arguments) {
    int given = (int)arguments->len;
    /* "F()" gives one empty argument, or none if F takes none. */
    bool is_empty = given == 1 && g_array_index(arguments, macro_argument, 0).raw->len == 0;
    if (is_empty && definition->parameter_count == 0)
        return true;
    if (given != definition->parameter_count)
        return gim_fail_at(self->err, use, GIM_CODE_PREPROCESSOR,
                           "macro '%s' takes %d arguments, not %d", use->text,
                           definition->parameter_count, given);
    return true;
}

/* The argument's tokens with their macros expanded, or NULL after an error. */
static const GArray *expand_argument(expander *self, macro_argument *argument) {
    if (argument->expanded)
        return argument->expanded;
    argument->expanded = GIM_ARRAY(gim_token);
    if (!gim_macros_expand_list(self->macros, tokens_of(argument->raw), (int)argument->raw->len,
                                self->in_condition, argument->expanded, self->err))
        return NULL;
    return argument->expanded;
}

/* Appends `tokens` to `out`. With `paste`, the first is joined to the last one there, as by ##. */
static bool append_tokens(expander *self, GArray *out, const gim_token *tokens, guint count,
                          bool paste, const gim_token *use) {
    if (paste && count > 0 && out->len > 0) {
        gim_token *left = &g_array_index(out, gim_token, out->len - 1);
        left->text = gim_store_printf(self->macros->store, "%s%s", left->text, tokens[0].text);
        left->no_expand = false;
        if (!count_work(self, strlen(left->text), use))
            return false;
        tokens++;
        count--;
    }
    if (!count_work(self, count, use))
        return false;
    g_array_append_vals(out, tokens, count);
    return true;
}

/* A copy of a token from a macro's body. It takes the place of the use, where errors are shown. */
static gim_token place_at_use(const gim_token *origin, const gim_token *use, bool is_first) {
    gim_token token = *origin;
    token.origin = origin;
    token.source = use->source;
    token.offset = use->offset;
    token.extra_lines = use->extra_lines;
    token.from_macro = true;
    if (is_first)
        token.spaced = use->spaced;
    return token;
}

/* Appends the macro's body to `out`, with the arguments in place of the parameters. */
static bool substitute(expander *self, const macro *definition, const gim_token *use,
                       GArray *arguments, GArray *out) {
    const gim_token *body = definition->body;
    int count = definition->body_count;
    for (int i = 0; i < count; i++) {
        if (gim_token_is(&body[i], "##"))
            continue;
        bool follows_paste = i > 0 && gim_token_is(&body[i - 1], "##");
        int index = parameter_index(definition, body[i].text);
        if (index < 0) {
            gim_token token = place_at_use(&body[i], use, i == 0);
            if (!append_tokens(self, out, &token, 1, follows_paste, use))
                return false;
            continue;
        }
        /* An operand of ## is pasted as it was written. */
        bool is_pasted = follows_paste || (i + 1 < count && gim_token_is(&body[i + 1], "##"));
        macro_argument *argument = &g_array_index(arguments, macro_argument, index);
        const GArray *tokens = is_pasted ? argument->raw : expand_argument(self, argument);
        if (!tokens)
            return false;
        if (!append_tokens(self, out, tokens_of(tokens), tokens->len, follows_paste, use))
            return false;
    }
    return true;
}

/* After an error in a use's arguments, has it read again as if it were the call of a function. */
static bool recover_use(expander *self, gim_token use, const gim_token *open,
                        const GArray *arguments) {
    if (self->in_condition || !gim_store_recover(self->macros->store, self->err))
        return false;
    self->macros->has_bad_use = true;
    for (guint i = arguments->len; i > 0; i--) {
        const macro_argument *argument = &g_array_index(arguments, macro_argument, i - 1);
        if (argument->end.kind != GIM_TOKEN_END)
            push_tokens(self, &argument->end, 1);
        push_tokens(self, tokens_of(argument->raw), (int)argument->raw->len);
    }
    push_tokens(self, open, 1);
    use.no_expand = true;
    push_tokens(self, &use, 1);
    return true;
}

/* Pushes the replacement of one use. If the macro has parameters, `open` is the '(' after it. */
static bool expand_use(expander *self, macro *definition, gim_token *use, const gim_token *open) {
    gim_macro_use record = {.at = *use, .macro = definition->spelling};
    if (!use->from_macro && self->macros->uses->len < GIM_MAX_TOKENS)
        g_array_append_val(self->macros->uses, record);
    g_autoptr(GArray) arguments = GIM_ARRAY(macro_argument);
    g_array_set_clear_func(arguments, clear_argument);
    if (definition->parameters) {
        if (!read_arguments(self, use, arguments))
            return recover_use(self, *use, open, arguments);
        if (!check_argument_count(self, definition, use, arguments))
            return recover_use(self, *use, open, arguments);
    }
    if (!count_work(self, WORK_PER_USE, use))
        return false;
    g_autoptr(GArray) replacement = GIM_ARRAY(gim_token);
    if (!substitute(self, definition, use, arguments, replacement))
        return false;
    push_replacement(self, definition, replacement);
    return true;
}

/* Reads the operand of "defined X" or "defined(X)", and turns `token` into 0 or 1. */
static bool replace_defined(expander *self, gim_token *token) {
    gim_token name;
    if (!next_token(self, &name))
        return false;
    bool lacks_bracket = false;
    if (gim_token_is(&name, "(")) {
        gim_token close;
        if (!next_token(self, &name) || !next_token(self, &close))
            return false;
        lacks_bracket = !gim_token_is(&close, ")");
    }
    if (name.kind != GIM_TOKEN_NAME || lacks_bracket)
        return gim_fail_at(self->err, token, GIM_CODE_PREPROCESSOR,
                           "'defined' needs a macro's name");
    token->kind = GIM_TOKEN_NUMBER;
    token->text = gim_macros_defined(self->macros, name.text) ? "1" : "0";
    return true;
}

static void replace_line(expander *self, gim_token *token) {
    gint64 line = (gint64)logical_line(token) + self->macros->line_shift;
    token->kind = GIM_TOKEN_NUMBER;
    token->text = gim_store_printf(self->macros->store, "%" G_GINT64_FORMAT, line);
}

/* If the name is a use of a macro, pushes its replacement and sets `*replaced`. Otherwise the
 * caller keeps `token`, which may have become a number. */
static bool expand_name(expander *self, gim_token *token, bool *replaced) {
    if (self->in_condition && gim_token_is(token, "defined"))
        return replace_defined(self, token);
    if (gim_token_is(token, "__LINE__")) {
        replace_line(self, token);
        return true;
    }
    macro *definition = g_hash_table_lookup(self->macros->by_name, token->text);
    if (!definition)
        return true;
    /* A name met inside its own replacement never expands, even when it is read again later. */
    if (definition->expanding)
        token->no_expand = true;
    if (token->no_expand)
        return true;
    gim_token next = {0};
    if (definition->parameters) {
        if (!next_token(self, &next))
            return false;
        if (!gim_token_is(&next, "(")) {
            push_tokens(self, &next, 1);
            return true;
        }
    }
    *replaced = true;
    return expand_use(self, definition, token, &next);
}

static bool expand_all(expander *self, GArray *out) {
    for (;;) {
        gim_token token;
        if (!next_token(self, &token))
            return false;
        if (token.kind == GIM_TOKEN_END)
            return true;
        bool replaced = false;
        if (token.kind == GIM_TOKEN_NAME && !expand_name(self, &token, &replaced))
            return false;
        if (!replaced)
            g_array_append_val(out, token);
        if (out->len > GIM_MAX_TOKENS)
            return gim_fail_at(self->err, &token, GIM_CODE_LIMIT,
                               "the source is over the limit of %d tokens after macro expansion",
                               GIM_MAX_TOKENS);
    }
}

/* Every item is written in full, so the array need not clear them first. */
static GArray *new_pending_stack(void) {
    return g_array_new(false, false, sizeof(pending_item));
}

bool gim_macros_expand(gim_macros *macros, gim_token_reader read, void *self, GArray *out,
                       gim_error *err) {
    g_autoptr(GArray) pending = new_pending_stack();
    expander stream = {
        .macros = macros, .pending = pending, .read = read, .reader_self = self, .err = err};
    return expand_all(&stream, out);
}

bool gim_macros_expand_list(gim_macros *macros, const gim_token *tokens, int count, bool condition,
                            GArray *out, gim_error *err) {
    if (count > 0 && macros->depth >= GIM_MAX_NESTING)
        return gim_fail_at(err, tokens, GIM_CODE_LIMIT,
                           "macro arguments are over the nesting limit of %d", GIM_MAX_NESTING);
    g_autoptr(GArray) pending = new_pending_stack();
    expander list = {.macros = macros, .pending = pending, .in_condition = condition, .err = err};
    push_tokens(&list, tokens, count);
    macros->depth++;
    bool expanded = expand_all(&list, out);
    macros->depth--;
    /* After an error, some replacements were never read to their ends. */
    GIM_EACH (pending_item, item, pending)
        if (item->ended)
            item->ended->expanding = false;
    return expanded;
}
