/* The token pass's first step: it prefixes the user's names, maps the names of older GLSL versions,
 * and removes the qualifiers that the host decides. */
#include "compile/constants/arithmetic.h"
#include "compile/rewrite.h"

/* These are replaced wherever the user has not declared them. */
static const struct {
    const char *name, *replacement;
} MAPPED_NAMES[] = {
    {.name = "texture2D", .replacement = "texture"},
    {.name = "texture3D", .replacement = "texture"},
    {.name = "textureCube", .replacement = "texture"},
    {.name = "texture2DProj", .replacement = "textureProj"},
    {.name = "texture2DLod", .replacement = "textureLod"},
    {.name = "texture2DLodEXT", .replacement = "textureLod"},
    {.name = "texture2DProjLodEXT", .replacement = "textureProjLod"},
    {.name = "textureCubeLod", .replacement = "textureLod"},
    {.name = "textureCubeLodEXT", .replacement = "textureLod"},
    {.name = "texture2DGradEXT", .replacement = "textureGrad"},
    {.name = "texture2DProjGradEXT", .replacement = "textureProjGrad"},
    {.name = "textureCubeGradEXT", .replacement = "textureGrad"},
    {.name = "attribute", .replacement = "in"},
    {.name = "highp", .replacement = ""},
    {.name = "mediump", .replacement = ""},
    {.name = "lowp", .replacement = ""},
    {.name = "gl_FragCoord", .replacement = "gim_frag_coord"},
    {.name = "gl_InstanceID", .replacement = "gim_instance_id"},
    {.name = "gl_FragColor", .replacement = "gim_frag_data[0]"},
    {.name = "gl_FragData", .replacement = "gim_frag_data"},
};

/* The built-in functions that are not evaluated under constants/: those of GLSL ES 3.00, and those
 * that only a desktop #version brings. */
static const char *const RUN_TIME_BUILTINS[] = {
    "modf",       "dFdx",          "dFdy",        "fwidth",      "texture",    "textureProj",
    "textureLod", "textureOffset", "textureGrad", "textureSize", "texelFetch", "texelFetchOffset",
    NULL,
};
static const char *const DESKTOP_BUILTINS[] = {
    "fma",          "frexp",           "ldexp",          "bitCount",        "findLSB",
    "findMSB",      "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "textureGather",
    "packUnorm4x8", "packSnorm4x8",    "unpackUnorm4x8", "unpackSnorm4x8",  NULL,
};

/* Whether a built-in has the function's name and may take as many arguments. */
static bool overloads_builtin(const gim_rewrite *rewrite, const gim_declaration *function) {
    const char *name = gim_declared_name(rewrite->outline, function);
    int arity = gim_count_arguments(rewrite->outline, function->name + 1);
    if (gim_is_constant_function(name, arity) || g_strv_contains(RUN_TIME_BUILTINS, name))
        return true;
    return rewrite->dialect->desktop && g_strv_contains(DESKTOP_BUILTINS, name);
}

static const char *with_prefix(const gim_rewrite *rewrite, const char *prefix, const char *name) {
    return gim_store_printf(rewrite->strings, "%s%s", prefix, name);
}

/* Types are not known here, so a member that is named like a swizzle must keep its name. So must
 * the "length" of "array.length()". */
static const char *member_text(const gim_rewrite *rewrite, int at) {
    const char *name = rewrite->outline->tokens[at].text;
    bool is_method = gim_outline_is(rewrite->outline, at + 1, "(");
    if (is_method || gim_swizzle_set(name))
        return name;
    return with_prefix(rewrite, GIM_USER_PREFIX, name);
}

/* For a keyword, a built-in, or a name that nothing declares. */
static const char *undeclared_text(const gim_rewrite *rewrite, const gim_token *token) {
    /* With the prefix, such a name is reported as undeclared, even if the host has declared it. */
    if (g_str_has_prefix(token->text, "gim") || gim_token_is(token, "main"))
        return with_prefix(rewrite, GIM_USER_PREFIX, token->text);
    if (gim_token_is(token, "varying"))
        return rewrite->dialect->vertex ? "out" : "in";
    for (int i = 0; i < GIM_COUNT(MAPPED_NAMES); i++)
        if (gim_token_is(token, MAPPED_NAMES[i].name))
            return MAPPED_NAMES[i].replacement;
    return token->text;
}

/* What is written for a name in the user's code. */
static const char *name_text(gim_rewrite *rewrite, int at) {
    const gim_outline *outline = rewrite->outline;
    const gim_declaration *meaning = rewrite->meanings[at];
    const gim_token *token = &outline->tokens[at];
    if (gim_outline_is(outline, at - 1, ".") || (meaning && meaning->kind == GIM_MEMBER))
        return member_text(rewrite, at);
    if (!meaning || g_str_has_prefix(token->text, "gl_"))
        return undeclared_text(rewrite, token);
    if (gim_outline_is_host(outline, meaning->name))
        return token->text;
    /* Only the compiler can tell which calls mean the built-in, so the function keeps its name. ES
     * forbids such an overload. */
    if (meaning->kind == GIM_FUNCTION && overloads_builtin(rewrite, meaning)) {
        rewrite->needs_desktop = true;
        return token->text;
    }
    if (rewrite->dialect->numbers_locals && gim_declaration_is_local(meaning))
        return gim_store_printf(rewrite->strings, GIM_LOCAL_PREFIX "%d_%s",
                                gim_declaration_index(outline, meaning), token->text);
    const char *prefix = meaning->kind == GIM_STRUCT ? GIM_STRUCT_PREFIX : GIM_USER_PREFIX;
    return with_prefix(rewrite, prefix, token->text);
}

/* Shadertoy's structs iCh0 to iCh3 each hold a channel's sampler. Ours hold only the other members,
 * so "iCh0.sampler" becomes "iChannel0". */
#define CHANNEL_STRUCT_PREFIX "iCh"

static bool is_channel_sampler(const gim_rewrite *rewrite, int at) {
    const gim_outline *outline = rewrite->outline;
    const gim_declaration *meaning = rewrite->meanings[at];
    if (!meaning || !gim_outline_is(outline, at + 2, "sampler"))
        return false;
    return gim_outline_is_host(outline, meaning->name) &&
           gim_one_of(outline->tokens[at].text, "iCh0 iCh1 iCh2 iCh3");
}

/* If a precision statement or a layout qualifier starts at `at`, returns the position after it;
 * otherwise `at`. Everything is highp, and the host assigns the locations and bindings. */
static int skip_ignored(const gim_outline *outline, int at) {
    if (gim_outline_is(outline, at, "precision") && gim_outline_is(outline, at + 3, ";"))
        return at + 4;
    if (gim_outline_is_layout(outline, at))
        return gim_outline_skip_brackets(outline, at + 1);
    return at;
}

/* Returns the position of the first token that it has not dealt with. */
static int rewrite_user_name(gim_rewrite *rewrite, int at) {
    int end = skip_ignored(rewrite->outline, at);
    if (end > at) {
        gim_rewrite_blank(rewrite, at, end);
        return end;
    }
    if (is_channel_sampler(rewrite, at)) {
        const char *number = rewrite->outline->tokens[at].text + strlen(CHANNEL_STRUCT_PREFIX);
        gim_rewrite_set(rewrite, at, "iChannel%s", number);
        gim_rewrite_blank(rewrite, at + 1, at + 3);
        return at + 3;
    }
    rewrite->text[at] = name_text(rewrite, at);
    return at + 1;
}

void gim_rewrite_names(gim_rewrite *rewrite) {
    int at = 0;
    while (at < rewrite->outline->count) {
        const gim_token *token = &rewrite->outline->tokens[at];
        if (token->kind == GIM_TOKEN_NAME && !gim_token_is_host(token)) {
            at = rewrite_user_name(rewrite, at);
        } else {
            rewrite->text[at] = token->text;
            at++;
        }
    }
}
