#include "glsl/macros.h"

typedef struct {
    gim_token name;
    GHashTable *parameters; /* name to position + 1; NULL for a macro without brackets */
    int parameter_count;
    GArray *body;
    bool expanding;
} macro;

/* On the pending stack, marks where a macro's expansion ends. Its `text` is the macro. */
enum { END_OF_MACRO = 0xFF };

typedef struct {
    gim_macros *macros;
    GArray *pending; /* tokens to read before the reader's, the next one last */
    gim_token_reader read;
    void *self;
    bool condition;
    gim_error *err;
} expander;

static void free_macro(void *pointer) {
    macro *definition = pointer;
    g_clear_pointer(&definition->parameters, g_hash_table_unref);
    g_array_unref(definition->body);
    g_free(definition);
}

void gim_macros_init(gim_macros *macros, gim_store *store) {
    *macros = (gim_macros){.store = store,
                           .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                           .all = g_ptr_array_new_with_free_func(free_macro)};
}

void gim_macros_clear(gim_macros *macros) {
    g_hash_table_unref(macros->by_name);
    g_ptr_array_unref(macros->all);
}

/* Returns where the body starts, or 0. */
static int read_parameters(macro *definition, const gim_token *line, int count, gim_error *err) {
    definition->parameters = g_hash_table_new(g_str_hash, g_str_equal);
    for (int at = 2; at < count; at += 2) {
        if (gim_token_is(&line[at], ")"))
            return at + 1;
        if (at + 1 == count || line[at].kind != GIM_TOKEN_NAME)
            break;
        g_hash_table_insert(definition->parameters, (char *)line[at].text,
                            GINT_TO_POINTER(++definition->parameter_count));
        if (gim_token_is(&line[at + 1], ")"))
            return at + 2;
        if (!gim_token_is(&line[at + 1], ","))
            break;
    }
    return gim_fail_at(err, line, GIM_CODE_PREPROCESSOR,
                       "the parameter list of macro '%s' is malformed", line->text);
}

static bool same_body(const macro *a, const macro *b) {
    if (a->parameter_count != b->parameter_count || a->body->len != b->body->len)
        return false;
    for (guint i = 0; i < a->body->len; i++)
        if (!gim_token_is(&g_array_index(a->body, gim_token, i),
                          g_array_index(b->body, gim_token, i).text))
            return false;
    return true;
}

bool gim_macros_define(gim_macros *macros, const gim_token *line, int count, bool *changed,
                       gim_error *err) {
    if (line->kind != GIM_TOKEN_NAME)
        return gim_fail_at(err, line, GIM_CODE_PREPROCESSOR, "'%s' cannot name a macro",
                           line->text);
    macro *definition = g_new0(macro, 1);
    definition->name = *line;
    definition->body = GIM_ARRAY(gim_token);
    g_ptr_array_add(macros->all, definition);
    bool has_parameters = count > 1 && gim_token_is(&line[1], "(") && !line[1].spaced;
    int start = has_parameters ? read_parameters(definition, line, count, err) : 1;
    if (!start)
        return false;
    g_array_append_vals(definition->body, line + start, count - start);
    const macro *previous = g_hash_table_lookup(macros->by_name, line->text);
    *changed = previous && !same_body(previous, definition);
    g_hash_table_insert(macros->by_name, (char *)line->text, definition);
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
    return definition && definition->parameter_count == arguments ? &definition->name : NULL;
}

static bool spend(expander *x, guint tokens, const gim_token *at) {
    x->macros->work += (int)tokens + 1;
    return x->macros->work <= GIM_MAX_MACRO_WORK ||
           gim_fail_at(x->err, at, GIM_CODE_LIMIT,
                       "macro expansion is over the limit of %d tokens copied", GIM_MAX_MACRO_WORK);
}

static bool next_token(expander *x, gim_token *token) {
    while (x->pending->len) {
        *token = g_array_index(x->pending, gim_token, --x->pending->len);
        if (token->kind != END_OF_MACRO)
            return true;
        ((macro *)(void *)token->text)->expanding = false;
    }
    *token = (gim_token){.text = ""};
    return !x->read || x->read(x->self, token, x->err);
}

static void push_tokens(expander *x, const gim_token *tokens, int count) {
    guint base = x->pending->len;
    g_array_set_size(x->pending, base + count);
    for (int i = 0; i < count; i++)
        g_array_index(x->pending, gim_token, base + i) = tokens[count - 1 - i];
}

static int counted_line(const gim_token *token) {
    return gim_token_line(token) + token->extra_lines;
}

/* Reads up to the closing bracket, and notes its line in `name`. `arguments` gets one array of
 * tokens each. */
static bool read_arguments(expander *x, gim_token *name, GPtrArray *arguments) {
    GArray *argument = GIM_ARRAY(gim_token);
    g_ptr_array_add(arguments, argument);
    for (int depth = 0;;) {
        gim_token token;
        if (!next_token(x, &token) || !spend(x, 0, name))
            return false;
        if (token.kind == GIM_TOKEN_END)
            return gim_fail_at(x->err, name, GIM_CODE_PREPROCESSOR,
                               "the arguments of macro '%s' are never closed", name->text);
        depth += gim_token_is(&token, "(") - gim_token_is(&token, ")");
        if (depth < 0) {
            int lines = counted_line(&token) - gim_token_line(name);
            name->extra_lines = (uint16_t)CLAMP(lines, 0, UINT16_MAX);
            return true;
        }
        if (depth == 0 && gim_token_is(&token, ","))
            g_ptr_array_add(arguments, argument = GIM_ARRAY(gim_token));
        else
            g_array_append_val(argument, token);
    }
}

/* Appends `tokens`, gluing the first to the end of `out` if `paste`. */
static bool append_part(expander *x, GArray *out, const gim_token *tokens, guint count, bool paste,
                        const gim_token *use) {
    if (paste && count && out->len) {
        gim_token *left = &g_array_index(out, gim_token, out->len - 1);
        left->text = gim_store_printf(x->macros->store, "%s%s", left->text, tokens->text);
        left->no_expand = false;
        if (!spend(x, strlen(left->text), use))
            return false;
        tokens++, count--;
    }
    if (!spend(x, count, use))
        return false;
    g_array_append_vals(out, tokens, count);
    return true;
}

/* An argument is expanded once, when first needed, and kept after the raw ones. */
static const GArray *expanded_argument(expander *x, GPtrArray *arguments, int position, int count) {
    if (!arguments->pdata[count + position]) {
        const GArray *raw = arguments->pdata[position];
        GArray *expanded = arguments->pdata[count + position] = GIM_ARRAY(gim_token);
        if (!gim_macros_expand_list(x->macros, (gim_token *)(void *)raw->data, (int)raw->len,
                                    x->condition, expanded, x->err))
            return NULL;
    }
    return arguments->pdata[count + position];
}

static bool substitute(expander *x, const macro *definition, const gim_token *use,
                       GPtrArray *arguments, GArray *out) {
    const gim_token *body = (gim_token *)(void *)definition->body->data;
    for (guint i = 0; i < definition->body->len; i++) {
        gim_token token = body[i];
        if (gim_token_is(&token, "##"))
            continue;
        bool pasted_left = i > 0 && gim_token_is(&body[i - 1], "##");
        bool pasted_right = i + 1 < definition->body->len && gim_token_is(&body[i + 1], "##");
        int position =
            definition->parameters
                ? GPOINTER_TO_INT(g_hash_table_lookup(definition->parameters, token.text))
                : 0;
        const gim_token *part = &token;
        guint count = 1;
        if (position) {
            const GArray *argument =
                pasted_left || pasted_right
                    ? arguments->pdata[position - 1]
                    : expanded_argument(x, arguments, position - 1, definition->parameter_count);
            if (!argument)
                return false;
            part = (gim_token *)(void *)argument->data;
            count = argument->len;
        } else {
            token.source = use->source;
            token.offset = use->offset;
            token.extra_lines = use->extra_lines;
            token.spaced = i ? token.spaced : use->spaced;
            token.from_macro = true;
        }
        if (!append_part(x, out, part, count, pasted_left, use))
            return false;
    }
    return true;
}

static void free_argument(void *argument) {
    if (argument)
        g_array_unref(argument);
}

/* Replaces one use of a macro, whose opening bracket has been read, on the pending stack. */
static bool expand_use(expander *x, macro *definition, gim_token *use) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(free_argument);
    if (definition->parameters) {
        if (!read_arguments(x, use, arguments))
            return false;
        int given = (int)arguments->len;
        if (given == 1 && !definition->parameter_count && !((GArray *)arguments->pdata[0])->len)
            given = 0;
        if (given != definition->parameter_count)
            return gim_fail_at(x->err, use, GIM_CODE_PREPROCESSOR,
                               "macro '%s' takes %d arguments, not %d", use->text,
                               definition->parameter_count, given);
        g_ptr_array_set_size(arguments, 2 * given);
    }
    g_autoptr(GArray) replacement = GIM_ARRAY(gim_token);
    if (!spend(x, 4, use) || !substitute(x, definition, use, arguments, replacement))
        return false;
    definition->expanding = true;
    push_tokens(x, &(gim_token){.kind = END_OF_MACRO, .text = (const char *)definition}, 1);
    push_tokens(x, (gim_token *)(void *)replacement->data, (int)replacement->len);
    return true;
}

static bool resolve_defined(expander *x, gim_token *token) {
    gim_token name, close;
    if (!next_token(x, &name))
        return false;
    bool bracketed = gim_token_is(&name, "(");
    if (bracketed && !(next_token(x, &name) && next_token(x, &close)))
        return false;
    if (name.kind != GIM_TOKEN_NAME || (bracketed && !gim_token_is(&close, ")")))
        return gim_fail_at(x->err, token, GIM_CODE_PREPROCESSOR, "'defined' needs a macro's name");
    token->kind = GIM_TOKEN_NUMBER;
    token->text = gim_macros_defined(x->macros, name.text) ? "1" : "0";
    return true;
}

/* Sets `*replaced` if `token` was a macro's use and must not be kept. */
static bool expand_name(expander *x, gim_token *token, bool *replaced) {
    if (x->condition && gim_token_is(token, "defined"))
        return resolve_defined(x, token);
    if (gim_token_is(token, "__LINE__")) {
        token->kind = GIM_TOKEN_NUMBER;
        gint64 line = (gint64)counted_line(token) + x->macros->line_shift;
        token->text = gim_store_printf(x->macros->store, "%" G_GINT64_FORMAT, line);
        return true;
    }
    macro *definition = g_hash_table_lookup(x->macros->by_name, token->text);
    token->no_expand |= definition && definition->expanding;
    if (!definition || token->no_expand)
        return true;
    if (definition->parameters) {
        gim_token next;
        if (!next_token(x, &next))
            return false;
        if (!gim_token_is(&next, "(")) {
            push_tokens(x, &next, 1);
            return true;
        }
    }
    *replaced = true;
    return expand_use(x, definition, token);
}

static bool expand_all(expander *x, GArray *out) {
    for (gim_token token; next_token(x, &token);) {
        if (token.kind == GIM_TOKEN_END)
            return true;
        bool replaced = false;
        if (token.kind == GIM_TOKEN_NAME && !expand_name(x, &token, &replaced))
            return false;
        if (!replaced)
            g_array_append_val(out, token);
        if (out->len > GIM_MAX_TOKENS)
            return gim_fail_at(x->err, &token, GIM_CODE_LIMIT,
                               "the source is over the limit of %d tokens after macro expansion",
                               GIM_MAX_TOKENS);
    }
    return false;
}

bool gim_macros_expand(gim_macros *macros, gim_token_reader read, void *self, GArray *out,
                       gim_error *err) {
    g_autoptr(GArray) pending = GIM_ARRAY(gim_token);
    return expand_all(&(expander){macros, pending, read, self, .err = err}, out);
}

bool gim_macros_expand_list(gim_macros *macros, const gim_token *tokens, int count, bool condition,
                            GArray *out, gim_error *err) {
    if (count && macros->depth >= GIM_MAX_NESTING)
        return gim_fail_at(err, tokens, GIM_CODE_LIMIT,
                           "macro arguments are over the nesting limit of %d", GIM_MAX_NESTING);
    g_autoptr(GArray) pending = GIM_ARRAY(gim_token);
    expander x = {macros, pending, .condition = condition, .err = err};
    push_tokens(&x, tokens, count);
    macros->depth++;
    bool expanded = expand_all(&x, out);
    macros->depth--;
    return expanded;
}
