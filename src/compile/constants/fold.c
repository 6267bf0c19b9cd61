/* Finds a stage's expressions among its statements and declarations, and folds their constants. */
#include "compile/constants/folder.h"

/* An array with a longer initialiser is a table of data. If that were adjustable, every pixel would
 * copy it. */
enum { MAX_ADJUSTABLE_ARRAY_TOKENS = 300 };

static gim_operand fold_whole_expression(gim_folder *folder, bool needs_constant) {
    folder->needs_constant = needs_constant;
    gim_operand expression = gim_fold_expression(folder);
    gim_fold_write(folder, &expression, folder->opaque);
    folder->needs_constant = false;
    return expression;
}

static bool needs_constant_initialiser(const gim_declaration *variable) {
    if (variable->qualifiers & GIM_UNIFORM)
        return true;
    return gim_declaration_is_array(variable) &&
           variable->end - variable->value > MAX_ADJUSTABLE_ARRAY_TOKENS;
}

/* The length of a variable whose sizes have been read. It is 0 if unknown, or not an array. */
static int array_length(const gim_folder *folder, const gim_declaration *variable,
                        const gim_operand *initialiser) {
    /* "float[2] a[3]" has three elements. */
    int open = variable->name + 1;
    if (!gim_outline_is(folder->outline, open, "["))
        open = variable->type_dims;
    if (!gim_outline_is(folder->outline, open, "["))
        return 0;
    return folder->sizes[open] != 0 ? folder->sizes[open] : initialiser->length;
}

/* Folds the sizes and initialiser of a variable, parameter or member, and notes what later uses of
 * it will give. */
static void fold_variable(gim_folder *folder, const gim_declaration *variable) {
    folder->at = variable->name + 1;
    gim_fold_dimensions(folder);
    bool has_initialiser = gim_declaration_has_initialiser(variable);
    bool needs_constant = needs_constant_initialiser(variable);
    gim_operand initialiser = {0};
    if (has_initialiser) {
        folder->at = variable->value + 1;
        initialiser = fold_whole_expression(folder, needs_constant);
    }
    folder->at = MAX(folder->at, variable->end);

    gim_operand *use = gim_fold_variable(folder, variable);
    bool is_const =
        variable->kind == GIM_VARIABLE && (variable->qualifiers & GIM_CONST) && has_initialiser;
    use->varies = !is_const || initialiser.varies;
    use->length = array_length(folder, variable, &initialiser);
    if (is_const && initialiser.constant)
        use->constant = gim_constant_assign(&folder->pool, initialiser.constant, variable);
    /* Desktop drivers accept a const whose initialiser varies. glslang needs a variable. */
    bool is_adjustable = !needs_constant && gim_fold_is_adjustable_at(folder, variable->name);
    if (is_const && (initialiser.varies || is_adjustable))
        gim_rewrite_blank(folder->rewrite, variable->first, variable->type);
}

/* Whether the token is a keyword or brace that an expression can follow directly. It must not be
 * read as the start of one, as in "return (1 + 2)". */
static bool precedes_expression(const gim_folder *folder, int at) {
    if (folder->rewrite->meanings[at])
        return false;
    return gim_outline_is(folder->outline, at, "{") ||
           gim_one_of(folder->outline->tokens[at].text, "else do case return");
}

/* Deals with whatever starts at the folder's position, and advances by at least one token. */
static void fold_next(gim_folder *folder) {
    const gim_outline *outline = folder->outline;
    int first = folder->at;
    const gim_declaration *meaning = folder->rewrite->meanings[first];
    if (meaning && meaning->name == first) {
        if (meaning->kind == GIM_FUNCTION || meaning->kind == GIM_STRUCT)
            folder->at += 2; /* the name, and the bracket before its parameters or members */
        else
            fold_variable(folder, meaning);
    } else if (gim_outline_is_layout(outline, first)) {
        folder->at = gim_outline_skip_brackets(outline, first + 1);
    } else if (gim_outline_is_control_keyword(outline, first)) {
        if (gim_outline_is(outline, first, "for") && gim_outline_is(outline, first + 1, "("))
            gim_fold_note_for(folder, first);
        folder->at += 2; /* the keyword and its '(' */
    } else if (!precedes_expression(folder, first)) {
        fold_whole_expression(folder, gim_outline_is(outline, first - 1, "case"));
    }
    folder->at = MAX(folder->at, first + 1);
}

void gim_rewrite_constants(gim_rewrite *rewrite) {
    const gim_outline *outline = rewrite->outline;
    g_autoptr(GPtrArray) constants = g_ptr_array_new_with_free_func(g_free);
    g_autofree gim_operand *variables = g_new0(gim_operand, outline->declarations->len);
    g_autofree int *sizes = g_new0(int, outline->count + 1);
    g_autofree const char **unfolded =
        g_memdup2(rewrite->text, outline->count * sizeof *rewrite->text);
    gim_folder folder = {.rewrite = rewrite,
                         .outline = outline,
                         .pool = {.rewrite = rewrite, .all = constants},
                         .variables = variables,
                         .sizes = sizes,
                         .unfolded = unfolded};
    while (folder.at < outline->count)
        fold_next(&folder);
}
