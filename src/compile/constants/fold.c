/* Finds a stage's expressions among its statements and declarations, and folds their constants. */
#include "compile/constants/expression.h"

static void read_variable(gim_folder *f, const gim_declaration *d) {
    const gim_outline *o = f->rewrite->outline;
    f->at = d->name + 1;
    int outermost = gim_fold_dimensions(f) ? d->name + 1 : d->type_dims;
    gim_expression_info initial = {.varies = true};
    if (d->value < d->end) {
        f->at = d->value + 1;
        initial = gim_fold_expression(f);
        gim_fold_write(f, &initial);
    }
    f->at = MAX(f->at, d->end);

    gim_expression_info *use = gim_fold_variable(f, d);
    bool is_constant = d->kind == GIM_VARIABLE && (d->qualifiers & GIM_CONST) && d->value < d->end;
    use->varies = !is_constant || initial.varies;
    if (is_constant && initial.constant)
        use->constant = gim_constant_assign(&f->pool, initial.constant, d);
    if (gim_outline_is(o, outermost, "["))
        use->length = f->sizes[outermost] ? f->sizes[outermost] : initial.length;
    /* Desktop drivers let such a constant pass. As a variable, it passes glslang too. */
    if (is_constant && initial.varies)
        gim_rewrite_blank(f->rewrite, d->first, d->type);
}

static void read_next(gim_folder *f) {
    const gim_outline *o = f->rewrite->outline;
    int first = f->at;
    const gim_declaration *meaning = f->rewrite->meanings[first];
    const char *text = o->tokens[first].text;
    if (meaning && meaning->name == first) {
        if (meaning->kind == GIM_FUNCTION || meaning->kind == GIM_STRUCT) {
            f->at += 2;
            return;
        }
        read_variable(f, meaning);
    } else if (gim_outline_is_layout(o, first)) {
        f->at = o->partner[first + 1] + 1;
    } else if (gim_one_of(text, "if for while switch")) {
        f->at += 2;
    } else if (meaning || !gim_one_of(text, "{ else do case return")) {
        gim_expression_info expression = gim_fold_expression(f);
        gim_fold_write(f, &expression);
    }
    f->at = MAX(f->at, first + 1);
}

void gim_rewrite_constants(gim_rewrite *r) {
    const gim_outline *o = r->outline;
    g_autoptr(GPtrArray) constants = g_ptr_array_new_with_free_func(g_free);
    g_autofree gim_expression_info *variables = g_new0(gim_expression_info, o->declarations->len);
    g_autofree int *sizes = g_new0(int, o->count + 1);
    g_autofree const char **unfolded = g_memdup2(r->text, o->count * sizeof *r->text);
    gim_folder folder = {.rewrite = r,
                         .pool = {.rewrite = r, .all = constants},
                         .variables = variables,
                         .sizes = sizes,
                         .unfolded = unfolded};
    while (folder.at < o->count)
        read_next(&folder);
}
