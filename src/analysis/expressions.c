/* Expressions, and the checks of their types. */
#include "analysis/builtins.h"
#include "analysis/parser.h"
#include "glsl/operators.h"

static const gim_glsl_type UNKNOWN = {.kind = GIM_TYPE_UNKNOWN};

static const char *text_at(const gim_parser *p, int at) {
    return gim_analysis_token(p->analysis, at)->text;
}

static gim_operand temporary(int first, gim_glsl_type type) {
    return (gim_operand){.type = type, .first = first, .is_temporary = true};
}

static bool is_bool(gim_glsl_type type) {
    return gim_types_equal(type, gim_numeric_type(GIM_BOOL, 1, 1));
}

/* Says how a number of one type becomes another. */
static void advise_conversion(gim_parser *p, gim_problem *problem, gim_glsl_type from,
                              gim_glsl_type to) {
    if (!gim_type_is_numeric(from) || !gim_type_is_numeric(to))
        return;
    if (from.columns == 1 && to.columns == 1 && from.rows > to.rows)
        gim_problem_say(problem, "; take a part of it, as with .%.*s", to.rows, "xyz");
    else if (from.rows == to.rows || from.rows == 1)
        gim_problem_say(problem, "; convert it with %s(...)", gim_spell(p, to));
    else if (from.columns == 1 && to.columns == 1)
        gim_problem_say(problem, "; supply the rest, as in %s(..., 1.0)", gim_spell(p, to));
}

void gim_check_conversion(gim_parser *p, gim_operand value, gim_glsl_type wanted,
                          const char *purpose) {
    if (gim_type_converts(value.type, wanted))
        return;
    gim_problem *problem =
        gim_report(p, value.first, p->at - 1, "cannot convert from '%s' to '%s' %s",
                   gim_spell(p, value.type), gim_spell(p, wanted), purpose);
    advise_conversion(p, problem, value.type, wanted);
}

void gim_check_condition(gim_parser *p, gim_operand condition) {
    if (!gim_type_is_known(condition.type) || is_bool(condition.type))
        return;
    if (condition.assignment) {
        gim_problem *problem =
            gim_report(p, condition.assignment, condition.assignment,
                       "'=' assigns, and a condition needs a bool; compare with '=='");
        gim_problem_fix(problem, GIM_FIX_REPLACE, "==");
        return;
    }
    gim_problem *problem =
        gim_report(p, condition.first, p->at - 1, "a condition needs a bool, not '%s'",
                   gim_spell(p, condition.type));
    if (gim_type_is_numeric(condition.type))
        gim_problem_say(problem, condition.type.scalar == GIM_BOOL ? "; use any() or all()"
                                                                   : "; compare it, as with != 0");
}

void gim_check_assignable(gim_parser *p, gim_operand target, int last) {
    const gim_symbol *variable = target.variable;
    if (target.is_temporary && gim_type_is_known(target.type)) {
        gim_report(p, target.first, last, "only a variable or a part of one can be changed");
    } else if (variable && (variable->qualifiers & (GIM_CONST | GIM_UNIFORM))) {
        gim_report(p, target.first, last,
                   "'%s' is %s, so it cannot be changed; copy it to a variable", variable->name,
                   variable->qualifiers & GIM_CONST ? "const" : "a uniform");
    }
}

static gim_glsl_type number_type(gim_parser *p, int at) {
    static const char VALID[] = "^(0x[0-9a-f]+u?|[0-9]+u?|(([0-9]+\\.[0-9]*|\\.[0-9]+)(e[-+]?[0-9]+"
                                ")?|[0-9]+e[-+]?[0-9]+)l?f?)$";
    const char *text = text_at(p, at);
    const char *dot = strchr(text, '.');
    bool is_plain = !text[strspn(text, ".0123456789")] && dot == strrchr(text, '.');
    if (!is_plain && !g_regex_match_simple(VALID, text, G_REGEX_CASELESS, 0)) {
        gim_problem_say(gim_report_syntax(p, at, ""), "'%s' is not a number", text);
        return UNKNOWN;
    }
    if (strpbrk(text, "lL"))
        return UNKNOWN;
    if (dot || (strpbrk(text, "eE") && !strpbrk(text, "xX")))
        return gim_numeric_type(GIM_FLOAT, 1, 1);
    return gim_numeric_type(strpbrk(text, "uU") ? GIM_UINT : GIM_INT, 1, 1);
}

int gim_parse_dimensions(gim_parser *p) {
    int count = 0;
    for (; !p->is_lost && gim_accept(p, "["); count++) {
        if (!gim_next_is(p, "]"))
            gim_parse_expression(p);
        gim_expect(p, "]");
    }
    return count;
}

/* A variable's declaration among the built-ins starts with its type. */
static gim_glsl_type builtin_variable_type(const gim_builtin *variable) {
    g_autofree char *name = g_strndup(variable->signatures, strcspn(variable->signatures, " "));
    gim_glsl_type type;
    gim_builtin_type(name, &type);
    type.dimensions = gim_type_is_known(type) && strchr(variable->signatures, '[');
    return type;
}

static gim_operand parse_variable(gim_parser *p, int name, bool starts_statement) {
    const gim_symbol *symbol = gim_look_up(p, text_at(p, name));
    const gim_symbol *variable = symbol;
    while (variable && variable->kind == GIM_FUNCTION)
        variable = gim_hidden_by(variable);
    p->analysis->meanings[name] = variable ? variable : symbol;
    if (variable)
        return (gim_operand){.type = variable->type, .first = name, .variable = variable};

    const gim_builtin *builtin = gim_builtin_find(text_at(p, name));
    if (builtin && builtin->is_variable)
        return (gim_operand){.type = builtin_variable_type(builtin), .first = name};
    if (symbol || builtin)
        gim_report(p, name, name, "'%s' is a function, so its arguments must follow in brackets",
                   text_at(p, name));
    else if (!gim_is_other_builtin(text_at(p, name)))
        gim_report_undeclared(p, name, starts_statement ? GIM_USE_STATEMENT : GIM_USE_VALUE);
    return (gim_operand){.first = name};
}

static gim_operand parse_name(gim_parser *p) {
    int name = p->at;
    bool starts_statement = gim_one_of(gim_peek(p, -1)->text, "; { } else");
    gim_glsl_type type;
    if (gim_names_type(p, name, &type)) {
        p->at++;
        type.dimensions = gim_parse_dimensions(p);
        if (gim_next_is(p, "("))
            gim_parse_construction(p, name, type);
        else
            gim_expect(p, "(");
        return temporary(name, type);
    }
    if (gim_accept(p, "true") || gim_accept(p, "false"))
        return temporary(name, gim_numeric_type(GIM_BOOL, 1, 1));
    if (gim_is_keyword(text_at(p, name)) && !gim_look_up(p, text_at(p, name))) {
        gim_report_unexpected(p, "a value");
        return (gim_operand){.first = name};
    }
    p->at++;
    if (gim_next_is(p, "("))
        return temporary(name, gim_parse_call(p, name));
    return parse_variable(p, name, starts_statement);
}

static gim_operand parse_primary(gim_parser *p) {
    int first = p->at;
    if (gim_peek(p, 0)->kind == GIM_TOKEN_NAME)
        return parse_name(p);
    if (gim_peek(p, 0)->kind == GIM_TOKEN_NUMBER) {
        p->at++;
        return temporary(first, number_type(p, first));
    }
    if (!gim_accept(p, "(")) {
        gim_report_unexpected(p, "a value");
        return (gim_operand){.first = first};
    }
    gim_operand inner = gim_parse_expression(p);
    gim_expect(p, ")");
    inner.first = first;
    return inner;
}

static gim_glsl_type select_member(gim_parser *p, const gim_symbol *structure, int name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GIM_EACH_POINTER (gim_symbol, member, structure->children) {
        if (gim_equal(member->name, text_at(p, name))) {
            p->analysis->meanings[name] = member;
            return member->type;
        }
        g_ptr_array_add(names, (char *)member->name);
    }
    if (g_hash_table_contains(p->excused, text_at(p, name)))
        return UNKNOWN;
    gim_problem *problem =
        gim_report(p, name, name, "'%s' has no member '%s'", structure->name, text_at(p, name));
    gim_suggest_name(problem, gim_nearest_name(text_at(p, name), names));
    return UNKNOWN;
}

static gim_glsl_type swizzle(gim_parser *p, gim_glsl_type vector, int name) {
    static const char *const SETS[] = {"xyzw", "rgba", "stpq"};
    const char *letters = text_at(p, name);
    size_t count = strlen(letters);
    for (int i = 0; i < GIM_COUNT(SETS) && count <= 4; i++) {
        if (strspn(letters, SETS[i]) < count)
            continue;
        const char *beyond = strpbrk(letters, SETS[i] + vector.rows);
        if (!beyond)
            return gim_numeric_type(vector.scalar, (int)count, 1);
        gim_report(p, name, name, "'%s' has no component '%c'; it has only %.*s",
                   gim_spell(p, vector), *beyond, vector.rows, SETS[i]);
        return UNKNOWN;
    }
    gim_report(p, name, name,
               "'%s' is not a swizzle; use up to four letters of one of xyzw, rgba and stpq",
               letters);
    return UNKNOWN;
}

/* Reads what follows a '.'. */
static gim_glsl_type parse_selection(gim_parser *p, gim_glsl_type whole) {
    int name = p->at;
    if (gim_peek(p, 0)->kind != GIM_TOKEN_NAME) {
        gim_report_unexpected(p, "the name of a member");
        return UNKNOWN;
    }
    p->at++;
    if (gim_equal(text_at(p, name), "length") && gim_accept(p, "(")) {
        gim_expect(p, ")");
        return gim_numeric_type(GIM_INT, 1, 1);
    }
    if (whole.kind == GIM_TYPE_STRUCT && !whole.dimensions)
        return select_member(p, whole.structure, name);
    if (gim_type_is_numeric(whole) && whole.columns == 1)
        return swizzle(p, whole, name);
    if (gim_type_is_known(whole))
        gim_report(p, name, name, "'%s' has no member '%s'%s", gim_spell(p, whole),
                   text_at(p, name),
                   whole.dimensions || whole.columns ? "; take an element with [...] first" : "");
    return UNKNOWN;
}

/* Reads what follows a '['. */
static gim_glsl_type parse_index(gim_parser *p, gim_operand whole) {
    int open = p->at - 1;
    gim_operand index = gim_parse_expression(p);
    gim_check_conversion(p, index,
                         gim_numeric_type(index.type.scalar == GIM_UINT ? GIM_UINT : GIM_INT, 1, 1),
                         "for an index");
    gim_expect(p, "]");
    gim_glsl_type element = whole.type;
    if (element.dimensions)
        element.dimensions--;
    else if (gim_type_is_matrix(element))
        element.columns = 1;
    else if (gim_type_is_numeric(element) && element.rows > 1)
        element.rows = 1;
    else if (gim_type_is_known(element))
        gim_report(p, whole.first, open - 1, "'%s' has no elements to index",
                   gim_spell(p, element));
    return gim_types_equal(element, whole.type) ? UNKNOWN : element;
}

static gim_glsl_type check_unary(gim_parser *p, int symbol, gim_operand operand, int last) {
    const char *text = text_at(p, symbol);
    if (!gim_unary_applies(text, operand.type)) {
        gim_report(p, symbol, symbol, "'%s' cannot be applied to '%s'", text,
                   gim_spell(p, operand.type));
        return UNKNOWN;
    }
    if (gim_one_of(text, "++ --"))
        gim_check_assignable(p, operand, last);
    return operand.type;
}

static gim_operand parse_postfix(gim_parser *p) {
    gim_operand operand = parse_primary(p);
    while (!p->is_lost) {
        p->analysis->types[p->at - 1] = operand.type;
        int symbol = p->at;
        if (gim_accept(p, "."))
            operand.type = parse_selection(p, operand.type);
        else if (gim_accept(p, "["))
            operand.type = parse_index(p, operand);
        else if (gim_accept(p, "++") || gim_accept(p, "--"))
            operand = temporary(operand.first, check_unary(p, symbol, operand, symbol - 1));
        else
            break;
    }
    return operand;
}

static gim_operand parse_unary(gim_parser *p) {
    int first = p->at;
    if (!gim_descend(p))
        return (gim_operand){.first = first};
    gim_operand result;
    if (gim_peek(p, 0)->kind == GIM_TOKEN_SYMBOL &&
        gim_one_of(gim_peek(p, 0)->text, "+ - ! ~ ++ --")) {
        p->at++;
        gim_operand operand = parse_unary(p);
        result = temporary(first, check_unary(p, first, operand, p->at - 1));
    } else {
        result = parse_postfix(p);
    }
    gim_ascend(p);
    return result;
}

static const char *operator_advice(const char *symbol, gim_glsl_type left, gim_glsl_type right) {
    if (!gim_type_is_numeric(left) || !gim_type_is_numeric(right))
        return "";
    bool has_float = left.scalar == GIM_FLOAT || right.scalar == GIM_FLOAT;
    bool has_bool = left.scalar == GIM_BOOL || right.scalar == GIM_BOOL;
    if (gim_equal(symbol, "%") && has_float)
        return "; for floats, GLSL has mod(x, y)";
    if (gim_equal(symbol, "^") && has_float)
        return "; for a power, GLSL has pow(x, y)";
    if (gim_one_of(symbol, "& |") && has_bool)
        return "; bools take '&&' and '||'";
    if (gim_one_of(symbol, "< > <= >=") && !has_bool)
        return "; vectors are compared with lessThan() or greaterThan(), and then any() or all()";
    if (gim_one_of(symbol, "+ - * /"))
        return has_bool ? "; convert the bool with float(...)" : "; their sizes differ";
    return "";
}

/* `symbol` is the operator's text, which for "+=" is "+". */
static gim_glsl_type check_binary(gim_parser *p, int at, const char *symbol, gim_glsl_type left,
                                  gim_glsl_type right) {
    gim_glsl_type result;
    if (gim_binary_result(symbol, left, right, &result))
        return result;
    gim_report(p, at, at, "'%s' cannot be applied to '%s' and '%s'%s", text_at(p, at),
               gim_spell(p, left), gim_spell(p, right), operator_advice(symbol, left, right));
    return UNKNOWN;
}

static gim_operand parse_binary(gim_parser *p, int min_precedence) {
    gim_operand left = parse_unary(p);
    while (!p->is_lost) {
        int symbol = p->at;
        const gim_binary_operator *found = gim_find_binary_operator(gim_peek(p, 0)->text);
        if (!found || found->precedence < min_precedence)
            break;
        p->at++;
        gim_operand right = parse_binary(p, found->precedence + 1);
        left = temporary(left.first,
                         check_binary(p, symbol, text_at(p, symbol), left.type, right.type));
    }
    return left;
}

/* Reads what follows the '?'. */
static gim_glsl_type parse_choice(gim_parser *p) {
    gim_operand yes = gim_parse_expression(p);
    int colon = p->at;
    if (!gim_expect(p, ":"))
        return UNKNOWN;
    gim_operand no = gim_parse_assignment(p);
    if (!gim_type_is_known(yes.type) || !gim_type_is_known(no.type))
        return UNKNOWN;
    if (gim_type_converts(no.type, yes.type))
        return yes.type;
    if (gim_type_converts(yes.type, no.type))
        return no.type;
    gim_report(p, colon, colon, "the two sides of ':' are '%s' and '%s', and must have one type",
               gim_spell(p, yes.type), gim_spell(p, no.type));
    return UNKNOWN;
}

/* Reads from the assignment's operator on. */
static gim_operand parse_assigned(gim_parser *p, gim_operand target) {
    int symbol = p->at;
    gim_check_assignable(p, target, symbol - 1);
    p->at++;
    gim_operand value = gim_parse_assignment(p);
    g_autofree char *operation = g_strndup(text_at(p, symbol), strlen(text_at(p, symbol)) - 1);
    if (*operation)
        value.type = check_binary(p, symbol, operation, target.type, value.type);
    if (target.is_temporary)
        return temporary(target.first, UNKNOWN);
    gim_check_conversion(p, value, target.type, "in this assignment");
    gim_operand result = temporary(target.first, target.type);
    result.assignment = *operation ? 0 : symbol;
    return result;
}

gim_operand gim_parse_assignment(gim_parser *p) {
    if (!gim_descend(p))
        return (gim_operand){.first = p->at};
    gim_operand operand = parse_binary(p, GIM_MIN_PRECEDENCE);
    if (!p->is_lost && gim_next_is(p, "?")) {
        gim_check_condition(p, operand);
        p->at++;
        operand = temporary(operand.first, parse_choice(p));
    } else if (!p->is_lost && gim_is_assignment_operator(gim_peek(p, 0)->text)) {
        operand = parse_assigned(p, operand);
    }
    gim_ascend(p);
    return operand;
}

gim_operand gim_parse_expression(gim_parser *p) {
    gim_operand operand = gim_parse_assignment(p);
    while (!p->is_lost && gim_accept(p, ","))
        operand = temporary(operand.first, gim_parse_assignment(p).type);
    return operand;
}
