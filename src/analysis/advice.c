/* What was meant by a name that is not declared. */
#include "analysis/builtins.h"
#include "analysis/problems.h"
#include "base/value.h"

enum { MAX_COMPARED_LENGTH = 64 };
/* What each slip adds to the distance between two names. */
enum { CASE_SLIP = 1, SWAP = 3, OMISSION = 4, NEXT_KEY = 4, OTHER_SLIP = 5 };

/* The words of HLSL, C and JavaScript that GLSL has another for. */
static const struct {
    const char *word, *glsl;
} FOREIGN_WORDS[] = {
    {.word = "lerp", .glsl = "mix"},
    {.word = "frac", .glsl = "fract"},
    {.word = "fmod", .glsl = "mod"},
    {.word = "atan2", .glsl = "atan"},
    {.word = "rsqrt", .glsl = "inversesqrt"},
    {.word = "ddx", .glsl = "dFdx"},
    {.word = "ddy", .glsl = "dFdy"},
    {.word = "tex2D", .glsl = "texture"},
    {.word = "tex2Dlod", .glsl = "textureLod"},
    {.word = "texCUBE", .glsl = "texture"},
    {.word = "fabs", .glsl = "abs"},
    {.word = "fmin", .glsl = "min"},
    {.word = "fmax", .glsl = "max"},
    {.word = "sinf", .glsl = "sin"},
    {.word = "cosf", .glsl = "cos"},
    {.word = "sqrtf", .glsl = "sqrt"},
    {.word = "powf", .glsl = "pow"},
    {.word = "ln", .glsl = "log"},
    {.word = "float2", .glsl = "vec2"},
    {.word = "float3", .glsl = "vec3"},
    {.word = "float4", .glsl = "vec4"},
    {.word = "half", .glsl = "float"},
    {.word = "half2", .glsl = "vec2"},
    {.word = "half3", .glsl = "vec3"},
    {.word = "half4", .glsl = "vec4"},
    {.word = "fixed", .glsl = "float"},
    {.word = "fixed3", .glsl = "vec3"},
    {.word = "fixed4", .glsl = "vec4"},
    {.word = "int2", .glsl = "ivec2"},
    {.word = "int3", .glsl = "ivec3"},
    {.word = "int4", .glsl = "ivec4"},
    {.word = "uint2", .glsl = "uvec2"},
    {.word = "uint3", .glsl = "uvec3"},
    {.word = "uint4", .glsl = "uvec4"},
    {.word = "bool2", .glsl = "bvec2"},
    {.word = "bool3", .glsl = "bvec3"},
    {.word = "float2x2", .glsl = "mat2"},
    {.word = "float3x3", .glsl = "mat3"},
    {.word = "float4x4", .glsl = "mat4"},
    {.word = "boolean", .glsl = "bool"},
    {.word = "static", .glsl = ""},
    {.word = "inline", .glsl = ""},
};

/* Those that no one word replaces. */
static const struct {
    const char *word, *advice;
} FOREIGN_IDIOMS[] = {
    {.word = "saturate", .advice = "GLSL has clamp(x, 0.0, 1.0)"},
    {.word = "mul", .advice = "GLSL multiplies matrices with '*'"},
    {.word = "log10", .advice = "GLSL has log(x) / log(10.0)"},
    {.word = "PI", .advice = "GLSL has none, so declare const float PI = 3.14159265;"},
    {.word = "M_PI", .advice = "GLSL has none, so declare const float M_PI = 3.14159265;"},
};

static int substitution_cost(char typed, char meant) {
    static const char KEYS[] = " 1234567890 qwertyuiop asdfghjkl zxcvbnm ";
    if (typed == meant)
        return 0;
    typed = g_ascii_tolower(typed);
    meant = g_ascii_tolower(meant);
    if (typed == meant)
        return CASE_SLIP;
    const char *key = strchr(KEYS, typed);
    return key && (key[-1] == meant || key[1] == meant) ? NEXT_KEY : OTHER_SLIP;
}

/* The cheapest run of slips that makes `meant` into `typed`. */
static int distance(const char *typed, int typed_length, const char *meant, int meant_length) {
    int costs[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
    for (int i = 0; i <= typed_length; i++)
        for (int j = 0; j <= meant_length; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i * OTHER_SLIP + j * OMISSION;
                continue;
            }
            bool is_doubled = i > 1 && typed[i - 1] == typed[i - 2];
            int cost = costs[i - 1][j - 1] + substitution_cost(typed[i - 1], meant[j - 1]);
            cost = MIN(cost, costs[i][j - 1] + OMISSION);
            cost = MIN(cost, costs[i - 1][j] + (is_doubled ? SWAP : OTHER_SLIP));
            if (i > 1 && j > 1 && typed[i - 1] == meant[j - 2] && typed[i - 2] == meant[j - 1])
                cost = MIN(cost, costs[i - 2][j - 2] + SWAP);
            costs[i][j] = cost;
        }
    return costs[typed_length][meant_length];
}

const char *gim_nearest_name(const char *name, const GPtrArray *candidates) {
    int length = (int)strlen(name);
    /* One letter is one slip from every other, so only its case can be wrong. */
    int limit = length == 1 ? CASE_SLIP : OTHER_SLIP * CLAMP(length / 3, 1, 3);
    const char *nearest = NULL;
    GIM_EACH_POINTER (char, candidate, candidates) {
        int other_length = (int)strlen(candidate);
        if (MAX(length, other_length) > MAX_COMPARED_LENGTH || abs(length - other_length) > 3)
            continue;
        int cost = distance(name, length, candidate, other_length);
        /* It may also be what is left of a name of two letters. */
        bool is_close =
            cost <= limit || (!nearest && length == 1 && other_length == 2 && cost == OMISSION);
        if (cost > 0 && is_close) {
            limit = MIN(limit, cost);
            nearest = candidate;
        }
    }
    return nearest;
}

void gim_suggest_name(gim_problem *problem, const char *name) {
    if (!name)
        return;
    gim_problem_say(problem, "; did you mean '%s'?", name);
    gim_problem_fix(problem, GIM_FIX_REPLACE, name);
}

static void add_words(GPtrArray *candidates, const char *const *words) {
    for (; *words; words++)
        g_ptr_array_add(candidates, (char *)*words);
}

bool gim_is_like_keyword(const char *name) {
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    add_words(candidates, GIM_TYPE_NAMES);
    add_words(candidates, (const char *const[]){"return", "else", NULL});
    const char *nearest = gim_nearest_name(name, candidates);
    return nearest && gim_one_of(nearest, "return else");
}

/* A name that is not declared, where it is used. */
typedef struct {
    gim_problem *problem;
    const gim_analysis *analysis;
    const char *name;
    bool is_called;
} mistake;

static bool suits(const mistake *m, gim_declared kind) {
    if (kind == GIM_MEMBER)
        return false;
    if (m->problem->use == GIM_USE_TYPE)
        return kind == GIM_STRUCT;
    return m->is_called == (kind == GIM_FUNCTION || kind == GIM_STRUCT);
}

static bool advise_foreign(const mistake *m) {
    for (int i = 0; i < GIM_COUNT(FOREIGN_WORDS); i++) {
        const char *glsl = FOREIGN_WORDS[i].glsl;
        bool is_type_or_call = m->is_called || m->problem->use == GIM_USE_TYPE;
        if (!is_type_or_call || !gim_equal(m->name, FOREIGN_WORDS[i].word))
            continue;
        gim_problem_say(m->problem,
                        *glsl ? "; GLSL's word for it is '%s'" : "; GLSL needs no such word%s",
                        glsl);
        gim_problem_fix(m->problem, GIM_FIX_REPLACE, glsl);
        return true;
    }
    return false;
}

static bool advise_idiom(const mistake *m) {
    for (int i = 0; i < GIM_COUNT(FOREIGN_IDIOMS); i++)
        if (gim_equal(m->name, FOREIGN_IDIOMS[i].word)) {
            gim_problem_say(m->problem, "; %s", FOREIGN_IDIOMS[i].advice);
            return true;
        }
    return false;
}

static bool is_hosts(const gim_analysis *analysis, const gim_symbol *symbol) {
    return gim_token_is_host(gim_analysis_token(analysis, symbol->token));
}

/* The names that only the library declares start with "gim_", or are uniforms such as iView. */
static bool may_be_in_library(const char *name) {
    return g_ascii_strncasecmp(name, "gim", 3) == 0 || (name[0] == 'i' && g_ascii_isupper(name[1]));
}

static void advise_include(const mistake *m, const gim_token *declaration) {
    const char *path = declaration->source->path;
    g_autofree char *line = g_strdup_printf(*path == '<' ? "#include %s" : "#include <%s>", path);
    gim_problem_say(m->problem, "; it comes with %s", line);
    gim_problem_fix(m->problem, GIM_FIX_INCLUDE, line);
}

static bool advise_library(const mistake *m) {
    if (!may_be_in_library(m->name))
        return false;
    const gim_analysis *library = gim_library_analysis();
    GIM_EACH_POINTER (gim_symbol, symbol, library->symbols) {
        if (!symbol->is_global || is_hosts(library, symbol) || !gim_equal(symbol->name, m->name))
            continue;
        advise_include(m, gim_analysis_token(library, symbol->token));
        return true;
    }
    const gim_token *macro = g_hash_table_lookup(library->macros, m->name);
    if (macro)
        advise_include(m, macro);
    return macro != NULL;
}

static void say_place(const mistake *m, const gim_token *declaration, const char *verb,
                      const char *rest) {
    const gim_token *use = gim_analysis_token(m->analysis, m->problem->first);
    if (declaration->source->wrapped) {
        gim_problem_say(m->problem, "%s by the host, %s", verb, rest);
        return;
    }
    gim_problem_say(m->problem, "%s on line %d", verb, gim_token_line(declaration));
    if (declaration->source != use->source)
        gim_problem_say(m->problem, " of %s", declaration->source->path);
    gim_problem_say(m->problem, ", %s", rest);
}

/* A local counts only if it is of the same function. */
static bool advise_elsewhere(const mistake *m) {
    int at = m->problem->first;
    GIM_EACH_POINTER (gim_symbol, symbol, m->analysis->symbols) {
        const gim_symbol *parent = symbol->parent;
        bool is_reachable =
            symbol->is_global || (parent && parent->first <= at && at < parent->end);
        if (!is_reachable || !suits(m, symbol->kind) || !gim_equal(symbol->name, m->name) ||
            is_hosts(m->analysis, symbol))
            continue;
        const gim_token *declaration = gim_analysis_token(m->analysis, symbol->token);
        if (symbol->token > at)
            say_place(m, declaration, "; it is defined", "below its use");
        else if (symbol->scope_start > at)
            gim_problem_say(m->problem, "; it cannot be used in its own declaration");
        else
            say_place(m, declaration, "; it is defined", "in a block that has ended");
        return true;
    }
    const gim_token *macro = g_hash_table_lookup(m->analysis->macros, m->name);
    const gim_token *use = gim_analysis_token(m->analysis, at);
    if (macro) {
        bool is_below = macro->source == use->source && macro->offset > use->offset;
        say_place(m, macro, "; it is defined",
                  is_below ? "below its use" : "as a macro that does not apply here");
    }
    return macro != NULL;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_macros(GPtrArray *candidates, GHashTable *macros) {
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(macros, NULL);
    qsort(names, g_hash_table_size(macros), sizeof *names, compare_texts);
    add_words(candidates, (const char *const *)names);
}

/* Likelier names come later, and so win a tie: the user's own, and of those the latest. */
static GPtrArray *list_candidates(const mistake *m) {
    GPtrArray *candidates = g_ptr_array_new();
    gim_use use = m->problem->use;
    if (may_be_in_library(m->name))
        GIM_EACH_POINTER (gim_symbol, symbol, gim_library_analysis()->symbols)
            if (symbol->is_global && suits(m, symbol->kind) &&
                !is_hosts(gim_library_analysis(), symbol))
                g_ptr_array_add(candidates, (char *)symbol->name);
    if (use == GIM_USE_STATEMENT || use == GIM_USE_TYPE)
        add_words(candidates, GIM_KEYWORDS);
    else if (!m->is_called)
        add_words(candidates, (const char *const[]){"true", "false", NULL});
    if (use == GIM_USE_TYPE || m->is_called)
        add_words(candidates, GIM_TYPE_NAMES);
    for (const gim_builtin *builtin = GIM_BUILTINS; builtin->name; builtin++)
        if (suits(m, builtin->is_variable ? GIM_VARIABLE : GIM_FUNCTION))
            g_ptr_array_add(candidates, (char *)builtin->name);
    add_macros(candidates, m->analysis->macros);
    int at = m->problem->first;
    GIM_EACH_POINTER (gim_symbol, symbol, m->analysis->symbols)
        if (symbol->scope_start <= at && at < symbol->scope_end && suits(m, symbol->kind))
            g_ptr_array_add(candidates, (char *)symbol->name);
    return candidates;
}

/* A call that no function above it fits may be of one below. */
static void advise_later_overload(const mistake *m) {
    GIM_EACH_POINTER (gim_symbol, symbol, m->analysis->symbols) {
        bool is_new = symbol->kind == GIM_FUNCTION && symbol->prototype == symbol;
        if (!is_new || symbol->token < m->problem->first || !gim_equal(symbol->name, m->name))
            continue;
        g_autofree char *signature = gim_symbol_signature(symbol);
        gim_problem_add_remark(m->problem, symbol->token, "%s is defined on line %d, below its use",
                               signature,
                               gim_token_line(gim_analysis_token(m->analysis, symbol->token)));
    }
}

void gim_advise(gim_problem *problem, const gim_analysis *analysis) {
    int next = MIN(problem->first + 1, (int)analysis->tokens->len - 1);
    mistake m = {.problem = problem,
                 .analysis = analysis,
                 .name = gim_analysis_token(analysis, problem->first)->text,
                 .is_called = gim_token_is(gim_analysis_token(analysis, next), "(")};
    if (problem->is_failed_call)
        advise_later_overload(&m);
    if (problem->use == GIM_USE_NONE)
        return;
    if (advise_elsewhere(&m) || advise_foreign(&m) || advise_library(&m))
        return;
    g_autoptr(GPtrArray) candidates = list_candidates(&m);
    const char *nearest = gim_nearest_name(m.name, candidates);
    bool differs_in_case = nearest && g_ascii_strcasecmp(nearest, m.name) == 0;
    if (differs_in_case || !advise_idiom(&m))
        gim_suggest_name(problem, nearest);
}
