#include "formats/glslviewer_uniforms.h"

#include "base/value.h"
#include "glsl/outline.h"

static int store_floats(double *values, const float *from, int count) {
    for (int i = 0; i < count; i++)
        values[i] = from[i];
    return count;
}

static gim_view view_of(const gim_frame_inputs *frame) {
    return gim_camera_view(&frame->playback->camera, frame->playback->time);
}

static int camera_target(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    return store_floats(values, view.target, 3);
}

/* glslViewer adds the target to the eye, where the distance between them would subtract it. */
static int camera_distance(const gim_frame_inputs *frame, double *values) {
    gim_view view = view_of(frame);
    vec3 sum;
    gim_view_eye(&view, sum);
    glm_vec3_add(sum, view.target, sum);
    values[0] = glm_vec3_norm(sum);
    return 1;
}

static int near_plane(const gim_frame_inputs *frame, double *values) {
    values[0] = view_of(frame).near_plane;
    return 1;
}

static int far_plane(const gim_frame_inputs *frame, double *values) {
    values[0] = view_of(frame).far_plane;
    return 1;
}

static int field_of_view(const gim_frame_inputs *frame, double *values) {
    values[0] = glm_rad(view_of(frame).fov);
    return 1;
}

static void read_matrix(const char *name, const gim_frame_inputs *frame, mat4 matrix) {
    double values[GIM_MAX_HOST_VALUES];
    gim_host_uniform_find(name)->compute(frame, values);
    for (int i = 0; i < 16; i++)
        matrix[i / 4][i % 4] = (float)values[i];
}

static int normal_matrix(const gim_frame_inputs *frame, double *values) {
    mat4 view;
    mat3 rotation;
    read_matrix("iView", frame, view);
    glm_mat4_pick3(view, rotation);
    return store_floats(values, (float *)rotation, 9);
}

static int camera_from_clip(const gim_frame_inputs *frame, double *values) {
    mat4 matrix;
    read_matrix("iProjection", frame, matrix);
    glm_mat4_inv(matrix, matrix);
    return store_floats(values, (float *)matrix, 16);
}

static int clip_from_model(const gim_frame_inputs *frame, double *values) {
    mat4 projection, view, model;
    read_matrix("iProjection", frame, projection);
    read_matrix("iView", frame, view);
    read_matrix("iModel", frame, model);
    glm_mat4_mul(view, model, model);
    glm_mat4_mul(projection, model, model);
    return store_floats(values, (float *)model, 16);
}

static int model_position(const gim_frame_inputs *frame, double *values) {
    memcpy(values, frame->playback->model.position, 3 * sizeof *values);
    return 3;
}

static int identity(const gim_frame_inputs *frame, double *values) {
    mat4 matrix = GLM_MAT4_IDENTITY_INIT;
    return store_floats(values, (float *)matrix, 16);
}

#define MAT3                                                                                       \
    { .scalar = GIM_FLOAT, .rows = 3, .columns = 3 }
#define INFO(name_, type_, meaning_)                                                               \
    {                                                                                              \
        .name = name_, .type = type_, .hosts = "glslViewer", .meaning = meaning_,                  \
        .needs_declaration = true                                                                  \
    }
#define NO_VIEW "The identity, since there is no model"

static const double ONES[] = {1, 1, 1}, ZEROS[] = {0, 0, 0};
static const double IDENTITY_3[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
/* glslViewer's camera is at f/16, 1/125 s and ISO 100, and its sky gives 30,000 lux. */
static const double EXPOSURE[] = {1 / (1.2 * 16 * 16 * 125)};
static const double SKY_LUMINANCE[] = {30000 / (1.2 * 16 * 16 * 125)};

static const gim_host_uniform CANVAS_ROWS[] = {
    {.info = INFO("u_viewMatrix", GIM_HOST_MAT4, NO_VIEW), .compute = identity},
    {.info = INFO("u_projectionMatrix", GIM_HOST_MAT4, NO_VIEW), .compute = identity},
    {.info = INFO("u_modelViewProjectionMatrix", GIM_HOST_MAT4, NO_VIEW), .compute = identity},
};

static const gim_host_uniform ROWS[] = {
    {.info = INFO("u_camera", GIM_HOST_VEC(3), "As iEye"),
     .flags = GIM_HOST_CAMERA,
     .same_as = "iEye"},
    {.info = INFO("u_cameraTarget", GIM_HOST_VEC(3), "The point that the camera looks at"),
     .flags = GIM_HOST_CAMERA,
     .compute = camera_target,
     .in_page = "target"},
    {.info = INFO("u_cameraDistance", GIM_HOST_FLOAT, "The length of u_camera + u_cameraTarget"),
     .flags = GIM_HOST_CAMERA,
     .compute = camera_distance,
     .in_page = "eyePlusTargetLength"},
    {.info = INFO("u_cameraNearClip", GIM_HOST_FLOAT, "The distance of the near plane"),
     .flags = GIM_HOST_CAMERA,
     .compute = near_plane,
     .in_page = "nearPlane"},
    {.info = INFO("u_cameraFarClip", GIM_HOST_FLOAT, "The distance of the far plane"),
     .flags = GIM_HOST_CAMERA,
     .compute = far_plane,
     .in_page = "farPlane"},
    {.info = INFO("u_cameraFov", GIM_HOST_FLOAT, "The vertical angle of view, in radians"),
     .flags = GIM_HOST_CAMERA,
     .compute = field_of_view,
     .in_page = "fieldOfView"},
    {.info = INFO("u_viewMatrix", GIM_HOST_MAT4, "As iView"),
     .flags = GIM_HOST_CAMERA,
     .same_as = "iView"},
    {.info = INFO("u_inverseViewMatrix", GIM_HOST_MAT4, "From the camera to the world"),
     .flags = GIM_HOST_CAMERA,
     .same_as = "iViewMatrix"},
    {.info = INFO("u_normalMatrix", MAT3, "The rotation from the world to the camera"),
     .flags = GIM_HOST_CAMERA,
     .compute = normal_matrix,
     .in_page = "normalMatrix"},
    {.info = INFO("u_projectionMatrix", GIM_HOST_MAT4, "As iProjection"),
     .flags = GIM_HOST_CAMERA | GIM_HOST_PROJECTION,
     .same_as = "iProjection"},
    {.info = INFO("u_inverseProjectionMatrix", GIM_HOST_MAT4, "From clip space to the camera"),
     .flags = GIM_HOST_CAMERA,
     .compute = camera_from_clip,
     .in_page = "cameraFromClip"},
    {.info = INFO("u_modelViewProjectionMatrix", GIM_HOST_MAT4, "From the model to clip space"),
     .flags = GIM_HOST_CAMERA,
     .compute = clip_from_model,
     .in_page = "clipFromModel"},
    {.info = INFO("u_modelMatrix", GIM_HOST_MAT4, "As iModel"), .same_as = "iModel"},
    {.info = INFO("u_model", GIM_HOST_VEC(3), "The model's position"), .compute = model_position},
    {.info = INFO("u_lightColor", GIM_HOST_VEC(3), "The light's colour"), .defaults = ONES},
    {.info = INFO("u_lightIntensity", GIM_HOST_FLOAT, "The light's strength"), .defaults = ONES},
    {.info = INFO("u_lightFalloff", GIM_HOST_FLOAT, "The light's reach, or 0 for no limit"),
     .defaults = ZEROS},
    {.info = INFO("u_cameraExposure", GIM_HOST_FLOAT, "The exposure for a sunny day"),
     .defaults = EXPOSURE},
    {.info = INFO("u_iblLuminance", GIM_HOST_FLOAT, "The sky's brightness at that exposure"),
     .defaults = SKY_LUMINANCE},
    {.info = INFO("u_pixelDensity", GIM_HOST_FLOAT, "Pixels to a point"), .defaults = ONES},
    {.info = INFO("u_play", GIM_HOST_INT, "1 while time runs"), .defaults = ONES},
    {.info = INFO("u_view2d", MAT3, "Pans and zooms a flat picture"), .defaults = IDENTITY_3},
};

/* All that the rows of one pass are made from. */
typedef struct {
    gim_store *store;
    const GArray *declared; /* gim_viewer_uniform */
    gim_viewer_view view;
} row_maker;

static bool find_row(const gim_host_uniform *rows, int count, const char *name,
                     gim_host_uniform *row) {
    for (int i = 0; i < count; i++)
        if (gim_equal(rows[i].info.name, name)) {
            *row = rows[i];
            return true;
        }
    return false;
}

/* The light is up and in front, and ten times as far in each direction as the model reaches. */
static bool make_scene_row(const row_maker *m, const char *name, gim_host_uniform *row) {
    double radius = m->view.radius;
    double reach = radius > 0 ? 10 * radius : 1000;
    const gim_host_uniform rows[] = {
        {.info = INFO("u_light", GIM_HOST_VEC(3), "The light's position"),
         .defaults = (double[3]){0, reach, reach}},
        {.info = INFO("u_area", GIM_HOST_FLOAT, "How far the model reaches from the origin"),
         .defaults = (double[3]){radius}},
    };
    if (!find_row(rows, GIM_COUNT(rows), name, row))
        return false;
    row->defaults = gim_arena_take(m->store->arena, g_memdup2(row->defaults, sizeof(double[3])));
    return true;
}

static bool is_sampler(const row_maker *m, const char *name) {
    GIM_EACH (gim_viewer_uniform, uniform, m->declared)
        if (gim_token_is(uniform->name, name) && gim_equal(uniform->type, "sampler2D"))
            return true;
    return g_str_has_prefix(name, "u_tex") && gim_channel_of_name(name) != GIM_NO_CHANNEL;
}

/* The sampler whose name, followed by `suffix`, is `name`. NULL if there is none. */
static const char *sampler_before(const row_maker *m, const char *name, const char *suffix) {
    if (!g_str_has_suffix(name, suffix))
        return NULL;
    g_autofree char *sampler = g_strndup(name, strlen(name) - strlen(suffix));
    return is_sampler(m, sampler) ? gim_store_intern(m->store, sampler) : NULL;
}

static int input_size(const gim_frame_inputs *frame, const char *sampler, double *values) {
    gim_input_state state = gim_frame_input(frame, sampler);
    values[0] = state.width;
    values[1] = state.height;
    return 2;
}

static int input_time(const gim_frame_inputs *frame, const char *sampler, double *values) {
    values[0] = gim_frame_input(frame, sampler).seconds;
    return 1;
}

static bool make_sampler_row(const row_maker *m, const char *name, gim_host_uniform *row) {
    const gim_host_uniform rows[] = {
        {.info = INFO(name, GIM_HOST_VEC(2), "The size in pixels of what the sampler reads"),
         .flags = GIM_HOST_CHANNELS,
         .sampler = sampler_before(m, name, "Resolution"),
         .describe = input_size,
         .in_page = "inputSize"},
        {.info = INFO(name, GIM_HOST_FLOAT, "Seconds into the video that the sampler reads"),
         .flags = GIM_HOST_CHANNELS | GIM_HOST_CHANNEL_TIME,
         .sampler = sampler_before(m, name, "Time"),
         .describe = input_time},
    };
    for (int i = 0; i < GIM_COUNT(rows); i++)
        if (rows[i].sampler) {
            *row = rows[i];
            return true;
        }
    return false;
}

static bool make_row(const row_maker *m, const char *name, gim_host_uniform *row) {
    if (gim_host_uniform_find(name))
        return false;
    if (m->view.is_canvas && find_row(CANVAS_ROWS, GIM_COUNT(CANVAS_ROWS), name, row))
        return true;
    if (find_row(ROWS, GIM_COUNT(ROWS), name, row) || make_scene_row(m, name, row))
        return true;
    return make_sampler_row(m, name, row);
}

static bool fits_every_declaration(const row_maker *m, const gim_host_uniform *row) {
    g_autofree char *type = gim_type_name(row->info.type);
    GIM_EACH (gim_viewer_uniform, uniform, m->declared)
        if (gim_token_is(uniform->name, row->info.name) &&
            (uniform->is_array || uniform->has_default || !gim_equal(uniform->type, type)))
            return false;
    return true;
}

void gim_viewer_feed_uniforms(gim_project *project, gim_pass *pass, gim_viewer_view view) {
    g_autoptr(GArray) declared = gim_viewer_list_uniforms(pass);
    row_maker m = {.store = project->store, .declared = declared, .view = view};
    GArray *rows = g_array_new(true, true, sizeof(gim_host_uniform));
    GIM_EACH (gim_viewer_uniform, uniform, declared) {
        gim_host_uniform row;
        if (!make_row(&m, uniform->name->text, &row) || !fits_every_declaration(&m, &row))
            continue;
        row.flags |= GIM_HOST_CAN_BUNDLE;
        g_array_append_val(rows, row);
    }
    pass->host_uniforms = gim_arena_take(project->store->arena, g_array_free(rows, false));
}

/* The names that the code has anywhere but where it declares a global. */
static GHashTable *list_used_names(const gim_outline *outline) {
    g_autofree bool *is_declaration = g_new0(bool, outline->count + 1);
    GIM_EACH (gim_declaration, declaration, outline->declarations)
        is_declaration[declaration->name] = declaration->global;
    GHashTable *used = g_hash_table_new(g_str_hash, g_str_equal);
    for (int at = 0; at < outline->count; at++)
        if (gim_outline_is_name(outline, at) && !is_declaration[at])
            g_hash_table_add(used, (char *)outline->tokens[at].text);
    return used;
}

static void list_stage(const gim_unit *unit, GArray *uniforms) {
    gim_error ignored;
    g_autoptr(gim_outline) outline = unit ? gim_outline_scan(unit->tokens, &ignored) : NULL;
    if (!outline)
        return;
    g_autoptr(GHashTable) used = list_used_names(outline);
    GIM_EACH (gim_declaration, d, outline->declarations) {
        if (!d->global || d->kind != GIM_VARIABLE || !(d->qualifiers & GIM_UNIFORM))
            continue;
        gim_viewer_uniform uniform = {
            .name = &outline->tokens[d->name],
            .type = outline->tokens[d->type].text,
            .is_array = gim_declaration_is_array(d),
            .has_default = gim_declaration_has_initialiser(d),
            .is_used = g_hash_table_contains(used, gim_declared_name(outline, d))};
        g_array_append_val(uniforms, uniform);
    }
}

GArray *gim_viewer_list_uniforms(const gim_pass *pass) {
    GArray *uniforms = GIM_ARRAY(gim_viewer_uniform);
    list_stage(pass->fragment, uniforms);
    list_stage(pass->vertex, uniforms);
    return uniforms;
}
