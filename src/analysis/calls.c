/* Calls and constructors, and choosing among overloads. */
#include "analysis/builtins.h"
#include "analysis/parser.h"

enum { MAX_BUILTIN_PARAMETERS = 6, MAX_SHOWN_SIGNATURES = 8 };

static const gim_glsl_type UNKNOWN = {.kind = GIM_TYPE_UNKNOWN};

typedef struct {
    gim_operand value;
    int last; /* its last token */
} argument;

typedef struct {
    gim_parser *parser;
    int name;
    GArray *arguments; /* argument */
} call;

static const char *name_of(const call *c) {
    return gim_analysis_token(c->parser->analysis, c->name)->text;
}

static const argument *argument_at(const call *c, guint index) {
    return &g_array_index(c->arguments, argument, index);
}

/* Whether a value follows, on the same line or in a list that goes on, where a ',' or ')' should.
 */
static bool lacks_comma(const gim_parser *p) {
    gim_token_kind kind = gim_peek(p, 0)->kind;
    if (kind != GIM_TOKEN_NUMBER && kind != GIM_TOKEN_NAME)
        return false;
    int depth = 1;
    for (int ahead = 0; depth > 0; ahead++) {
        const gim_token *token = gim_peek(p, ahead);
        if (token->kind == GIM_TOKEN_END || gim_one_of(token->text, "; { }"))
            return false;
        depth += gim_token_is(token, "(") - gim_token_is(token, ")");
    }
    return true;
}

static GArray *parse_arguments(gim_parser *p) {
    GArray *arguments = GIM_ARRAY(argument);
    gim_accept(p, "(");
    if (gim_next_is(p, "void") && gim_token_is(gim_peek(p, 1), ")"))
        p->at++;
    if (gim_accept(p, ")"))
        return arguments;
    do {
        argument next = {.value = gim_parse_assignment(p)};
        next.last = p->at - 1;
        g_array_append_val(arguments, next);
    } while (!p->is_lost && gim_accept(p, ","));
    if (!p->is_lost)
        gim_expect(p, lacks_comma(p) ? "," : ")");
    return arguments;
}

/* One way to call a function. */
typedef struct {
    gim_glsl_type result;
    gim_glsl_type parameters[MAX_BUILTIN_PARAMETERS];
    guint count;
} overload;

/* The type that a word of a signature stands for at that size. False if it has no such size. */
static bool instantiate(const char *word, int size, gim_glsl_type *type) {
    static const struct {
        const char *word;
        gim_scalar scalar;
        int min_size;
    } GENERICS[] = {
        {.word = "genType", .scalar = GIM_FLOAT, .min_size = 1},
        {.word = "genIType", .scalar = GIM_INT, .min_size = 1},
        {.word = "genUType", .scalar = GIM_UINT, .min_size = 1},
        {.word = "genBType", .scalar = GIM_BOOL, .min_size = 1},
        {.word = "vec", .scalar = GIM_FLOAT, .min_size = 2},
        {.word = "ivec", .scalar = GIM_INT, .min_size = 2},
        {.word = "uvec", .scalar = GIM_UINT, .min_size = 2},
        {.word = "bvec", .scalar = GIM_BOOL, .min_size = 2},
        {.word = "mat", .scalar = GIM_FLOAT, .min_size = 2},
    };
    for (int i = 0; i < GIM_COUNT(GENERICS); i++) {
        if (!gim_equal(word, GENERICS[i].word))
            continue;
        *type = gim_numeric_type(GENERICS[i].scalar, size, gim_equal(word, "mat") ? size : 1);
        return size >= GENERICS[i].min_size;
    }
    gim_builtin_type(word, type);
    return true;
}

/* `parts` are the signature's result and name, and then each parameter. */
static bool read_overload(char **parts, int size, overload *read) {
    for (guint i = 0; *parts[i]; i++) {
        const char *start = parts[i] + strspn(parts[i], " ");
        start += g_str_has_prefix(start, "out ") ? strlen("out ") : 0;
        g_autofree char *word = g_strndup(start, strcspn(start, " "));
        if (!instantiate(word, size, i == 0 ? &read->result : &read->parameters[i - 1]))
            return false;
        read->count = i;
    }
    return true;
}

static GArray *read_overloads(const gim_builtin *builtin) {
    GArray *overloads = GIM_ARRAY(overload);
    g_auto(GStrv) lines = g_strsplit(builtin->signatures, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit_set(*line, "(,)", -1);
        for (int size = 1; size <= 4; size++) {
            overload read = {.count = 0};
            if (read_overload(parts, size, &read))
                g_array_append_val(overloads, read);
        }
    }
    return overloads;
}

/* They are read once, and live as long as the process. */
static const GArray *overloads_of(const gim_builtin *builtin) {
    static GMutex lock;
    static GHashTable *known;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, builtin))
        g_hash_table_insert(known, (void *)builtin, read_overloads(builtin));
    return g_hash_table_lookup(known, builtin);
}

/* The best overload so far. */
typedef struct {
    bool is_found;
    int conversions;
    gim_glsl_type result;
    const gim_symbol *function; /* NULL for a built-in */
} choice;

/* Adds 1 for an argument that has to be converted. False if it cannot be. */
static bool count_conversion(gim_glsl_type given, gim_glsl_type wanted, unsigned qualifiers,
                             int *conversions) {
    *conversions += gim_type_is_known(given) && !gim_types_equal(given, wanted);
    bool is_only_out = (qualifiers & (GIM_IN | GIM_OUT)) == GIM_OUT;
    return is_only_out ? gim_type_converts(wanted, given) : gim_type_converts(given, wanted);
}

/* Between equals with different results, as an unknown argument leaves them, the result is unknown.
 */
static void consider(choice *best, choice candidate) {
    if (!best->is_found || candidate.conversions < best->conversions)
        *best = candidate;
    else if (candidate.conversions == best->conversions &&
             !gim_types_equal(candidate.result, best->result))
        best->result = UNKNOWN;
    best->is_found = true;
}

static void consider_function(const call *c, const gim_symbol *function, choice *best) {
    if (function->children->len != c->arguments->len)
        return;
    choice candidate = {.result = function->type, .function = function};
    for (guint i = 0; i < c->arguments->len; i++) {
        const gim_symbol *parameter = function->children->pdata[i];
        if (!count_conversion(argument_at(c, i)->value.type, parameter->type, parameter->qualifiers,
                              &candidate.conversions))
            return;
    }
    consider(best, candidate);
}

static void consider_builtin(const call *c, const overload *builtin, choice *best) {
    if (builtin->count != c->arguments->len)
        return;
    choice candidate = {.result = builtin->result};
    for (guint i = 0; i < builtin->count; i++)
        if (!count_conversion(argument_at(c, i)->value.type, builtin->parameters[i], 0,
                              &candidate.conversions))
            return;
    consider(best, candidate);
}

/* Whether the one function would fit if two of the arguments changed places. */
static bool suggest_swap(call *c, const gim_symbol *function, gim_problem *problem) {
    enum { MAX_SWAPPED = 16 };
    argument *all = (argument *)(void *)c->arguments->data;
    for (guint i = 0; i < MIN(c->arguments->len, MAX_SWAPPED); i++)
        for (guint j = 0; j < i; j++) {
            argument first = all[j];
            argument second = all[i];
            choice swapped = {.is_found = false};
            all[j] = second;
            all[i] = first;
            consider_function(c, function, &swapped);
            all[j] = first;
            all[i] = second;
            if (swapped.is_found) {
                gim_problem_say(problem, "; are arguments %u and %u swapped?", j + 1, i + 1);
                return true;
            }
        }
    return false;
}

static void list_builtin(const gim_builtin *builtin, gim_problem *problem) {
    g_auto(GStrv) lines = g_strsplit(builtin->signatures, "\n", -1);
    for (char **line = lines; *line; line++)
        gim_problem_add_remark(problem, -1, "there is %s", *line);
    if (strstr(builtin->signatures, "genType"))
        gim_problem_add_remark(problem, -1,
                               "genType is float, vec2, vec3 or vec4, the same throughout");
}

static void report_no_match(call *c, const GPtrArray *functions, const gim_builtin *builtin) {
    gim_parser *p = c->parser;
    gim_problem *problem = gim_report(p, c->name, p->at - 1, "no '%s' takes (", name_of(c));
    if (!problem)
        return;
    problem->is_failed_call = true;
    for (guint i = 0; i < c->arguments->len; i++)
        gim_problem_say(problem, "%s%s", i ? ", " : "",
                        gim_spell(p, argument_at(c, i)->value.type));
    gim_problem_say(problem, ")");
    bool has_swap = false;
    for (guint i = 0; i < MIN(functions->len, MAX_SHOWN_SIGNATURES); i++) {
        const gim_symbol *function = functions->pdata[i];
        g_autofree char *signature = gim_symbol_signature(function);
        gim_problem_add_remark(problem, function->token, "there is %s", signature);
        has_swap = has_swap || suggest_swap(c, function, problem);
    }
    if (builtin)
        list_builtin(builtin, problem);
}

static void check_outputs(const call *c, const gim_symbol *function) {
    for (guint i = 0; i < c->arguments->len; i++) {
        const gim_symbol *parameter = function->children->pdata[i];
        if (parameter->qualifiers & GIM_OUT)
            gim_check_assignable(c->parser, argument_at(c, i)->value, argument_at(c, i)->last);
    }
}

/* The functions of that name in scope, each once and in the order of the source. */
static GPtrArray *find_functions(const call *c) {
    GPtrArray *functions = g_ptr_array_new();
    for (const gim_symbol *each = gim_look_up(c->parser, name_of(c)); each;
         each = gim_hidden_by(each))
        if (each->kind == GIM_FUNCTION && each->prototype == each)
            g_ptr_array_insert(functions, 0, (void *)each);
    return functions;
}

static void report_uncallable(const call *c) {
    gim_parser *p = c->parser;
    const gim_symbol *variable = gim_look_up(p, name_of(c));
    p->analysis->meanings[c->name] = variable;
    if (variable)
        gim_report(p, c->name, c->name,
                   "'%s' is a variable, so it cannot be called; is an operator missing after it?",
                   name_of(c));
    else
        gim_report_undeclared(p, c->name, GIM_USE_CALL);
}

/* gim_print takes any number of values, and has the type of the last. */
static gim_glsl_type resolve_print(const call *c) {
    gim_parser *p = c->parser;
    if (!c->arguments->len) {
        gim_report(p, c->name, p->at - 1, "'gim_print' needs a value to print");
        return UNKNOWN;
    }
    GIM_EACH (argument, each, c->arguments) {
        gim_glsl_type type = each->value.type;
        if (type.kind == GIM_TYPE_VOID || type.kind == GIM_TYPE_SAMPLER)
            gim_report(p, each->value.first, each->last, "'gim_print' cannot print '%s'",
                       gim_spell(p, type));
    }
    return argument_at(c, c->arguments->len - 1)->value.type;
}

static gim_glsl_type resolve(call *c) {
    gim_parser *p = c->parser;
    g_autoptr(GPtrArray) functions = find_functions(c);
    bool is_print = gim_equal(name_of(c), "gim_print");
    if (is_print && !gim_look_up(p, name_of(c)))
        return resolve_print(c);
    const gim_builtin *builtin = gim_builtin_find(name_of(c));
    builtin = builtin && !builtin->is_variable && !is_print ? builtin : NULL;
    choice best = {.is_found = false};
    GIM_EACH_POINTER (gim_symbol, function, functions)
        consider_function(c, function, &best);
    if (builtin)
        GIM_EACH (overload, each, overloads_of(builtin))
            consider_builtin(c, each, &best);

    if (best.is_found) {
        p->analysis->meanings[c->name] = best.function;
        if (best.function && gim_type_is_known(best.result))
            check_outputs(c, best.function);
        return best.result;
    }
    p->analysis->meanings[c->name] = functions->len ? functions->pdata[0] : NULL;
    /* Some built-ins have more forms than the table gives, and a broken declaration is excused. */
    if (gim_is_other_builtin(name_of(c)) || g_hash_table_contains(p->excused, name_of(c)))
        return UNKNOWN;
    /* The table has the texture functions of only the common samplers. */
    if (builtin && strstr(builtin->signatures, "sampler") && c->arguments->len &&
        !gim_type_is_known(argument_at(c, 0)->value.type))
        return UNKNOWN;
    if (functions->len || builtin)
        report_no_match(c, functions, builtin);
    else
        report_uncallable(c);
    return UNKNOWN;
}

/* Skips the brackets that follow if they are those of a loop, with its two ';'. */
static bool skip_loop_header(gim_parser *p) {
    int depth = 0;
    int semicolons = 0;
    int length = 0;
    do {
        const gim_token *token = gim_peek(p, length);
        if (token->kind == GIM_TOKEN_END || gim_one_of(token->text, "{ }") || semicolons > 2)
            return false;
        depth += gim_token_is(token, "(") - gim_token_is(token, ")");
        semicolons += gim_token_is(token, ";");
        length++;
    } while (depth > 0);
    if (semicolons != 2)
        return false;
    for (int i = 0; i < length; i++)
        gim_skip_token(p);
    return true;
}

gim_glsl_type gim_parse_call(gim_parser *p, int name) {
    bool starts_statement =
        gim_one_of(gim_analysis_token(p->analysis, name - 1)->text, "; { } else");
    const char *text = gim_analysis_token(p->analysis, name)->text;
    /* A misspelt "for" must be reported before its brackets fail to parse as arguments. */
    if (starts_statement && !gim_look_up(p, text) && !gim_builtin_find(text) &&
        !gim_is_other_builtin(text)) {
        gim_report_undeclared(p, name, GIM_USE_STATEMENT);
        if (skip_loop_header(p))
            return UNKNOWN;
    }
    g_autoptr(GArray) arguments = parse_arguments(p);
    return resolve(&(call){.parser = p, .name = name, .arguments = arguments});
}

static void check_members(const call *c, const gim_symbol *structure) {
    gim_parser *p = c->parser;
    const GPtrArray *members = structure->children;
    bool fits = members->len == c->arguments->len;
    for (guint i = 0; fits && i < members->len; i++)
        fits = gim_type_converts(argument_at(c, i)->value.type,
                                 ((gim_symbol *)members->pdata[i])->type);
    if (fits || g_hash_table_contains(p->excused, structure->name))
        return;
    gim_problem *problem =
        gim_report(p, c->name, p->at - 1, "'%s' is made from (", structure->name);
    for (guint i = 0; i < members->len; i++) {
        const gim_symbol *member = members->pdata[i];
        gim_problem_say(problem, "%s%s %s", i ? ", " : "", gim_spell(p, member->type),
                        member->name);
    }
    gim_problem_say(problem, "), not from (");
    for (guint i = 0; i < c->arguments->len; i++)
        gim_problem_say(problem, "%s%s", i ? ", " : "",
                        gim_spell(p, argument_at(c, i)->value.type));
    gim_problem_say(problem, ")");
}

/* One scalar fills any type, and one matrix any matrix. The last argument may have numbers to
 * spare. */
static void check_components(const call *c, gim_glsl_type type) {
    int wanted = type.rows * type.columns;
    int given = 0;
    int before_last = 0;
    GIM_EACH (argument, each, c->arguments) {
        if (!gim_type_is_numeric(each->value.type))
            return;
        before_last = given;
        given += each->value.type.rows * each->value.type.columns;
    }
    bool is_one_matrix =
        c->arguments->len == 1 && gim_type_is_matrix(argument_at(c, 0)->value.type);
    if (given == 1 || is_one_matrix || (given >= wanted && before_last < wanted))
        return;
    gim_report(c->parser, c->name, c->parser->at - 1, "'%s' needs %d number%s, and is given %d",
               name_of(c), wanted, wanted == 1 ? "" : "s", given);
}

void gim_parse_construction(gim_parser *p, int name, gim_glsl_type type) {
    g_autoptr(GArray) arguments = parse_arguments(p);
    call c = {.parser = p, .name = name, .arguments = arguments};
    if (type.dimensions) {
        type.dimensions--;
        GIM_EACH (argument, each, arguments)
            if (!gim_type_converts(each->value.type, type))
                gim_report(p, each->value.first, each->last, "an array of '%s' cannot hold '%s'",
                           gim_spell(p, type), gim_spell(p, each->value.type));
    } else if (type.kind == GIM_TYPE_STRUCT) {
        check_members(&c, type.structure);
    } else if (type.kind == GIM_TYPE_NUMERIC) {
        check_components(&c, type);
    }
}
