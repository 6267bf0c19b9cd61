/* The pointer and the camera, with no window. */
#include "unit.h"

#include "playback/playback.h"

static void a_click_is_seen_by_exactly_one_frame(void **state) {
    g_autoptr(gim_playback) playback = gim_playback_new();
    gim_playback_seek(playback, 0);
    gim_playback_send(playback, &(gim_event){.kind = GIM_EVENT_PRESS, .pointer = {.x = 4, .y = 3}});
    gim_playback_send(playback, &(gim_event){.kind = GIM_EVENT_KEY_DOWN, .key = 'A'});
    gim_playback_seek(playback, 1);
    assert_near(playback->mouse[3], 3, 0);
    assert_int_equal(playback->keys.pressed['A'], 255);
    gim_playback_seek(playback, 2);
    assert_near(playback->mouse[3], -3, 0);
    assert_int_equal(playback->keys.pressed['A'], 0);
    assert_int_equal(playback->keys.held['A'], 255);
}

static void a_copy_shares_nothing_that_changes(void **state) {
    g_autoptr(gim_playback) playback = gim_playback_new();
    g_autoptr(gim_playback) copy = gim_playback_copy(playback);
    g_autoptr(gim_settings) settings = gim_settings_create();
    assert_true(gim_settings_parse(settings, "set", "k=1", NULL));
    assert_true(gim_settings_parse(settings, "keyframe", "0,1,2,3", NULL));
    gim_playback_configure(playback, settings);
    assert_int_equal(g_hash_table_size(playback->parameters), 1);
    assert_int_equal(g_hash_table_size(copy->parameters), 0);
    assert_int_equal(copy->camera.keyframes->len, 0);
}

static gim_view random_view(GRand *random) {
    gim_view view = gim_view_default();
    view.yaw = (float)g_rand_double_range(random, -400, 400);
    view.elevation = glm_clamp((float)g_rand_double_range(random, -110, 110), -90, 90);
    view.roll = (float)g_rand_double_range(random, -180, 180);
    view.target[0] = (float)g_rand_double_range(random, -3, 3);
    return view;
}

static float largest_difference(mat4 a, mat4 b) {
    float largest = 0;
    for (int i = 0; i < 16; i++) {
        float gap = fabsf(a[i / 4][i % 4] - b[i / 4][i % 4]);
        largest = gap <= largest ? largest : isnan(gap) ? INFINITY : gap;
    }
    return largest;
}

static void the_view_is_cglms_look_at(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1000; i++) {
        gim_view view = random_view(random);
        view.roll = 0;
        view.elevation *= 0.9F;
        vec3 eye;
        mat4 ours, cglms;
        gim_view_eye(&view, eye);
        gim_view_matrix(&view, ours);
        glm_lookat(eye, view.target, (vec3){0, 1, 0}, cglms);
        assert_near(largest_difference(ours, cglms), 0, 1e-4);
    }
}

static void a_blend_never_jumps_even_over_a_pole(void **state) {
    enum { STEPS = 100 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 300; i++) {
        gim_view from = random_view(random), to = random_view(random);
        mat4 before, after;
        gim_view_basis(&from, before);
        for (int step = 1; step <= STEPS; step++) {
            gim_view between = gim_view_blend(&from, &to, (float)step / STEPS);
            gim_view_basis(&between, after);
            assert_near(largest_difference(before, after), 0, 1.5 * G_PI / STEPS + 2e-3);
            glm_mat4_copy(after, before);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_click_is_seen_by_exactly_one_frame),
        cmocka_unit_test(a_copy_shares_nothing_that_changes),
        cmocka_unit_test(the_view_is_cglms_look_at),
        cmocka_unit_test(a_blend_never_jumps_even_over_a_pole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
