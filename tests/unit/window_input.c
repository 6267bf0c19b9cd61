/* What the pointer and the keys mean to a shader, with no window. */
#include "unit.h"

#include "studio/keys.h"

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
        assert_ptr_equal(gim_key_binding_find(gim_key_binding_at(i)->key), gim_key_binding_at(i));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(window_units_become_pixels_on_a_dense_screen),
        cmocka_unit_test(keys_have_the_browsers_codes),
        cmocka_unit_test(no_key_is_bound_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
