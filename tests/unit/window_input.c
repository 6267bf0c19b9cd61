/* What the pointer and the keys mean to a shader, with no window. */
#include "unit.h"

#include "studio/keys.h"
#include "studio/layout.h"

static void window_units_become_pixels_on_a_dense_screen(void **state) {
    gim_window window = {.width = 400, .height = 300};
    gim_point pixel = gim_window_to_picture(&window, (gim_point){.x = 200, .y = 100}, 800, 600);
    assert_near(pixel.x, 400, 0);
    assert_near(pixel.y, 400, 0);
}

static void keys_have_the_browsers_codes(void **state) {
    assert_int_equal(gim_key_browser_code(GLFW_KEY_Z), 'Z');
    assert_int_equal(gim_key_browser_code(GLFW_KEY_F12), 123);
    assert_int_equal(gim_key_browser_code(GLFW_KEY_KP_5), 101);
    assert_int_equal(gim_key_browser_code(GLFW_KEY_RIGHT_ALT), 18);
    assert_int_equal(gim_key_browser_code(GLFW_KEY_F13), 0);
    assert_int_equal(gim_key_browser_code(GLFW_KEY_UNKNOWN), 0);
}

static void no_key_is_bound_twice(void **state) {
    for (int i = 0; gim_key_binding_at(i); i++)
        assert_ptr_equal(
            gim_key_binding_find(gim_key_binding_at(i)->key, gim_key_binding_at(i)->needs_control),
            gim_key_binding_at(i));
}

static void the_help_names_the_keys_as_the_layout_has_them(void **state) {
    gim_layout us = {0};
    g_autofree char *plain = gim_layout_name_keys(&us, "{W}, {.} and {[}");
    assert_string_equal(plain, "W, . and [");

    gim_layout french = {.typed = {[GLFW_KEY_W] = 'z', [GLFW_KEY_PERIOD] = ':'}};
    g_autofree char *by_place = gim_layout_name_keys(&french, "{W} {.}");
    assert_string_equal(by_place, "Z :");

    gim_layout dvorak = {
        .typed = {[GLFW_KEY_A] = 'a', [GLFW_KEY_E] = '.', [GLFW_KEY_PERIOD] = 'v'}};
    g_autofree char *by_character = gim_layout_name_keys(&dvorak, "{E} {.}");
    assert_string_equal(by_character, ". .");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(window_units_become_pixels_on_a_dense_screen),
        cmocka_unit_test(keys_have_the_browsers_codes),
        cmocka_unit_test(the_help_names_the_keys_as_the_layout_has_them),
        cmocka_unit_test(no_key_is_bound_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
