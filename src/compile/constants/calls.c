/* Folds constructors, calls of built-in functions, and the length() of arrays. */
#include "compile/constants/folder.h"

gim_operand gim_fold_constructor(gim_folder *folder) {
    int type = folder->at;
    folder->at++;
    int dimensions = gim_fold_dimensions(folder);
    if (!gim_fold_is_next(folder, "("))
        return gim_fold_finish(folder, type, NULL, NULL, 0);
    g_autoptr(GArray) arguments = gim_fold_list(folder, folder->opaque);
    int count = (int)arguments->len;

    int stated_length = dimensions > 0 ? folder->sizes[type + 1] : 0;
    const gim_constant *constant = NULL;
    if (stated_length == 0 || stated_length == count)
        constant = gim_fold_constant_list(folder, arguments);
    if (constant)
        constant = gim_constant_convert(&folder->pool, constant, type, dimensions);

    gim_operand result = gim_fold_finish_list(folder, type, constant, arguments);
    result.length = dimensions > 0 ? count : 0;
    return result;
}

/* Whether the parameter in the tokens from `first` up to `end` has exactly the value's type. */
static bool parameter_takes(const gim_outline *outline, int first, int end,
                            const gim_value *value) {
    bool takes = false;
    for (int at = first; at < end; at++) {
        if (gim_outline_is(outline, at, "["))
            return false;
        gim_type type;
        if (gim_type_from_name(outline->tokens[at].text, &type))
            takes = type.scalar == value->scalar && type.rows == value->rows &&
                    type.columns == value->columns;
    }
    return takes;
}

static bool function_takes(const gim_outline *outline, const gim_declaration *function,
                           const gim_value *arguments, int count) {
    int open = function->name + 1;
    if (gim_count_arguments(outline, open) != count)
        return false;
    int first = open + 1;
    for (int i = 0; i < count; i++) {
        int end = gim_outline_expression_end(outline, first);
        if (!parameter_takes(outline, first, end, &arguments[i]))
            return false;
        first = end + 1;
    }
    return true;
}

/* Whether a function that is declared before the call has its name and exactly these arguments. */
static bool calls_user_overload(const gim_outline *outline, int call, const gim_value *arguments,
                                int count) {
    const char *name = outline->tokens[call].text;
    GIM_EACH (gim_declaration, declaration, outline->declarations) {
        if (declaration->kind != GIM_FUNCTION || declaration->name > call)
            continue;
        if (gim_outline_is(outline, declaration->name, name) &&
            function_takes(outline, declaration, arguments, count))
            return true;
    }
    return false;
}

/* Gives GIM_MISTYPED, which leaves the call as it is, if an argument's value is not known or if the
 * call is not of the built-in after all. */
static gim_outcome call_builtin(const gim_folder *folder, int call, const gim_operand *arguments,
                                int count, gim_value *result) {
    g_autofree gim_value *values = g_new(gim_value, count);
    for (int i = 0; i < count; i++) {
        const gim_value *value = gim_operand_value(&arguments[i]);
        if (!value)
            return GIM_MISTYPED;
        values[i] = *value;
    }
    bool is_declared = folder->rewrite->meanings[call] != NULL;
    if (is_declared && calls_user_overload(folder->outline, call, values, count))
        return GIM_MISTYPED;
    return gim_call_function(folder->outline->tokens[call].text, values, count, result);
}

/* GLSL needs the texel offset or the component that these take to be a constant expression. */
static bool needs_constant_argument(const gim_folder *folder, int call) {
    const char *builtin = folder->outline->tokens[call].text;
    if (folder->rewrite->meanings[call] || !g_str_has_prefix(builtin, "tex"))
        return false;
    return g_str_has_suffix(builtin, "Offset") || g_str_has_prefix(builtin, "textureGather");
}

/* Constants are opaque inside an assertion, and inside an expression that the host evaluates. The
 * driver then runs the functions that are called there, and does not fold them. */
static bool has_opaque_arguments(const gim_folder *folder, int call) {
    const gim_rewrite *rewrite = folder->rewrite;
    const gim_token *name = &folder->outline->tokens[call];
    if (needs_constant_argument(folder, call))
        return false;
    if (folder->opaque || gim_rewrite_is_assertion(rewrite, call))
        return true;
    return rewrite->dialect->evaluates && gim_token_is_host(name) &&
           gim_rewrite_is_print(rewrite, call);
}

gim_operand gim_fold_call(gim_folder *folder) {
    int call = folder->at;
    folder->at++;
    bool was_opaque = folder->opaque;
    bool needed_constant = folder->needs_constant;
    folder->opaque = has_opaque_arguments(folder, call);
    folder->needs_constant |= needs_constant_argument(folder, call);
    g_autoptr(GArray) list = gim_fold_list(folder, folder->opaque);
    const gim_operand *arguments = (const gim_operand *)(void *)list->data;
    int count = (int)list->len;

    bool is_foldable = gim_is_constant_function(folder->outline->tokens[call].text, count);
    gim_value value;
    gim_outcome outcome = GIM_MISTYPED;
    if (is_foldable)
        outcome = call_builtin(folder, call, arguments, count, &value);
    gim_operand result =
        gim_fold_finish_arithmetic(folder, call, outcome, &value, arguments, count);
    folder->opaque = was_opaque;
    folder->needs_constant = needed_constant;

    bool may_call_user_function = !result.constant && folder->rewrite->meanings[call];
    if (may_call_user_function || !is_foldable)
        result.varies = true;
    if (may_call_user_function)
        result.has_effect = true;
    return result;
}

/* Whether the operand itself ends in ".length()". */
static bool is_length_call(const gim_outline *outline, const gim_operand *operand) {
    return gim_outline_is(outline, operand->end - 4, ".") &&
           gim_outline_is(outline, operand->end - 2, "(");
}

/* glslang replaces the whole of "f().length()" with a number, and so loses the call. This writes
 * "(f(), f().length())". The copy is made from the text before folding, so that nested uses do not
 * double its size at each level. */
static void keep_side_effect(gim_folder *folder, const gim_operand *array) {
    gim_rewrite *rewrite = folder->rewrite;
    int dot = array->end;
    int close = folder->at - 1;
    const char *copy = gim_rewrite_join(rewrite, folder->unfolded, array->first, array->end);
    gim_rewrite_set(rewrite, array->first, "(%s", rewrite->text[array->first]);
    gim_rewrite_set(rewrite, dot, ", %s .", copy);
    rewrite->text[close] = "))";
}

gim_operand gim_fold_length(gim_folder *folder, const gim_operand *array) {
    if (array->length != 0 && !array->has_effect)
        return gim_fold_finish_value(folder, array->first,
                                     gim_scalar_value(GIM_INT, array->length));
    gim_operand result = gim_fold_finish(folder, array->first, NULL, array, 1);
    /* The length is a constant expression even if the array's elements vary. */
    result.varies = array->has_effect;
    if (array->has_effect && !is_length_call(folder->outline, array))
        keep_side_effect(folder, array);
    return result;
}
