/* The token pass's renaming. */
#include "compile/constants/arithmetic.h"
#include "compile/rewrite.h"

/* What becomes of these names where the user does not declare them. */
static const struct {
    const char *name, *replacement;
} MAPPED_NAMES[] = {
    {"texture2D", "texture"},
    {"texture3D", "texture"},
    {"textureCube", "texture"},
    {"texture2DProj", "textureProj"},
    {"texture2DLod", "textureLod"},
    {"texture2DLodEXT", "textureLod"},
    {"texture2DProjLodEXT", "textureProjLod"},
    {"textureCubeLod", "textureLod"},
    {"textureCubeLodEXT", "textureLod"},
    {"texture2DGradEXT", "textureGrad"},
    {"texture2DProjGradEXT", "textureProjGrad"},
    {"textureCubeGradEXT", "textureGrad"},
    {"attribute", "in"},
    {"highp", ""},
    {"mediump", ""},
    {"lowp", ""},
    {"gl_FragCoord", "gim_frag_coord"},
    {"gl_FragColor", "gim_frag_data[0]"},
    {"gl_FragData", "gim_frag_data"},
};

/* Whether a built-in has the function's name and may take as many arguments. Only the compiler can
 * tell the calls of the two apart, so such a function keeps its name. */
static bool overloads_builtin(const gim_rewrite *r, const gim_declaration *function) {
    const char *name = gim_declared_name(r->outline, function);
    int arity = gim_count_arguments(r->outline, function->name + 1);
    if (gim_is_constant_function(name, arity) ||
        gim_one_of(name, "modf dFdx dFdy fwidth texture textureProj textureLod textureOffset "
                         "textureGrad textureSize texelFetch texelFetchOffset"))
        return true;
    return r->dialect->desktop &&
           gim_one_of(name, "fma frexp ldexp bitCount findLSB findMSB bitfieldExtract "
                            "bitfieldInsert bitfieldReverse textureGather packUnorm4x8 "
                            "packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8");
}

/* Without types, a member with such a name cannot be told from a swizzle, so it keeps its name. */
static bool looks_like_swizzle(const char *text) {
    size_t length = strlen(text);
    return length <= 4 && (strspn(text, "xyzw") == length || strspn(text, "rgba") == length ||
                           strspn(text, "stpq") == length);
}

static const char *prefixed(const gim_rewrite *r, const char *prefix, int at) {
    return gim_store_printf(r->strings, "%s%s", prefix, r->outline->tokens[at].text);
}

static const char *member_text(const gim_rewrite *r, int at) {
    const char *text = r->outline->tokens[at].text;
    bool is_method = gim_outline_is(r->outline, at + 1, "(");
    return is_method || looks_like_swizzle(text) ? text : prefixed(r, GIM_USER_PREFIX, at);
}

static const char *undeclared_text(const gim_rewrite *r, int at) {
    const gim_token *token = &r->outline->tokens[at];
    /* The compiler then calls it undeclared, even if the host has that name. */
    if (g_str_has_prefix(token->text, "gim") || gim_token_is(token, "main"))
        return prefixed(r, GIM_USER_PREFIX, at);
    if (gim_token_is(token, "varying"))
        return r->dialect->vertex ? "out" : "in";
    for (int i = 0; i < GIM_COUNT(MAPPED_NAMES); i++)
        if (gim_token_is(token, MAPPED_NAMES[i].name))
            return MAPPED_NAMES[i].replacement;
    return token->text;
}

static const char *user_text(gim_rewrite *r, int at) {
    const gim_outline *o = r->outline;
    const gim_declaration *meaning = r->meanings[at];
    const char *text = o->tokens[at].text;
    if (gim_outline_is(o, at - 1, ".") || (meaning && meaning->kind == GIM_MEMBER))
        return member_text(r, at);
    if (!meaning || g_str_has_prefix(text, "gl_"))
        return undeclared_text(r, at);
    if (gim_token_is_host(&o->tokens[meaning->name]))
        return text;
    if (meaning->kind == GIM_FUNCTION && overloads_builtin(r, meaning)) {
        r->needs_desktop = true;
        return text;
    }
    return prefixed(r, meaning->kind == GIM_STRUCT ? GIM_STRUCT_PREFIX : GIM_USER_PREFIX, at);
}

static bool is_channel_sampler(const gim_rewrite *r, int at) {
    const gim_outline *o = r->outline;
    return gim_outline_is(o, at + 2, "sampler") &&
           gim_one_of(o->tokens[at].text, "iCh0 iCh1 iCh2 iCh3") && r->meanings[at] &&
           gim_token_is_host(&o->tokens[r->meanings[at]->name]);
}

/* Returns the first token not yet dealt with. */
static int rewrite_name(gim_rewrite *r, int at) {
    const gim_outline *o = r->outline;
    const char *text = o->tokens[at].text;
    /* Everything is highp, and the host assigns locations and bindings. */
    if (gim_equal(text, "precision") && gim_outline_is(o, at + 3, ";"))
        return gim_rewrite_blank(r, at, at + 4);
    if (gim_outline_is_layout(o, at))
        return gim_rewrite_blank(r, at, o->partner[at + 1] + 1);
    if (is_channel_sampler(r, at)) {
        GIM_REWRITE(r, at, "iChannel%c", text[3]);
        return gim_rewrite_blank(r, at + 1, at + 3);
    }
    r->text[at] = user_text(r, at);
    return at + 1;
}

void gim_rewrite_names(gim_rewrite *r) {
    for (int at = 0; at < r->outline->count;) {
        const gim_token *token = &r->outline->tokens[at];
        r->text[at] = token->text;
        bool is_users_name = token->kind == GIM_TOKEN_NAME && !gim_token_is_host(token);
        at = is_users_name ? rewrite_name(r, at) : at + 1;
    }
}
