/* Shadertoy's mainVR, which is given a ray. Here the host's camera stands in for the headset. */
#include "project/host_uniforms.h"

/* A buffer may share a common file with a mainVR that is meant for the Image pass. */
static bool has_vr_entry(const gim_pass *pass) {
    const gim_unit *unit = pass->fragment;
    if (pass->kind != GIM_PASS_IMAGE && pass->kind != GIM_PASS_BUFFER)
        return false;
    if (pass->vertex || !gim_unit_mentions(unit, "mainVR"))
        return false;
    if (!gim_unit_declares(unit, "mainVR") || gim_unit_declares(unit, "main"))
        return false;
    return pass->kind == GIM_PASS_IMAGE || strstr(gim_pass_source(pass)->text, "mainVR");
}

bool gim_pass_has_only_vr(const gim_pass *pass) {
    return has_vr_entry(pass) && !gim_unit_declares(pass->fragment, "mainImage");
}

static bool names_camera(const gim_pass *pass) {
    GIM_EACH (gim_token, token, pass->fragment->tokens) {
        if (token->kind != GIM_TOKEN_NAME || token->source->kind == GIM_SOURCE_LIBRARY)
            continue;
        const gim_host_uniform *uniform = gim_pass_host_uniform(pass, token->text);
        if (gim_token_is(token, "gim_camera_ray") ||
            (uniform && (uniform->flags & GIM_HOST_CAMERA)))
            return true;
    }
    return false;
}

static bool uses_camera(const gim_project *project) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (pass->vertex || names_camera(pass))
            return true;
    return false;
}

bool gim_project_find_vr(gim_project *project, gim_error *err) {
    bool needs_vr = false;
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        /* A mainImage that follows the camera by itself needs no replacing. */
        if (gim_pass_has_only_vr(pass))
            needs_vr = true;
        else
            pass->offers_vr = has_vr_entry(pass) && !uses_camera(project);
        project->camera->is_for_vr |= pass->offers_vr;
    }
    if (!needs_vr)
        return true;
    g_autoptr(gim_settings) camera = gim_settings_create();
    if (!gim_settings_add(camera, &(gim_event){.kind = GIM_EVENT_VR, .shows_vr = true}, err))
        return false;
    gim_settings_append(camera, project->camera);
    camera->is_for_vr = true;
    gim_settings_free(project->camera);
    project->camera = g_steal_pointer(&camera);
    return true;
}
