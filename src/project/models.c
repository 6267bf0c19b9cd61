#include "project/models.h"

#include "base/extensions.h"
#include "playback/view.h"

bool gim_pass_has_model(const gim_pass *pass) {
    GIM_EACH (gim_mesh_draw, draw, pass->meshes)
        if (draw->model)
            return true;
    return false;
}

static bool check_textures(gim_project *project, const gim_model *model, gim_error *err) {
    if (!model->missing_texture)
        return true;
    const char *path = g_array_index(model->files, gim_model_file, 0).path;
    if (!project->stand_ins)
        return gim_fail(err, GIM_CODE_MISSING_MEDIA, "'%s' needs '%s', which is missing", path,
                        model->missing_texture);
    gim_diagnostics_note(project->notes, GIM_CODE_STAND_IN,
                         "'%s' needs '%s', which is missing; using white", path,
                         model->missing_texture);
    return true;
}

static void note_gaps(gim_project *project, const gim_model *model, const char *path) {
    if (model->missing_materials)
        gim_diagnostics_note(project->notes, GIM_CODE_STAND_IN,
                             "'%s' names the materials '%s', which are missing; using white", path,
                             model->missing_materials);
    if (model->is_animated)
        gim_diagnostics_note(project->notes, GIM_CODE_NO_EFFECT,
                             "'%s' has animations, which are not played", path);
}

const gim_model *gim_project_load_model(gim_project *project, const char *path, gim_error *err) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    gim_model *model = gim_model_get(path, paths, err);
    GIM_EACH_POINTER (char, each, paths)
        gim_store_probe(project->store, each);
    if (!model) {
        GIM_EACH_POINTER (char, each, paths)
            gim_store_stamp(project->store, each);
        return NULL;
    }
    g_ptr_array_add(project->models, model);
    /* A file may have changed again since it was read, so the stamps are those from before. */
    GIM_EACH (gim_model_file, file, model->files)
        g_checksum_update(project->store->fingerprint, (const guchar *)file->stamp, -1);
    note_gaps(project, model, path);
    return model;
}

static const char *assigned_path(const char *assignment, const char *prefix,
                                 const char *extensions) {
    if (!g_str_has_prefix(assignment, prefix) || !gim_has_extension(assignment, extensions))
        return NULL;
    return assignment + strlen(prefix);
}

const char *gim_assigned_model(const char *assignment) {
    return assigned_path(assignment, "mesh=", GIM_MODEL_EXTENSIONS);
}

const char *gim_assigned_vertex(const char *assignment) {
    return assigned_path(assignment, "vertex=", GIM_VERTEX_EXTENSIONS);
}

void gim_pass_add_backdrop(gim_pass *pass, gim_input input, const GArray *shown) {
    input.sampler = GIM_BACKDROP_SAMPLER;
    input.channel = GIM_NO_CHANNEL;
    input.sampling =
        (gim_sampling){.min_filter = GIM_NEAREST, .mag_filter = GIM_NEAREST, .wrap = GIM_CLAMP};
    gim_inputs_put(pass->inputs, &input);
    gim_mesh_draw screen = {.kind = GIM_MESH_TRIANGLE, .instances = 1};
    pass->backdrop_meshes = 1;
    if (shown) {
        g_array_prepend_vals(pass->meshes, shown->data, shown->len);
        pass->backdrop_meshes += (int)shown->len;
    }
    g_array_prepend_val(pass->meshes, screen);
}

static bool use_given_vertex(gim_project *project, gim_error *err) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (pass->vertex && gim_unit_source(pass->vertex) == project->given_vertex)
            return true;
    gim_pass *image = gim_project_image(project);
    g_clear_pointer(&image->vertex, gim_unit_free);
    return gim_project_add_vertex_stage(project, image, project->given_vertex, err);
}

static void use_given_model(gim_project *project) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (gim_pass_has_model(pass))
            return;
    GArray *meshes = gim_project_image(project)->meshes;
    gim_mesh_draw draw = {.kind = GIM_MESH_MODEL, .instances = 1, .model = project->given_model};
    g_array_set_size(meshes, 0);
    g_array_append_val(meshes, draw);
}

gim_input gim_white_input(const char *sampler) {
    static uint8_t pixel[] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    static const gim_image WHITE = {
        .width = 1, .height = 1, .depth = 1, .channels = 4, .data = pixel};
    gim_input input = gim_input_for_sampler(sampler);
    input.kind = GIM_INPUT_MEMORY;
    input.sampling = gim_default_sampling(false);
    input.image = &WHITE;
    input.source = "white";
    input.stamp = "white";
    return input;
}

/* The shader's own settings come after these, and so win. */
static bool frame_camera(gim_project *project, vec3 bounds[2], gim_error *err) {
    vec3 center;
    glm_aabb_center(bounds, center);
    double radius = glm_aabb_radius(bounds);
    if (radius == 0)
        radius = 1;
    gim_view usual = gim_view_default();
    gim_orbit orbit = {
        .yaw = 30, .elevation = 20, .distance = radius / sinf(glm_rad(usual.fov) / 2)};
    const gim_event events[] = {
        {.kind = GIM_EVENT_TARGET, .point = {center[0], center[1], center[2]}},
        {.kind = GIM_EVENT_ORBIT, .orbit = orbit},
        {.kind = GIM_EVENT_CLIP, .clip = {.near_plane = radius / 50, .far_plane = radius * 100}},
    };
    g_autoptr(gim_settings) camera = gim_settings_create();
    for (int i = 0; i < GIM_COUNT(events); i++)
        if (!gim_settings_add(camera, &events[i], err)) {
            gim_error_prefix(err, "the camera cannot frame the model");
            return false;
        }
    gim_settings_append(camera, project->camera);
    gim_settings_free(project->camera);
    project->camera = g_steal_pointer(&camera);
    return true;
}

static bool finish_pass(gim_project *project, gim_pass *pass, vec3 bounds[2], gim_error *err) {
    bool reads_textures =
        pass->meshes->len && gim_unit_mentions(pass->fragment, GIM_BASE_COLOR_SAMPLER);
    GIM_EACH (gim_mesh_draw, draw, pass->meshes) {
        if (!draw->model)
            continue;
        glm_aabb_merge(bounds, (vec3 *)draw->model->bounds, bounds);
        /* A texture that no code can observe may be missing. */
        if (reads_textures && !check_textures(project, draw->model, err))
            return false;
    }
    /* This serves the parts that have no texture of their own. */
    gim_input white = gim_white_input(GIM_BASE_COLOR_SAMPLER);
    if (reads_textures && !gim_inputs_find(pass->inputs, GIM_BASE_COLOR_SAMPLER, GIM_NO_CHANNEL))
        gim_inputs_put(pass->inputs, &white);
    if (!pass->meshes->len || pass->vertex)
        return true;
    const gim_source *usual = gim_store_embedded(project->store, "mesh/default.vert.glsl");
    return gim_project_add_vertex_stage(project, pass, usual, err);
}

bool gim_project_finish_meshes(gim_project *project, gim_error *err) {
    if (project->given_model)
        use_given_model(project);
    if (project->given_vertex && !use_given_vertex(project, err))
        return false;
    vec3 bounds[2];
    glm_aabb_invalidate(bounds);
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (!finish_pass(project, pass, bounds, err))
            return false;
    return !glm_aabb_isvalid(bounds) || frame_camera(project, bounds, err);
}
