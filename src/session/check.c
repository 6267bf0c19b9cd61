/* Compiling a shader as far as no driver is needed. */
#include "analysis/explain.h"
#include "compile/cache.h"
#include "compile/portable.h"
#include "compile/test_program.h"
#include "session/session.h"

static bool is_asked_for(const gim_project *project, const gim_translated_pass *passes,
                         const gim_input *input) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        if (!gim_inputs_find(pass->inputs, input->sampler, GIM_NO_CHANNEL))
            continue;
        GIM_EACH (gim_uniform, uniform, passes[pass->index].translation->uniforms)
            if (gim_uniform_asks_for(uniform, input))
                return true;
    }
    return false;
}

static bool check_named_inputs(const gim_project *project, const gim_translated_pass *passes,
                               gim_error *err) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        GIM_EACH_POINTER (gim_input, input, pass->inputs)
            if (input->channel == GIM_NO_CHANNEL && !is_asked_for(project, passes, input))
                return gim_fail(err, GIM_CODE_UNKNOWN_NAME, "there is no sampler '%s' to read '%s'",
                                input->sampler, input->source);
    return true;
}

static bool reads_camera(const gim_pass *pass, const gim_translation *translation) {
    for (guint i = 0; translation && i < translation->uniforms->len; i++) {
        const gim_uniform *uniform = &g_array_index(translation->uniforms, gim_uniform, i);
        const gim_host_uniform *row = gim_pass_host_uniform(pass, uniform->name);
        bool is_fed = row && uniform->referenced && !gim_uniform_is_parameter(uniform, pass);
        if (is_fed && (row->flags & GIM_HOST_CAMERA))
            return true;
    }
    return false;
}

bool gim_session_reflect(gim_shader *shader, const gim_translated_pass *passes, gim_error *err) {
    if (!check_named_inputs(shader->project, passes, err))
        return false;
    if (shader->parameters)
        return true;
    shader->parameters = gim_parameters_new(shader->diagnostics);
    for (int i = gim_shader_pass_count(shader) - 1; i >= 0; i--) {
        gim_collect_parameters(shader->project, passes[i].assembly, passes[i].translation,
                               shader->parameters);
        if (reads_camera(shader->project->passes->pdata[i], passes[i].translation))
            shader->reads_camera = true;
    }
    return true;
}

typedef gim_translation *translator(const gim_assembly *assembly, gim_error *err);

static bool translate_variant(const gim_pass *pass, gim_variant variant, translator *method,
                              gim_translated_pass *translated, gim_error *err) {
    variant.target = gim_target_strictest();
    translated->assembly = gim_assemble(pass, &variant, err);
    if (translated->assembly)
        translated->translation = method(translated->assembly, err);
    return translated->translation != NULL;
}

/* A file of tests has no mainImage, so all its tests together stand for its Image pass. */
static bool translate(const gim_project *project, const gim_pass *pass, translator *method,
                      gim_translated_pass *translated, gim_error *err) {
    if (pass->kind != GIM_PASS_IMAGE || !gim_is_test_file(project->path))
        return translate_variant(pass, (gim_variant){0}, method, translated, err);
    g_autoptr(gim_test_plan) plan = gim_test_plan_new(project, err);
    if (!plan)
        return false;
    g_autoptr(gim_test_program) tests = gim_test_program_new(plan, NULL, &GIM_INSTRUMENT_VERDICT);
    return translate_variant(pass, tests->variant, method, translated, err);
}

static bool check(gim_shader *shader, bool is_for_editor, gim_error *err) {
    translator *method = is_for_editor ? gim_translate_interface : gim_translate_cached;
    if (!gim_shader_is_loaded(shader, err)) {
        gim_explain_intact_stages(shader->project, shader->diagnostics);
        return false;
    }
    gim_translated_pass passes[GIM_MAX_PASSES] = {0};
    gim_error problem;
    bool is_valid = true;
    bool is_translated = true;
    GIM_EACH_POINTER (gim_pass, pass, shader->project->passes) {
        if (translate(shader->project, pass, method, &passes[pass->index], &problem))
            continue;
        is_translated = false;
        if (!gim_session_may_stand_alone(shader->project, pass, &problem))
            gim_explain_failure(&pass, 1, &problem, shader->diagnostics);
        else if (gim_session_check_alone(shader, !is_for_editor, &problem))
            continue;
        shader->has_failed_pass[pass->index] = true;
        is_valid = gim_session_report(shader, &problem, is_valid ? err : NULL);
    }
    if (is_translated && !gim_session_reflect(shader, passes, &problem))
        is_valid = gim_session_report(shader, &problem, err);
    for (int i = 0; i < GIM_COUNT(passes); i++)
        gim_translated_pass_clear(&passes[i]);
    return is_valid;
}

bool gim_shader_check(gim_shader *shader, gim_error *err) {
    return check(shader, false, err);
}

bool gim_shader_check_source(gim_shader *shader, gim_error *err) {
    return check(shader, true, err);
}

bool gim_shader_check_portability(gim_shader *shader) {
    if (!gim_shader_is_loaded(shader, NULL))
        return false;
    g_autoptr(GArray) findings = GIM_ARRAY(gim_error);
    GIM_EACH_POINTER (gim_pass, pass, shader->project->passes)
        if (!shader->has_failed_pass[pass->index])
            gim_check_portable(pass, findings);
    GIM_EACH (gim_error, finding, findings) {
        finding->code = GIM_CODE_UNPORTABLE;
        gim_diagnostics_add_error(shader->diagnostics, finding, GIM_SEVERITY_ERROR);
    }
    return !findings->len;
}

bool gim_shader_check_parameters(const gim_shader *shader, gim_error *err) {
    if (!gim_session_knows_parameters(shader, err))
        return false;
    return gim_parameters_check_playback(shader->parameters, shader->playback, err);
}

void gim_compiler_warm_up(void) {
    gim_translate_warm_up();
}

char *gim_compiler_cache_folder(void) {
    return gim_cache_folder();
}
