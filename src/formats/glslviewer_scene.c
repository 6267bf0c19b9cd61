/* glslViewer draws a background, a floor and the model into one picture, each with a program of its
 * own. Here each is a pass, which has the one before it as its backdrop. */
#include "formats/format.h"
#include "formats/glslviewer.h"
#include "formats/wrapper.h"
#include "project/models.h"

/* One picture of the scene. */
typedef struct {
    gim_pass_desc pass; /* of its model, without defines */
    const char *macro;  /* defined for the floor and the model, or NULL */
    gim_input backdrop; /* behind them both; of no kind for zeros */
} picture;

static void merge_bounds(const gim_mesh_draw *mesh, vec3 bounds[2]) {
    vec3 unit[2] = {{-1, -1, -1}, {1, 1, 1}};
    glm_aabb_merge(bounds, mesh->model ? (vec3 *)mesh->model->bounds : unit, bounds);
}

/* A square about `center`, along two axes that reach to its sides. */
static gim_mesh_draw make_square(gim_project *project, vec3 center, vec3 u, vec3 v, vec3 normal,
                                 uint8_t grey) {
    gim_vertex corners[4];
    for (int i = 0; i < GIM_COUNT(corners); i++) {
        gim_vertex *corner = &corners[i];
        *corner = (gim_vertex){.uv = {i & 1 ? 1 : 0, i & 2 ? 1 : 0},
                               .color = {grey, grey, grey, UINT8_MAX}};
        glm_vec3_copy(center, corner->position);
        glm_vec3_muladds(u, 2 * corner->uv[0] - 1, corner->position);
        glm_vec3_muladds(v, 2 * corner->uv[1] - 1, corner->position);
        glm_vec3_copy(normal, corner->normal);
    }
    gim_model *model = gim_model_new_quad(corners);
    g_ptr_array_add(project->models, model);
    return (gim_mesh_draw){.kind = GIM_MESH_MODEL, .instances = 1, .model = model};
}

/* The model stands on it, and it is ten times as wide as the model reaches. */
static gim_mesh_draw make_floor(const gim_viewer *viewer) {
    enum { DARK_GREY = 64 };
    float half = 5 * (float)viewer->radius;
    return make_square(viewer->project, (vec3){0, viewer->bounds[0][1], 0}, (vec3){half, 0, 0},
                       (vec3){0, 0, half}, GLM_YUP, DARK_GREY);
}

void gim_viewer_measure(gim_viewer *viewer) {
    vec3 *bounds = viewer->bounds;
    glm_aabb_invalidate(bounds);
    GIM_EACH (gim_mesh_draw, mesh, viewer->meshes)
        merge_bounds(mesh, bounds);
    viewer->radius = fmax(0.5, fmaxf(glm_vec3_norm(bounds[0]), glm_vec3_norm(bounds[1])));
    if (gim_viewer_has_branch(viewer, "FLOOR")) {
        gim_mesh_draw square = make_floor(viewer);
        g_array_append_val(viewer->floor, square);
    }
}

/* The file's directives give the pass its inputs, but not every pass draws its meshes. */
static gim_pass *add_pass(const gim_viewer *viewer, gim_pass_desc desc, gim_error *err) {
    if (!desc.source)
        desc.source = viewer->root;
    gim_pass *pass = gim_add_pass_with_directives(viewer->project, &desc, err);
    if (!pass)
        return NULL;
    g_array_set_size(pass->meshes, 0);
    g_clear_pointer(&pass->vertex, gim_unit_free);
    return pass;
}

static bool add_vertex_stage(const gim_viewer *viewer, gim_pass *pass, const gim_source *own,
                             gim_error *err) {
    gim_project *project = viewer->project;
    if (own)
        return gim_project_add_vertex_stage(project, pass, own, err);
    g_autoptr(gim_wrapper) wrapper = gim_wrapper_new(project->store, viewer->root);
    if (!pass->meshes->len)
        gim_wrapper_add(wrapper, 0, "#define GIMBAL_FULL_SCREEN");
    gim_wrapper_add_file(wrapper, "glslviewer.vert.glsl");
    const gim_source *source = gim_wrapper_source(wrapper, err);
    return source && gim_project_add_vertex_stage(project, pass, source, err);
}

/* Whether the code has the name more often than it takes to declare it. */
static bool uses(const gim_pass *pass, const char *name) {
    int count = 0;
    GIM_EACH (gim_token, token, pass->fragment->tokens)
        count += gim_token_is(token, name);
    return count > 1;
}

/* A pass with no vertex stage has v_texcoord already, and draws faster. */
static bool supply_position(const gim_viewer *viewer, gim_pass *pass, gim_error *err) {
    return !uses(pass, "v_position") || add_vertex_stage(viewer, pass, NULL, err);
}

gim_pass *gim_viewer_add_branch(const gim_viewer *viewer, gim_pass_kind kind, const char *name,
                                const char *macro, gim_error *err) {
    gim_pass_desc desc = {.kind = kind, .name = name, .defines = (const char *[]){macro, NULL}};
    gim_pass *pass = add_pass(viewer, desc, err);
    return pass && supply_position(viewer, pass, err) ? pass : NULL;
}

/* With no model, the main branch is drawn on a square that fills the frame. */
static gim_pass *add_canvas(gim_viewer *viewer, gim_pass_desc desc, gim_error *err) {
    desc.defines = (const char *[]){"MODEL_VERTEX_TEXCOORD=v_texcoord", NULL};
    gim_pass *pass = add_pass(viewer, desc, err);
    if (!pass)
        return NULL;
    viewer->canvas = pass;
    if (viewer->vertex) {
        gim_mesh_draw square =
            make_square(viewer->project, GLM_VEC3_ZERO, GLM_XUP, GLM_YUP, GLM_ZUP, UINT8_MAX);
        g_array_append_val(pass->meshes, square);
        return add_vertex_stage(viewer, pass, viewer->vertex, err) ? pass : NULL;
    }
    if (uses(pass, "v_normal"))
        gim_diagnostics_note(viewer->project->notes, GIM_CODE_INTERFACE,
                             "v_normal belongs to a model, and none was given");
    return supply_position(viewer, pass, err) ? pass : NULL;
}

/* The macros that say what the meshes have. A built-in one has no colours. */
static void describe_meshes(const GArray *meshes, GStrvBuilder *defines) {
    bool has_colors = false, has_uvs = false, has_texture = false;
    GIM_EACH (gim_mesh_draw, mesh, meshes) {
        const gim_model *model = mesh->model;
        has_uvs |= !model || model->has_uvs;
        has_colors |= model && model->has_colors;
        has_texture |= model && model->textures->len;
    }
    g_strv_builder_add(defines, "MODEL_VERTEX_NORMAL=v_normal");
    if (has_colors)
        g_strv_builder_add(defines, "MODEL_VERTEX_COLOR=v_color");
    if (has_uvs)
        g_strv_builder_add(defines, "MODEL_VERTEX_TEXCOORD=v_texcoord");
    if (has_texture)
        g_strv_builder_add(defines, "MATERIAL_BASECOLORMAP=" GIM_BASE_COLOR_SAMPLER);
}

static gim_pass *add_layer(const gim_viewer *viewer, const picture *p, const GArray *meshes,
                           gim_error *err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    describe_meshes(meshes, builder);
    if (p->macro)
        g_strv_builder_add(builder, p->macro);
    if (meshes == viewer->floor)
        g_strv_builder_add(builder, "FLOOR");
    g_auto(GStrv) defines = g_strv_builder_end(builder);
    gim_pass_desc desc = p->pass;
    desc.defines = (const char *const *)defines;
    gim_pass *pass = add_pass(viewer, desc, err);
    if (!pass)
        return NULL;
    g_array_append_vals(pass->meshes, meshes->data, meshes->len);
    if (p->backdrop.kind != GIM_INPUT_NONE)
        gim_pass_add_backdrop(pass, p->backdrop, meshes == viewer->floor ? NULL : viewer->floor);
    return add_vertex_stage(viewer, pass, viewer->vertex, err) ? pass : NULL;
}

static gim_input input_from(const gim_pass *pass) {
    return (gim_input){.kind = GIM_INPUT_PASS, .pass = pass, .source = pass->name};
}

/* Returns the pass that holds the whole picture. */
static gim_pass *add_picture(const gim_viewer *viewer, picture p, gim_error *err) {
    if (viewer->floor->len) {
        g_autofree char *name =
            p.macro ? g_strconcat(p.pass.name, "_FLOOR", NULL) : g_strdup("FLOOR");
        picture under = p;
        under.pass.kind = GIM_PASS_BUFFER;
        under.pass.name = name;
        const gim_pass *floor = add_layer(viewer, &under, viewer->floor, err);
        if (!floor)
            return NULL;
        p.backdrop = input_from(floor);
    }
    return add_layer(viewer, &p, viewer->meshes, err);
}

static bool add_output(const gim_viewer *viewer, picture p, const char *sampler, gim_error *err) {
    p.pass.kind = GIM_PASS_BUFFER;
    gim_pass *pass = add_picture(viewer, p, err);
    if (pass)
        gim_viewer_set_output(viewer, sampler, pass);
    return pass;
}

static bool is_read(const gim_project *project, const char *sampler) {
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        if (uses(pass, sampler))
            return true;
    return false;
}

bool gim_viewer_add_surfaces(const gim_viewer *viewer, gim_error *err) {
    static const struct {
        const char *sampler, *name, *macro;
        bool is_depth;
    } SURFACES[] = {
        {.sampler = "u_sceneDepth",
         .name = "SCENE_DEPTH",
         .macro = "GIMBAL_DEPTH",
         .is_depth = true},
        {.sampler = "u_sceneNormal", .name = "SCENE_NORMAL", .macro = "GIMBAL_NORMAL"},
        {.sampler = "u_scenePosition", .name = "SCENE_POSITION", .macro = "GIMBAL_POSITION"},
    };
    GPtrArray *passes = viewer->project->passes;
    guint first = passes->len;
    for (int i = 0; i < GIM_COUNT(SURFACES); i++) {
        if (!viewer->meshes->len || !is_read(viewer->project, SURFACES[i].sampler))
            continue;
        picture p = {.pass = {.name = SURFACES[i].name,
                              .source = gim_wrapper_of_file(viewer->project->store, viewer->root,
                                                            "glslviewer_surface.glsl")},
                     .macro = SURFACES[i].macro};
        /* Where there is no surface, the depth is that of the far plane. */
        if (SURFACES[i].is_depth)
            p.backdrop = gim_white_input(GIM_BACKDROP_SAMPLER);
        if (!add_output(viewer, p, SURFACES[i].sampler, err))
            return false;
    }
    /* They are drawn before the passes that read them. */
    int last_index = ((gim_pass *)passes->pdata[passes->len - 1])->index;
    for (guint i = first; i < passes->len; i++)
        ((gim_pass *)passes->pdata[i])->index -= last_index + 1;
    return true;
}

static bool add_scene_buffers(const gim_viewer *viewer, gim_error *err) {
    for (int number = 0; number < GIM_MAX_PASSES; number++) {
        g_autofree char *name = g_strdup_printf("SCENE_BUFFER_%d", number);
        g_autofree char *sampler = g_strdup_printf("u_sceneBuffer%d", number);
        if (gim_viewer_has_branch(viewer, name) &&
            !add_output(viewer, (picture){.pass.name = name, .macro = name}, sampler, err))
            return false;
    }
    return true;
}

/* A file tests these macros, and so still draws without them. */
static void note_omissions(const gim_viewer *viewer) {
    static const struct {
        const char *macro, *omission;
    } OMISSIONS[] = {
        {.macro = "LIGHT_SHADOWMAP", .omission = "gimbal makes no shadow map"},
        {.macro = "DEVLOOK_SPHERE_0", .omission = "gimbal draws no reference spheres"},
        {.macro = "DEVLOOK_BILLBOARD_0", .omission = "gimbal draws no reference cards"},
    };
    for (int i = 0; i < GIM_COUNT(OMISSIONS); i++) {
        const gim_token *test = g_hash_table_lookup(viewer->branches, OMISSIONS[i].macro);
        if (!test || test->source != viewer->root)
            continue;
        gim_error note;
        gim_error_set(&note, GIM_CODE_UNSUPPORTED, "%s, so %s is not defined",
                      OMISSIONS[i].omission, test->text);
        gim_error_locate(&note, test);
        gim_diagnostics_add_error(viewer->project->notes, &note, GIM_SEVERITY_NOTE);
    }
}

gim_pass *gim_viewer_add_scene(gim_viewer *viewer, gim_pass_desc desc, gim_error *err) {
    if (!viewer->meshes->len)
        return add_canvas(viewer, desc, err);
    note_omissions(viewer);
    if (!add_scene_buffers(viewer, err))
        return NULL;
    picture p = {.pass = desc};
    if (gim_viewer_has_branch(viewer, "BACKGROUND")) {
        const gim_pass *background =
            gim_viewer_add_branch(viewer, GIM_PASS_BUFFER, "BACKGROUND", "BACKGROUND", err);
        if (!background)
            return NULL;
        p.backdrop = input_from(background);
    }
    return add_picture(viewer, p, err);
}
