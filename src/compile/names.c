/* The token pass's renaming. */
#include "compile/rewrite.h"

typedef struct {
    bool variable, type;
    int function_from; /* the token from which calls mean the user's function, plus 1 */
    uint64_t arities;  /* a bit for each number of arguments that it is declared with */
} declared_name;

static const char *const OLD_NAMES[][2] = {
    {"texture2D", "texture"},
    {"texture3D", "texture"},
    {"textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod", "textureLod"},
    {"texture2DLodEXT", "textureLod"},
    {"textureCubeLod", "textureLod"},
    {"textureCubeLodEXT", "textureLod"},
    {"texture2DGradEXT", "textureGrad"},
    {"attribute", "in"},
    {"highp", ""},
    {"mediump", ""},
    {"lowp", ""},
    {"gl_FragCoord", "gim_frag_coord"},
    {"gl_FragColor", "gim_frag_data[0]"},
    {"gl_FragData", "gim_frag_data"},
};

static uint64_t arity_bit(const gim_outline *o, int open) {
    int close = o->partner[open], count = 0;
    bool empty = close == open + 1 || (close == open + 2 && gim_outline_is(o, open + 1, "void"));
    for (int at = open; !empty && at < close; at = gim_outline_expression_end(o, at + 1))
        count++;
    return 1ULL << MIN(count, 63);
}

static GHashTable *collect(const gim_rewrite *r) {
    const gim_outline *o = r->outline;
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GIM_EACH (gim_declaration, d, o->declarations) {
        const char *text = gim_declared_name(o, d);
        declared_name *name = g_hash_table_lookup(names, text);
        if (!name)
            g_hash_table_insert(names, (char *)text, name = g_new0(declared_name, 1));
        name->type |= d->kind == GIM_STRUCT;
        name->variable |= d->kind != GIM_FUNCTION;
        /* Desktop GLSL may overload built-ins by type, which only the compiler can resolve. */
        if (d->kind == GIM_FUNCTION && (!r->dialect->desktop || gim_equal(text, "main"))) {
            name->function_from = name->function_from ? name->function_from : d->name + 1;
            name->arities |= arity_bit(o, d->name + 1);
        }
    }
    return names;
}

/* Such a name may also be a swizzle, and is never a keyword. */
static bool looks_like_swizzle(const char *text) {
    size_t length = strlen(text);
    return length <= 4 && (strspn(text, "xyzw") == length || strspn(text, "rgba") == length ||
                           strspn(text, "stpq") == length);
}

static bool means_declared(const gim_outline *o, int at, const declared_name *name) {
    if (!gim_outline_is(o, at + 1, "("))
        return name->variable;
    if (gim_outline_is(o, at - 1, "."))
        return false;
    return name->type || (name->function_from && at + 1 >= name->function_from &&
                          (name->arities & arity_bit(o, at + 1)));
}

static const char *undeclared_text(const gim_rewrite *r, const gim_token *token) {
    if (token->source->kind == GIM_SOURCE_HOST)
        return token->text;
    if (gim_token_is(token, "varying"))
        return r->dialect->vertex ? "out" : "in";
    for (int i = 0; i < GIM_COUNT(OLD_NAMES); i++)
        if (gim_token_is(token, OLD_NAMES[i][0]))
            return OLD_NAMES[i][1];
    return token->text;
}

/* Returns the first token not yet dealt with. */
static int rewrite_name(gim_rewrite *r, GHashTable *names, int at) {
    const gim_outline *o = r->outline;
    const gim_token *token = &o->tokens[at];
    const char *text = token->text;
    /* Everything is highp, and the host assigns locations and bindings. */
    if (gim_equal(text, "precision") && gim_outline_is(o, at + 3, ";"))
        return gim_rewrite_blank(r, at, at + 4);
    if (gim_equal(text, "layout") && gim_outline_is(o, at + 1, "("))
        return gim_rewrite_blank(r, at, o->partner[at + 1] + 1);
    if (gim_one_of(text, "iCh0 iCh1 iCh2 iCh3") && gim_outline_is(o, at + 2, "sampler")) {
        r->text[at] = gim_store_printf(r->strings, GIM_USER_PREFIX "iChannel%c", text[3]);
        return gim_rewrite_blank(r, at + 1, at + 3);
    }
    const declared_name *name = g_hash_table_lookup(names, text);
    bool keeps_name =
        looks_like_swizzle(text) || g_str_has_prefix(text, "gim_") || g_str_has_prefix(text, "gl_");
    if (name && !keeps_name && means_declared(o, at, name))
        r->text[at] = gim_store_printf(r->strings, GIM_USER_PREFIX "%s", text);
    else
        r->text[at] = gim_equal(text, "gim_main") ? "main" : undeclared_text(r, token);
    return at + 1;
}

void gim_rewrite_names(gim_rewrite *r) {
    g_autoptr(GHashTable) names = collect(r);
    for (int at = 0; at < r->outline->count;) {
        r->text[at] = r->outline->tokens[at].text;
        at = r->outline->tokens[at].kind == GIM_TOKEN_NAME ? rewrite_name(r, names, at) : at + 1;
    }
}
