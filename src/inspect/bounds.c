/* Frames a scene, from small depth pictures of it. Only drawing shows where a vertex stage
 * or a distance field puts things. */
#include "gimbal/explore.h"
#include "inspect/depth.h"

enum { GRID_SIDE = 96, MAX_RETREATS = 3, SIDES = 4, MIN_FLOOR_SAMPLES = 8 };
/* As a part of the distance from the eye, since a march stops short of a far surface by more. */
static const float FLOOR_TOLERANCE = 0.004F;
static const float MIN_NEAR_PLANES = 2.1F;
static const float SIDE_VIEW_ELEVATION = 20, SIDE_VIEW_MARGIN = 1.5F, RADIUS_MARGIN = 1.05F,
                   FRAME_MARGIN = 1.2F;

typedef struct {
    gim_depth_sample sample;
    bool is_at_edge; /* of the picture */
} sighting;

typedef struct {
    gim_gpu_pass *gpu_pass;
    gim_playback *playback;
    bool has_floor;
    float floor_height;
    GArray *enclosed; /* sighting: from the views that showed all of what they showed */
    GArray *cut_off;  /* likewise, from the first other view that showed anything */
} survey;

static GArray *draw_view(const survey *s, gim_view view, gim_error *err) {
    s->playback->camera.now = (gim_camera_setting){.view = view,
                                                   .shows_vr = s->playback->camera.now.shows_vr,
                                                   .magnification = gim_whole_picture()};
    s->playback->camera.remaining = 0;
    gim_region grid = gim_gpu_pass_frame(s->gpu_pass, s->playback, 0);
    /* An odd step has a pixel in its middle. */
    int step = MAX(grid.width, grid.height) / GRID_SIDE | 1;
    grid.coarseness = step - 1;
    grid.width = MAX(grid.width / step, 1);
    grid.height = MAX(grid.height / step, 1);
    g_autofree gim_depth_sample *samples = gim_sample_depths(s->gpu_pass, s->playback, grid, err);
    if (!samples)
        return NULL;

    GArray *seen = GIM_ARRAY(sighting);
    for (int i = 0; i < grid.width * grid.height; i++) {
        int x = i % grid.width;
        int y = i / grid.width;
        bool is_at_edge = x == 0 || y == 0 || x == grid.width - 1 || y == grid.height - 1;
        sighting one = {.sample = samples[i], .is_at_edge = is_at_edge};
        /* Meshes that are drawn over the scene, as labels are, lie at the near plane. */
        if (one.sample.is_surface && one.sample.distance > MIN_NEAR_PLANES * view.near_plane)
            g_array_append_val(seen, one);
    }
    return seen;
}

static bool is_at_height(const sighting *one, float height) {
    return fabsf(one->sample.point[1] - height) <= FLOOR_TOLERANCE * one->sample.distance;
}

static int compare_floats(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Sorts the floats, of which there is one at least. */
static float median(GArray *numbers) {
    g_array_sort(numbers, compare_floats);
    return g_array_index(numbers, float, numbers->len / 2);
}

/* A floor is a height at which most of the surfaces at the picture's edge lie. */
static void find_floor(survey *s, const GArray *seen) {
    g_autoptr(GArray) heights = GIM_ARRAY(float);
    GIM_EACH (sighting, one, seen)
        if (one->is_at_edge)
            g_array_append_val(heights, one->sample.point[1]);
    if (s->has_floor || heights->len < MIN_FLOOR_SAMPLES)
        return;
    s->floor_height = median(heights);
    guint level = 0;
    GIM_EACH (sighting, one, seen)
        level += one->is_at_edge && is_at_height(one, s->floor_height);
    s->has_floor = level > heights->len / 2;
}

/* Adds what the view shows to the survey. `*is_whole` says that it showed something, and all of it.
 */
static bool look(survey *s, gim_view view, bool *is_whole, gim_error *err) {
    g_autoptr(GArray) seen = draw_view(s, view, err);
    if (!seen)
        return false;
    bool had_floor = s->has_floor;
    find_floor(s, seen);
    g_autoptr(GArray) objects = GIM_ARRAY(sighting);
    bool is_cut = false;
    GIM_EACH (sighting, one, seen) {
        if (s->has_floor && is_at_height(one, s->floor_height))
            continue;
        g_array_append_val(objects, *one);
        is_cut |= one->is_at_edge;
    }
    /* A floor with nothing on it may be the top of something that is seen from close by. */
    if (!objects->len)
        s->has_floor = had_floor;
    *is_whole = objects->len && !is_cut;
    const GArray *found = objects->len ? objects : seen;
    if (*is_whole)
        g_array_append_vals(s->enclosed, found->data, found->len);
    else if (!s->cut_off->len)
        g_array_append_vals(s->cut_off, found->data, found->len);
    return true;
}

static bool look_retreating(survey *s, gim_view view, gim_error *err) {
    bool is_whole = false;
    for (int i = 0; i <= MAX_RETREATS && !is_whole; i++) {
        if (!look(s, view, &is_whole, err))
            return false;
        view.distance *= 2;
        view.far_plane *= 2;
    }
    return true;
}

/* About the sightings that were no farther from the eye than `max_distance`. Returns the radius. */
static float enclose(const GArray *seen, float max_distance, vec3 center) {
    vec3 box[2];
    glm_aabb_invalidate(box);
    GIM_EACH (sighting, one, seen)
        if (one->sample.distance <= max_distance) {
            glm_vec3_minv(box[0], one->sample.point, box[0]);
            glm_vec3_maxv(box[1], one->sample.point, box[1]);
        }
    glm_aabb_center(box, center);
    float radius = 0;
    GIM_EACH (sighting, one, seen) {
        /* A sample stands for a patch of surface, so even one has a size. */
        float patch = one->sample.distance / (2 * GRID_SIDE);
        if (one->sample.distance <= max_distance)
            radius = fmaxf(radius, glm_vec3_distance(center, one->sample.point) + patch);
    }
    return RADIUS_MARGIN * radius;
}

/* Sees the backs of things, and small things from nearer. */
static bool look_from_sides(survey *s, gim_view view, gim_error *err) {
    vec3 center;
    float radius = enclose(s->enclosed, INFINITY, center);
    gim_view_fit(&view, center, SIDE_VIEW_MARGIN * radius,
                 (float)s->playback->width / (float)s->playback->height);
    view.elevation = SIDE_VIEW_ELEVATION;
    GArray *earlier = s->enclosed;
    s->enclosed = GIM_ARRAY(sighting);
    bool has_looked = true;
    for (int side = 0; side < SIDES && has_looked; side++) {
        has_looked = look_retreating(s, view, err);
        view.yaw += 360.F / SIDES;
    }
    /* The samples from afar are the coarser, so they count only if there are no others. */
    if (!s->enclosed->len)
        g_array_append_vals(s->enclosed, earlier->data, earlier->len);
    g_array_unref(earlier);
    return has_looked;
}

static float enclose_nearer_half(const GArray *seen, vec3 center) {
    g_autoptr(GArray) distances = GIM_ARRAY(float);
    GIM_EACH (sighting, one, seen)
        g_array_append_val(distances, one->sample.distance);
    return enclose(seen, median(distances), center);
}

/* A sphere about a wide scene would leave most of a wide frame empty. This gives the radius whose
 * fit shows all that was seen, and keeps the eye outside the true sphere. */
static float tighten(const survey *s, gim_view view, vec3 center, float radius) {
    float aspect = (float)s->playback->width / (float)s->playback->height;
    float slope = tanf(glm_rad(view.fov) / 2) / FRAME_MARGIN;
    mat4 basis;
    gim_view_basis(&view, basis);
    float distance = radius;
    GIM_EACH (sighting, one, s->enclosed) {
        vec3 offset;
        glm_vec3_sub(one->sample.point, center, offset);
        float across = fabsf(glm_vec3_dot(offset, basis[0])) / aspect;
        float up = fabsf(glm_vec3_dot(offset, basis[1]));
        float nearer = view.orthographic ? 0 : glm_vec3_dot(offset, basis[2]);
        distance = fmaxf(distance, nearer + fmaxf(across, up) / slope);
    }
    gim_view_fit(&view, center, radius, aspect);
    return radius * distance / view.distance;
}

static bool run_survey(survey *s, double sphere[4], gim_error *err) {
    gim_view present = gim_camera_view(&s->playback->camera, s->playback->time);
    if (!look_retreating(s, present, err))
        return false;
    if (!look_retreating(s, s->playback->camera.home.view, err))
        return false;
    if (s->enclosed->len && !look_from_sides(s, present, err))
        return false;
    if (!s->enclosed->len && !s->cut_off->len)
        return gim_fail(err, GIM_CODE_NO_VALUE, "there is no surface in sight to frame");

    vec3 center;
    if (s->enclosed->len)
        sphere[3] = tighten(s, present, center, enclose(s->enclosed, INFINITY, center));
    else
        sphere[3] = enclose_nearer_half(s->cut_off, center);
    for (int i = 0; i < 3; i++)
        sphere[i] = center[i];
    return true;
}

bool gim_shader_find_framing(gim_shader *shader, double sphere[4], gim_error *err) {
    if (!gim_session_drawn_pass(shader, gim_shader_pass_count(shader) - 1, err))
        return false;
    gim_gpu_pass *gpu_pass = gim_depth_pass(shader->scene);
    if (!gpu_pass)
        return gim_fail(err, GIM_CODE_NO_VALUE,
                        "this shader has no meshes, and does not call gim_report_depth");
    g_autoptr(gim_playback) playback = gim_playback_copy(shader->drawn);
    g_autoptr(GArray) cut_off = GIM_ARRAY(sighting);
    survey s = {.gpu_pass = gpu_pass,
                .playback = playback,
                .enclosed = GIM_ARRAY(sighting),
                .cut_off = cut_off};
    bool is_found = run_survey(&s, sphere, err);
    g_array_unref(s.enclosed);
    return is_found;
}
