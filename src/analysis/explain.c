#include "analysis/explain.h"

#include "analysis/analysis.h"

static void add_errors(const gim_pass *pass, const gim_unit *unit, bool is_vertex,
                       gim_diagnostics *found) {
    g_autoptr(gim_analysis) analysis = gim_analyze(pass, unit, is_vertex);
    gim_diagnostics_append(found, analysis->errors);
}

/* The compiler stops at its first error, which it may notice a few lines late. So that is one of
 * the analysis's, unless it comes before them all. */
static bool is_accounted_for(const gim_error *error, const gim_diagnostics *found) {
    for (size_t i = 0; gim_diagnostics_at(found, i); i++) {
        const gim_diagnostic *each = gim_diagnostics_at(found, i);
        bool is_no_later =
            gim_equal(each->range.path, error->path) && each->range.line <= error->line;
        if (is_no_later || each->code == GIM_CODE_SYNTAX || error->code == GIM_CODE_SYNTAX)
            return true;
    }
    return false;
}

void gim_explain_failure(gim_pass *const *passes, int count, gim_error *error,
                         gim_diagnostics *list) {
    g_autoptr(gim_diagnostics) found = gim_diagnostics_new();
    bool is_in_code = error->code == GIM_CODE_SYNTAX || error->code == GIM_CODE_SEMANTIC ||
                      error->code == GIM_CODE_NO_ENTRY;
    for (int i = 0; is_in_code && i < count; i++) {
        add_errors(passes[i], passes[i]->fragment, false, found);
        if (passes[i]->vertex)
            add_errors(passes[i], passes[i]->vertex, true, found);
    }
    if (is_accounted_for(error, found)) {
        const gim_diagnostic *first = gim_diagnostics_at(found, 0);
        gim_error_set(error, first->code, "%s", first->message);
        gim_error_set_range(error, &first->range);
    } else {
        gim_diagnostics_add_error(list, error, GIM_SEVERITY_ERROR);
    }
    gim_diagnostics_append(list, found);
}

void gim_explain_intact_stages(const gim_project *project, gim_diagnostics *list) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        if (!pass->fragment->has_lost_code)
            add_errors(pass, pass->fragment, false, list);
        if (pass->vertex && !pass->vertex->has_lost_code)
            add_errors(pass, pass->vertex, true, list);
    }
}
