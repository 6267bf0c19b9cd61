/* A rasterised sphere and a ray-marched one, through the host camera, have the same outline. */
#include "gpu.h"
#include "testing.h"

enum { WIDTH = 320, HEIGHT = 200 };
/* The colour channels in which outline.glsl draws each sphere. */
enum { RASTERISED = 0, MARCHED = 1 };

typedef struct {
    const char *name;
    const char *value;
} option;

static float frame[HEIGHT][WIDTH][4];

static bool covered(int x, int y, int channel) {
    return frame[CLAMP(y, 0, HEIGHT - 1)][CLAMP(x, 0, WIDTH - 1)][channel] > 0.5F;
}

/* Whether the march, here or one pixel away, says what the rasteriser says here. */
static bool agrees_nearby(int x, int y) {
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (covered(x + dx, y + dy, MARCHED) == covered(x, y, RASTERISED))
                return true;
    return false;
}

/* `options` ends with a NULL name. */
static void check_outline(const option *options) {
    gim_shader_desc desc = {.path = PARITY_DIR "/outline.glsl"};
    gim_shader *shader = gpu_load(LIBRARY_DIR, &desc, WIDTH, HEIGHT);
    REQUIRE(gim_shader_set_option(shader, "model", "0.9,0.4,-0.3,10,20,30,1.2", &err));
    for (; options->name; options++)
        REQUIRE(gim_shader_set_option(shader, options->name, options->value, &err));
    gpu_draw(shader, (float *)frame, sizeof frame / sizeof(float));
    gim_shader_destroy(&shader);

    int area = 0, different = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            area += covered(x, y, RASTERISED);
            different += covered(x, y, RASTERISED) != covered(x, y, MARCHED);
            if (!agrees_nearby(x, y))
                fail_msg("the outlines are more than a pixel apart at %d,%d", x, y);
        }
    print_message("%d of the sphere's %d pixels differ\n", different, area);
    assert_true(area >= 2000 && area <= WIDTH * HEIGHT / 2);
    /* The facets account for a few; a shift of half a pixel would pass the test above. */
    assert_true(different <= area / 200);
}

static void in_perspective(void **state) {
    check_outline((option[]){{.name = "orbit", .value = "30,20,6"}, {0}});
}

static void wide_rolled_and_off_centre(void **state) {
    check_outline((option[]){
        {.name = "target", .value = "2,0,1"},
        {.name = "orbit", .value = "-115,-35,5"},
        {.name = "fov", .value = "80"},
        {.name = "roll", .value = "25"},
        {0},
    });
}

static void orthographic(void **state) {
    check_outline((option[]){
        {.name = "orbit", .value = "200,50,6"},
        {.name = "projection", .value = "orthographic"},
        {0},
    });
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_perspective),
        cmocka_unit_test(wide_rolled_and_off_centre),
        cmocka_unit_test(orthographic),
    };
    return cmocka_run_group_tests(tests, gpu_setup, gpu_teardown);
}
