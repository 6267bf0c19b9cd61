/* Checking a stage or a library that is part of some other program. It is valid if it compiles in
 * gimbal's dialect, though nothing here could feed it, or else as plain GLSL of its own version. */
#include "analysis/explain.h"
#include "compile/lone_stage.h"
#include "project/test_plan.h"
#include "session/session.h"

/* Whether the compiler refused the code itself. */
static bool is_in_code(const gim_error *problem) {
    return problem->code == GIM_CODE_SYNTAX || problem->code == GIM_CODE_SEMANTIC ||
           problem->code == GIM_CODE_NO_ENTRY;
}

/* Whether the code compiled, and asks for something that gimbal cannot supply. */
static bool is_unfed(const gim_error *problem) {
    return problem->code == GIM_CODE_INTERFACE || problem->code == GIM_CODE_UNSUPPORTED;
}

/* A misspelt mainImage counts, so that such a file is not taken for a library. */
static bool has_picture_entry(const gim_unit *unit) {
    GIM_EACH (gim_token, token, unit->tokens) {
        g_autoptr(GString) name = g_string_new(token->text);
        g_string_replace(name, "_", "", 0);
        if (g_ascii_strcasecmp(name->str, "mainImage") == 0 || gim_equal(token->text, "mainVR"))
            return true;
    }
    return false;
}

bool gim_session_may_stand_alone(const gim_project *project, const gim_pass *pass,
                                 const gim_error *problem) {
    /* An engine's shader may have one of glslViewer's names by chance. */
    bool may_be_part =
        gim_equal(project->format, "glsl") || gim_equal(project->format, "glslviewer");
    if (!may_be_part || gim_is_test_file(project->path))
        return false;
    if (pass->kind != GIM_PASS_IMAGE || pass->vertex || has_picture_entry(pass->fragment))
        return false;
    bool is_empty = !pass->fragment->tokens->len && !strchr(gim_pass_source(pass)->text, '#');
    return !is_empty && (is_in_code(problem) || is_unfed(problem));
}

static bool translate(const gim_pass *pass, const gim_variant *variant, gim_error *err) {
    g_autoptr(gim_assembly) assembly = gim_assemble(pass, variant, err);
    g_autoptr(gim_translation) translation =
        assembly ? gim_translate_interface(assembly, err) : NULL;
    return translation != NULL;
}

/* For a pass that gimbal's dialect has refused with `problem`, and whose stage is `unit`. */
static bool check_as_plain_glsl(gim_shader *shader, gim_pass *pass, const gim_unit *unit,
                                gim_error *problem) {
    if (is_unfed(problem))
        return true;
    /* With a main and no #version, it is written for a browser or for gimbal. */
    bool may_be_plain = gim_unit_version(unit) || !gim_unit_declares(unit, "main");
    if (may_be_plain && is_in_code(problem)) {
        gim_error plain;
        if (gim_lone_stage_validate(unit, gim_stage_kind_of(unit), &plain))
            return true;
        /* The reading that got further is the one that the file was written for. */
        if (gim_error_is_later(unit, &plain, problem)) {
            *problem = plain;
            return false;
        }
    }
    gim_explain_failure(&pass, 1, problem, shader->diagnostics);
    return false;
}

static bool check_vertex_stage(gim_shader *shader, const gim_pass *image, gim_error *problem) {
    g_autoptr(gim_store) store = gim_store_new();
    const gim_source *source =
        gim_store_add(store, GIM_SOURCE_FILE, "<host>", "void main() {}", NULL);
    g_autoptr(gim_unit) fragment =
        gim_preprocess(store, &(gim_preprocess_desc){.roots = {source}}, NULL);
    gim_pass pass = *image;
    pass.vertex = image->fragment;
    pass.fragment = fragment;
    return translate(&pass, &(gim_variant){0}, problem) ||
           check_as_plain_glsl(shader, &pass, pass.vertex, problem);
}

static bool check_library(gim_shader *shader, gim_pass *image, gim_error *problem) {
    return translate(image, &(gim_variant){.entry = "void gim_entry() {}"}, problem) ||
           check_as_plain_glsl(shader, image, image->fragment, problem);
}

static bool check(gim_shader *shader, gim_stage_kind kind, bool has_main, gim_error *problem) {
    gim_pass *image = gim_project_image(shader->project);
    if (kind == GIM_STAGE_FRAGMENT && has_main)
        return check_as_plain_glsl(shader, image, image->fragment, problem);
    if (kind == GIM_STAGE_FRAGMENT)
        return check_library(shader, image, problem);
    if (kind == GIM_STAGE_VERTEX && has_main)
        return check_vertex_stage(shader, image, problem);
    return gim_lone_stage_validate(image->fragment, kind, problem);
}

bool gim_session_check_alone(gim_shader *shader, bool adds_note, gim_error *problem) {
    const gim_unit *unit = gim_project_image(shader->project)->fragment;
    gim_stage_kind kind = gim_stage_kind_of(unit);
    bool has_main = gim_unit_declares(unit, "main");
    if (!check(shader, kind, has_main, problem))
        return false;
    if (!adds_note)
        return true;
    const char *path = shader->project->path;
    if (!has_main) {
        gim_diagnostics_note(shader->diagnostics, GIM_CODE_OTHER_HOST,
                             "'%s' has no mainImage or main, and is valid as a library", path);
    } else if (kind != GIM_STAGE_FRAGMENT) {
        gim_diagnostics_note(shader->diagnostics, GIM_CODE_OTHER_HOST,
                             "'%s' is valid as a %s stage", path, gim_stage_kind_name(kind));
    } else {
        gim_error_prefix(problem, "this is valid as a fragment stage, but cannot be drawn");
        gim_diagnostics_add_error(shader->diagnostics, problem, GIM_SEVERITY_NOTE);
    }
    return true;
}

bool gim_session_refuse_stage(const gim_project *project, gim_error *problem) {
    const gim_pass *image = gim_project_image(project);
    if (!gim_session_may_stand_alone(project, image, problem))
        return false;
    gim_stage_kind kind = gim_stage_kind_of(image->fragment);
    if (kind == GIM_STAGE_FRAGMENT)
        return false;
    gim_error_set(problem, GIM_CODE_UNSUPPORTED, "'%s' is a %s stage, which gimbal %s",
                  project->path, gim_stage_kind_name(kind),
                  kind == GIM_STAGE_VERTEX ? "draws only if a fragment stage names it in #iVertex"
                                           : "checks but cannot run");
    return true;
}
