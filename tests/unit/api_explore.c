/* Reading depths through the public API. */
#include "unit.h"

#include <glib.h>

#include "gimbal/explore.h"
#include "gimbal/gimbal.h"

enum { SIDE = 101, MIDDLE = SIDE / 2 };

#define LIBRARY "#include <gimbal/all.glsl>\n"
#define IMAGE(body) "void mainImage(out vec4 o, vec2 p) {" body "}\n"

static const char CUBE[] = "#pragma gimbal mesh cube\n" IMAGE("o = vec4(1);");
static const char BALL_ON_FLOOR[] =
    LIBRARY IMAGE("gim_ray ray = gim_camera_ray(p);"
                  "gim_hit ball = gim_ray_sphere(ray, vec3(0), 1.);"
                  "gim_hit ground = gim_ray_plane(ray, vec4(0, 1, 0, 1));"
                  "if (ball.hit) gim_report_depth(ball.t);"
                  "if (ground.hit) gim_report_depth(ground.t); o.x = ball.t;");

static int open_context(void **state) {
    *state = gim_context_create(-1, NULL);
    return *state ? 0 : -1;
}

static int close_context(void **state) {
    gim_context_destroy((gim_context **)state);
    return 0;
}

static gim_shader *load(gim_context *context, const char *source) {
    gim_shader *shader =
        gim_shader_load(context, &(gim_shader_desc){.path = "s.glsl", .source = source}, NULL);
    assert_non_null(shader);
    assert_true(gim_shader_set_size(shader, SIDE, SIDE, NULL));
    assert_true(gim_shader_set_orbit(shader, 0, 0, 5, NULL, NULL));
    return shader;
}

static gim_pick pick_at(gim_shader *shader, int x, int y) {
    gim_pick pick;
    assert_true(gim_shader_draw(shader, NULL));
    assert_true(gim_shader_pick(shader, x, y, &pick, NULL));
    return pick;
}

static void picks_lie_on_the_surface_in_every_view(void **state) {
    static const char *const VIEWS[][2] = {
        {"projection", "perspective"}, {"projection", "orthographic"}, {"magnify", "3,0.55,0.5"}};
    gim_shader *cube = load(*state, CUBE);
    gim_shader *ball = load(*state, BALL_ON_FLOOR);
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        assert_true(gim_shader_set_option(cube, VIEWS[i][0], VIEWS[i][1], NULL));
        assert_true(gim_shader_set_option(ball, VIEWS[i][0], VIEWS[i][1], NULL));
        gim_pick face = pick_at(cube, MIDDLE + 10, MIDDLE - 5);
        assert_true(face.is_surface && face.point[0] > 0.2 && face.point[1] < 0);
        assert_near(face.point[2], 1, 1e-3);
        gim_pick skin = pick_at(ball, MIDDLE + 10, MIDDLE - 5);
        assert_near(hypot(hypot(skin.point[0], skin.point[1]), skin.point[2]), 1, 1e-3);
    }
    gim_shader_destroy(&cube);
    gim_shader_destroy(&ball);
}

static void a_written_fragment_depth_counts(void **state) {
    gim_shader *shader = load(*state, LIBRARY IMAGE("o = iProjection * iView * vec4(0, 0, 2, 1);"
                                                    "gl_FragDepth = .5 + .5 * o.z / o.w;"));
    assert_near(pick_at(shader, MIDDLE, MIDDLE).point[2], 2, 1e-3);
    gim_shader_destroy(&shader);
}

static void the_background_is_as_deep_as_the_target(void **state) {
    gim_shader *cube = load(*state, CUBE);
    gim_pick sky = pick_at(cube, 0, SIDE - 1);
    assert_false(sky.is_surface);
    assert_true(sky.point[0] < -2 && sky.point[1] > 2);
    assert_near(sky.point[2], 0, 1e-5);
    assert_false(gim_shader_pick(cube, SIDE, 0, &sky, NULL));
    gim_shader_destroy(&cube);
}

static void assert_bounds(gim_shader *shader, double radius) {
    double sphere[4];
    assert_true(gim_shader_draw(shader, NULL));
    assert_true(gim_shader_find_framing(shader, sphere, NULL));
    assert_near(hypot(hypot(sphere[0], sphere[1]), sphere[2]), 0, 0.15);
    assert_near(sphere[3], 1.1 * radius, 0.25 * radius);
}

static void bounds_are_found_from_anywhere_and_leave_out_the_floor(void **state) {
    static const char *const VIEWS[] = {"20,15,5", "20,15,1.9", "0,60,1.9", "20,15,90"};
    gim_shader *cube = load(*state, CUBE);
    gim_shader *ball = load(*state, BALL_ON_FLOOR);
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        assert_true(gim_shader_set_option(cube, "orbit", VIEWS[i], NULL));
        assert_true(gim_shader_set_option(ball, "orbit", VIEWS[i], NULL));
        assert_bounds(cube, sqrt(3));
        assert_bounds(ball, 1);
    }
    gim_event lost = {.kind = GIM_EVENT_TARGET, .point = {500, 500, 0}};
    assert_true(gim_shader_send(ball, &lost, NULL));
    assert_bounds(ball, 1);
    gim_shader_destroy(&cube);
    gim_shader_destroy(&ball);
}

static void a_shader_that_reports_nothing_has_no_depth(void **state) {
    gim_shader *shader = load(*state, LIBRARY IMAGE("o.xyz = gim_camera_ray(p).direction;"));
    assert_false(pick_at(shader, MIDDLE, MIDDLE).is_surface);
    gim_navigation_info info = gim_shader_navigation(shader);
    assert_true(info.uses_camera && !info.has_depth);
    gim_error err;
    assert_false(gim_shader_find_framing(shader, (double[4]){0}, &err));
    assert_int_equal(err.code, GIM_CODE_NO_VALUE);
    gim_shader_destroy(&shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_lie_on_the_surface_in_every_view),
        cmocka_unit_test(a_written_fragment_depth_counts),
        cmocka_unit_test(the_background_is_as_deep_as_the_target),
        cmocka_unit_test(bounds_are_found_from_anywhere_and_leave_out_the_floor),
        cmocka_unit_test(a_shader_that_reports_nothing_has_no_depth),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
